package ledger

import (
	"context"
	"fmt"

	"github.com/relata/relata/graph"
)

// Status is what the ledger knows beyond the size of the graph.
type Status struct {
	Documents, Chunks int
	Unread            int
	Usage             graph.Usage
	Conflicts         int
	Decisions         int
	// Failures are tried again by the next run. Refusals are not.
	Failures, Refusals []graph.Failure
}

// totals are kept as rows come and go, since counting those takes longer in a larger graph.
type totals struct {
	Documents int `json:"documents"`
	Chunks    int `json:"chunks"`
	Facts     int `json:"facts"`
	Conflicts int `json:"conflicts"`
	// Waiting counts the facts by Queue.
	Waiting [queues]int `json:"waiting"`
}

func (t *tx) totals() (all totals) {
	t.get(keyTotals, &all)
	return all
}

func (all *totals) count(f factState, n int) {
	if f.sources > 0 {
		all.Facts += n
		all.Conflicts += n * number(f.conflict > 0)
		all.Waiting[f.queue.listed()] += n
	}
}

// ChunkPlace words a chunk's place for a graph.Failure.
func ChunkPlace(document graph.DocumentID, source string, position int) string {
	if row := string(document)[min(len(source), len(document)):]; row != "" {
		return fmt.Sprintf("row %s, chunk %d", row[1:], position+1)
	}
	return fmt.Sprintf("chunk %d", position+1)
}

// Status sums up the ledger.
func (l *Ledger) Status(ctx context.Context) (s Status, err error) {
	err = l.read(ctx, func(t *tx) {
		t.get(keyUsage, &s.Usage)
		all := t.totals()
		s.Documents, s.Chunks, s.Conflicts = all.Documents, all.Chunks, all.Conflicts
		t.query("SELECT count(*) FROM decisions WHERE decision ->> 'undone' IS NULL").one(&s.Decisions)
		s.Failures, s.Unread = t.failures(), t.countUnread()
		var f graph.Failure
		var document graph.DocumentID
		var position int
		t.query(`SELECT source, path, position, refusal FROM readings r INDEXED BY readings_refused
			CROSS JOIN placements p ON p.chunk = r.chunk CROSS JOIN documents d ON d.id = p.document
			WHERE refusal != '' ORDER BY path, position`).each(func() {
			f.Place = ChunkPlace(document, f.Source, position)
			s.Refusals = append(s.Refusals, f)
		}, &f.Source, &document, &position, &f.Cause)
	})
	return s, err
}

// Size returns the graph's running totals, which unlike a count take no longer in a large graph.
func (l *Ledger) Size(ctx context.Context) (entities, facts int, err error) {
	err = l.read(ctx, func(t *tx) {
		var types map[string]int
		t.get(keyTypes, &types)
		facts = t.totals().Facts
		for _, n := range types {
			entities += n
		}
	})
	return entities, facts, err
}

// Failures returns what the latest attempt at each source could not read.
func (l *Ledger) Failures(ctx context.Context) (all []graph.Failure, err error) {
	err = l.read(ctx, func(t *tx) { all = t.failures() })
	return all, err
}

func (t *tx) failures() (all []graph.Failure) {
	var f graph.Failure
	t.query("SELECT source, place, cause FROM failures ORDER BY source, rowid").each(func() { all = append(all, f) }, &f.Source, &f.Place, &f.Cause)
	return all
}
