package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) remove() *cobra.Command {
	return a.command("remove DOCUMENT...", "Take documents, files, folders or imports out of the graph",
		cobra.MinimumNArgs(1), func(ctx context.Context, w *relata.Workspace, documents []string) error {
			if a.json {
				return a.removeAsJSON(ctx, w, documents)
			}
			var first []graph.Fact
			lost := 0
			report, err := w.RemoveEach(ctx, documents, func(f graph.Fact) error {
				if lost++; lost <= listed {
					first = append(first, f)
				}
				return nil
			})
			return a.reportWith(report, err, func(p printer) {
				p.summary(report)
				p.changes(report.Gained, first, lost)
			})
		})
}

// removeAsJSON writes the report's lost facts as they come, since they may be millions, and then its other fields.
func (a *app) removeAsJSON(ctx context.Context, w *relata.Workspace, documents []string) error {
	out := bufio.NewWriter(a.out)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("    ", "  ")
	const opening = "{\n  \"lost\": ["
	before, closing := opening, opening
	report, err := w.RemoveEach(ctx, documents, func(f graph.Fact) error {
		encoded.Reset()
		encoded.WriteString(before + "\n    ")
		before, closing = ",", "\n  "
		err := encoder.Encode(f)
		if err == nil {
			_, err = out.Write(bytes.TrimSuffix(encoded.Bytes(), []byte("\n")))
		}
		return err
	})
	if report.Store == "" {
		return err
	}
	a.warnOf(report)
	encoded.Reset()
	encoder.SetIndent("", "  ")
	err = errors.Join(err, encoder.Encode(report))
	_, _ = out.WriteString(closing + "],") // Flush reports any failure
	_, _ = out.Write(bytes.TrimPrefix(encoded.Bytes(), []byte("{")))
	return errors.Join(err, out.Flush())
}
