package ledger

import (
	"context"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/verdict"
)

// countPhrases brings the counts of undeclared predicates up to date with the round's parts.
func (r *round) countPhrases() {
	changes := map[resolve.Phrase]int{}
	for _, p := range r.parts {
		for _, phrase := range p.old.Phrases {
			changes[phrase]--
		}
		for _, phrase := range p.share.Phrases {
			changes[phrase]++
		}
	}
	unpaired := false
	for p, change := range changes {
		if change == 0 {
			continue
		}
		var parts int
		r.query("INSERT INTO phrases VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET parts = parts + ?5 RETURNING parts",
			p.Key, p.Spelling, p.From, p.To, change).one(&parts)
		if parts == 0 {
			r.exec("DELETE FROM phrases WHERE key = ? AND parts = 0", p.Key)
		}
		unpaired = unpaired || resolve.Tier(parts) != resolve.Tier(parts-change)
	}
	if unpaired {
		r.set(keyPhrases, true)
	}
}

// pairPhrases finds the pairs of predicates again. One chunk's reader has chosen its own.
func (p *pairing) pairPhrases() {
	var unpaired bool
	if p.get(keyPhrases, &unpaired); !unpaired || p.totals().Chunks == 1 {
		return
	}
	p.set(keyPhrases, false)
	p.exec("DELETE FROM pairs WHERE block = ?", resolve.PredicateBlock)
	var all []resolve.Counted
	var c resolve.Counted
	p.query("SELECT key, spelling, subject, object, parts FROM phrases").
		each(func() { all = append(all, c) }, &c.Key, &c.Spelling, &c.From, &c.To, &c.Parts)
	for _, pair := range resolve.PredicatePairs(all) {
		p.insertPair(resolve.PredicateBlock, verdict.Pair{Kind: verdict.Predicates, A: pair.A.Key, B: pair.B.Key},
			pair.Rank, false, [2]side{{Predicate: pair.A}, {Predicate: pair.B}})
	}
}

// showPredicate gives a predicate two of its facts, as they would read without any merge.
func (t *tx) showPredicate(p resolve.Predicate, rules *resolve.Rules) verdict.Side {
	const examples = 2
	synonym, merged := rules.Synonyms()[p.Key]
	if !merged {
		synonym.Of = p
	}
	facts, err := t.ledger.graph.Facts(t.ctx, column[digest.Key](t.query(`SELECT DISTINCT f.key
		FROM (SELECT rowid AS part FROM mentions(?1) LIMIT ?3) CROSS JOIN parts p ON p.id = part
		CROSS JOIN json_each(p.facts) j CROSS JOIN facts f ON f.id = j.value
		WHERE f.predicate = (SELECT id FROM predicates WHERE key = ?2) LIMIT ?3`,
		stemKey(resolve.PhraseStem(p.Key)).String(), predicateKey(synonym.Of.Key), examples)), 1)
	t.ok(err)
	shown := verdict.Side{Name: p.Spelling}
	for _, f := range facts {
		if synonym.Inverse {
			f.Subject, f.Object = f.Object, f.Subject
		}
		shown.Facts = append(shown.Facts, f.Subject+" | "+p.Spelling+" | "+f.Object)
	}
	return shown
}

// remerge queues the parts that use a predicate whose merging has changed, or one that it was or is stored as. The
// latter are for the rulings, which hold for a whole class.
func (d *derivation) remerge(before map[string]resolve.Synonym) {
	now := d.rules().Synonyms()
	if maps.Equal(before, now) {
		return
	}
	changed, ruled := set[string]{}, set[string]{}
	for _, decision := range resolve.Steps(d.decisions()...) {
		ruled.add(d.rules().Predicate(decision.Predicate, false).Key)
	}
	for _, key := range slices.Concat(sortedKeys(before), sortedKeys(now)) {
		if before[key] == now[key] {
			continue
		}
		changed.add(key)
		for other := range ruledClass(key, ruled, before, now) {
			changed.add(other)
		}
	}
	for keys := range slices.Chunk(sortedKeys(changed), 100) {
		for i, key := range keys {
			keys[i] = resolve.PhraseStem(key)
		}
		d.queue.add(d.mentioning(keys)...)
	}
	d.remerged = true
}

// ruledClass returns the predicates that were or are stored as one with a predicate that a decision names.
func ruledClass(key string, ruled set[string], states ...map[string]resolve.Synonym) set[string] {
	class := set[string]{}
	if !ruled.has(key) {
		return class
	}
	for _, synonyms := range states {
		kept := key
		if s, ok := synonyms[key]; ok {
			kept = s.Of.Key
		}
		class.add(kept)
		for other, s := range synonyms {
			if s.Of.Key == kept {
				class.add(other)
			}
		}
	}
	return class
}

// listSynonyms gives the relations the spellings that are stored as them.
func listSynonyms(relations []graph.Relation, rules *resolve.Rules) {
	byKey := map[string]*graph.Relation{}
	for i, relation := range relations {
		byKey[rules.Predicate(relation.Name, false).Key] = &relations[i]
	}
	for _, key := range sortedKeys(rules.Synonyms()) {
		s := rules.Synonyms()[key]
		switch relation := byKey[s.Of.Key]; {
		case relation == nil:
		case s.Inverse:
			relation.Inverses = append(relation.Inverses, s.Spelling)
		default:
			relation.Synonyms = append(relation.Synonyms, s.Spelling)
		}
	}
}

// Phrase returns how texts spell an undeclared predicate, or "" if none uses it.
func (l *Ledger) Phrase(ctx context.Context, name string) (spelling string, err error) {
	err = l.read(ctx, func(t *tx) {
		if all := column[string](t.query("SELECT spelling FROM phrases WHERE key = ?",
			t.newRules().Predicate(name, false).Key)); len(all) > 0 {
			spelling = slices.MinFunc(all, plainer)
		}
	})
	return spelling, err
}
