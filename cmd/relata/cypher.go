package main

import (
	"context"
	"encoding/json"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) cypher() *cobra.Command {
	var limit int
	command := a.command("cypher QUERY", "Run a read-only Cypher query on Neo4j",
		cobra.ExactArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			table, err := w.Cypher(ctx, args[0], limit)
			if err != nil {
				return err
			}
			if table.Cut {
				a.warn("these are the first %s; raise --limit for more", count(limit, "row"))
			}
			return a.show(table, func(p printer) {
				columns := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
				writeLine(columns, "%s", strings.Join(table.Columns, "\t"))
				for _, row := range table.Rows {
					cells := make([]string, len(row))
					for i, cell := range row {
						cells[i] = cellWords(cell)
					}
					writeLine(columns, "%s", strings.Join(cells, "\t"))
				}
				_ = columns.Flush() // an error sticks in p
			})
		})
	command.Flags().IntVar(&limit, "limit", 1000, "return at most `N` rows; 0 means all")
	return command
}

func cellWords(cell any) string {
	text, ok := cell.(string)
	if !ok {
		encoded, _ := json.Marshal(cell) // a Table's cells always encode
		text = string(encoded)
	}
	return flat(text)
}
