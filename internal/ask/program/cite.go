package program

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// An answer quotes at most maxCited facts and passages, and each fact from at most quotedSources documents.
const (
	maxCited      = 500
	quotedSources = 3
)

// source is a fact or a passage.
type source struct {
	key     string
	fact    *graph.Fact
	passage *graph.Passage
}

// sourcesOf returns at most limit of the things that the items rest on, each after those that led to it.
func sourcesOf(items []*item, limit int) (sources []source, cut bool) {
	visited, listed := map[*item]bool{}, map[string]bool{}
	add := func(s source) {
		if !listed[s.key] {
			if listed[s.key], cut = true, len(sources) == limit; !cut {
				sources = append(sources, s)
			}
		}
	}
	var visit func(*item)
	visit = func(i *item) {
		if i == nil || visited[i] || cut {
			return
		}
		visited[i] = true
		for _, l := range i.links {
			visit(l.from)
			add(source{key: Key(l.fact), fact: l.fact})
		}
		if i.passage != nil {
			add(source{key: i.key, passage: i.passage})
		}
		for _, reason := range i.reasons {
			visit(reason)
		}
	}
	for _, i := range items {
		visit(i)
	}
	return sources, cut
}

// witnessed gives a fact to each of the first entities that no fact led to, to show that it exists.
func witnessed(ctx context.Context, reader store.Reader, items []*item) ([]*item, error) {
	var bare []graph.EntityID
	var at []int
	for n, i := range items[:min(len(items), maxCited+1)] {
		if found, _ := sourcesOf([]*item{i}, 1); i.entity != "" && found == nil {
			bare, at = append(bare, i.entity), append(at, n)
		}
	}
	if bare == nil {
		return items, nil
	}
	around, err := reader.Around(ctx, store.Hop{From: bare, Limit: 1})
	if err != nil {
		return nil, err
	}
	first := map[graph.EntityID]*graph.Fact{}
	for _, n := range around {
		if len(n.Facts) > 0 {
			first[n.Entity] = &n.Facts[0]
		}
	}
	items = slices.Clone(items)
	for _, n := range at {
		if fact := first[items[n].entity]; fact != nil {
			items[n] = items[n].because(&item{links: []link{{fact: fact}}})
		}
	}
	return items, nil
}

// quotes returns each source's citations, numbered from 1 in order.
func quotes(ctx context.Context, reader store.Reader, sources []source) ([][]graph.Citation, error) {
	var bare []graph.Fact
	for _, s := range sources {
		// A fact that from_source kept already has the evidence that was asked for.
		if s.fact != nil && s.fact.Evidence == nil {
			bare = append(bare, *s.fact)
		}
	}
	if len(bare) > 0 {
		if err := reader.Cite(ctx, bare, quotedSources); err != nil {
			return nil, err
		}
	}
	citations := make([][]graph.Citation, len(sources))
	for n, s := range sources {
		if p := s.passage; p != nil {
			citations[n] = []graph.Citation{{Number: n + 1, Evidence: graph.Evidence{
				Document: p.Document, Start: p.Start, End: p.End, Quote: p.Text, Page: p.Page,
			}}}
			continue
		}
		evidence := s.fact.Evidence
		if evidence == nil {
			evidence, bare = bare[0].Evidence, bare[1:]
		}
		citations[n] = Citations(n+1, *s.fact, evidence)
	}
	return citations, nil
}

// Citations gives a fact's quotes one number.
func Citations(number int, fact graph.Fact, evidence []graph.Evidence) []graph.Citation {
	citations := make([]graph.Citation, len(evidence))
	for i, e := range evidence {
		citations[i] = graph.Citation{Number: number, Fact: fact.ID, Statement: statement(&fact), Evidence: e}
	}
	return citations
}

// fill makes the value the answer.
func (v *value) fill(ctx context.Context, reader store.Reader, answer *graph.Answer) error {
	if answer.Value, answer.Cut = v.plain(maxItems), v.cut; answer.Value == nil {
		return nil
	}
	answer.Outcome, answer.Table = graph.Answered, v.table
	if v.kind == Report {
		answer.Evidence = v.citations
		return nil
	}
	if v.kind&(Items|located|Measures|Map) != 0 && len(v.entityIDs()) > 0 {
		for _, i := range v.items {
			answer.Entities = append(answer.Entities, i.entity)
		}
	}
	items, err := witnessed(ctx, reader, v.items)
	if err != nil {
		return err
	}
	sources, cut := sourcesOf(items, maxCited)
	if cut {
		answer.Notes = append(answer.Notes, fmt.Sprintf("only the first %d facts and passages are quoted", maxCited))
	}
	citations, err := quotes(ctx, reader, sources)
	if err != nil {
		return err
	}
	byKey := map[string][]graph.Citation{}
	for n, s := range sources {
		byKey[s.key], answer.Evidence = citations[n], append(answer.Evidence, citations[n]...)
		if s.fact != nil && s.fact.Conflict {
			answer.Notes = append(answer.Notes, fmt.Sprintf("[%d] conflicts with another fact", n+1))
		}
	}
	if v.kind == Map {
		answer.Map, err = draw(items, v.areas, byKey)
	}
	return err
}
