package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) export() *cobra.Command {
	var format string
	var stances stanceFlag
	command := a.command("export", "Write every fact, with its evidence, to standard output",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			return w.ExportStatements(ctx, a.out, format, stances.chosen()...)
		})
	command.Example = "  relata export --format graphml > graph.graphml"
	command.Flags().StringVar(&format, "format", "jsonl", "the `format`: jsonl, csv, graphml, turtle or cypher")
	stances.declare(command)
	a.thresholdFlag(command.Flags(), listThreshold)
	return command
}
