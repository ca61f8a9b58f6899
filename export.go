package relata

import (
	"context"
	"io"
	"strings"

	"github.com/relata/relata/internal/export"
)

// Export streams the graph, with its evidence, as "jsonl", "csv", "graphml", "turtle" or "cypher". Equal graphs give
// equal bytes. JSONL has one graph.Fact a line, in the order of Facts; docs/connect.md describes the others.
func (w *Workspace) Export(ctx context.Context, out io.Writer, format string) error {
	var choices []string
	for _, f := range export.Formats {
		if choices = append(choices, f.Name); strings.EqualFold(f.Name, format) {
			r, err := w.reader(ctx)
			if err != nil {
				return err
			}
			return f.Write(ctx, out, r)
		}
	}
	return usagef("unknown format %q; choose one of %s", format, strings.Join(choices, ", "))
}
