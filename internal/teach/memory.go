package teach

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/text/names"
)

// Memories returns the stored memories, and then those of the decisions in force. The ledger may be nil.
func Memories(ctx context.Context, l *ledger.Ledger) ([]graph.Memory, error) {
	if l == nil {
		return nil, nil
	}
	stored, forgotten, err := l.Memories(ctx)
	decisions, decisionsErr := l.Decisions(ctx)
	taught := slices.DeleteFunc(memory.Taught(decisions),
		func(m graph.Memory) bool { return slices.Contains(forgotten, m.ID) })
	return append(stored, taught...), errors.Join(err, decisionsErr)
}

// Recall returns the corrections, lessons and entity profiles that bear on a text.
func Recall(ctx context.Context, l *ledger.Ledger, text string) ([]graph.Memory, error) {
	memories, err := Memories(ctx, l)
	if err != nil {
		return nil, err
	}
	e, err := extract.New(extract.Options{Memories: memories, Graph: l.Graph(), ProfileFacts: true})
	if err != nil {
		return nil, err
	}
	return e.Recall(ctx, text), e.Close()
}

// Learn runs a course on the samples, and keeps its memories and its cost in the ledger. If it stops part-way, the
// error is Partial.
func Learn(ctx context.Context, t Trial, l *ledger.Ledger, samples []graph.Sample, o LearnOptions) (
	graph.Learning, error,
) {
	if err := load.CheckSamples(t.Schema, samples); err != nil {
		return graph.Learning{}, err
	}
	kept := false
	learnt, err := t.Learn(ctx, samples, Course{
		Practice: o.Practice, Reflections: o.Lessons,
		Keep: func(memories []graph.Memory, stale []string) error {
			err := l.Memorise(context.WithoutCancel(ctx), memories, stale)
			kept = kept || err == nil
			return err
		},
	})
	if f := learnt.Failures; err == nil && len(f) > 0 {
		err = fmt.Errorf("the model failed on %d samples; sample %s: %s", len(f), f[0].Source, f[0].Cause)
	}
	return learnt, errors.Join(partial(err, kept), l.Spend(context.WithoutCancel(ctx), learnt.Usage))
}

// Forget deletes memories, named by id, by kind or as "all", and returns them.
func Forget(ctx context.Context, l *ledger.Ledger, which []string) ([]graph.Memory, error) {
	memories, err := Memories(ctx, l)
	if err != nil {
		return nil, err
	}
	groups := []string{"all", string(graph.MemoryCorrect), string(graph.MemoryWrong), string(graph.MemoryLesson)}
	for _, name := range which {
		isID := slices.ContainsFunc(memories, func(m graph.Memory) bool { return m.ID == name })
		if !isID && !slices.Contains(groups, name) {
			return nil, fmt.Errorf("memory %q: %w; `relata memory` lists them%s", name, graph.ErrNotFound,
				names.Suggest(name, groups))
		}
	}
	gone := slices.DeleteFunc(memories, func(m graph.Memory) bool {
		return !slices.Contains(which, "all") && !slices.Contains(which, m.ID) && !slices.Contains(which, string(m.Kind))
	})
	return gone, l.Unlearn(ctx, gone)
}
