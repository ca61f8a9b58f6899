package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) verify() *cobra.Command {
	var in []string
	command := a.command("verify CLAIM", "Mark each part of a statement supported, contradicted or unknown",
		cobra.MinimumNArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			verification, err := w.In(in...).Verify(ctx, strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.show(verification, func(p printer) {
				p.line("As a whole: %s.", verification.Support)
				for _, f := range verification.Findings {
					p.line("\n%s: %s\n  (%s)", f.Support, findingWords(f), f.Reason)
					p.citations(f.Evidence)
				}
			})
		})
	command.Example = "  relata verify \"Orlo Mills is based in Lyon and supplies Tarn Bank.\"\n" +
		"  relata verify \"Orlo Mills | based in | Lyon\"   # needs no model"
	inFlag(command.Flags(), &in)
	a.tinyFlag(command.Flags())
	return command
}

func findingWords(f graph.Finding) string {
	if f.Predicate == "" {
		return flat(f.Subject)
	}
	words := triple(graph.Fact{Subject: f.Subject, Predicate: f.Predicate, Object: f.Object})
	if f.Denied {
		words = "NOT " + words
	}
	if when := f.Qualifiers["when"]; when != "" {
		words += ", at " + flat(when)
	}
	return words
}
