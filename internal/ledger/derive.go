package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// derivation brings the derived tables up to date within one transaction. It resolves each queued part again and
// writes the difference. When that hands a name to another entity, the other parts that use the name join the queue.
type derivation struct {
	*tx
	queue   set[partID]
	seeds   set[digest.Key]        // stems to cluster again
	watched map[int]resolve.Ruling // rulings to follow again
	// readings saves decoding what this transaction has just written.
	readings map[graph.ChunkID]graph.Reading
	totals   totals
	// rewritten holds a part of each document that has a new version, and moved the parts whose offsets changed.
	rewritten, moved set[partID]
	unindexed        []int64 // placements that are gone
	// retired is the entities that no name stands for. Their rows stay to the end, since queued parts point at them.
	retired map[digest.Key]int64
	// The facts with firstFact <= id < nextFact were written here.
	firstFact, nextFact int64
	nextEntity          int64
	nextStem            int64
	// dropped is the facts that were deleted, and ended those that got an end.
	dropped []droppedFact
	ended   []digest.Key
	logging bool
	// remerged is set if other predicates are stored as one than before.
	remerged bool
}

func (t *tx) derivation() *derivation {
	d := &derivation{
		tx: t, queue: set[partID]{}, seeds: set[digest.Key]{}, rewritten: set[partID]{}, moved: set[partID]{},
		watched: map[int]resolve.Ruling{},
		retired: map[digest.Key]int64{}, totals: t.totals(), logging: t.logState().On,
	}
	t.query(`SELECT (SELECT coalesce(max(id), 0) + 1 FROM facts), (SELECT coalesce(max(id), 0) + 1 FROM entities),
		(SELECT coalesce(max(id), 0) + 1 FROM stems)`).one(&d.nextFact, &d.nextEntity, &d.nextStem)
	d.firstFact = d.nextFact
	return d
}

// round is a derivation's work on one bounded set of parts.
type round struct {
	*derivation
	parts      []*part
	stems      map[digest.Key]*stem
	spellings  map[resolve.Predicate]int // changes in the number of parts
	predicates map[string]int64          // ids, by key
	changes    Changes
	// entities has the ids of the stems' entities. Those from firstEntity on are new, and so have no facts yet.
	entities    map[digest.Key]int64
	firstEntity int64
	// vocabulary is set when a type or predicate came or went.
	vocabulary bool
}

func (d *derivation) run() {
	for len(d.queue)+len(d.seeds) > 0 && d.ok(d.ctx.Err()) {
		for ids := sortedKeys(d.queue); len(ids)+len(d.seeds) > 0 && d.ok(d.ctx.Err()); {
			r := &round{derivation: d, stems: map[digest.Key]*stem{}, spellings: map[resolve.Predicate]int{}}
			if ids = r.resolve(ids); d.err == nil {
				r.write()
			}
		}
		d.followRulings()
	}
	for _, key := range sortedKeys(d.retired) {
		d.exec("DELETE FROM entities WHERE id = ?", d.retired[key])
	}
	if d.remerged {
		d.publishSchema()
		d.log(Changes{})
	}
	d.logMoved()
	d.set(keyTotals, d.totals)
}

func (r *round) write() {
	r.loadStems(r.usedStems())
	for _, p := range r.parts {
		r.recount(p)
	}
	r.writeMentions()
	r.cluster()
	r.namePredicates()
	r.countPhrases()
	r.writeFacts()
	for _, p := range r.parts {
		r.writePart(p)
		delete(r.queue, p.id)
		if p.changed || !p.exists || r.rewritten.has(p.id) {
			r.changes.Documents = append(r.changes.Documents, p.key)
		}
	}
	if r.vocabulary {
		r.publishSchema()
	}
	if len(r.changes.Documents)+len(r.changes.Entities)+len(r.changes.Facts) > 0 {
		r.changes.Documents = slices.Compact(r.changes.Documents)
		r.log(r.changes)
	}
}

// logMoved tells Neo4j of the facts whose quotes have moved, since it holds offsets in the whole document.
func (d *derivation) logMoved() {
	if d.logging && len(d.moved) > 0 {
		d.log(Changes{Facts: column[digest.Key](d.query(`SELECT f.key FROM json_each(?) j
			CROSS JOIN parts p ON p.id = j.value CROSS JOIN json_each(p.facts) k CROSS JOIN facts f ON f.id = k.value`,
			list(sortedKeys(d.moved))))})
	}
}

const (
	insertLink = "INSERT OR IGNORE INTO links VALUES (?, ?, ?)"
	deleteLink = "DELETE FROM links WHERE stem = ? AND origin = ? AND link = ?"
)

// link runs a statement for both of a link's rows.
func (d *derivation) link(statement string, link resolve.Link, origin partID) {
	for _, stem := range []digest.Key{stemKey(link.A), stemKey(link.B)} {
		d.exec(statement, stem, origin, d.encode(link))
		d.seeds.add(stem)
	}
	d.watch(link.A)
	d.watch(link.B)
}

// Rebuild derives the whole graph again from claims, verdicts and decisions.
func (l *Ledger) Rebuild(ctx context.Context) error {
	return l.write(ctx, (*tx).rebuild)
}

func (t *tx) rebuild() {
	// The log cannot say what the deleted rows were, so Neo4j has to start over.
	was := t.restartLog(false)
	t.deriveAll()
	t.restartLog(was)
}

func (t *tx) deriveAll() {
	t.script(`DELETE FROM parts; DELETE FROM stems; DELETE FROM links; DELETE FROM blocks; DELETE FROM pairs;
		DELETE FROM periods; DELETE FROM entities; DELETE FROM entity_names; DELETE FROM predicates; DELETE FROM facts;
		DELETE FROM supports; DELETE FROM followed; DELETE FROM phrases;
		INSERT INTO mentions (mentions) VALUES ('delete-all');
		INSERT INTO entity_words (entity_words) VALUES ('delete-all');
		INSERT INTO parts (document, placement, key) SELECT id, 0, key FROM documents
			UNION ALL SELECT d.id, p.id, key FROM placements p JOIN documents d ON d.id = document WHERE alone
			ORDER BY 1, 2`)
	t.set(keyTypes, map[string]int{})
	t.ledger.rules = nil
	d := t.derivation()
	d.totals = totals{}
	t.query("SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM placements)").
		one(&d.totals.Documents, &d.totals.Chunks)
	var a, b string
	t.query("SELECT a, b FROM verdicts WHERE kind = 0 AND answer = 'same'").
		each(func() { d.link(insertLink, resolve.Same(a, b), 0) }, &a, &b)
	d.queue.add(column[partID](t.query("SELECT id FROM parts"))...)
	d.run()
	t.pairAll()
	t.publishSchema()
}
