package brief

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// Borrow finds words in a brief: as a name of one of its parties, or else in a sentence or its title.
func Borrow(b *graph.Brief, words string) (graph.Borrowing, bool) {
	if b == nil {
		return graph.Borrowing{}, false
	}
	i := slices.IndexFunc(b.Parties, func(p graph.Referent) bool { return Same(p.Name, words) })
	if i < 0 {
		i = playing(b.Parties, words)
	}
	if i >= 0 {
		party := b.Parties[i]
		roles := slices.DeleteFunc(Words(party), func(role string) bool { return playing(b.Parties, role) != i })
		return graph.Borrowing{Words: party.Name, Type: cmp.Or(party.Type, "Entity"), Roles: roles}, true
	}
	for _, text := range slices.Concat(b.Before, b.Opening, []string{b.Title}) {
		if spans := names.NewFinder(text).All(words); len(spans) > 0 {
			return graph.Borrowing{Words: text[spans[0].Start:spans[0].End], Sentence: text}, true
		}
	}
	return graph.Borrowing{}, false
}

// Explains reports whether a brief says who is meant by the words.
func Explains(b *graph.Brief, words string) bool { return b != nil && playing(b.Parties, words) >= 0 }

// playing returns the position of the one party that the words stand for, or -1.
func playing(parties []graph.Referent, words string) int {
	found := -1
	for i, p := range parties {
		if has(p.Aliases, words) || has(p.Terms, words) || has(p.Pronouns, words) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// Supplied is what a document has for a borrowing, and the sentence that says so, if any.
type Supplied struct {
	Words string
	Span  graph.Span
}

// Supply finds in a brief what a chunk with the text borrowed, perhaps from another document's.
func (p Placed) Supply(b graph.Borrowing, text string) (Supplied, bool) {
	switch {
	case b.Date != "":
		return Supplied{Words: b.Words}, b.Date == p.Date
	case b.Sentence != "":
		if span, ok := p.sentences[b.Sentence]; ok || b.Sentence == p.Title {
			return Supplied{b.Words, span}, true
		}
		return p.figure(b)
	case b.Type == "":
		return Supplied{Words: b.Words}, !Explains(&p.Brief, b.Words)
	}
	i := p.party(b, text)
	if i < 0 {
		return p.figure(b)
	}
	return Supplied{p.Parties[i].Name, p.Parties[i].Span}, true
}

// party returns the position of the party that has the borrowed one's place, or -1 if that is in doubt.
func (p Placed) party(b graph.Borrowing, text string) int {
	namesake := slices.IndexFunc(p.Parties, func(r graph.Referent) bool {
		return Same(r.Name, b.Words) || has(r.Aliases, b.Words)
	})
	var players []int
	for _, role := range b.Roles {
		if i := playing(p.Parties, role); i >= 0 && !slices.Contains(players, i) {
			players = append(players, i)
		}
	}
	if len(players) == 0 || len(players) == 1 && players[0] == namesake {
		return namesake
	}
	// Someone else has one of its roles here. Only the roles that the chunk uses can say who is meant.
	finder, found := names.NewFinder(text), -1
	for _, role := range b.Roles {
		if i := playing(p.Parties, role); i >= 0 && len(finder.All(Key(role))) > 0 {
			if found >= 0 && found != i {
				return -1
			}
			found = i
		}
	}
	if found < 0 && namesake < 0 && len(players) == 1 && p.Parties[players[0]].Type == b.Type {
		return players[0]
	}
	return found
}

func (p Placed) supplies(all []graph.Borrowing, text string) bool {
	return !slices.ContainsFunc(all, func(b graph.Borrowing) bool {
		_, ok := p.Supply(b, text)
		return !ok
	})
}

// Serves reports whether a reading of the text, with these Needs, holds under the brief.
func (p Placed) Serves(needs [][]graph.Borrowing, text string) bool {
	return len(needs) == 0 || slices.ContainsFunc(needs, func(n []graph.Borrowing) bool { return p.supplies(n, text) })
}

// Carry adds to a reading, made with this brief, what an earlier one has for documents with other briefs.
func (p Placed) Carry(earlier, now graph.Reading, text string) graph.Reading {
	if len(now.Needs) == 0 {
		now.Needs = [][]graph.Borrowing{{}}
	}
	for _, needs := range earlier.Needs {
		if !p.supplies(needs, text) {
			now.Needs = append(now.Needs, needs)
		}
	}
	if len(now.Needs) == 1 && len(now.Needs[0]) == 0 {
		now.Needs = nil
	}
	for _, claim := range earlier.Claims {
		if !p.supplies(claim.Borrowed, text) {
			now.Claims = append(now.Claims, claim)
		}
	}
	for _, r := range earlier.Referents {
		if r.Borrowed != nil && !p.supplies([]graph.Borrowing{*r.Borrowed}, text) {
			now.Referents = append(now.Referents, r)
		}
	}
	return now
}
