package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) search() *cobra.Command {
	var options relata.QueryOptions
	command := a.command("search TEXT", "Find entities and passages by their words",
		cobra.MinimumNArgs(1), func(ctx context.Context, w *relata.Workspace, words []string) error {
			hits, err := w.Search(ctx, strings.Join(words, " "), options)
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
					p.line("  %s\n      %s", place(passage.Document, passage.Page, passage.Start, passage.End), excerpt(passage.Text, words))
				}
			})
		})
	queryFlags(command.Flags(), &options, "entities and passages (default 10)")
	return command
}

// excerpt shortens a passage to the part around the first of the words that it holds.
func excerpt(text string, words []string) string {
	const length = 160
	runes := []rune(flat(text))
	lower, start := strings.ToLower(string(runes)), 0
	for word := range strings.FieldsSeq(strings.ToLower(strings.Join(words, " "))) {
		if before, _, found := strings.Cut(lower, word); found {
			start = max(0, min(len([]rune(before))-length/3, len(runes)-length))
			break
		}
	}
	end := min(len(runes), start+length)
	shown := string(runes[start:end])
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(runes) {
		shown += "…"
	}
	return shown
}
