package ledger

import (
	"context"
	"encoding/json"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// themePrefix starts the keys in meta under which the clusters and summaries of themes are kept.
const themePrefix = "theme:"

// Prose visits the passages of all documents but imports and added facts, with the ids that Graph's Index reads.
func (l *Ledger) Prose(ctx context.Context, visit func(store.PassageID, graph.Passage)) error {
	return l.read(ctx, func(t *tx) {
		var id int64
		var p graph.Passage
		t.query("SELECT p.id, path, start, page, text FROM placements p CROSS JOIN documents d ON d.id = p.document").
			each(func() {
				if p.End = p.Start + len(p.Text); t.ok(ctx.Err()) && !given(p.Document) {
					visit(store.PassageID(id), p)
				}
			}, &id, &p.Document, &p.Start, &p.Page, &p.Text)
	})
}

// ThemeRecords returns all that were kept, in order of key. Like readings, they outlive the text that they were made from.
func (l *Ledger) ThemeRecords(ctx context.Context) (all []json.RawMessage, err error) {
	err = l.read(ctx, func(t *tx) {
		for _, value := range column[string](t.query("SELECT value FROM meta WHERE key GLOB ? ORDER BY key", themePrefix+"*")) {
			all = append(all, json.RawMessage(value))
		}
	})
	return all, err
}

// KeepThemeRecord stores a record, unless it is nil, and adds what it cost to the workspace's total.
func (l *Ledger) KeepThemeRecord(ctx context.Context, key string, record json.RawMessage, usage graph.Usage) error {
	return l.write(ctx, func(t *tx) {
		if t.spend(usage); record != nil {
			t.set(themePrefix+key, record)
		}
	})
}
