package ledger

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// Reading returns a chunk's reading, which is zero if it has none.
func (l *Ledger) Reading(id graph.ChunkID) (r graph.Reading, err error) {
	err = l.look(func(t *tx) { t.query("SELECT reading FROM readings WHERE chunk = ?", id).one(unpacked(&r)) })
	return r, err
}

// Borrowing is Reading for one that borrows from a brief. It is zero for the many that do not, and quick. With alone,
// it is also zero for a chunk that already stands in a long table, where it has been found to need no brief.
func (l *Ledger) Borrowing(id graph.ChunkID, alone bool) (r graph.Reading, err error) {
	var packed []byte
	err = l.look(func(t *tx) {
		t.query(`SELECT reading FROM readings WHERE chunk = ?1
			AND NOT (?2 AND EXISTS (SELECT 1 FROM placements WHERE chunk = ?1 AND alone))`, id, alone).one(&packed)
	})
	if err != nil || packed == nil {
		return r, err
	}
	encoded, err := inflate(packed)
	if err == nil && bytes.Contains(encoded, []byte(`"needs":[`)) {
		err = json.Unmarshal(encoded, &r)
	}
	return r, err
}

// Holders returns the current documents that hold any of the chunks, in the order of the chunks.
func (l *Ledger) Holders(ctx context.Context, chunks []graph.ChunkID) (holders []graph.DocumentID, err error) {
	err = l.read(ctx, func(t *tx) {
		met := set[graph.DocumentID]{}
		for _, chunk := range chunks {
			for _, id := range column[graph.DocumentID](t.query(
				"SELECT path FROM placements JOIN documents d ON d.id = document WHERE chunk = ? ORDER BY path", chunk)) {
				if !met.has(id) {
					met.add(id)
					holders = append(holders, id)
				}
			}
		}
	})
	return holders, err
}

// Current returns a document with its pieces. Its ID is empty if there is none.
func (l *Ledger) Current(ctx context.Context, id graph.DocumentID) (doc Document, err error) {
	err = l.read(ctx, func(t *tx) { doc = t.document(digest.Document(id)) })
	return doc, err
}

// speakingOf returns the chunks that refer to one of the names without writing it.
func (t *tx) speakingOf(all []*resolve.Name) (chunks []graph.ChunkID) {
	wanted, stems := map[resolve.NameID]bool{}, []string{}
	for _, n := range all {
		wanted[n.NameID], stems = true, append(stems, n.Stem)
	}
	if len(stems) == 0 {
		return nil
	}
	rules, d := t.newRules(), &derivation{tx: t}
	for _, id := range t.mentioning(stems) {
		p := d.loadPart(id)
		if !p.exists || given(p.doc.ID) {
			continue
		}
		for _, position := range rules.About(p.doc, wanted) {
			chunks = append(chunks, column[graph.ChunkID](
				t.query("SELECT chunk FROM placements WHERE id = ?", p.placements[position]))...)
		}
	}
	return chunks
}
