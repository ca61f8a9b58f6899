package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/internal/ask/search"
)

func (a *app) search() *cobra.Command {
	var options relata.QueryOptions
	var in []string
	command := a.command("search TEXT", "Find entities, and passages by their words and the names that link them",
		cobra.MinimumNArgs(1), func(ctx context.Context, w *relata.Workspace, words []string) error {
			hits, err := w.In(in...).Search(ctx, strings.Join(words, " "), options)
			if err != nil {
				return err
			}
			return a.show(hits, func(p printer) {
				p.profiles(hits.Entities, "use `relata entity`")
				switch {
				case len(hits.Entities)+len(hits.Passages) == 0:
					p.line("Nothing matches.")
				case len(hits.Passages) > 0 && len(hits.Entities) > 0:
					p.line("")
					fallthrough
				case len(hits.Passages) > 0:
					p.line("Passages:")
				}
				for _, passage := range hits.Passages {
					p.line("  %s", place(passage.Document, passage.Page, passage.Start, passage.End))
					p.line("      %s", excerpt(passage.Text, strings.Join(words, " ")))
					p.line("      Why: it %s", flat(passage.Why))
				}
			})
		})
	queryFlags(command.Flags(), &options, "entities and passages (default 10)")
	inFlag(command.Flags(), &in)
	return command
}

// excerpt shortens a passage to the sentences that match best.
func excerpt(text, query string) string {
	const size = 240
	return flat(search.Show(text, search.Excerpt(text, query, size, nil)))
}
