package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) ask() *cobra.Command {
	var options relata.AskOptions
	var flags answerFlags
	command := a.command("ask QUESTION", "Answer a question with a program, and quote the evidence",
		cobra.MinimumNArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			question := strings.Join(args, " ")
			answer, err := w.Ask(ctx, question, options)
			if err != nil {
				return err
			}
			if err := a.answer(w, question, answer, flags); err != nil || flags.save == "" {
				return err
			}
			if answer.Outcome != graph.Answered {
				return usagef("nothing was saved, because no program answered the question")
			}
			return a.saveProgram(ctx, w, graph.Program{Name: flags.save, Question: question, Text: answer.Program})
		})
	command.Example = "  relata ask \"Who supplies Orlo Mills?\" --save suppliers\n" +
		"  relata ask \"Map the places connected with Orlo Mills\" --map orlo.html"
	flags.declare(a, command)
	f := command.Flags()
	f.IntVar(&options.Votes, "votes", 1, "plan `N` programs, and take the result that most agree on")
	f.IntVar(&options.MaxTokens, "max-tokens", 0, "spend at most `N` tokens")
	f.Float64Var(&options.MaxCost, "max-cost", 0, "spend at most this `amount`, by the prices in relata.yaml")
	return command
}
