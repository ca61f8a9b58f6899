package ledger

import (
	"context"
	"iter"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store/sqlite"
)

// Memories returns the stored memories, oldest first, and the ids of decisions' memories that were deleted.
func (l *Ledger) Memories(ctx context.Context) (memories []graph.Memory, forgotten []string, err error) {
	err = l.read(ctx, func(t *tx) {
		var id string
		var m graph.Memory
		t.query("SELECT id, memory FROM memories ORDER BY rowid").each(func() {
			if m.ID == "" {
				forgotten = append(forgotten, id)
			} else {
				memories = append(memories, m)
			}
		}, &id, decoded(&m))
	})
	return memories, forgotten, err
}

// Memorise deletes the memories with the stale ids, and then stores others in place of any with their ids.
func (l *Ledger) Memorise(ctx context.Context, memories []graph.Memory, stale []string) error {
	return l.write(ctx, func(t *tx) {
		for _, id := range stale {
			t.exec("DELETE FROM memories WHERE id = ?", id)
		}
		for _, m := range memories {
			t.exec("INSERT INTO memories VALUES (?, ?) ON CONFLICT DO UPDATE SET memory = excluded.memory", m.ID, t.encode(m))
		}
	})
}

// Unlearn deletes memories. Those that decisions make are not stored, so their ids are noted instead.
func (l *Ledger) Unlearn(ctx context.Context, memories []graph.Memory) error {
	return l.write(ctx, func(t *tx) {
		for _, m := range memories {
			if t.exec("DELETE FROM memories WHERE id = ?", m.ID); m.Decision != 0 {
				t.exec("INSERT INTO memories VALUES (?, NULL)", m.ID)
			}
		}
	})
}

// Spend adds to the workspace's total what was used outside a run.
func (l *Ledger) Spend(ctx context.Context, usage graph.Usage) error {
	return l.write(ctx, func(t *tx) { t.spend(usage) })
}

const traced = "SELECT d.path, text, context, reading FROM " + readable + " JOIN documents d ON d.id = document "

func (t *tx) traces(query string, args []any, visit func(graph.Trace)) {
	var trace graph.Trace
	var lines []contextLine
	t.query(query, args...).each(func() {
		trace.Chunk.Context = texts(lines)
		visit(trace)
	}, &trace.Document, &trace.Chunk.Text, decoded(&lines), unpacked(&trace.Reading))
}

// Traces returns the readings that made a fact, from at most the given number of documents.
func (l *Ledger) Traces(ctx context.Context, fact graph.FactID, sources int) (traces []graph.Trace, err error) {
	err = l.read(ctx, func(t *tx) {
		var claimants []int64
		var cited sqlite.Citations
		t.query("SELECT citations FROM supports WHERE fact = (SELECT id FROM facts WHERE key = ?) LIMIT ?",
			digest.Parse(fact), sources).each(func() {
			for _, c := range cited {
				if !slices.Contains(claimants, c.Claimant) {
					claimants = append(claimants, c.Claimant)
				}
			}
		}, &cited)
		for _, id := range claimants {
			t.traces(traced+"WHERE p.id = ?", []any{id}, func(trace graph.Trace) { traces = append(traces, trace) })
		}
	})
	return traces, err
}

// Readings yields what the model read in the current documents, a page at a time. Refused chunks are left out.
func (l *Ledger) Readings(ctx context.Context) iter.Seq2[graph.Trace, error] {
	const page = 500
	return func(yield func(graph.Trace, error) bool) {
		for after := int64(0); ; {
			var ids []int64
			var traces []graph.Trace
			err := l.read(ctx, func(t *tx) {
				ids = column[int64](t.query("SELECT id FROM placements WHERE id > ? ORDER BY id LIMIT ?", after, page))
				if len(ids) > 0 {
					t.traces(traced+"WHERE p.id BETWEEN ? AND ? AND refusal = '' ORDER BY p.id", []any{ids[0], ids[len(ids)-1]},
						func(trace graph.Trace) { traces = append(traces, trace) })
				}
			})
			if err != nil {
				yield(graph.Trace{}, err)
			}
			if err != nil || len(ids) == 0 || slices.ContainsFunc(traces, func(t graph.Trace) bool { return !yield(t, nil) }) {
				return
			}
			after = ids[len(ids)-1]
		}
	}
}
