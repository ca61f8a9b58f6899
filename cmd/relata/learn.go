package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) learn() *cobra.Command {
	var options relata.LearnOptions
	command := a.command("learn SAMPLES", "Teach the extractor from labelled texts, or ask from labelled questions",
		cobra.ExactArgs(1),
		func(ctx context.Context, w *relata.Workspace, args []string) error {
			if questions, err := questionsIn(args[0]); err != nil {
				return err
			} else if questions != nil {
				return a.learnQuestions(ctx, w, questions)
			}
			return a.learnSamples(ctx, w, args[0], options)
		})
	f := command.Flags()
	a.extractFlags(f)
	budgetFlags(command, &options.MaxTokens, &options.MaxCost)
	f.IntVar(&options.Practice, "practice", 100,
		"have the model read the first `N`, to find its mistakes; 0 calls no model")
	f.IntVar(&options.Lessons, "lessons", 5, "try at most `N` lessons, at up to five calls each")
	return command
}

func (a *app) learnSamples(ctx context.Context, w *relata.Workspace, path string, options relata.LearnOptions) error {
	samples, err := relata.ReadSamples(path)
	if err != nil {
		return err
	}
	advance, stop := a.textProgress(min(len(samples), options.Practice))
	options.Each = advance
	l, err := w.Learn(ctx, samples, options)
	if stop(); err != nil && !errors.Is(err, relata.ErrIncomplete) {
		return err
	}
	return errors.Join(err, a.show(l, func(p printer) {
		p.line("Kept %s, %s new.", count(l.Samples, "sample"), number(l.New))
		if l.Calls > 0 {
			p.line("The model read %s and erred on %s. Of %s tried, %s helped on other samples.", number(l.Read),
				number(l.Mistakes), count(l.LessonsTried, "lesson"), number(l.LessonsKept))
			p.line("%s", usageWords(l.Usage))
		}
	}))
}
