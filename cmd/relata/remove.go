package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) remove() *cobra.Command {
	return a.command("remove DOCUMENT...", "Take documents, files, folders or imports out of the graph",
		cobra.MinimumNArgs(1), func(ctx context.Context, w *relata.Workspace, documents []string) error {
			return a.report(w.Remove(ctx, documents))
		})
}
