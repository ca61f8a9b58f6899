package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) themes() *cobra.Command {
	var options relata.ThemeOptions
	var in []string
	var quotes bool
	command := a.command("themes", "Outline what the corpus is about, with cited summaries if a model is set",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			outline, err := w.In(in...).Themes(ctx, options)
			if err != nil && len(outline.Themes) == 0 {
				return err
			}
			if err == nil && outline.Missing > 0 && !options.DryRun {
				a.say("No model is set, so themes without a summary show only their words.")
			}
			return errors.Join(err, a.show(outline, func(p printer) { p.outline(outline, quotes) }))
		})
	f := command.Flags()
	f.IntVar(&options.Levels, "levels", 2, "show and summarise `N` levels, from the top")
	f.BoolVar(&quotes, "quotes", false, "show the sentences that each point rests on")
	f.BoolVar(&options.DryRun, "dry-run", false, "estimate calls, tokens and cost; call no model")
	budgetFlags(command, &options.MaxTokens, &options.MaxCost)
	a.concurrencyFlag(f)
	inFlag(f, &in)
	return command
}

func (p printer) outline(o relata.Outline, quotes bool) {
	if len(o.Themes) == 0 {
		p.line("There are no passages.")
		return
	}
	for i, t := range o.Themes {
		if t.Level == 1 && i > 0 {
			p.line("")
		}
		p.theme(t, quotes)
	}
	if o.DryRun {
		p.line("\nSummaries  %s to write, %s kept", number(o.Missing), number(o.Kept))
		p.line("Estimate   %s, %s tokens in, %s out%s", count(o.Usage.Calls, "call"), number(o.Usage.InputTokens),
			number(o.Usage.OutputTokens), costWords(o.Usage))
	} else if o.Kept+o.Usage.Calls > 0 {
		p.line("\nSummaries  %s written, %s kept, %s missing", number(o.Written), number(o.Kept), number(o.Missing))
		p.line("Model      %s", usageWords(o.Usage))
	}
}

func (p printer) theme(t graph.Theme, quotes bool) {
	indent := strings.Repeat("    ", t.Level-1)
	title := cmp.Or(t.Title, strings.Join(t.Terms, ", "), "(no shared words)")
	p.line("%s%s  %s (%s in %s)", indent, t.ID, flat(title), count(t.Passages, "passage"), count(t.Documents, "document"))
	if t.Summary == nil {
		p.line("%s  such as %s", indent, documentList(t.Examples))
	}
	for _, point := range t.Summary {
		var documents []graph.DocumentID
		for _, e := range point.Evidence {
			if !slices.Contains(documents, e.Document) {
				documents = append(documents, e.Document)
			}
		}
		p.line("%s  - %s [%s]", indent, flat(point.Text), documentList(documents))
		for _, e := range point.Evidence {
			if quotes {
				p.line("%s      “%s” (%s)", indent, flat(e.Quote), place(e.Document, e.Page, e.Start, e.End))
			}
		}
	}
}

func documentList(ids []graph.DocumentID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = flat(string(id))
	}
	return strings.Join(names, ", ")
}
