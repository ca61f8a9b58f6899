package ledger

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

const keyEmbedding = "embedding"

// Embedding returns what made the chunks' vectors. It is zero if there are none.
func (l *Ledger) Embedding(ctx context.Context) (e store.Embedding, err error) {
	err = l.Setting(ctx, keyEmbedding, &e)
	return e, err
}

// SetEmbedding drops the vectors, if another embedding made them.
func (l *Ledger) SetEmbedding(ctx context.Context, e store.Embedding) error {
	return l.write(ctx, func(t *tx) {
		var old store.Embedding
		if t.get(keyEmbedding, &old); old != e {
			t.exec("DELETE FROM vectors")
			t.set(keyEmbedding, e)
		}
	})
}

// unembedded leaves out imports and added facts, which are lists and not prose.
const unembedded = ` FROM placements p CROSS JOIN readings r ON r.chunk = p.chunk
	WHERE r.fingerprint != '` + givenFingerprint + `' AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.chunk = p.chunk)`

// Unembedded pages through the current chunks that have no vector, in order of id.
func (l *Ledger) Unembedded(ctx context.Context, after graph.ChunkID, limit int) (
	ids []graph.ChunkID, texts []string, err error,
) {
	err = l.read(ctx, func(t *tx) {
		var id graph.ChunkID
		var text string
		const query = "SELECT p.chunk, p.text" + unembedded + " AND p.chunk > ? GROUP BY p.chunk ORDER BY p.chunk LIMIT ?"
		t.query(query, after, limit).each(func() { ids, texts = append(ids, id), append(texts, text) }, &id, &text)
	})
	return ids, texts, err
}

// PutVectors stores the chunks' vectors, and adds what they cost to the workspace's total.
func (l *Ledger) PutVectors(ctx context.Context, ids []graph.ChunkID, vectors [][]float32, usage graph.Usage) error {
	return l.write(ctx, func(t *tx) {
		for i, id := range ids {
			var packed []byte
			for _, x := range unit(vectors[i]) {
				packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(x))
			}
			t.exec("INSERT OR REPLACE INTO vectors VALUES (?, ?)", id, packed)
		}
		var total graph.Usage
		t.get(keyUsage, &total)
		total.Add(usage)
		t.set(keyUsage, total)
	})
}

func unit(vector []float32) []float32 {
	length := math.Sqrt(dot(vector, vector))
	scaled := make([]float32, len(vector))
	for i, x := range vector {
		scaled[i] = float32(float64(x) / cmp.Or(length, 1))
	}
	return scaled
}

func dot(a, b []float32) (sum float64) {
	for i := range min(len(a), len(b)) {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func unpackVector(into []float32, packed []byte) []float32 {
	for ; len(packed) >= 4; packed = packed[4:] {
		into = append(into, math.Float32frombits(binary.LittleEndian.Uint32(packed)))
	}
	return into
}

// Vectors returns the vector of each passage, given by its document and start, or nil where there is none.
func (l *Ledger) Vectors(ctx context.Context, passages []graph.Passage) ([][]float32, error) {
	vectors := make([][]float32, len(passages))
	return vectors, l.read(ctx, func(t *tx) {
		for i, p := range passages {
			var packed []byte
			t.query("SELECT vector FROM placements JOIN vectors USING (chunk) WHERE document = "+documentID+" AND start = ?",
				digest.Document(p.Document), p.Start).one(&packed)
			vectors[i] = unpackVector(nil, packed)
		}
	})
}

// Nearest returns the passages whose vectors are most like one, best first. It compares them all.
func (l *Ledger) Nearest(ctx context.Context, vector []float32, limit int) (passages []graph.Passage, err error) {
	type match struct {
		placement int64
		score     float64
	}
	err = l.read(ctx, func(t *tx) {
		var best []match
		var next match
		var packed []byte
		var other []float32
		t.query("SELECT p.id, v.vector FROM vectors v CROSS JOIN placements p ON p.chunk = v.chunk").each(func() {
			other = unpackVector(other[:0], packed)
			next.score = dot(vector, other)
			at, _ := slices.BinarySearchFunc(best, next, func(a, b match) int {
				return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.placement, b.placement))
			})
			best = slices.Insert(best, at, next)
			best = best[:min(len(best), limit)]
			t.ok(ctx.Err())
		}, &next.placement, &packed)
		for _, m := range best {
			var p graph.Passage
			t.query("SELECT path, start, page, text FROM placements p JOIN documents d ON d.id = p.document WHERE p.id = ?",
				m.placement).one(&p.Document, &p.Start, &p.Page, &p.Text)
			p.End = p.Start + len(p.Text)
			passages = append(passages, p)
		}
	})
	return passages, err
}
