package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
)

// Seen reports whether a chunk has a reading, and the provider's reason if that is a refusal.
func (l *Ledger) Seen(id graph.ChunkID) (seen bool, refusal string, err error) {
	revision, refusal, err := l.Revision(id)
	return revision > 0, refusal, err
}

// Revision is Seen with a number that changes whenever the chunk is read again, and is 0 if it has no reading.
func (l *Ledger) Revision(id graph.ChunkID) (revision int64, refusal string, err error) {
	err = l.look(func(t *tx) {
		t.query("SELECT id, refusal FROM readings WHERE chunk = ? AND NOT "+isUnread, id).one(&revision, &refusal)
	})
	return revision, refusal, err
}

func texts(lines []contextLine) (all []string) {
	for _, line := range lines {
		all = append(all, line.Text)
	}
	return all
}

// readable is the placements that a model may read, as opposed to imports and added facts.
const readable = "placements p JOIN readings r ON r.chunk = p.chunk AND r.fingerprint != '" + givenFingerprint + "'"

// ChunksOf returns a document's chunks.
func (l *Ledger) ChunksOf(ctx context.Context, id graph.DocumentID) (chunks []graph.ChunkID, err error) {
	err = l.read(ctx, func(t *tx) {
		chunks = column[graph.ChunkID](t.query("SELECT p.chunk FROM "+readable+" WHERE document = "+documentID, digest.Document(id)))
	})
	return chunks, err
}

// Mentioning returns the chunks whose words hold a name or a name of one of the entities, whether or not a claim was
// made of it there. An alias that holds only inside documents counts only in those that use the entity. It also
// returns those that mean one of the entities by a pronoun or an inflected name.
func (l *Ledger) Mentioning(ctx context.Context, name string, entities []graph.Entity) (chunks []graph.ChunkID, err error) {
	err = l.read(ctx, func(t *tx) {
		within := map[string]set[int64]{} // by spelling; nil means anywhere
		if len(entities) == 0 {
			within[name] = nil
		}
		for _, e := range entities {
			within[e.Name] = nil
			all := t.namesOf(e)
			for _, n := range all {
				t.spellings(n, within)
			}
			chunks = append(chunks, t.speakingOf(all)...)
		}
		for spelling, documents := range within {
			chunks = append(chunks, t.holding(spelling, documents)...)
		}
	})
	slices.Sort(chunks)
	return slices.Compact(chunks), err
}

func (t *tx) spellings(n *resolve.Name, within map[string]set[int64]) {
	users := column[int64](t.query("SELECT document FROM parts WHERE id IN (SELECT value FROM json_each(?))",
		list(t.mentioning([]string{n.Stem}))))
	for _, s := range n.Spellings {
		documents, listed := within[s.Text]
		switch {
		case s.Local == "" && n.Scope == "":
			within[s.Text], within[n.Stem] = nil, nil
		case !listed:
			documents = set[int64]{}
			within[s.Text] = documents
			fallthrough
		case documents != nil:
			if n.Scope != "" {
				documents.add(column[int64](t.query("SELECT id FROM documents WHERE key = ?", digest.Document(n.Scope)))...)
			} else {
				documents.add(users...)
			}
		}
	}
}

// holding returns the chunks that hold a name in their text or context.
func (t *tx) holding(name string, documents set[int64]) (chunks []graph.ChunkID) {
	var (
		id       graph.ChunkID
		document int64
		text     string
		lines    []contextLine
	)
	holds := func(text string) bool { return len(names.NewFinder(text).All(name)) > 0 }
	found := set[int64]{}
	query, args := "SELECT p.chunk, document, text FROM "+readable, []any(nil)
	if terms := names.SearchTerms(name); len(terms) > 0 {
		query += " WHERE p.id IN (SELECT rowid FROM passages WHERE passages MATCH ?)"
		args = []any{`"` + strings.Join(terms, `" "`) + `"`}
	}
	t.query(query, args...).each(func() {
		if (documents == nil || documents.has(document)) && holds(text) {
			chunks = append(chunks, id)
			found.add(document)
		}
	}, &id, &document, &text)
	// A heading stands in the text of an earlier chunk, so its document has been found.
	for document := range found {
		t.query("SELECT chunk, context FROM placements WHERE document = ? AND context IS NOT NULL", document).each(func() {
			if slices.ContainsFunc(texts(lines), holds) {
				chunks = append(chunks, id)
			}
		}, &id, decoded(&lines))
	}
	return chunks
}

// LongestUnread drops repeats and puts the chunks in the order in which they were last read, so that a refresh which
// ran out of budget goes on with those that it had not reached.
func (l *Ledger) LongestUnread(ctx context.Context, chunks []graph.ChunkID) ([]graph.ChunkID, error) {
	order := map[graph.ChunkID]int64{}
	err := l.read(ctx, func(t *tx) {
		var row int64
		for _, id := range chunks {
			// One that was never read comes first.
			t.query("SELECT iif("+isUnread+", id - (1 << 62), id) FROM readings WHERE chunk = ?", id).one(&row)
			order[id] = row
		}
	})
	return slices.SortedFunc(maps.Keys(order), func(a, b graph.ChunkID) int { return cmp.Compare(order[a], order[b]) }), err
}
