package ledger

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// maxWordings bounds the size of a ruling on a fact that very many documents state.
const maxWordings = 200

func (t *tx) followed() map[int]resolve.Followed {
	all := map[int]resolve.Followed{}
	var decision int
	var names resolve.Followed
	t.query("SELECT decision, names FROM followed").each(func() { all[decision] = names }, &decision, decoded(&names))
	return all
}

// stating returns the parts that may state a ruling's fact. They mention both its ends, which spares the other parts
// of a hub.
func (t *tx) stating(u resolve.Ruling) []partID {
	subject, object := u.Ends()
	if len(object) == 0 {
		return t.mentioning(t.rules().Reach(subject))
	}
	return t.mentioning(t.rules().Reach(subject), t.rules().Reach(object))
}

func (d *derivation) wordings(decision graph.Decision) (all []graph.Wording) {
	for _, id := range d.stating(resolve.Ruling{Decision: &decision}) {
		if len(all) < maxWordings {
			all = append(all, d.rules().Wordings(d.loadPart(id).doc, decision)...)
		}
	}
	return all
}

// watch notes the rulings whose entities may have changed with a stem.
func (d *derivation) watch(stem string) {
	for _, u := range d.rules().Rulings(stem) {
		d.watched[resolve.RulingKey(*u.Decision)] = *u
	}
}

// followRulings gives each watched ruling the names that its entities now have, and queues the parts that may differ.
func (d *derivation) followRulings() {
	changed := false
	for _, id := range sortedKeys(d.watched) {
		u := d.watched[id]
		now := resolve.Followed{Subject: d.follow(id, u.Decision.Subject), Object: d.follow(id, u.Decision.Object)}
		if slices.Equal(now.Subject, u.Followed.Subject) && slices.Equal(now.Object, u.Followed.Object) {
			continue
		}
		d.exec("INSERT OR REPLACE INTO followed VALUES (?, ?)", id, d.encode(now))
		d.queue.add(d.stating(u)...)
		u.Followed, changed = now, true
		d.queue.add(d.stating(u)...)
	}
	if clear(d.watched); changed {
		d.ledger.rules = nil
	}
}

// follow returns the other names of the entities that one end of a ruling stands for.
func (t *tx) follow(decision int, mentions []graph.Mention) (others []resolve.NameID) {
	rules, entities := t.rules(), set[digest.Key]{}
	stems := resolve.Stems(graph.Decision{Subject: mentions})
	for _, stem := range slices.Clone(stems) {
		own := t.names(stem)
		for _, n := range own {
			if rules.Covers(mentions, n.NameID) {
				entities.add(n.Entity)
			}
		}
		// A name that is no longer in use leads on to the one that a document gives for it.
		for _, link := range t.links(stemKey(stem)) {
			carried := link.Ruling == decision && link.A == stem
			if !carried && (len(own) > 0 || !link.Stated()) {
				continue
			}
			stems = append(stems, link.Other(stem))
			for _, n := range t.names(link.Other(stem)) {
				if n.Scope == "" && rules.Fits(mentions, n.NameID) {
					entities.add(n.Entity)
				}
			}
		}
	}
	for _, n := range t.namesAround(stems, entities) {
		if !rules.Covers(mentions, n.NameID) {
			others = append(others, n.NameID)
		}
	}
	slices.SortFunc(others, resolve.NameID.Compare)
	return others
}

// namesAround returns all the names of some entities, given a stem of each.
func (t *tx) namesAround(stems []string, entities set[digest.Key]) (all []*resolve.Name) {
	var queue []digest.Key
	for _, stem := range stems {
		queue = append(queue, stemKey(stem))
	}
	for seen := (set[digest.Key]{}); len(queue) > 0; queue = queue[1:] {
		key := queue[0]
		if seen.has(key) {
			continue
		}
		seen.add(key)
		own := slices.DeleteFunc(t.namesAt(key), func(n *resolve.Name) bool { return !entities.has(n.Entity) })
		if all = append(all, own...); len(own) == 0 {
			continue
		}
		for _, merged := range t.rules().Merged(own[0].Stem) {
			queue = append(queue, stemKey(merged))
		}
		for _, link := range t.links(key) {
			queue = append(queue, stemKey(link.Other(own[0].Stem)))
		}
		queue = append(queue, t.knownWith(key)...)
	}
	return all
}

func (t *tx) links(stem digest.Key) (all []resolve.Link) {
	var link resolve.Link
	t.query("SELECT DISTINCT link FROM links WHERE stem = ?", stem).each(func() { all = append(all, link) }, decoded(&link))
	return all
}

// knownWith returns the stems that name the same known nodes as this one.
func (t *tx) knownWith(stem digest.Key) []digest.Key {
	return column[digest.Key](t.query("SELECT b.stem FROM known a JOIN known b USING (label, key) WHERE a.stem = ?", stem))
}
