package relata

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/text/names"
)

// ReadQuestions reads labelled questions from JSON Lines or a JSON list.
func ReadQuestions(path string) ([]graph.Question, error) { return load.Questions(path) }

// LearnQuestions keeps a program for each question, as an example for Ask, in place of any learnt for it before. It
// calls no model.
func (w *Workspace) LearnQuestions(ctx context.Context, questions []graph.Question) (graph.Lessons, error) {
	// Questions with paths can be learnt before there is a graph.
	if err := w.create(ctx); err != nil {
		return graph.Lessons{}, err
	}
	o, err := w.oracle(ctx, 0, 0)
	if err != nil {
		return graph.Lessons{}, err
	}
	learnt, lessons, err := o.Learn(ctx, questions)
	if err != nil {
		return graph.Lessons{}, err
	}
	latest := map[string]int{}
	for i, p := range learnt {
		latest[names.Fold(p.Question)] = i
	}
	return lessons, w.changePrograms(ctx, func(all []graph.Program) []graph.Program {
		all = slices.DeleteFunc(all, func(p graph.Program) bool {
			_, again := latest[names.Fold(p.Question)]
			return again && p.Name == ""
		})
		for i, p := range learnt {
			if latest[names.Fold(p.Question)] == i {
				all = append(all, p)
			}
		}
		return all
	})
}

// ForgetQuestions removes all that LearnQuestions kept, and returns how many questions that was.
func (w *Workspace) ForgetQuestions(ctx context.Context) (forgotten int, err error) {
	if _, err := w.openLedger(); err != nil {
		return 0, err
	}
	err = w.changePrograms(ctx, func(all []graph.Program) []graph.Program {
		saved := slices.DeleteFunc(all, func(p graph.Program) bool { return p.Name == "" })
		forgotten = len(all) - len(saved)
		return saved
	})
	return forgotten, err
}

// EvalQuestions asks each question and marks its answer. It reads only their Question and Answers, and learns
// nothing. progress, if not nil, gets the marks so far. If it stops part-way, they are returned with ErrIncomplete.
func (w *Workspace) EvalQuestions(
	ctx context.Context, questions []graph.Question, options AskOptions, progress func(graph.Marks),
) (graph.Marks, error) {
	o, err := w.asking(ctx, options)
	if err != nil {
		return graph.Marks{}, err
	}
	marks, err := o.Evaluate(ctx, questions, options.Votes, progress)
	if err = classify(err); err != nil && marks.Questions > 0 && !errors.Is(err, ErrUsage) {
		err = fmt.Errorf("%w: question %d of %d: %w", ErrIncomplete, marks.Questions+1, len(questions), err)
	}
	return marks, err
}
