package walk

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
	textsearch "github.com/relata/relata/internal/text/search"
)

const (
	// commonName is the number of passages past which a name leads nowhere in particular.
	commonName = 300
	// maxLeads is how many of a passage's names are followed. Where capitals do not mark names, more are tried.
	maxLeads, guessesPerLead = 24, 4
	// readPerStep is how many passages are read for each one whose names are followed.
	readPerStep = 16
)

// lead is a name in a picked passage, which may lead to others.
type lead struct {
	name     phrase
	spelling string
	// at is the name's place in the passage, or -1 for an alias that the passage does not use.
	at int
	// around is the name with a few tokens on each side.
	around phrase
	// interest is higher near the question's words.
	interest float64
	// known says what the graph adds: that it is an alias, or the other end of a fact.
	known    string
	entities []graph.Entity
	postings store.Postings
	rarity   float64
	wear     float64 // grows from 0 to 1 with each step that it leads to
}

func newLead(p *passage, s span) *lead {
	const before, after = 2, 6
	name := p.tokens[s.first:s.end]
	around := p.tokens[max(0, s.first-before):min(len(p.tokens), s.end+after)]
	return &lead{name: name, spelling: name.in(p.Text), at: s.first, around: around}
}

// leads returns the names in a passage that the question does not give, most interesting first.
func (w *walk) leads(p *passage) []*lead {
	byKey := map[string]*lead{}
	var all []*lead
	for _, s := range nameSpans(p.tokens) {
		name := p.tokens[s.first:s.end]
		interest := w.interest(p, s)
		marked := name[0].letters != lower && name[0].before < stop // only then does "The" or "Will" start a name
		if interest == 0 || !marked && textsearch.StopWord(name[0].term) {
			continue
		}
		key := name.key()
		if byKey[key] == nil {
			byKey[key] = newLead(p, s)
			all = append(all, byKey[key])
		}
		byKey[key].interest = max(byKey[key].interest, interest)
	}
	slices.SortStableFunc(all, func(a, b *lead) int { return cmp.Compare(b.interest, a.interest) })
	room := maxLeads * guessesPerLead
	for i, l := range all {
		if room--; l.name[0].letters == capital {
			room -= guessesPerLead - 1
		}
		if room <= 0 {
			return all[:i+1]
		}
	}
	return all
}

// interest is higher for a name that stands early, or near the question's words, and is 0 for one that the question gives.
func (w *walk) interest(p *passage, s span) float64 {
	name := p.tokens[s.first:s.end]
	interest := 1 + nearQuestion*max(p.nearness[s.first], p.nearness[s.end-1]) + earlyName*earliness(s.first)
	if len(name) == 1 && name[0].letters == capital && name[0].before >= stop && s.first > 0 {
		interest *= sentenceOpener
	}
	if slices.ContainsFunc(p.subjects, func(subject phrase) bool { return likeness(subject, name) == 1 }) {
		interest *= ownSubject
	}
	novelty := 1 - float64(name.shared(w.question.tokens))/float64(len(name))
	return interest * math.Sqrt(novelty)
}

// earliness is 1 for a passage's first token, and half that about a sentence later.
func earliness(at int) float64 { return 1 / (1 + float64(at)/20) }

// nearness says for each token, from 0 to 1, how much of the question stands close by.
func (q *question) nearness(tokens phrase) []float64 {
	const reach = 12
	near := make([]float64, len(tokens))
	for i, t := range tokens {
		asked := t.asked
		if asked < 0 {
			asked = t.form
		}
		if asked < 0 {
			continue
		}
		for j := max(0, i-reach); j < min(len(tokens), i+reach+1); j++ {
			if j != i {
				near[j] += q.terms[asked].weight / (2 + math.Abs(float64(j-i)))
			}
		}
	}
	for i, x := range near {
		near[i] = x / (x + 1)
	}
	return near
}

// follow looks up a step's names, and reads the passages that they most likely lead to.
func (w *walk) follow(ctx context.Context, s *step) error {
	leads, err := w.addKnown(ctx, s, w.leads(s.passage))
	if err != nil {
		return err
	}
	phrases := make([]store.Phrase, len(leads))
	for i, l := range leads {
		phrases[i].Words = l.spelling
	}
	found, err := w.lookUp(ctx, phrases, commonName)
	if err != nil {
		return err
	}
	var openings []store.Phrase
	var opened []*lead
	hopes := promise{}
	for i, l := range leads {
		l.postings, l.rarity = found[i], w.rarest*math.Pow(w.rarity(found[i].Count)/w.rarest, rarityPower)
		if l.postings.Count == 0 {
			continue
		}
		s.leads = append(s.leads, l)
		if !l.postings.Cut() {
			for _, id := range l.postings.IDs {
				hopes[id] = max(hopes[id], l.rarity*l.interest/2)
			}
		}
		if l.postings.Count > 2 && l.postings.Count <= commonTerm {
			openings, opened = append(openings, store.Phrase{Words: l.spelling, Opening: true}), append(opened, l)
		}
	}
	if found, err = w.lookUp(ctx, openings, commonName); err != nil {
		return err
	}
	for i, l := range opened {
		for _, id := range found[i].IDs {
			hopes[id] = max(hopes[id], (l.rarity+w.rarity(found[i].Count))*l.interest/2)
		}
	}
	for i, t := range w.question.terms[:w.question.words] {
		for _, id := range t.postings.IDs {
			if !t.postings.Cut() && hopes[id] > 0 {
				hopes[id] += max(0, t.weight-s.covered[i]/2)
			}
		}
	}
	return w.read(ctx, hopes, readPerStep)
}
