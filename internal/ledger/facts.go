package ledger

import (
	"database/sql"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// triple is the ids of a fact's subject, predicate and object, and its stance.
type triple struct {
	subject, predicate, object int64
	stance                     graph.Stance
}

// factState is the columns of facts that change.
type factState struct {
	sources, read, accepted, direct int
	reversed                        bool
	conflict                        int
	queue                           Queue
	encoded                         sql.NullString // the details
}

// fact is a row of facts while a round changes it. It is updated from the supports that it loses and gains alone, so
// the cost does not grow with its other sources.
type fact struct {
	id  int64
	key digest.Key
	triple
	turn int64 // set in a new fact
	factState
	details store.Details
	// stored is zero for a new fact.
	stored factState
	// touched is set when a support came or went.
	touched bool
}

func (f *fact) isNew() bool { return f.stored.sources == 0 }

func (f *fact) count(s *support, n int) {
	f.touched = true
	f.read += n * number(s.read)
	f.accepted += n * number(s.accepted)
	f.direct += n * number(s.direct)
	for _, account := range s.details.Accounts {
		f.details.Count(account, n)
	}
	for _, rating := range s.details.Ratings {
		f.details.CountRating(rating, n)
	}
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
}

// factSet is the facts that a round has met.
type factSet struct {
	*round
	all   []*fact
	byKey map[digest.Key]*fact
}

// load adds the stored facts that a join of the list j to the facts f selects, and returns them.
func (s *factSet) load(on, list string) (found []*fact) {
	var f fact
	s.query(`SELECT f.id, f.key, subject, predicate, object, stance, sources, read, accepted, direct, reversed, conflict,
		queue, details FROM json_each(?) j CROSS JOIN facts f ON `+on, list).each(func() {
		if s.byKey[f.key] == nil {
			row := f
			row.stored, row.details = row.factState, s.decodeDetails(row.encoded)
			s.add(&row)
		}
		found = append(found, s.byKey[f.key])
	}, &f.id, &f.key, &f.subject, &f.predicate, &f.object, &f.stance, &f.sources, &f.read, &f.accepted, &f.direct,
		&f.reversed, &f.conflict, &f.queue, &f.encoded)
	return found
}

func (s *factSet) add(f *fact) { s.all, s.byKey[f.key] = append(s.all, f), f }

// writeFacts replaces the supports of the round's parts, and brings their facts up to date.
func (r *round) writeFacts() {
	changes := make([]supportChange, len(r.parts))
	var stored []digest.Key
	size := 0
	for i, p := range r.parts {
		changes[i] = r.compareSupports(p)
		stored = r.mayBeStored(stored, changes[i])
		size += len(changes[i].gained)
	}
	s := &factSet{round: r, byKey: make(map[digest.Key]*fact, size)}
	s.load("f.key = j.value", list(stored))
	s.writeSupports(changes)
	s.markReversed()
	s.markConflicts()
	s.write()
}

// markReversed settles the flag of each fact that a text has begun or ceased to state, and of its reverse.
func (s *factSet) markReversed() {
	var turned []*fact
	var stored [][3]int64
	for _, f := range s.all {
		if f.object == 0 || f.object == f.subject || f.stance != "" || !f.isNew() && (f.read > 0) == (f.stored.read > 0) {
			continue
		}
		turned = append(turned, f)
		if s.joinsOld(f.triple) {
			stored = append(stored, [3]int64{f.object, f.predicate, f.subject})
		}
	}
	if len(stored) > 0 {
		s.load("subject = j.value ->> 0 AND predicate = j.value ->> 1 AND object = j.value ->> 2", s.encode(stored).String)
	}
	byTriple := make(map[triple]*fact, len(s.all))
	for _, f := range s.all {
		byTriple[f.triple] = f
	}
	for _, f := range turned {
		if reverse := byTriple[triple{f.object, f.predicate, f.subject, ""}]; reverse != nil {
			f.reversed, reverse.reversed = reverse.read > 0, f.read > 0
		}
	}
}

func (s *factSet) write() {
	inserts := s.inserter("facts", 15)
	var gone []int64
	for _, f := range s.all {
		if f.queue = f.waitsIn(); f.touched {
			f.encoded = s.encodeDetails(f.details)
		}
		if f.stance == "" {
			s.totals.count(f.stored, -1)
			s.totals.count(f.factState, 1)
		}
		switch {
		case f.sources == 0:
			gone, s.dropped = append(gone, f.id), append(s.dropped, droppedFact{f.id, f.key})
			continue
		case f.isNew():
			inserts.add(f.id, int64(f.key), f.subject, f.predicate, f.object, string(f.stance), int64(f.sources), int64(f.read),
				int64(f.accepted), int64(f.direct), f.reversed, int64(f.conflict), int64(f.queue), f.turn, f.encoded)
		case f.factState != f.stored:
			if s.hasEnded(f) {
				s.ended = append(s.ended, f.key)
			}
			s.exec(`UPDATE facts SET sources = ?, read = ?, accepted = ?, direct = ?, reversed = ?, conflict = ?,
				queue = ?, details = ? WHERE id = ?`,
				f.sources, f.read, f.accepted, f.direct, f.reversed, f.conflict, f.queue, f.encoded, f.id)
		}
		if f.touched || (f.conflict > 0) != (f.stored.conflict > 0) {
			s.changes.Facts = append(s.changes.Facts, f.key)
		}
	}
	inserts.flush()
	if len(gone) > 0 {
		s.logDropped("f.id IN (SELECT value FROM json_each(?))", list(gone))
		s.exec("DELETE FROM facts WHERE id IN (SELECT value FROM json_each(?))", list(gone))
	}
}

// logDropped has Neo4j delete the edges of some facts, and returns their keys.
func (r *round) logDropped(where string, arg any) (keys []digest.Key) {
	if !r.logging {
		return nil
	}
	var edge [3]digest.Key
	r.query(`SELECT f.key, s.key, coalesce(o.key, 0) FROM facts f CROSS JOIN entities s ON s.id = f.subject
		LEFT JOIN entities o ON o.id = f.object WHERE `+where, arg).each(func() {
		r.changes.Dropped, keys = append(r.changes.Dropped, edge), append(keys, edge[0])
	}, &edge[0], &edge[1], &edge[2])
	return keys
}

func (t *tx) encodeDetails(details store.Details) (encoded sql.NullString) {
	if len(details.Accounts)+len(details.Ratings) > 0 {
		encoded = t.encode(details)
	}
	return encoded
}

func (t *tx) decodeDetails(encoded sql.NullString) (details store.Details) {
	if encoded.Valid {
		t.ok(decoded(&details).Scan(encoded.String))
	}
	return details
}
