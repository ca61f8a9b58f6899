package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) export() *cobra.Command {
	var format string
	command := a.command("export", "Write every fact, with its evidence, to standard output",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			return w.Export(ctx, a.out, format)
		})
	command.Flags().StringVar(&format, "format", "jsonl", "the `format`: jsonl")
	return command
}
