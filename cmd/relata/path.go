package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) path() *cobra.Command {
	var options relata.QueryOptions
	command := a.command("path A B", "Show the shortest chains of facts between two entities",
		cobra.ExactArgs(2), func(ctx context.Context, w *relata.Workspace, args []string) error {
			found, err := w.Path(ctx, args[0], args[1], options)
			if err != nil {
				return err
			}
			return a.show(found, func(p printer) {
				if len(found.Paths) == 0 {
					p.line("No path was found between %s and %s.", args[0], args[1])
				}
				for i, path := range found.Paths {
					p.line("Path %d, %s:", i+1, count(len(path), "fact"))
					for _, f := range path {
						p.fact("  ", f)
					}
				}
				if found.Cut {
					p.line("The search was cut short, so there may be more to find; see --limit and --hops.")
				}
			})
		})
	queryFlags(command.Flags(), &options, "paths (default 5)")
	command.Flags().IntVar(&options.Hops, "hops", 0, "look for paths of at most `N` facts (default 6)")
	return command
}
