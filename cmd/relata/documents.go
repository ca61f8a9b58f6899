package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) documents() *cobra.Command {
	return a.command("documents [DOCUMENT]", "List the documents, or print the stored text of one",
		cobra.MaximumNArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			if len(args) == 1 {
				doc, err := w.Document(ctx, args[0])
				if err != nil {
					return err
				}
				return a.show(doc, func(p printer) { p.line("%s", strings.TrimSuffix(doc.Text, "\n")) })
			}
			ids, err := w.Documents(ctx)
			if err != nil {
				return err
			}
			result := struct {
				Documents []graph.DocumentID `json:"documents"`
			}{ids}
			return a.show(result, func(p printer) {
				for _, id := range ids {
					p.line("%s", id)
				}
			})
		})
}
