package ledger

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
)

// stem is the names that share one, as stored and as they are now.
type stem struct {
	names  []*resolve.Name
	stored string
	before map[resolve.NameID]digest.Key // each stored name's entity
	blocks []digest.Key
	done   bool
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
	var stored string
	r.query("SELECT stems.id, names FROM json_each(?) j CROSS JOIN stems ON stems.id = j.value", r.encode(keys)).each(func() {
		s := r.stems[key]
		r.ok(decoded(&s.names).Scan(stored))
		s.stored, s.before, s.blocks = stored, map[resolve.NameID]digest.Key{}, resolve.Blocks(s.names)
		for _, n := range s.names {
			s.before[n.NameID] = n.Entity
		}
	}, &key, &stored)
}

// usedStems returns, in order, the stems of the names that the round's documents use or used.
func (r *round) usedStems() []digest.Key {
	keys := keySet{}
	for _, doc := range r.documents {
		for _, uses := range [][]resolve.Use{doc.old.Uses, doc.share.Uses} {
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
	s.names = append(s.names, &resolve.Name{NameID: id})
	return s.names[len(s.names)-1]
}

// cluster groups again the names around each seed, and writes the entities that changed.
func (r *round) cluster() {
	seeds, tied := sortedKeys(r.seeds), ties{linked: keySet{}}
	r.query("SELECT EXISTS (SELECT 1 FROM known)").one(&tied.known)
	tied.linked.add(column[digest.Key](r.query(
		"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM links WHERE stem = value)", r.encode(seeds)))...)
	entities := map[digest.Key]graph.Entity{}
	for _, seed := range seeds {
		if !r.stem(seed).done {
			for _, e := range r.rules().Cluster(r.component(seed, tied)) {
				entities[digest.Parse(e.ID)] = e
			}
		}
	}
	clear(r.seeds)

	old := keySet{}
	for _, key := range sortedKeys(r.stems) {
		s := r.stems[key]
		for _, entity := range s.before {
			old.add(entity)
		}
		r.writeStem(key, s)
	}
	r.writeEntities(old, entities)
}

// ties says which queries are worth making.
type ties struct {
	linked keySet // the seeds that have links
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
			var link resolve.Link
			r.query("SELECT DISTINCT link FROM links WHERE stem = ?", key).each(func() {
				links, queue = append(links, link), append(queue, stemKey(link.A), stemKey(link.B))
			}, decoded(&link))
		}
		if tied.known {
			known = append(known, r.known(key)...)
			queue = append(queue, column[digest.Key](r.query(
				"SELECT b.stem FROM known a JOIN known b USING (label, key) WHERE a.stem = ?", key))...)
		}
	}
	return all, links, known
}

func (r *round) writeStem(key digest.Key, s *stem) {
	encoded := r.encode(s.names)
	switch {
	case !encoded.Valid && s.stored == "" || encoded.String == s.stored:
		return
	case !encoded.Valid:
		r.exec("DELETE FROM stems WHERE id = ?", key)
	default:
		r.exec("INSERT OR REPLACE INTO stems VALUES (?, ?)", key, encoded)
	}

	blocks := resolve.Blocks(s.names)
	for _, block := range without(s.blocks, blocks) {
		r.later.blocks = append(r.later.blocks, blockChange{block: block, stem: key})
	}
	fresh, moved := len(blocks) > len(s.blocks), false
	for _, n := range s.names {
		entity, existed := s.before[n.NameID]
		fresh, moved = fresh || !existed, moved || existed && entity != n.Entity
	}
	for _, block := range blocks {
		if joins := !slices.Contains(s.blocks, block); joins || fresh {
			r.later.blocks = append(r.later.blocks, blockChange{block, key, s.names[0].Stem, joins, fresh})
		}
	}
	if moved {
		r.queueMentions(key)
	}
}

func (d *derivation) queueMentions(stem digest.Key) { d.queue.add(d.mentioning(stem)...) }

func (t *tx) mentioning(stem digest.Key) (documents []digest.Key) {
	return column[digest.Key](t.query("SELECT rowid FROM mentions(?)", stem.String()))
}

// entityExtra is the part of an entity that has no column.
type entityExtra struct {
	Aliases []graph.Alias `json:"aliases,omitempty"`
	Matches []graph.Match `json:"matches,omitempty"`
}

func (r *round) writeEntities(old keySet, entities map[digest.Key]graph.Entity) {
	types := map[string]int{}
	r.get(keyTypes, &types)
	count := func(entityType string, n int) {
		types[entityType] += n
		r.vocabulary = r.vocabulary || types[entityType] == 0 || types[entityType] == n
		if types[entityType] == 0 {
			delete(types, entityType)
		}
	}
	all := keySet{}
	all.add(sortedKeys(old)...)
	all.add(sortedKeys(entities)...)
	for _, key := range sortedKeys(all) {
		now, exists := entities[key]
		row := entityRow{now.Name, now.Type, r.encode(entityExtra{now.Aliases, now.Matches})}
		var was entityRow
		var oldTerms, terms []string
		if old.has(key) && r.entity(key, &was) {
			if exists && was == row {
				continue
			}
			var extra entityExtra
			if was.extra.Valid {
				r.ok(decoded(&extra).Scan(was.extra.String))
			}
			oldTerms = store.Terms(graph.Entity{Name: was.name, Aliases: extra.Aliases})
			count(was.kind, -1)
			r.removeEntity(key)
		}
		if exists {
			terms = store.Terms(now)
			count(now.Type, 1)
			r.addEntity(key, row)
		}
		for _, term := range without(oldTerms, terms) {
			r.later.terms = append(r.later.terms, termChange{term, key, true})
		}
		for _, term := range without(terms, oldTerms) {
			r.later.terms = append(r.later.terms, termChange{term, key, false})
		}
		r.changes.Entities = append(r.changes.Entities, key)
	}
	r.set(keyTypes, types)
}
