// Package themes clusters a corpus's passages in levels, and has a model summarise the clusters that are wanted.
package themes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
)

// Job finds the themes of a corpus.
type Job struct {
	Corpus *Corpus
	// Index reads passages by the ids that the corpus was given.
	Index store.Index
	// Levels is how many are wanted, from the top.
	Levels int

	// Stored holds what Keep was given in earlier jobs.
	Stored []json.RawMessage
	Keep   Keeper

	// Model writes the missing summaries. If it is nil they are only estimated.
	Model       llm.Model
	Concurrency int
}

// Keeper makes a record durable under a key, and counts what it cost. After a failure there is only the cost. It is
// called by one goroutine at a time.
type Keeper func(ctx context.Context, key string, record json.RawMessage, usage graph.Usage) error

// Result is the themes, each before those that it holds, and the larger first.
type Result struct {
	Themes []graph.Theme
	// Kept, Written and Missing count the summaries.
	Kept, Written, Missing int
	// Usage is what was spent, or without a model what the missing summaries would take.
	Usage graph.Usage
}

// theme is a cluster that is wanted.
type theme struct {
	*cluster
	id, parent string
	level      int
	sketch     []digest.Key
	summary    *summary
}

// Run returns all the themes even if some summaries could not be written.
func (j Job) Run(ctx context.Context) (r Result, err error) {
	stored, layouts, err := decode(j.Stored)
	if err != nil {
		return r, err
	}
	top, err := j.top(ctx, layouts)
	if err != nil {
		return r, err
	}
	themes := j.wanted(top, "", 1)
	j.Corpus.adopt(themes, stored)
	missing := slices.DeleteFunc(slices.Clone(themes), func(t *theme) bool { return t.summary != nil })
	// If a cap stops the job, the top level is the one worth having.
	slices.SortStableFunc(missing, func(a, b *theme) int { return a.level - b.level })
	err = j.summarise(ctx, missing, &r)
	r.Kept, r.Missing = len(themes)-len(missing), len(missing)-r.Written
	for _, t := range themes {
		r.Themes = append(r.Themes, j.Corpus.describe(t))
	}
	return r, err
}

// top clusters the corpus unless a stored layout fits it. A new layout is kept if summaries are to be written for it.
func (j Job) top(ctx context.Context, layouts []*layout) ([]*cluster, error) {
	j.Corpus.weigh()
	if top := j.Corpus.restore(layouts); top != nil {
		return top, nil
	}
	top, err := j.Corpus.clusters(ctx)
	if err != nil || len(top) == 0 {
		return nil, err
	}
	return top, j.keep(ctx, record{Layout: j.Corpus.layoutOf(top)}, graph.Usage{})
}

func (j Job) wanted(clusters []*cluster, parent string, level int) (themes []*theme) {
	for i, k := range clusters {
		if level > j.Levels || level > 1 && !k.joined() {
			break
		}
		t := &theme{cluster: k, id: strconv.Itoa(i + 1), parent: parent, level: level, sketch: j.Corpus.sketch(k)}
		if parent != "" {
			t.id = parent + "." + t.id
		}
		themes = append(append(themes, t), j.wanted(k.children, t.id, level+1)...)
	}
	return themes
}

// summarise goes on past a theme that fails, and starts no more after an error that every call would meet.
func (j Job) summarise(ctx context.Context, themes []*theme, r *Result) error {
	var mu sync.Mutex
	var failed error
	var workers errgroup.Group
	workers.SetLimit(max(1, j.Concurrency))
	// Calls in flight are paid for, so a stop lets them end.
	going, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	for _, t := range themes {
		workers.Go(func() error {
			if going.Err() != nil {
				return nil
			}
			s, usage, err := j.write(ctx, t)
			mu.Lock()
			defer mu.Unlock()
			r.Usage.Add(usage)
			if unsaved := j.keep(context.WithoutCancel(ctx), record{Summary: s}, usage); unsaved != nil {
				stop(unsaved)
			} else if errors.Is(err, llm.ErrBudget) || errors.Is(err, llm.ErrUnavailable) {
				stop(err)
			} else if err != nil {
				failed = cmp.Or(failed, fmt.Errorf("theme %s: %w", t.id, err))
			} else if t.summary = s; s != nil {
				r.Written++
			}
			return nil
		})
	}
	return cmp.Or(workers.Wait(), context.Cause(going), failed)
}

// write returns no summary, and an estimate, if there is no model.
func (j Job) write(ctx context.Context, t *theme) (*summary, graph.Usage, error) {
	const guidingTerms = 24
	var ids []store.PassageID
	for _, i := range j.Corpus.typical(t.cluster, shown) {
		ids = append(ids, j.Corpus.leaves[i].id)
	}
	passages, err := j.Index.Read(ctx, ids)
	if err != nil {
		return nil, graph.Usage{}, err
	} else if len(passages) < len(ids) {
		return nil, graph.Usage{}, errors.New("its documents changed meanwhile")
	}
	b := newBrief(passages, j.Corpus.spell(t.vector, guidingTerms))
	if j.Model == nil {
		return nil, b.estimate(), nil
	}
	s, usage, err := b.write(ctx, j.Model)
	if s.Sketch = t.sketch; err != nil {
		return nil, usage, err
	}
	return &s, usage, nil
}

func (j Job) keep(ctx context.Context, r record, usage graph.Usage) error {
	switch {
	case j.Model == nil || r == record{} && usage == graph.Usage{}:
		return nil
	case r == record{}:
		return j.Keep(ctx, "", nil, usage)
	}
	encoded := jsonOf(r)
	return j.Keep(ctx, digest.Of(encoded).String(), json.RawMessage(encoded), usage)
}

func (c *Corpus) spell(v vector, n int) []string {
	terms := []string{}
	for _, e := range v[:min(n, len(v))] {
		terms = append(terms, c.terms[e.term])
	}
	return terms
}

func (c *Corpus) describe(t *theme) graph.Theme {
	const terms, examples = 6, 3
	documents := map[graph.DocumentID]bool{}
	for _, i := range t.leaves {
		documents[c.leaves[i].document] = true
	}
	out := graph.Theme{
		ID: t.id, Parent: t.parent, Level: t.level, Terms: c.spell(t.vector, terms),
		Passages: len(t.leaves), Documents: len(documents),
	}
	for _, i := range c.typical(t.cluster, shown) {
		if d := c.leaves[i].document; len(out.Examples) < examples && !slices.Contains(out.Examples, d) {
			out.Examples = append(out.Examples, d)
		}
	}
	if t.summary == nil {
		return out
	}
	out.Title = t.summary.Title
	for _, p := range t.summary.Points {
		said := graph.ThemePoint{Text: p.Text}
		for _, q := range p.Quotes {
			i, _ := c.find(q.Passage)
			l := c.leaves[i]
			said.Evidence = append(said.Evidence, graph.Evidence{
				Document: l.document, Start: l.start + q.Start, End: l.start + q.End, Quote: q.Text, Page: l.page,
			})
		}
		out.Summary = append(out.Summary, said)
	}
	return out
}
