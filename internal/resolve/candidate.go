package resolve

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/names"
)

// Block is a key under which stems meet, so that no others are ever compared. Its low bits say what they share.
type Block int64

const (
	bySpelling Block = iota
	byWord
	byInitials
	byVerdict
	byItself
	byGivenName
	blockKinds = 8
)

func block(kind Block, parts ...string) Block {
	return Block(digest.Of(parts...))&^(blockKinds-1) | kind
}

// PredicateBlock holds the pairs of predicates.
const PredicateBlock Block = blockKinds - 1

// Most is how many stems a block may hold and still be compared. What more of them share tells nothing, and leaving
// it out keeps the cost of a new name level.
func (b Block) Most() int {
	switch b % blockKinds {
	case bySpelling:
		return 256
	case byWord, byGivenName:
		return 48
	}
	return 16
}

// Own reports whether the block is one stem's, which may hide several entities.
func (b Block) Own() bool { return b%blockKinds == byItself }

// Rank is why a pair is a candidate. The likeliest come first, and are judged first. The numbers are stored.
type Rank int

// The ranks.
const (
	Spelt Rank = iota
	Tied
	Initials
	Within
	Namesake
	SharedWord
	NamedAfter
	Colleagues
	SameEnds
	SameRoots
)

// Profile is a stem's names, ready to be compared with many.
type Profile struct {
	Stem string
	// Names are those that a verdict can join.
	Names []*Name
	// Documents is how many use the stem.
	Documents int

	shape Shape
	// words is empty unless the stem is a proper name.
	words, initials, aliases []string
	acronym                  string
	namesakes                []*Name
}

// ProfileOf takes all the names of one stem.
func ProfileOf(all []*Name) *Profile {
	p := &Profile{Stem: all[0].Stem, shape: ShapeOf(all[0].Stem)}
	for _, n := range all {
		if n.Literal() || n.Scope != "" && !n.Namesake() {
			continue
		}
		if n.Namesake() {
			p.namesakes = append(p.namesakes, n)
		} else {
			p.Names = append(p.Names, n)
		}
		for _, t := range n.Spellings {
			p.add(t)
		}
	}
	return p
}

func (p *Profile) add(t Tally) {
	if t.Local != "" {
		p.aliases = append(p.aliases, StemOf(t.Text))
		return
	}
	p.Documents += t.Documents
	// A phrase in lower case within another is a wider term, not a shorter name.
	if p.words != nil || t.Text == strings.ToLower(t.Text) && t.Text != strings.ToUpper(t.Text) {
		return
	}
	p.words, p.acronym = units(p.shape.words), acronymLetters(t.Text)
	if len(p.shape.words) > 1 {
		p.initials = initials(t.Text)
	}
}

func length(stem string) int { return len(units(plainWords(stem))) }

// units makes a word of each character of an unspaced script.
func units(words []string) []string {
	var all []string
	for _, word := range words {
		if strings.ContainsFunc(word, names.Unspaced) {
			all = append(all, strings.Split(word, "")...)
		} else {
			all = append(all, word)
		}
	}
	return all
}

// Blocks returns the profile's blocks, sorted. It takes the stems that were judged the same as this one: a stem's
// fuller names are compared in their turn, so that a short name cannot join two things unasked.
func (p *Profile) Blocks(same []string) (blocks []Block) {
	if name, _ := p.Shared(); name != nil || len(p.Forms()) > 0 {
		blocks = append(blocks, block(byItself, p.Stem))
	}
	if len(p.Names) == 0 || len(p.shape.words) == 0 {
		return blocks
	}
	blocks = append(blocks, p.shape.blocks(p.has(person))...)
	for _, word := range p.keyWords() {
		blocks = append(blocks, block(byWord, word))
	}
	if given := []rune(p.givenName()); len(given) >= nicknameStart {
		blocks = append(blocks, block(byGivenName, string(given[:nicknameStart])))
	}
	for _, letters := range append(p.initials, p.acronym) {
		// Two letters are the initials of too much.
		if utf8.RuneCountInString(letters) >= shortestAcronym {
			blocks = append(blocks, block(byInitials, letters))
		}
	}
	// An alias meets the name that it spells in that name's first block.
	for _, alias := range p.aliases {
		if shape := ShapeOf(alias); len(shape.words) > 0 {
			blocks = append(blocks, shape.blocks(false)...)
		}
	}
	for _, stem := range same {
		if length(stem) <= length(p.Stem) {
			blocks = append(blocks, block(byVerdict, stem))
		}
		if length(stem) >= length(p.Stem) {
			blocks = append(blocks, block(byVerdict, p.Stem))
		}
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}

func (p *Profile) keyWords() (words []string) {
	const longestName = 6
	switch {
	case len(p.words) > len(p.shape.words):
		return []string{p.words[0] + p.words[1]}
	case len(p.words) > longestName:
		return nil
	}
	for _, word := range p.words {
		if utf8.RuneCountInString(word) > 2 && !strings.ContainsFunc(word, unicode.IsNumber) {
			words = append(words, word)
		}
	}
	return words
}

func (p *Profile) has(family string) bool {
	return slices.ContainsFunc(p.Names, func(n *Name) bool { return n.Family == family })
}

// Candidate is two names to put to the model. A's stem is less than B's.
type Candidate struct {
	A, B *Name
	Rank Rank
}

// Candidates compares a block's members. The result depends on them alone.
func (b Block) Candidates(members []*Profile) (all []Candidate) {
	slices.SortFunc(members, func(x, y *Profile) int { return strings.Compare(x.Stem, y.Stem) })
	kin := map[string]int{}
	for _, p := range members {
		for _, n := range p.Names {
			kin[n.Family]++
		}
	}
	for i, x := range members {
		for _, y := range members[i+1:] {
			if c, ok := b.compare(x, y, kin); ok {
				all = append(all, c)
			}
		}
	}
	return all
}

// fewKin is how many names of a family may share a word that is by itself a reason to compare them.
const fewKin = 4

func (b Block) compare(x, y *Profile, kin map[string]int) (Candidate, bool) {
	var namedAfter Candidate
	for _, m := range x.Names {
		for _, n := range y.Names {
			if !compatible(m.Family, n.Family) {
				if placeAndBody(m.Family, n.Family) && (b%blockKinds == byVerdict || b.opens(x, y) || b.opens(y, x)) {
					namedAfter = Candidate{m, n, NamedAfter}
				}
				continue
			}
			family := ""
			if m.Family == n.Family {
				family = m.Family
			}
			if rank, ok := b.reason(x, y, family, kin[family] <= fewKin); ok {
				return Candidate{m, n, rank}, true
			}
		}
	}
	return namedAfter, namedAfter.A != nil
}

// reason takes the family that both names have, if any.
func (b Block) reason(x, y *Profile, family string, rare bool) (Rank, bool) {
	switch b % blockKinds {
	case bySpelling:
		if x.shape.Like(y.shape, family == person) {
			return Spelt, true
		}
		return Tied, slices.Contains(x.aliases, y.Stem) || slices.Contains(y.aliases, x.Stem)
	case byInitials:
		return Initials, slices.Contains(x.initials, y.acronym) || slices.Contains(y.initials, x.acronym)
	case byVerdict:
		return Tied, true
	case byGivenName:
		return Within, family == person && (x.nicknames(y) || y.nicknames(x))
	}
	v, w := x.words, y.words
	switch {
	case !slices.Equal(x.shape.numbers, y.shape.numbers):
		return 0, false
	case within(v, w, family) || within(w, v, family):
		return Within, true
	case !rare || len(v) < 2 || len(w) < 2:
		return 0, false
	case family == person:
		// A nickname or a title may stand for the given name.
		return SharedWord, v[len(v)-1] == w[len(w)-1] && b == block(byWord, v[len(v)-1])
	}
	return SharedWord, family == organization && v[0] == w[0] && b == block(byWord, v[0]) && !differByALetter(v, w)
}
