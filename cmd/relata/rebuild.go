package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) rebuild() *cobra.Command {
	var options relata.RebuildOptions
	command := a.command("rebuild", "Derive the graph again with no model call; with --store, move it",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			return a.showStatus(w.Rebuild(ctx, options))
		})
	command.Flags().BoolVar(&options.TakeOver, "take-over", false, "replace a graph in Neo4j that another workspace wrote")
	a.thresholdFlag(command.Flags(), graphThreshold)
	return command
}
