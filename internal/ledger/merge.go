package ledger

import (
	"context"
	"log/slog"
)

// keyMerged is the last placement that there was when the passage index was merged.
const keyMerged = "merged"

// MergeIndex makes one segment of the passage index, if it has grown by a quarter since the last time. Each commit adds
// a segment, and a search looks for each of its many words in all of them. It is only a saving, so failing is no error.
func (l *Ledger) MergeIndex(ctx context.Context) {
	const fewest, pagesAtOnce = 2000, 200
	var merged, last int64
	due := false
	err := l.read(ctx, func(t *tx) {
		t.get(keyMerged, &merged)
		t.query("SELECT coalesce(max(id), 0) FROM placements").one(&last)
		due = last-merged >= int64(max(fewest, t.totals().Chunks/4))
	})
	// In steps, so that decisions need not wait and freed pages are used again. A negative step starts the merge.
	for pages := -pagesAtOnce; due && err == nil; pages = pagesAtOnce {
		err = l.write(ctx, func(t *tx) {
			var before, after int64
			t.query("SELECT total_changes()").one(&before)
			t.exec("INSERT INTO passages (passages, rank) VALUES ('merge', ?)", pages)
			t.query("SELECT total_changes()").one(&after)
			if due = after-before > 1; !due {
				t.set(keyMerged, last)
			}
		})
	}
	if err != nil {
		slog.DebugContext(ctx, "the passage index keeps its segments", "error", err)
	}
}
