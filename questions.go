package relata

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/text/names"
)

// keyPrograms is where the ledger remembers saved and learnt programs, oldest first.
const keyPrograms = "programs"

// storedPrograms is empty where there is only Neo4j and no workspace.
func (w *Workspace) storedPrograms(ctx context.Context) (programs []graph.Program, err error) {
	l, _, err := w.recall(ctx)
	if l == nil || err != nil {
		return nil, err
	}
	err = l.Setting(ctx, keyPrograms, &programs)
	return programs, err
}

func (w *Workspace) changePrograms(ctx context.Context, change func([]graph.Program) []graph.Program) error {
	if err := w.create(ctx); err != nil {
		return err
	}
	return w.edit(ctx, func(s *writer) error {
		var programs []graph.Program
		if err := s.ledger.Setting(ctx, keyPrograms, &programs); err != nil {
			return err
		}
		return s.ledger.Remember(ctx, keyPrograms, change(programs))
	})
}

func named(name string) func(graph.Program) bool {
	return func(p graph.Program) bool { return p.Name != "" && names.Fold(p.Name) == names.Fold(name) }
}

// SaveProgram checks a program and keeps it, in place of any of that name. It returns it with its Parameters.
func (w *Workspace) SaveProgram(ctx context.Context, program graph.Program) (graph.Program, error) {
	const maxName, maxQuestion = 100, 4000
	program.Name, program.Question = strings.TrimSpace(program.Name), strings.TrimSpace(program.Question)
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("-_ ", r)
	}
	if program.Name == "" || len(program.Name) > maxName || strings.ContainsFunc(program.Name, odd) {
		return graph.Program{}, usagef("a program's name is up to %d bytes of letters, digits, spaces, - and _", maxName)
	} else if len(program.Question) > maxQuestion {
		return graph.Program{}, usagef("the question is over %d bytes; shorten it", maxQuestion)
	}
	o, err := w.oracle(ctx, AskOptions{})
	if err != nil {
		return graph.Program{}, err
	}
	if program.Parameters, err = o.Check(ctx, program.Text); err != nil {
		return graph.Program{}, classify(err)
	}
	return program, w.changePrograms(ctx, func(all []graph.Program) []graph.Program {
		return append(slices.DeleteFunc(all, named(program.Name)), program)
	})
}

// Programs returns the saved programs, sorted by name.
func (w *Workspace) Programs(ctx context.Context) ([]graph.Program, error) {
	all, err := w.storedPrograms(ctx)
	saved := slices.DeleteFunc(all, func(p graph.Program) bool { return p.Name == "" })
	slices.SortFunc(saved, func(a, b graph.Program) int { return strings.Compare(a.Name, b.Name) })
	return orEmpty(saved), err
}

// Program returns a saved program, to give to Run. With none of that name, the error is graph.ErrNotFound.
func (w *Workspace) Program(ctx context.Context, name string) (graph.Program, error) {
	saved, err := w.Programs(ctx)
	if err != nil {
		return graph.Program{}, err
	}
	var choices []string
	for _, p := range saved {
		if named(name)(p) {
			return p, nil
		}
		choices = append(choices, p.Name)
	}
	return graph.Program{}, fmt.Errorf("saved program %q: %w%s", name, graph.ErrNotFound, names.Suggest(name, choices))
}

// ForgetProgram removes a saved program.
func (w *Workspace) ForgetProgram(ctx context.Context, name string) error {
	if _, err := w.Program(ctx, name); err != nil {
		return err
	}
	return w.changePrograms(ctx, func(all []graph.Program) []graph.Program {
		return slices.DeleteFunc(all, named(name))
	})
}

// ReadQuestions reads labelled questions from JSON Lines or a JSON list.
func ReadQuestions(path string) ([]graph.Question, error) { return load.Questions(path) }

// LearnQuestions keeps a program for each question, as an example for Ask, in place of any learnt for it before. It
// calls no model.
func (w *Workspace) LearnQuestions(ctx context.Context, questions []graph.Question) (graph.Lessons, error) {
	// Questions with paths can be learnt before there is a graph.
	if err := w.create(ctx); err != nil {
		return graph.Lessons{}, err
	}
	o, err := w.oracle(ctx, AskOptions{})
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

// EvalQuestions asks each question, verifies each claim, and marks the results. It never reads their Start, Path or
// Program, and learns nothing. progress, if not nil, gets the marks so far. If it stops part-way, they are returned
// with ErrIncomplete.
//
// It also scores a search for each question that lists Documents. If there are such, and no model is set or no answer is
// labelled, that is all it does.
func (w *Workspace) EvalQuestions(
	ctx context.Context, questions []graph.Question, options AskOptions, progress func(graph.Marks),
) (graph.Marks, error) {
	o, err := w.In().oracle(ctx, options)
	if err != nil {
		return graph.Marks{}, err
	}
	searched := graph.Marks{Misses: []graph.Miss{}}
	if err := search.Recall(ctx, o.Evidence, questions, &searched); err != nil {
		return graph.Marks{}, err
	}
	answered := func(q graph.Question) bool { return len(q.Answers)+len(q.Accepted)+len(q.Verdict) > 0 }
	if searched.Searched > 0 && (o.Model == nil || !slices.ContainsFunc(questions, answered)) {
		return searched, nil
	}
	marks, err := o.Evaluate(ctx, ask.Exam{
		Questions: questions, Votes: options.Votes, Concurrency: w.config.Extract.Concurrency, Progress: progress,
	})
	marks.Searched, marks.RecallAt5, marks.AllIn8 = searched.Searched, searched.RecallAt5, searched.AllIn8
	w.spend(marks.Usage)
	if err = classify(err); err != nil && marks.Questions > 0 && !errors.Is(err, ErrUsage) {
		err = fmt.Errorf("%w: question %d of %d: %w", ErrIncomplete, marks.Questions+1, len(questions), err)
	}
	return marks, err
}
