package ledger

import (
	"context"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
)

// roundSize is about how many statements are held in memory at once.
const roundSize = 20_000

// derivation brings the derived tables up to date within one transaction. Its one move is to resolve a document
// again and write the difference. When that hands a name to another entity, the other documents that use the name
// join the queue.
type derivation struct {
	*tx
	queue keySet // documents to resolve again
	seeds keySet // stems to cluster again
	// readings saves decoding what this transaction has just written.
	readings map[graph.ChunkID]graph.Reading
	// balance is 1 for a fact that came and -1 for one that went.
	balance map[store.Key]int
	grown   int                // by how many facts
	single  map[store.Key]bool // see singles
}

func (t *tx) derivation() *derivation {
	return &derivation{tx: t, queue: keySet{}, seeds: keySet{}, balance: map[store.Key]int{}}
}

// round is a derivation's work on one bounded set of documents.
type round struct {
	*derivation
	documents  []resolved
	stems      map[store.Key]*stem
	predicates map[resolve.Predicate]int // changes in the number of documents
	changes    Changes
	// vocabulary is set when a type or predicate came or went.
	vocabulary bool
}

// resolved is a document between losing its old share and gaining its new one.
type resolved struct {
	key        store.Key
	exists     bool
	statements []resolve.Statement
	share      resolve.Share
	oldFacts   []store.Key
}

func (d *derivation) run() {
	for len(d.queue)+len(d.seeds) > 0 && d.ok(d.ctx.Err()) {
		for keys := sortedKeys(d.queue); len(keys)+len(d.seeds) > 0 && d.ok(d.ctx.Err()); {
			r := &round{derivation: d, stems: map[store.Key]*stem{}, predicates: map[resolve.Predicate]int{}}
			for size := 0; len(keys) > 0 && size < roundSize; keys = keys[1:] {
				size += 1 + r.recount(keys[0])
			}
			r.cluster()
			r.namePredicates()
			r.writeFacts()
			for _, doc := range r.documents {
				delete(d.queue, doc.key)
				r.changes.Documents = append(r.changes.Documents, doc.key)
			}
			if r.vocabulary {
				d.publishSchema()
			}
			if len(r.changes.Documents)+len(r.changes.Entities) > 0 {
				d.log(r.changes)
			}
		}
	}
	if d.grown != 0 {
		var facts int
		d.get(keyFacts, &facts)
		d.set(keyFacts, facts+d.grown)
	}
}

// recount replaces a document's share of the names, and returns its number of statements.
func (r *round) recount(key store.Key) int {
	var old resolve.Share
	var oldFacts []byte
	r.query("SELECT names, facts FROM shares WHERE document = ?", key).one(decoded(&old), &oldFacts)
	now := resolved{key: key, oldFacts: unpack(oldFacts)}
	var doc resolve.Document
	if doc, now.exists = r.claims(key); now.exists {
		now.statements, now.share = r.rules().Read(doc)
	}
	r.documents = append(r.documents, now)

	for _, use := range old.Uses {
		r.name(use.NameID).Count(use.Spelling, -1)
	}
	for _, use := range now.share.Uses {
		r.name(use.NameID).Count(use.Spelling, 1)
	}
	for _, p := range old.Predicates {
		r.predicates[p]--
	}
	for _, p := range now.share.Predicates {
		r.predicates[p]++
	}
	for _, stem := range without(old.Stems, now.share.Stems) {
		r.exec("DELETE FROM mentions WHERE stem = ? AND document = ?", stemKey(stem), key)
	}
	for _, stem := range without(now.share.Stems, old.Stems) {
		r.exec("INSERT INTO mentions VALUES (?, ?)", stemKey(stem), key)
	}
	for _, link := range without(old.Links, now.share.Links) {
		r.link("DELETE FROM links WHERE stem = ? AND origin = ? AND link = ?", link, key)
	}
	for _, link := range without(now.share.Links, old.Links) {
		r.link(insertLink, link, key)
	}
	return len(now.statements) + len(now.oldFacts)
}

const insertLink = "INSERT OR IGNORE INTO links VALUES (?, ?, ?)"

// link runs a statement for both of a link's rows.
func (d *derivation) link(statement string, link resolve.Link, origin store.Key) {
	for _, stem := range []store.Key{stemKey(link.A), stemKey(link.B)} {
		d.exec(statement, stem, origin, d.encode(link))
		d.seeds.add(stem)
	}
}

// claims loads what resolution needs of a document.
func (d *derivation) claims(key store.Key) (doc resolve.Document, exists bool) {
	if !d.query("SELECT path, pages FROM documents WHERE id = ?", key).one(&doc.ID, decoded(&doc.Pages)) {
		return doc, false
	}
	var (
		chunk   resolve.Chunk
		id      graph.ChunkID
		context []contextLine
	)
	d.query("SELECT start, text, chunk, context FROM placements WHERE document = ? ORDER BY start", key).each(func() {
		reading, ok := d.readings[id]
		if !ok && !d.query("SELECT reading FROM readings WHERE chunk = ?", id).one(decoded(&reading)) {
			d.ok(fmt.Errorf("%s has a chunk that was never read", doc.ID))
		}
		chunk.Claims, chunk.Context = reading.Claims, spans(context)
		doc.Chunks = append(doc.Chunks, chunk)
	}, &chunk.Start, &chunk.Text, &id, decoded(&context))
	return doc, d.err == nil
}

// Rebuild derives the whole graph again from claims, verdicts and decisions.
func (l *Ledger) Rebuild(ctx context.Context) error {
	return l.write(ctx, (*tx).rebuild)
}

func (t *tx) rebuild() {
	t.script(`DELETE FROM shares; DELETE FROM mentions; DELETE FROM stems; DELETE FROM links; DELETE FROM blocks;
		DELETE FROM unjudged; DELETE FROM entities; DELETE FROM entity_terms; DELETE FROM predicates; DELETE FROM facts;
		DELETE FROM supports`)
	t.set(keyTypes, map[string]int{})
	t.set(keyFacts, 0)
	d := t.derivation()
	d.balance = nil
	var a, b string
	t.query("SELECT a, b FROM verdicts WHERE same").each(func() { d.link(insertLink, resolve.Verdict(a, b), 0) }, &a, &b)
	d.queue.add(column[store.Key](t.query("SELECT id FROM documents"))...)
	// The log cannot say what the deleted rows were, so Neo4j has to start over.
	was := t.restartLog(false)
	d.run()
	t.publishSchema()
	t.restartLog(was)
}
