package ledger

import (
	"context"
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
const roundSize, bytesPerClaim = 20_000, 1000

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
	balance map[digest.Key]int
	grown   int                 // by how many facts
	single  map[digest.Key]bool // see singles
}

func (t *tx) derivation() *derivation {
	return &derivation{tx: t, queue: keySet{}, seeds: keySet{}, balance: map[digest.Key]int{}}
}

// round is a derivation's work on one bounded set of documents.
type round struct {
	*derivation
	documents  []*resolved
	stems      map[digest.Key]*stem
	predicates map[resolve.Predicate]int // changes in the number of documents
	changes    Changes
	// vocabulary is set when a type or predicate came or went.
	vocabulary bool
}

// resolved is a document between losing its old share and gaining its new one.
type resolved struct {
	key        digest.Key
	exists     bool
	statements []resolve.Statement
	share, old resolve.Share
	oldFacts   []digest.Key
}

func (d *derivation) run() {
	for len(d.queue)+len(d.seeds) > 0 && d.ok(d.ctx.Err()) {
		for keys := sortedKeys(d.queue); len(keys)+len(d.seeds) > 0 && d.ok(d.ctx.Err()); {
			r := &round{derivation: d, stems: map[digest.Key]*stem{}, predicates: map[resolve.Predicate]int{}}
			keys = r.resolve(keys)
			r.loadStems(r.usedStems())
			for _, doc := range r.documents {
				r.recount(doc)
			}
			r.writeMentions()
			r.cluster()
			r.namePredicates()
			r.writeFacts()
			d.writePostponed(mostPostponed)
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

// resolve takes a round's worth of documents, and returns the rest. Each is resolved while the next are loaded.
func (r *round) resolve(keys []digest.Key) []digest.Key {
	var resolving errgroup.Group
	resolving.SetLimit(max(1, runtime.GOMAXPROCS(0)-1))
	rules := r.rules()
	for size := 0; len(keys) > 0 && size < roundSize; keys = keys[1:] {
		now := &resolved{key: keys[0]}
		var oldFacts []byte
		r.query("SELECT names, facts FROM shares WHERE document = ?", now.key).one(decoded(&now.old), &oldFacts)
		now.oldFacts, r.documents = unpack(oldFacts), append(r.documents, now)
		size += 1 + len(now.oldFacts)
		var doc resolve.Document
		if doc, now.exists = r.claims(now.key); now.exists {
			for _, chunk := range doc.Chunks {
				size += len(chunk.Claims) + len(chunk.Text)/bytesPerClaim
			}
			resolving.Go(func() error {
				now.statements, now.share = rules.Read(doc)
				return nil
			})
		}
	}
	_ = resolving.Wait() // resolving cannot fail
	return keys
}

// recount replaces a document's share of the names.
func (r *round) recount(now *resolved) {
	key, old := now.key, now.old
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
	for _, link := range without(old.Links, now.share.Links) {
		r.link("DELETE FROM links WHERE stem = ? AND origin = ? AND link = ?", link, key)
	}
	for _, link := range without(now.share.Links, old.Links) {
		r.link(insertLink, link, key)
	}
}

// writeMentions has no other statement among its own, since one could make the index write out what it has gathered.
func (r *round) writeMentions() {
	for _, doc := range r.documents {
		if slices.Equal(doc.old.Stems, doc.share.Stems) {
			continue
		}
		if len(doc.old.Stems) > 0 {
			r.exec("INSERT INTO mentions (mentions, rowid, stems) VALUES ('delete', ?, ?)", doc.key, printedKeys(doc.old.Stems))
		}
		if len(doc.share.Stems) > 0 {
			r.exec("INSERT INTO mentions (rowid, stems) VALUES (?, ?)", doc.key, printedKeys(doc.share.Stems))
		}
	}
}

func printedKeys(stems []string) string {
	keys := make([]string, len(stems))
	for i, stem := range stems {
		keys[i] = stemKey(stem).String()
	}
	return strings.Join(keys, " ")
}

const insertLink = "INSERT OR IGNORE INTO links VALUES (?, ?, ?)"

// link runs a statement for both of a link's rows.
func (d *derivation) link(statement string, link resolve.Link, origin digest.Key) {
	for _, stem := range []digest.Key{stemKey(link.A), stemKey(link.B)} {
		d.exec(statement, stem, origin, d.encode(link))
		d.seeds.add(stem)
	}
}

// claims loads what resolution needs of a document.
func (d *derivation) claims(key digest.Key) (doc resolve.Document, exists bool) {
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
	t.later = postponed{}
	t.script(`DELETE FROM shares; DELETE FROM stems; DELETE FROM links; DELETE FROM blocks;
		DELETE FROM unjudged; DELETE FROM entities; DELETE FROM entity_terms; DELETE FROM predicates; DELETE FROM facts;
		DELETE FROM supports; INSERT INTO mentions (mentions) VALUES ('delete-all')`)
	t.set(keyTypes, map[string]int{})
	t.set(keyFacts, 0)
	d := t.derivation()
	d.balance = nil
	var a, b string
	t.query("SELECT a, b FROM verdicts WHERE same").each(func() { d.link(insertLink, resolve.Verdict(a, b), 0) }, &a, &b)
	d.queue.add(column[digest.Key](t.query("SELECT id FROM documents"))...)
	// The log cannot say what the deleted rows were, so Neo4j has to start over.
	was := t.restartLog(false)
	d.run()
	t.publishSchema()
	t.restartLog(was)
}
