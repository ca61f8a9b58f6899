package program

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// Named returns the entities with a name or alias, or the one that a choice from Which stands for.
func Named(ctx context.Context, reader store.Reader, name string) ([]graph.Entity, error) {
	found, err := reader.Named(ctx, []string{name})
	open := strings.LastIndex(name, "(")
	if err != nil || len(found) > 0 || open <= 0 {
		return found, err
	}
	found, err = reader.Named(ctx, []string{name[:open]})
	found, _ = narrow(found, name[open:])
	return found, err
}

// narrow returns the entities whose type or id the text starts with, in brackets, and the length of that part.
func narrow(namesakes []graph.Entity, text string) (chosen []graph.Entity, length int) {
	inside, _, closed := strings.Cut(text, ")")
	detail, opened := strings.CutPrefix(strings.TrimLeft(inside, " "), "(")
	given := func(label string) bool { return names.Fold(label) == names.Fold(detail) }
	for _, e := range namesakes {
		if opened && closed && (given(typeOf(e)) || given(typeAndID(e)) || detail == string(e.ID)) {
			chosen = append(chosen, e)
		}
	}
	return chosen, len(inside) + 1
}

func typeOf(e graph.Entity) string { return cmp.Or(e.Type, "no type") }

// typeAndID tells apart namesakes of one type.
func typeAndID(e graph.Entity) string { return fmt.Sprintf("%s, id %.8s", typeOf(e), e.ID) }

// Which asks which of several entities a name means.
func Which(name string, entities []graph.Entity) graph.Clarification {
	alike := map[string]map[graph.EntityID]bool{}
	plain := func(e graph.Entity) string { return e.Name + " (" + typeOf(e) + ")" }
	for _, e := range entities {
		key := names.Fold(plain(e))
		if alike[key] == nil {
			alike[key] = map[graph.EntityID]bool{}
		}
		alike[key][e.ID] = true
	}
	ids := map[string]graph.EntityID{}
	for _, e := range entities {
		choice := plain(e)
		if len(alike[names.Fold(choice)]) > 1 {
			choice = e.Name + " (" + typeAndID(e) + ")"
		}
		ids[choice] = e.ID
	}
	question := graph.Clarification{Question: fmt.Sprintf("Which %q do you mean?", name), Choices: slices.Sorted(maps.Keys(ids))}
	for _, choice := range question.Choices {
		question.Entities = append(question.Entities, ids[choice])
	}
	return question
}

// Mention is a stretch of text, and the entities that have it as a name.
type Mention struct {
	graph.Span
	Entities []graph.Entity
}

// maxNameTokens is the longest name that Mentions finds, in words, signs and characters of unspaced scripts.
const maxNameTokens = 16

// Mentions finds the entities named in a text, in order. Of two names that overlap, the longer wins.
func Mentions(ctx context.Context, reader store.Reader, text string) ([]Mention, error) {
	tokens := Tokens(text)
	spans := map[string][]graph.Span{}
	for i, first := range tokens {
		for _, last := range tokens[i:min(len(tokens), i+maxNameTokens)] {
			name := names.Fold(text[first.Start:last.End])
			spans[name] = append(spans[name], graph.Span{Start: first.Start, End: last.End})
		}
	}
	entities, err := reader.Named(ctx, slices.Sorted(maps.Keys(spans)))
	if err != nil {
		return nil, err
	}
	owners := map[string][]graph.Entity{}
	for _, e := range entities {
		own := map[string]bool{names.Fold(e.Name): true}
		for _, alias := range e.Aliases {
			own[names.Fold(alias.Name)] = true
		}
		for name := range own {
			owners[name] = append(owners[name], e)
		}
	}
	var candidates, mentions []Mention
	for name, found := range owners {
		for _, span := range spans[name] {
			if chosen, length := narrow(found, text[span.End:]); chosen != nil {
				candidates = append(candidates, Mention{graph.Span{Start: span.Start, End: span.End + length}, chosen})
			} else {
				candidates = append(candidates, Mention{span, found})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b Mention) int {
		return cmp.Or(cmp.Compare(b.End-b.Start, a.End-a.Start), cmp.Compare(a.Start, b.Start),
			cmp.Compare(a.Entities[0].ID, b.Entities[0].ID))
	})
	for _, candidate := range candidates {
		overlaps := func(m Mention) bool { return m.Start < candidate.End && candidate.Start < m.End }
		if !slices.ContainsFunc(mentions, overlaps) {
			mentions = append(mentions, candidate)
		}
	}
	slices.SortFunc(mentions, func(a, b Mention) int { return a.Start - b.Start })
	return mentions, nil
}

// Tokens returns the words of a text, and singly its signs and its characters of unspaced scripts.
func Tokens(text string) []graph.Span {
	var tokens []graph.Span
	inWord := false
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		letter := (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !names.Unspaced(r)
		if letter && inWord {
			tokens[len(tokens)-1].End += size
		} else if !unicode.IsSpace(r) {
			tokens = append(tokens, graph.Span{Start: at, End: at + size})
		}
		at, inWord = at+size, letter
	}
	return tokens
}
