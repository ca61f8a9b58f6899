package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) backup() *cobra.Command {
	return a.command("backup FOLDER", "Copy the workspace, even during a run, to a new folder",
		cobra.ExactArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			if err := w.Backup(ctx, args[0]); err != nil {
				return err
			}
			result := struct {
				Workspace string `json:"workspace"`
			}{args[0]}
			return a.show(result, func(p printer) { p.line("Backed up. To use the copy, pass --workspace %s", args[0]) })
		})
}
