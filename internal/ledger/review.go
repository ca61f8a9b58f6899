package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// Backlog is what no person has ruled on. A fact is in one list only, and those with fewest sources come first.
type Backlog struct {
	Conflicts []digest.Key
	Pairs     []Pair
	// Reversed facts are also stated the other way round. Scattered ones have one source, and no quote in it that
	// holds both names.
	Reversed, Scattered []digest.Key
	// Rest is the other facts that were read in a text.
	Rest []digest.Key
}

// Pair is two similar names, and their entities, which are one if the model joined them.
type Pair struct {
	Names    [2]string
	Entities [2]graph.EntityID
	Judged   bool
}

// readFacts selects the facts that a model read, whether each is settled or in conflict, and whether it is scattered.
// Both tables are read in their own order, which is several times faster than any look-up by entity.
const readFacts = `SELECT f.id, f.subject, f.predicate, f.object, f.sources, f.accepted OR f.conflict, CASE
		WHEN f.sources = 1 AND instr(s.spans, '],[') THEN NOT EXISTS (SELECT 1 FROM (
				SELECT (SELECT CAST(substr(CAST(text AS BLOB), (j.value ->> 0) - start + 1,
						(j.value ->> 1) - (j.value ->> 0)) AS TEXT)
					FROM placements WHERE document = s.document AND start <= j.value ->> 0
					ORDER BY start DESC LIMIT 1) quote
				FROM json_each(s.spans) j)
			WHERE instr(quote, (SELECT name FROM entities WHERE id = f.subject)) AND instr(quote,
				coalesce((SELECT name FROM entities WHERE id = f.object), f.details ->> '$[0].value.text')))
		ELSE 0 END
	FROM supports s CROSS JOIN facts f ON f.id = s.fact
	WHERE +s.document NOT IN (SELECT id FROM documents WHERE source GLOB ?1 || '*' OR source GLOB ?2 || '*')
	GROUP BY s.fact`

// grade sorts the facts that are neither accepted nor in conflict into the backlog's lists.
func (t *tx) grade(b *Backlog) {
	type triple struct{ subject, predicate, object digest.Key }
	type fact struct {
		triple
		id        digest.Key
		sources   int
		scattered bool
	}
	var (
		open    []fact
		f       fact
		settled bool
	)
	stated := map[triple]bool{}
	t.query(readFacts, resolve.ImportPrefix, resolve.DecisionPrefix).each(func() {
		if stated[f.triple] = true; !settled {
			open = append(open, f)
		}
	}, &f.id, &f.subject, &f.predicate, &f.object, &f.sources, &settled, &f.scattered)
	slices.SortFunc(open, func(a, b fact) int {
		return cmp.Or(a.sources-b.sources, cmp.Compare(a.subject, b.subject), cmp.Compare(a.id, b.id))
	})
	for _, f := range open {
		switch {
		case f.subject != f.object && stated[triple{f.object, f.predicate, f.subject}]:
			b.Reversed = append(b.Reversed, f.id)
		case f.scattered:
			b.Scattered = append(b.Scattered, f.id)
		default:
			b.Rest = append(b.Rest, f.id)
		}
	}
}

// Backlog lists what waits for review.
func (l *Ledger) Backlog(ctx context.Context) (b Backlog, err error) {
	const maxUnjudged = 200
	unjudged, _, err := l.Questions(ctx, maxUnjudged)
	if err != nil {
		return b, err
	}
	err = l.read(ctx, func(t *tx) {
		b.Conflicts = column[digest.Key](t.query(
			"SELECT id FROM facts WHERE conflict AND NOT accepted ORDER BY predicate, subject, sources, id"))
		b.Pairs = t.pairs(unjudged.Pairs)
		t.grade(&b)
	})
	return b, err
}

// pairs returns the near matches whose names are still in use, and that no person has merged or split.
func (t *tx) pairs(unjudged [][2]graph.Mention) (pairs []Pair) {
	var links []resolve.Link
	var link resolve.Link
	t.query("SELECT a, b FROM verdicts").each(func() { links = append(links, link) }, &link.A, &link.B)
	judged := len(links)
	for _, pair := range unjudged {
		links = append(links, resolve.Verdict(resolve.StemOf(pair[0].Name), resolve.StemOf(pair[1].Name)))
	}
	ruled := map[[2]string]bool{}
	for _, d := range t.decisions() {
		if !d.Undone && d.Document == "" && (d.Action == graph.Merge || d.Action == graph.Split) {
			stems := resolve.Stems(d)
			for i, a := range stems {
				for _, b := range stems[i+1:] {
					ruled[[2]string{a, b}] = true
				}
			}
		}
	}
	for i, link := range links {
		if ruled[[2]string{link.A, link.B}] {
			continue
		}
		others := t.names(stemKey(link.B))
		for _, a := range t.names(stemKey(link.A)) {
			if j := slices.IndexFunc(others, func(b *resolve.Name) bool { return resolve.Near(a, b) }); j >= 0 {
				pairs = append(pairs, Pair{
					Names: [2]string{a.Mention().Name, others[j].Mention().Name},
					Entities: [2]graph.EntityID{
						graph.EntityID(a.Entity.String()),
						graph.EntityID(others[j].Entity.String()),
					},
					Judged: i < judged,
				})
				break
			}
		}
	}
	return pairs
}

// Rivals returns up to limit of the facts that compete with a conflicting one, or else the one that reverses it.
func (l *Ledger) Rivals(ctx context.Context, f graph.Fact, symmetric bool, limit int) (keys []digest.Key, err error) {
	condition := "subject = ?3 AND object = ?2"
	if f.Conflict && symmetric {
		condition = "conflict AND (subject IN (?2, ?3) OR object IN (?2, ?3) AND object != 0)"
	} else if f.Conflict {
		condition = "conflict AND subject = ?2"
	}
	err = l.read(ctx, func(t *tx) {
		keys = column[digest.Key](
			t.query(`SELECT id FROM facts WHERE predicate = (SELECT predicate FROM facts WHERE id = ?1)
			AND id != ?1 AND `+condition+` ORDER BY sources DESC, id LIMIT ?4`,
				digest.Parse(f.ID), digest.Parse(f.SubjectID), digest.Parse(f.ObjectID), limit),
		)
	})
	return keys, err
}
