package ledger

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// roundSize is about how many statements are held in memory at once, or their like in text.
const roundSize, bytesPerClaim = 12_000, 1000

type partID int64

// part is a row of parts, between losing its old share of the graph and gaining its new one.
type part struct {
	id                  partID
	document, placement int64
	key                 digest.Key // the document's
	// divided is set if the document has other parts.
	divided  bool
	old      resolve.Share
	oldFacts []int64

	exists     bool
	doc        resolve.Document
	placements []int64 // of doc.Chunks
	statements []resolve.Statement
	share      resolve.Share
	packed     []byte // the share

	facts   []int64
	outside bool
	// changed is set if its facts or their quotes differ from before.
	changed bool
}

// resolve takes a round's worth of parts, and returns the rest. Each is resolved while the next are loaded.
func (r *round) resolve(ids []partID) []partID {
	var resolving errgroup.Group
	resolving.SetLimit(max(1, runtime.GOMAXPROCS(0)-1))
	rules := r.rules()
	for size := 0; len(ids) > 0 && size < roundSize && r.err == nil; ids = ids[1:] {
		p := r.loadPart(ids[0])
		r.parts = append(r.parts, p)
		size += 1 + len(p.oldFacts)
		if !p.exists {
			continue
		}
		for _, chunk := range p.doc.Chunks {
			size += len(chunk.Claims) + len(chunk.Text)/bytesPerClaim
		}
		resolving.Go(func() error {
			p.statements, p.share = rules.Read(p.doc)
			for i := range p.doc.Chunks {
				p.doc.Chunks[i].Claims = nil // the round has no more need of them
			}
			encoded, err := json.Marshal(p.share)
			p.packed = deflate(encoded)
			return err
		})
	}
	r.ok(resolving.Wait())
	return ids
}

// loadPart reads a part's old share, and what resolution needs of it.
func (d *derivation) loadPart(id partID) *part {
	p := &part{id: id}
	d.query(`SELECT p.document, p.placement, p.key, p.facts, p.names, coalesce(d.path, ''), d.pages,
			iif(p.placement = 0, d.metadata, NULL),
			EXISTS (SELECT 1 FROM parts o WHERE o.document = p.document AND o.id != p.id)
		FROM parts p LEFT JOIN documents d ON d.id = p.document WHERE p.id = ?`, id).one(
		&p.document, &p.placement, &p.key, decoded(&p.oldFacts), unpacked(&p.old), &p.doc.ID, decoded(&p.doc.Pages),
		decoded(&p.doc.Metadata), &p.divided)
	if p.doc.ID == "" {
		return p
	}
	const columns = "SELECT id, start, text, chunk, context FROM placements WHERE "
	chunks := d.query(columns+"document = ? AND NOT alone ORDER BY start", p.document)
	if p.placement != 0 {
		chunks = d.query(columns+"id = ?", p.placement)
	}
	var (
		placement int64
		chunk     resolve.Chunk
		chunkID   graph.ChunkID
		context   []contextLine
	)
	chunks.each(func() {
		reading, ok := d.readings[chunkID]
		if !ok && !d.query("SELECT reading FROM readings WHERE chunk = ?", chunkID).one(unpacked(&reading)) {
			d.ok(fmt.Errorf("%s has a chunk that was never read", p.doc.ID))
		}
		chunk.ID = chunkID
		chunk.Claims, chunk.Context = reading.Claims, spans(context)
		chunk.Referents, chunk.Date = reading.Referents, reading.Date
		p.doc.Chunks, p.placements = append(p.doc.Chunks, chunk), append(p.placements, placement)
	}, &placement, &chunk.Start, &chunk.Text, &chunkID, decoded(&context))
	p.exists = d.err == nil && (p.placement == 0 || len(p.placements) > 0)
	return p
}

func (t *tx) writePart(p *part) {
	if p.exists {
		t.exec("UPDATE parts SET outside = ?, facts = ?, names = ? WHERE id = ?", p.outside, list(p.facts), p.packed, p.id)
	} else {
		t.exec("DELETE FROM parts WHERE id = ?", p.id)
	}
}

// recount replaces a part's share of the names.
func (r *round) recount(p *part) {
	for _, use := range p.old.Uses {
		r.name(use.NameID).Count(use.Spelling, -1)
	}
	for _, use := range p.share.Uses {
		r.name(use.NameID).Count(use.Spelling, 1)
	}
	for _, use := range slices.Concat(without(p.old.Uses, p.share.Uses), without(p.share.Uses, p.old.Uses)) {
		s := r.stem(stemKey(use.Stem))
		s.unpaired = s.unpaired || !use.Literal
	}
	for _, predicate := range p.old.Predicates {
		r.spellings[predicate]--
	}
	for _, predicate := range p.share.Predicates {
		r.spellings[predicate]++
	}
	for _, link := range without(p.old.Links, p.share.Links) {
		r.link(deleteLink, link, p.id)
	}
	for _, link := range without(p.share.Links, p.old.Links) {
		r.link(insertLink, link, p.id)
	}
}

// writeMentions has no other statement among its own, since one could make the index write out what it has gathered.
func (r *round) writeMentions() {
	for _, p := range r.parts {
		if slices.Equal(p.old.Stems, p.share.Stems) {
			continue
		}
		if len(p.old.Stems) > 0 {
			r.exec("INSERT INTO mentions (mentions, rowid, stems) VALUES ('delete', ?, ?)", p.id, stemTokens(p.old.Stems, " "))
		}
		if len(p.share.Stems) > 0 {
			r.exec("INSERT INTO mentions (rowid, stems) VALUES (?, ?)", p.id, stemTokens(p.share.Stems, " "))
		}
	}
}

func stemTokens(stems []string, separator string) string {
	keys := make([]string, len(stems))
	for i, stem := range stems {
		keys[i] = stemKey(stem).String()
	}
	return strings.Join(keys, separator)
}

// mentioning returns the parts that use a stem of each group.
func (t *tx) mentioning(groups ...[]string) []partID {
	var terms []string
	for _, stems := range groups {
		terms = append(terms, "("+stemTokens(stems, " OR ")+")")
	}
	return column[partID](t.query("SELECT rowid FROM mentions(?)", strings.Join(terms, " AND ")))
}
