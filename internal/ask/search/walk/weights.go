package walk

// These were tuned on MuSiQue's questions alone; docs/search.md says how to score a change. Those for names without
// capitals and for facts were only chosen.

// A term weighs its rarity, times one of these unless it is part of a name.
const (
	plainWord   = 0.5
	grammarWord = 0.2
	// A pair of neighbours weighs this much of its commoner word.
	wordPair = 0.3
	namePair = 0.4
)

// How well a passage has a term.
const (
	saturation, lengthEffect = 0.8, 0.4 // BM25's k1 and b
	otherForm                = 0.6      // the word with another ending
	// The words of a passage's subject count this much more if the question gives that name, or a part of it.
	namedSubject, partlyNamedSubject = 1.2, 0.4
)

// The interest of a name in a picked passage is 1, plus the first two, times the others.
const (
	nearQuestion   = 1.5
	earlyName      = 0.45
	sentenceOpener = 0.5 // one word, whose capital may mean nothing
	ownSubject     = 0.8
	factEnd        = 1.2 // a fact ties it to the question, and again if the question asks for that relation
)

// A link's strength is its name's rarity and interest, times the sum of these, by how the other passage has the name.
const (
	anyMention          = 0.45
	asSubject           = 0.7
	inSubject           = 0.25 // with words of the question: "History of Ohio"
	earlyMention        = 0.2
	mentionNearQuestion = 0.3
	likeSubject         = 0.6 // the passage lacks the name, and its subject has at least leastLikeness to it
	leastLikeness       = 0.4
)

// What weakens a link.
const (
	rarityPower  = 1.5
	namesake     = 0.8 // the heading adds what tells namesakes apart
	reworded     = 0.9
	inLongerName = 0.5
	unmarked     = 0.4 // a shared word that may be no name
)

// A passage's score for the next step.
const (
	// Its own part is from all that it has of the question, from what the earlier steps lack, and from its meaning.
	directShare, freshShare, meaningShare = 0.4, 0.6, 0.12
	// Its best link counts linkAlone, and more for what it adds to that link's chain and to all the steps.
	linkAlone, chainGain, freshGain = 0.8, 0.4, 0.2
	secondLink                      = 0.2
	// A link is a step's reason if it is worth this much of the step's own part.
	viaShare = 0.3
	// Each time a step or a name leads somewhere, its other links keep this much of their worth.
	stepWear, leadWear = 0.6, 0.6
	// A step is trusted this much if the question is about it, and this much of the step that led to it.
	namedTrust, onwardTrust = 0.9, 0.7
)
