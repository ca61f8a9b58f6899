package ledger

import (
	"bytes"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// stem is the names that share one, as stored and as they are now.
type stem struct {
	id     int64 // 0 if it is not stored
	text   string
	names  resolve.Names
	stored []byte
	before map[resolve.NameID]digest.Key // entities
	// unpaired is set once a text has begun or ceased to use it.
	done, unpaired bool
}

func (r *round) stem(key digest.Key) *stem {
	if r.stems[key] == nil {
		r.loadStems([]digest.Key{key})
	}
	return r.stems[key]
}

// loadStems reads stems that the round has not met. One that is not stored is empty.
func (r *round) loadStems(keys []digest.Key) {
	for _, key := range keys {
		r.stems[key] = &stem{}
	}
	var key digest.Key
	var id int64
	var stored []byte
	r.query("SELECT s.key, s.id, names FROM json_each(?) j CROSS JOIN stems s ON s.key = j.value", list(keys)).each(func() {
		s := r.stems[key]
		if !r.ok(s.names.Scan(stored)) {
			return
		}
		s.id, s.text, s.stored = id, s.names[0].Stem, stored
		s.before = make(map[resolve.NameID]digest.Key, len(s.names))
		for _, n := range s.names {
			s.before[n.NameID] = n.Entity
		}
	}, &key, &id, &stored)
}

func (t *tx) names(stem string) resolve.Names { return t.namesAt(stemKey(stem)) }

func (t *tx) namesAt(stem digest.Key) (all resolve.Names) {
	t.query("SELECT names FROM stems WHERE key = ?", stem).one(&all)
	return all
}

// usedStems returns, in order, the stems of the names that the round's parts use or used.
func (r *round) usedStems() []digest.Key {
	keys := set[digest.Key]{}
	for _, p := range r.parts {
		for _, uses := range [][]resolve.Use{p.old.Uses, p.share.Uses} {
			for _, use := range uses {
				keys.add(stemKey(use.Stem))
			}
		}
	}
	return sortedKeys(keys)
}

// name returns a name that is about to be recounted.
func (r *round) name(id resolve.NameID) *resolve.Name {
	key := stemKey(id.Stem)
	r.seeds.add(key)
	s := r.stem(key)
	if i := slices.IndexFunc(s.names, func(n *resolve.Name) bool { return n.NameID == id }); i >= 0 {
		return s.names[i]
	}
	s.text, s.names = id.Stem, append(s.names, &resolve.Name{NameID: id})
	return s.names[len(s.names)-1]
}

// cluster groups again the names around each seed, and writes the stems and entities that changed.
func (r *round) cluster() {
	seeds, tied := sortedKeys(r.seeds), ties{linked: set[digest.Key]{}}
	r.query("SELECT EXISTS (SELECT 1 FROM known)").one(&tied.known)
	tied.linked.add(column[digest.Key](r.query(
		"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM links WHERE stem = value)", list(seeds)))...)
	entities := map[digest.Key]graph.Entity{}
	for _, seed := range seeds {
		if !r.stem(seed).done {
			for _, e := range r.rules().Cluster(r.component(seed, tied)) {
				entities[digest.Parse(e.ID)] = e
			}
		}
	}
	clear(r.seeds)

	old := set[digest.Key]{}
	var unpaired []int64
	inserts := r.inserter("stems", 3)
	for _, key := range sortedKeys(r.stems) {
		s := r.stems[key]
		for _, was := range s.before {
			old.add(was)
		}
		r.writeStem(key, s, inserts)
		r.watch(s.text)
		if s.unpaired {
			unpaired = append(unpaired, s.id)
		}
		if s.moved() {
			r.queue.add(r.mentioning([]string{s.text})...)
		}
	}
	inserts.flush()
	r.exec("INSERT OR IGNORE INTO unpaired SELECT value FROM json_each(?)", list(unpaired))
	r.writeEntities(old, entities)
}

// ties says which queries are worth making.
type ties struct {
	linked set[digest.Key] // the seeds that have links
	known  bool
}

// component gathers the stems that links, merges and known nodes tie to a seed.
func (r *round) component(seed digest.Key, tied ties) (all []*resolve.Name, links []resolve.Link, known []resolve.Known) {
	for queue := []digest.Key{seed}; len(queue) > 0; queue = queue[1:] {
		key := queue[0]
		s := r.stem(key)
		if s.done {
			continue
		}
		s.done = true
		if len(s.names) == 0 {
			continue
		}
		// A stem that has just lost its last name is still followed: its neighbours may come apart.
		for _, merged := range r.rules().Merged(s.names[0].Stem) {
			queue = append(queue, stemKey(merged))
		}
		s.names = slices.DeleteFunc(s.names, func(n *resolve.Name) bool { return len(n.Spellings) == 0 })
		all = append(all, s.names...)
		if key != seed || tied.linked.has(key) {
			for _, link := range r.links(key) {
				links, queue = append(links, link), append(queue, stemKey(link.A), stemKey(link.B))
			}
		}
		if tied.known {
			known = append(known, r.known(key)...)
			queue = append(queue, r.knownWith(key)...)
		}
	}
	if slices.ContainsFunc(links, resolve.Link.Judged) {
		links = append(links, r.different(all)...)
	}
	return all, links, known
}

func (r *round) writeStem(key digest.Key, s *stem, inserts *inserter) {
	switch encoded := s.names.Encode(); {
	case bytes.Equal(encoded, s.stored):
	case encoded == nil:
		r.exec("DELETE FROM stems WHERE id = ?", s.id)
	case s.id != 0:
		r.exec("UPDATE stems SET names = ? WHERE id = ?", encoded, s.id)
	default:
		s.id = r.nextStem
		r.nextStem++
		inserts.add(s.id, int64(key), encoded)
	}
}

// moved reports whether one of the stem's names has gone to another entity.
func (s *stem) moved() bool {
	return slices.ContainsFunc(s.names, func(n *resolve.Name) bool {
		was, existed := s.before[n.NameID]
		return existed && was != n.Entity
	})
}
