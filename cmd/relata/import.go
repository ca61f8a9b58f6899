package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) importTriples() *cobra.Command {
	command := a.command("import TRIPLES", "Load a CSV, TSV, XLSX or JSONL file of triples as they are",
		cobra.ExactArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			return a.report(w.Import(ctx, args[0]))
		})
	a.encodingFlag(command.Flags())
	return command
}
