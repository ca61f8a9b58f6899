package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) programs() *cobra.Command {
	var forget []string
	var forgetLearnt bool
	command := a.command("programs", "List the saved programs", cobra.NoArgs,
		func(ctx context.Context, w *relata.Workspace, _ []string) error {
			for _, name := range forget {
				if err := w.ForgetProgram(ctx, name); err != nil {
					return err
				}
			}
			if forgetLearnt {
				n, err := w.ForgetQuestions(ctx)
				if err != nil {
					return err
				}
				a.say("Forgot %s.", count(n, "learnt question"))
			}
			saved, err := w.Programs(ctx)
			if err != nil {
				return err
			}
			result := struct {
				Programs []graph.Program `json:"programs"`
			}{saved}
			return a.show(result, func(p printer) {
				if len(saved) == 0 {
					p.line("There are none. Add --save NAME to ask or run.")
				}
				for _, program := range saved {
					p.line("%s", invocation(program))
					if program.Question != "" {
						p.line("  # %s", flat(program.Question))
					}
					p.line("  %s\n", strings.ReplaceAll(strings.TrimSpace(program.Text), "\n", "\n  "))
				}
			})
		})
	command.Flags().StringArrayVar(&forget, "forget", nil, "first remove the program of this `name`")
	command.Flags().BoolVar(&forgetLearnt, "forget-learnt", false,
		"first remove all that was learnt from files of questions")
	return command
}
