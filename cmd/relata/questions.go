package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
)

// questionsIn returns nil for a file that is to be read as samples. A pipe cannot be read twice, so it is that too.
func questionsIn(path string) ([]graph.Question, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	questions, err := relata.ReadQuestions(path)
	if errors.Is(err, load.ErrNoQuestions) {
		return nil, nil
	}
	return questions, err
}

func (a *app) learnQuestions(ctx context.Context, w *relata.Workspace, questions []graph.Question) error {
	lessons, err := w.LearnQuestions(ctx, questions)
	if err != nil {
		return err
	}
	if lessons.Learnt == 0 {
		err = errors.New("no question could be learnt")
	}
	return errors.Join(err, a.show(lessons, func(p printer) {
		p.line("Learnt %s. On today's graph, %s of their programs give the labelled answers.",
			count(lessons.Learnt, "question"), number(lessons.Confirmed))
		if len(lessons.Skipped) > 0 {
			p.line("Skipped %s:", number(len(lessons.Skipped)))
		}
		some(p, lessons.Skipped, func(reason string) { p.line("  %s", flat(reason)) })
	}))
}

func (a *app) evalQuestions(ctx context.Context, w *relata.Workspace, questions []graph.Question, o evalFlags) error {
	if err := o.check(); err != nil {
		return err
	}
	if o.predictions+o.save+o.Retrieval+o.Memory != "" || o.minF1 > 0 || o.Checks+len(o.Without)+len(o.Symmetric) > 0 {
		return usagef("a file of questions goes only with --limit, --votes, --tiny, --concurrency, " +
			"--max-tokens and --max-cost")
	}
	if o.limit > 0 {
		questions = questions[:min(len(questions), o.limit)]
	}
	options := relata.AskOptions{Votes: o.votes, MaxTokens: o.MaxTokens, MaxCost: o.MaxCost}
	marks, err := w.EvalQuestions(ctx, questions, options, func(m graph.Marks) {
		if m.Questions%max(10, len(questions)/20) == 0 {
			a.say("%s of %s asked, %s right", number(m.Questions), number(len(questions)), number(m.Correct))
		}
	})
	if marks.Questions+marks.Searched == 0 {
		return err
	}
	return errors.Join(err, a.show(marks, func(p printer) {
		if marks.Searched > 0 {
			p.line("Search: recall at 5 is %.3f, and all in 8 is %.3f, over %s", *marks.RecallAt5, *marks.AllIn8,
				count(marks.Searched, "question"))
		}
		if marks.Questions == 0 {
			p.line("No question was answered; that needs a model and labelled answers.")
			return
		}
		p.line("Accuracy %.3f: %s of %s answered as labelled", marks.Accuracy, number(marks.Correct),
			count(marks.Questions, "question"))
		p.line("%s; %s needed no call", usageWords(marks.Usage), count(marks.Recalled, "question"))
		if marks.Unfounded > 0 {
			p.line("%s unfounded: given where there is none, or a claim wrongly supported", count(marks.Unfounded, "answer"))
		}
		some(p, marks.Misses, func(m graph.Miss) {
			p.line("\n%s\n  wanted  %s\n  got     %s (%s)", flat(m.Question), flat(strings.Join(m.Wanted, "; ")),
				flat(strings.Join(m.Got, "; ")), m.Outcome)
		})
	}))
}
