package search

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// Within returns the part of a graph that the documents which match a pattern state: their passages, their facts with
// only their quotes and qualifiers, and the entities of those facts under the names that they use. Its Schema and
// Counts are still the whole graph's. With no patterns it returns r.
func Within(r store.Reader, patterns []string) store.Reader {
	if len(patterns) == 0 {
		return r
	}
	return within{r, patterns}
}

// Patterns tidies patterns as people type them. Unless documents is nil, each must match one of those: from the top,
// or else in some folder or as an upload.
func Patterns(typed []string, documents []graph.DocumentID) ([]string, error) {
	const most = 100
	if len(typed) > most {
		return nil, mark.Usagef("there are over %d patterns; use a folder or a glob", most)
	}
	patterns := make([]string, len(typed))
	for i, pattern := range typed {
		pattern = strings.TrimPrefix(filepath.ToSlash(strings.TrimSpace(pattern)), "./")
		if err := program.CheckPattern(pattern); err != nil {
			return nil, mark.Usagef("%v; give several", err)
		}
		tries := []string{pattern, "**/" + pattern, "**/" + strings.TrimSuffix(pattern, "/") + "/**", "stdin:" + pattern}
		at := slices.IndexFunc(tries, func(try string) bool {
			return documents == nil ||
				slices.ContainsFunc(documents, func(id graph.DocumentID) bool { return program.Matches(try, id) })
		})
		if at < 0 || pattern == "" {
			return nil, hint.Add(mark.Usagef("no document matches %q", typed[i]), "`relata documents` lists them")
		}
		patterns[i] = tries[at]
	}
	return patterns, nil
}

// Matches reports whether a document fits one of the patterns.
func Matches(patterns []string, id graph.DocumentID) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return program.Matches(pattern, id) })
}

type within struct {
	store.Reader
	patterns []string
}

// widening repeats a ranked query with a growing limit, until enough of its results are kept or there are no more.
func widening[T any](limit int, query func(limit int) ([]T, error), keep func([]T) ([]T, error)) ([]T, error) {
	for asked := 8 * limit; ; asked *= 8 {
		found, err := query(asked)
		if err != nil {
			return nil, err
		}
		more := len(found) >= asked
		if found, err = keep(found); err != nil || len(found) >= limit || !more {
			return found[:max(0, min(len(found), limit))], err
		}
	}
}

func (w within) Passages(ctx context.Context, words string, limit int) ([]graph.Passage, error) {
	if ranked, is := w.Reader.(Ranked); is {
		return ranked.passagesIn(ctx, w.patterns, words, limit)
	}
	return passagesMatching(w.patterns, limit, func(limit int) ([]graph.Passage, error) {
		return w.Reader.Passages(ctx, words, limit)
	})
}

// passagesMatching returns the first of a ranking's passages that are in the documents, or with no patterns in any.
func passagesMatching(patterns []string, limit int, rank func(int) ([]graph.Passage, error)) ([]graph.Passage, error) {
	if len(patterns) == 0 {
		return rank(limit)
	}
	return widening(limit, rank, func(found []graph.Passage) ([]graph.Passage, error) {
		return slices.DeleteFunc(found, func(p graph.Passage) bool { return !Matches(patterns, p.Document) }), nil
	})
}

func (w within) Index(ctx context.Context, keep func(graph.DocumentID) bool) (store.Index, error) {
	return w.Reader.Index(ctx, func(id graph.DocumentID) bool { return Matches(w.patterns, id) && (keep == nil || keep(id)) })
}

func (w within) Around(ctx context.Context, hop store.Hop) ([]store.Neighbourhood, error) {
	limit := hop.Limit
	hop.Limit, hop.Among = 0, 0
	around, err := w.Reader.Around(ctx, hop)
	for i := 0; i < len(around) && err == nil; i++ {
		n := &around[i]
		n.Facts, err = w.stated(ctx, n.Facts)
		if n.Total = len(n.Facts); limit > 0 {
			n.Facts = n.Facts[:min(len(n.Facts), limit)]
		}
		for f := range n.Facts {
			n.Facts[f].Evidence = nil
			for o := range n.Facts[f].Occurrences {
				n.Facts[f].Occurrences[o].Evidence = nil
			}
		}
	}
	return around, err
}

// stated returns the facts that the documents state, as they state them, with their quotes.
func (w within) stated(ctx context.Context, facts []graph.Fact) (kept []graph.Fact, err error) {
	const batchSize = 500
	for batch := range slices.Chunk(facts, batchSize) {
		if err := w.Cite(ctx, batch, 0); err != nil {
			return nil, err
		}
		for _, f := range batch {
			sources := len(documentsOf(f.Evidence))
			if sources == 0 {
				continue
			}
			if sources < f.Sources || f.Occurrences != nil {
				keepStated(&f, sources < f.Sources)
			}
			// A rival may be another document's.
			f.Sources, f.Conflict = sources, false
			kept = append(kept, f)
		}
	}
	return kept, w.rename(ctx, kept)
}

// keepStated drops the occurrences without a quote, and the qualifiers that may be another document's: an end that a
// rival gave, and in a fact that others share, whatever the quotes do not say.
func keepStated(f *graph.Fact, shared bool) {
	stated := func(qualifiers []graph.Qualifier, evidence []graph.Evidence) []graph.Qualifier {
		return slices.DeleteFunc(slices.Clone(qualifiers), func(q graph.Qualifier) bool {
			return (shared || q.Name == graph.Until && q.Value.Inferred) && !quoted(evidence, q.Value.Text)
		})
	}
	f.Qualifiers = stated(f.Qualifiers, f.Evidence)
	f.Occurrences = slices.DeleteFunc(f.Occurrences, func(o graph.Occurrence) bool { return len(o.Evidence) == 0 })
	for i, o := range f.Occurrences {
		f.Occurrences[i].Qualifiers = stated(o.Qualifiers, o.Evidence)
	}
}

// rename gives an entity a name that the fact's quotes use, where they do not use its own.
func (w within) rename(ctx context.Context, facts []graph.Fact) error {
	var ids []graph.EntityID
	for _, f := range facts {
		if !quoted(f.Evidence, f.Subject) {
			ids = append(ids, f.SubjectID)
		}
		if f.ObjectID != "" && !quoted(f.Evidence, f.Object) {
			ids = append(ids, f.ObjectID)
		}
	}
	if ids == nil {
		return nil
	}
	entities, err := w.Reader.Entities(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	byID := map[graph.EntityID]graph.Entity{}
	for _, e := range entities {
		byID[e.ID] = e
	}
	for i := range facts {
		f := &facts[i]
		if e, found := byID[f.SubjectID]; found {
			f.Subject = asQuoted(e, f.Evidence).Name
		}
		if e, found := byID[f.ObjectID]; found {
			f.Object = asQuoted(e, f.Evidence).Name
		}
	}
	return err
}

// asQuoted returns the entity with only the names that the quotes use. If they use none, it keeps its own.
func asQuoted(e graph.Entity, evidence []graph.Evidence) graph.Entity {
	e.Aliases = slices.DeleteFunc(slices.Clone(e.Aliases), func(a graph.Alias) bool { return !quoted(evidence, a.Name) })
	if len(e.Aliases) > 0 && !quoted(evidence, e.Name) {
		e.Name, e.Aliases = e.Aliases[0].Name, e.Aliases[1:]
	}
	return e
}

func quoted(evidence []graph.Evidence, words string) bool {
	return slices.ContainsFunc(evidence, func(e graph.Evidence) bool { return names.NewFinder(e.Quote).All(words) != nil })
}

func documentsOf(evidence []graph.Evidence) (documents []graph.DocumentID) {
	for _, e := range evidence {
		documents = append(documents, e.Document)
	}
	return slices.Compact(documents)
}

func (w within) Cite(ctx context.Context, facts []graph.Fact, sources int) error {
	if err := w.Reader.Cite(ctx, facts, 0); err != nil {
		return err
	}
	own := func(evidence []graph.Evidence) []graph.Evidence {
		return store.FirstSources(slices.DeleteFunc(evidence, func(e graph.Evidence) bool {
			return !Matches(w.patterns, e.Document)
		}), sources)
	}
	for i, f := range facts {
		facts[i].Evidence = own(f.Evidence)
		for o := range f.Occurrences {
			f.Occurrences[o].Evidence = own(f.Occurrences[o].Evidence)
		}
	}
	return nil
}

// present keeps the entities that the documents state a fact of.
func (w within) present(ctx context.Context, entities []graph.Entity) (kept []graph.Entity, err error) {
	for _, e := range entities {
		around, err := w.Reader.Around(ctx, store.Hop{From: []graph.EntityID{e.ID}})
		if err != nil {
			return nil, err
		}
		var evidence []graph.Evidence
		for _, n := range around {
			if err := w.Cite(ctx, n.Facts, 0); err != nil {
				return nil, err
			}
			for _, f := range n.Facts {
				evidence = append(evidence, f.Evidence...)
			}
		}
		if evidence != nil {
			kept = append(kept, asQuoted(e, evidence))
		}
	}
	return kept, nil
}

func (w within) Entities(ctx context.Context, ids []graph.EntityID) ([]graph.Entity, error) {
	found, err := w.Reader.Entities(ctx, ids)
	if err != nil {
		return nil, err
	}
	return w.present(ctx, found)
}

func (w within) Named(ctx context.Context, wanted []string) ([]graph.Entity, error) {
	found, err := w.Reader.Named(ctx, wanted)
	if err != nil {
		return nil, err
	}
	return w.present(ctx, found)
}

func (w within) Search(ctx context.Context, words string, limit int) ([]graph.Entity, error) {
	return widening(limit, func(limit int) ([]graph.Entity, error) { return w.Reader.Search(ctx, words, limit) },
		func(found []graph.Entity) ([]graph.Entity, error) { return w.present(ctx, found) })
}

func (w within) List(ctx context.Context, entityType string, after graph.EntityID, limit int) ([]graph.Entity, error) {
	var kept []graph.Entity
	for len(kept) < limit {
		page, err := w.Reader.List(ctx, entityType, after, limit)
		if err != nil || len(page) == 0 {
			return kept, err
		}
		after = page[len(page)-1].ID
		if page, err = w.present(ctx, page); err != nil {
			return nil, err
		}
		kept = append(kept, page...)
	}
	return kept[:max(0, limit)], nil
}
