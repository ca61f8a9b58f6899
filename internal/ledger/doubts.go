package ledger

import (
	"context"
	"database/sql"

	"github.com/relata/relata/graph"
)

// doubtOf returns a reading's column of that name.
func doubtOf(r graph.Reading) sql.NullFloat64 {
	if r.Escalated {
		return sql.NullFloat64{Valid: true}
	}
	return sql.NullFloat64{Float64: r.Doubt, Valid: r.Doubt > 0}
}

const (
	isPlaced = "EXISTS (SELECT 1 FROM placements p WHERE p.chunk = r.chunk)"
	// cascaded is the current chunks that a local reader has read.
	cascaded = "readings r INDEXED BY readings_doubt WHERE doubt NOT NULL AND " + isPlaced
)

// Doubt reports whether a chunk's reading is a local reader's, or the agent's in place of one.
func (l *Ledger) Doubt(id graph.ChunkID) (local, escalated bool, err error) {
	err = l.look(func(t *tx) {
		t.query("SELECT doubt > 0, doubt = 0 FROM readings WHERE chunk = ? AND doubt NOT NULL", id).one(&local, &escalated)
	})
	return local, escalated, err
}

// Split counts the chunks that are local, escalated, and local with at least a doubt.
func (l *Ledger) Split(ctx context.Context, doubt float64) (c graph.Cascade, err error) {
	err = l.read(ctx, func(t *tx) {
		t.query(`SELECT count(*) FILTER (WHERE doubt > 0), count(*) FILTER (WHERE doubt = 0),
			count(*) FILTER (WHERE doubt >= ?) FROM `+cascaded, doubt).one(&c.Local, &c.Escalated, &c.Doubted)
	})
	return c, err
}

// MostDoubted returns up to n local chunks, the most doubted first.
func (l *Ledger) MostDoubted(ctx context.Context, n int) (chunks []graph.ChunkID, err error) {
	err = l.read(ctx, func(t *tx) {
		chunks = column[graph.ChunkID](
			t.query("SELECT chunk FROM "+cascaded+" AND doubt > 0 ORDER BY doubt DESC, chunk LIMIT ?", n))
	})
	return chunks, err
}

// SomeLocal returns up to n local chunks. Ids are hashes, so the least are a fair draw.
func (l *Ledger) SomeLocal(ctx context.Context, n int) (chunks []graph.Chunk, err error) {
	err = l.read(ctx, func(t *tx) {
		var text string
		var lines []contextLine
		t.query(`SELECT text, context FROM placements WHERE chunk IN (SELECT chunk FROM `+cascaded+
			` AND doubt > 0 ORDER BY chunk LIMIT ?) GROUP BY chunk`, n).each(func() {
			chunks = append(chunks, graph.Chunk{Text: text, Context: texts(lines)})
		}, &text, decoded(&lines))
	})
	return chunks, err
}
