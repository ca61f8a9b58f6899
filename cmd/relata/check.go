package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) check() *cobra.Command {
	return a.command("check", "Check every quote against its text, and the store against the ledger",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			problems, err := w.Check(ctx)
			if err != nil {
				return err
			}
			result := struct {
				OK       bool     `json:"ok"`
				Problems []string `json:"problems"`
			}{len(problems) == 0, problems}
			err = a.show(result, func(p printer) {
				if result.OK {
					p.line("Every quote matches its text, and the store matches the ledger.")
				}
				for _, problem := range problems {
					p.line("%s", problem)
				}
			})
			if err == nil && !result.OK {
				return errors.New("the check failed; unless it says otherwise above, " +
					"`relata rebuild` mends the graph, and damaged text needs a backup")
			}
			return err
		})
}
