package ledger

import (
	"database/sql"
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
)

// documentID turns a document's key into its id.
const documentID = "(SELECT id FROM documents WHERE key = ?)"

// placement is a row of placements, without its text.
type placement struct {
	id int64
	place
}

// place is what may change about a placement while its chunk stays the same.
type place struct {
	start, position, page int
	alone                 bool
	context               sql.NullString
	gap                   string
}

func (d *derivation) removeDocument(key digest.Key) {
	var id int64
	var source string
	if !d.query("DELETE FROM documents WHERE key = ? RETURNING id, source", key).one(&id, &source) {
		return
	}
	d.totals.Documents--
	d.replaceBoxes(id, nil)
	// The file no longer matches what is stored, even if it goes back to how it was stamped.
	d.exec("DELETE FROM sources WHERE path = ?", source)
	d.unplace(column[int64](d.query("SELECT id FROM placements WHERE document = ?", id)))
	d.queue.add(column[partID](d.query("SELECT id FROM parts WHERE document = ?", id))...)
}

func (d *derivation) unplace(placements []int64) {
	for _, id := range placements {
		d.exec("DELETE FROM placements WHERE id = ?", id)
	}
	d.totals.Chunks -= len(placements)
	d.unindexed = append(d.unindexed, placements...)
}

// putDocument makes a version current, and queues the parts in which it differs from the one before.
func (d *derivation) putDocument(doc Document) {
	key := digest.Document(doc.ID)
	id, old := d.putDocumentRow(key, doc)
	if old != nil || len(doc.Boxes) > 0 {
		d.replaceBoxes(id, doc.Boxes)
	}
	rest := d.part(id, key, 0)
	d.queue.add(rest)
	d.rewritten.add(rest)

	alone, end := doc.Alone(), 0
	// settled marks the pieces whose rows are where they were, so that what cites them still holds.
	settled := make([]bool, len(doc.Pieces))
	for position, p := range doc.Pieces {
		now := place{
			start: p.Start, position: position, page: resolve.Page(doc.Pages, p.Start), alone: alone[position],
			context: d.context(doc, p), gap: doc.Text[end:p.Start],
		}
		end = p.End
		i := slices.IndexFunc(old[p.Chunk], func(was placement) bool { return was.alone == now.alone })
		if i < 0 {
			d.place(id, key, now, p.Chunk, doc.Text[p.Start:p.End])
			continue
		}
		was := old[p.Chunk][i]
		old[p.Chunk] = slices.Delete(old[p.Chunk], i, i+1)
		if settled[position] = was.start == now.start; was.place != now {
			d.exec("UPDATE placements SET start = ?, position = ?, page = ?, context = ?, gap = ? WHERE id = ?",
				now.start, now.position, now.page, now.context, now.gap, was.id)
		}
		if !settled[position] {
			d.moved.add(d.partOf(id, was))
		}
		unsettled := func(line graph.Span) bool { return !settled[doc.pieceAt(line.Start)] }
		if now.alone && (was.context != now.context || slices.ContainsFunc(p.Context, unsettled)) {
			d.queue.add(column[partID](d.query(
				"SELECT id FROM parts WHERE document = ? AND placement = ? AND outside", id, was.id))...)
		}
	}
	for _, chunk := range sortedKeys(old) {
		for _, was := range old[chunk] {
			d.queue.add(d.partOf(id, was))
			d.unplace([]int64{was.id})
		}
	}
}

// putDocumentRow returns the document's id, and the placements of the version that it replaces.
func (d *derivation) putDocumentRow(key digest.Key, doc Document) (id int64, old map[graph.ChunkID][]placement) {
	tail := doc.Text
	if n := len(doc.Pieces); n > 0 {
		tail = doc.Text[doc.Pieces[n-1].End:]
	}
	source := doc.Source
	replaces := d.query("SELECT id, source FROM documents WHERE key = ?", key).one(&id, &source)
	d.exec("DELETE FROM sources WHERE path IN (?, ?)", source, doc.Source)
	if !replaces {
		d.totals.Documents++
		return d.insert("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
			key, doc.ID, doc.Source, doc.Version(), d.encode(doc.Metadata), d.encode(doc.Pages), tail), nil
	}
	d.exec("UPDATE documents SET source = ?, version = ?, metadata = ?, pages = ?, tail = ? WHERE id = ?",
		doc.Source, doc.Version(), d.encode(doc.Metadata), d.encode(doc.Pages), tail, id)
	old = map[graph.ChunkID][]placement{}
	var chunk graph.ChunkID
	var p placement
	d.query(`SELECT chunk, id, start, position, page, alone, context, gap FROM placements
		WHERE document = ? ORDER BY start`, id).each(func() { old[chunk] = append(old[chunk], p) },
		&chunk, &p.id, &p.start, &p.position, &p.page, &p.alone, &p.context, &p.gap)
	return id, old
}

func (t *tx) context(doc Document, p Piece) sql.NullString {
	var lines []contextLine
	for _, line := range p.Context {
		lines = append(lines, contextLine{line.Start, doc.Text[line.Start:line.End]})
	}
	return t.encode(lines)
}

func (d *derivation) place(document int64, key digest.Key, p place, chunk graph.ChunkID, text string) {
	id := d.insert("INSERT INTO placements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		document, p.start, p.position, p.page, p.alone, chunk, p.context, p.gap, text)
	d.totals.Chunks++
	if p.alone {
		d.queue.add(d.part(document, key, id))
	}
}

// part returns a part, which it makes if need be.
func (t *tx) part(document int64, key digest.Key, placement int64) (id partID) {
	if t.query("SELECT id FROM parts WHERE document = ? AND placement = ?", document, placement).one(&id) {
		return id
	}
	return partID(t.insert("INSERT INTO parts (document, placement, key) VALUES (?, ?, ?)", document, placement, key))
}

func (t *tx) partOf(document int64, p placement) (id partID) {
	t.query("SELECT id FROM parts WHERE document = ? AND placement = iif(?, ?, 0)", document, p.alone, p.id).one(&id)
	return id
}

// indexPassages indexes the placements after an id, and forgets those that went. It has no other statement among its
// own, as most would make the index write out what it has gathered.
func (d *derivation) indexPassages(after int64) {
	slices.Sort(d.unindexed)
	for _, id := range d.unindexed {
		d.exec("DELETE FROM passages WHERE rowid = ?", id)
	}
	d.unindexed = nil
	var id int64
	var text string
	d.query("SELECT id, text FROM placements WHERE id > ? ORDER BY id", after).each(func() {
		d.exec("INSERT INTO passages (rowid, terms) VALUES (?, ?)", id, strings.Join(names.SearchTerms(text), " "))
	}, &id, &text)
}

// pieceAt returns the position of the piece that holds an offset.
func (d Document) pieceAt(offset int) int {
	return max(0, sort.Search(len(d.Pieces), func(i int) bool { return d.Pieces[i].Start > offset })-1)
}

// longTable is the number of chunks from which a table's are resolved one by one.
const longTable = 16

// Alone marks the chunks of long tables and imports. Their rows are records that do not refer to each other, so a
// change to one need not cost the resolving of all.
func (d Document) Alone() []bool {
	alone := make([]bool, len(d.Pieces))
	if len(d.Pages) > 0 {
		return alone // a row that moves may change its page
	}
	first := 0
	for i := range len(d.Pieces) + 1 {
		if i < len(d.Pieces) && (given(d.ID) || d.continuesTable(d.Pieces[i])) {
			continue
		}
		for j := first; j < i && i-first >= longTable; j++ {
			alone[j] = true
		}
		first = i + 1
	}
	return alone
}

// continuesTable reports whether a piece is only rows, under a header that lies in an earlier one.
func (d Document) continuesTable(p Piece) bool {
	if len(p.Context) == 0 {
		return false
	}
	for line := range strings.Lines(d.Text[p.Start:p.End]) {
		if !strings.Contains(line, "|") && strings.TrimSpace(line) != "" {
			return false
		}
	}
	header := p.Context[len(p.Context)-1]
	return strings.Contains(d.Text[header.Start:header.End], "|")
}
