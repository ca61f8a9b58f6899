package relata

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/pipeline"
)

// memoriesOf returns the stored memories, and then those of the decisions in force. The ledger may be nil.
func memoriesOf(ctx context.Context, l *ledger.Ledger) ([]graph.Memory, error) {
	if l == nil {
		return nil, nil
	}
	stored, forgotten, err := l.Memories(ctx)
	decisions, decisionsErr := l.Decisions(ctx)
	taught := slices.DeleteFunc(pipeline.Taught(decisions),
		func(m graph.Memory) bool { return slices.Contains(forgotten, m.ID) })
	return append(stored, taught...), errors.Join(err, decisionsErr)
}

// corrections returns the memories whose change makes chunks stale.
func corrections(memories []graph.Memory) []graph.Memory {
	return slices.DeleteFunc(slices.Clone(memories), func(m graph.Memory) bool { return m.Kind == graph.MemoryCorrect })
}

// Memories lists what the extractor has learnt. With a text, it lists the corrections, lessons and entity profiles
// that bear on the text instead.
func (w *Workspace) Memories(ctx context.Context, about string) ([]graph.Memory, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	memories, err := memoriesOf(ctx, l)
	if err != nil || about == "" {
		return orEmpty(memories), err
	}
	extractor, err := pipeline.NewExtractor(pipeline.Options{Memories: memories, Graph: l.Graph(), ProfileFacts: true})
	if err != nil {
		return nil, err
	}
	return orEmpty(extractor.Recall(ctx, about)), extractor.Close()
}

// Forget deletes memories, named by id, by kind or as "all", and returns them. A decision whose memory is deleted
// still holds in the graph.
func (w *Workspace) Forget(ctx context.Context, which []string) (gone []graph.Memory, err error) {
	err = w.edit(ctx, func(s *writer) error {
		memories, err := memoriesOf(ctx, s.ledger)
		if err != nil {
			return err
		}
		groups := []string{"all", string(graph.MemoryCorrect), string(graph.MemoryWrong), string(graph.MemoryLesson)}
		for _, name := range which {
			if !slices.Contains(groups, name) && !slices.ContainsFunc(memories,
				func(m graph.Memory) bool { return m.ID == name }) {
				return fmt.Errorf("memory %q: %w; `relata memory` lists them%s", name, graph.ErrNotFound,
					names.Suggest(name, groups))
			}
		}
		gone = slices.DeleteFunc(memories, func(m graph.Memory) bool {
			return !slices.ContainsFunc(which, func(name string) bool {
				return name == "all" || name == m.ID ||
					name == string(m.Kind)
			})
		})
		return s.ledger.Unlearn(ctx, gone)
	})
	return orEmpty(gone), err
}
