package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) doctor() *cobra.Command {
	command := a.command("doctor", "Check the settings, the model and the store, and say what to fix",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			findings := w.Doctor(ctx)
			result := struct {
				OK     bool             `json:"ok"`
				Checks []relata.Finding `json:"checks"`
			}{!slices.ContainsFunc(findings, func(f relata.Finding) bool { return !f.OK }), findings}
			err := a.show(result, func(p printer) {
				for _, f := range findings {
					mark := "ok"
					if !f.OK {
						mark = "FIX"
					}
					p.line("%-4s%-11s%s", mark, f.Name, f.Detail)
				}
			})
			if err == nil && !result.OK {
				return errors.New("something needs fixing")
			}
			return err
		})
	a.readerFlag(command.Flags())
	a.extractFlags(command.Flags())
	return command
}
