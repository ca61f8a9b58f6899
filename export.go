package relata

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
)

// Export streams the graph to out. The format "jsonl" gives one graph.Fact a line, in the order of Facts, so equal
// graphs give equal bytes.
func (w *Workspace) Export(ctx context.Context, out io.Writer, format string) error {
	if format != "jsonl" {
		return usagef("unknown format %q; choose jsonl", format)
	}
	buffered := bufio.NewWriter(out)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for fact, err := range w.Facts(ctx) {
		if err == nil {
			err = encoder.Encode(fact)
		}
		if err != nil {
			return err
		}
	}
	return buffered.Flush()
}
