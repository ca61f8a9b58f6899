package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/internal/remote/temporal"
)

func (a *app) refresh() *cobra.Command {
	var selection relata.Selection
	var options relata.RunOptions
	var place temporal.Place
	command := a.command("refresh [ENTITY...]", "Read again the chunks that mention entities, are stale, or are in a document",
		cobra.ArbitraryArgs, a.withWorkers(&place, &options, func(ctx context.Context, w *relata.Workspace, entities []string) error {
			update, stop := a.progress()
			selection.Entities, options.Progress = entities, update
			r, err := w.Refresh(ctx, selection, options)
			stop()
			return a.report(r, err)
		}))
	f := command.Flags()
	f.BoolVar(&selection.Stale, "stale", false, "the chunks that were read under another model, schema or guideline, and the stale verdicts")
	f.StringArrayVar(&selection.Documents, "document", nil, "the chunks of a `document`, file or folder; may be repeated")
	a.runFlags(f, &options)
	a.coordinatorFlags(f, &place)
	return command
}
