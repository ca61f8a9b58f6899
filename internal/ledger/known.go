package ledger

import (
	"context"
	"iter"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// SetKnown replaces the copy of the user's own nodes, and resolves again the names that this affects.
func (l *Ledger) SetKnown(ctx context.Context, nodes iter.Seq2[graph.Entity, error]) error {
	return l.write(ctx, func(t *tx) {
		t.script("CREATE TEMP TABLE seen AS SELECT * FROM known LIMIT 0")
		for node, err := range nodes {
			if !t.ok(err) {
				return
			}
			for _, alias := range append(node.Aliases, graph.Alias{Name: node.Name}) {
				t.exec("INSERT INTO seen VALUES (?, ?, ?, ?, ?)",
					stemKey(resolve.StemOf(alias.Name)), alias.Name, node.Type, node.Matches[0].Label, node.Matches[0].Key)
			}
		}
		d := t.derivation()
		d.seeds.add(column[digest.Key](t.query(`
			WITH changed AS (
				SELECT * FROM (SELECT * FROM known EXCEPT SELECT * FROM seen)
				UNION ALL SELECT * FROM (SELECT * FROM seen EXCEPT SELECT * FROM known))
			SELECT key FROM stems WHERE key IN (
				SELECT stem FROM changed UNION SELECT known.stem FROM changed JOIN known USING (label, key))`))...)
		t.script(`DELETE FROM known WHERE (stem, name, type, label, key) IN (SELECT * FROM known EXCEPT SELECT * FROM seen);
			INSERT OR IGNORE INTO known SELECT * FROM seen; DROP TABLE seen`)
		d.run()
	})
}

func (t *tx) known(stem digest.Key) []resolve.Known {
	var all []resolve.Known
	var k resolve.Known
	t.query("SELECT name, type, label, key FROM known WHERE stem = ?", stem).
		each(func() { all = append(all, k) }, &k.Name, &k.Type, &k.Label, &k.Key)
	return all
}

// Known returns the user's own nodes that have one of the names, with or without a legal form.
func (l *Ledger) Known(ctx context.Context, wanted []string) (nodes []graph.Entity, err error) {
	err = l.read(ctx, func(t *tx) {
		seen := map[graph.Match]bool{}
		for _, name := range wanted {
			for _, k := range t.known(stemKey(resolve.StemOf(name))) {
				if !seen[k.Match] {
					seen[k.Match] = true
					nodes = append(nodes, graph.Entity{Name: k.Name, Type: k.Type, Matches: []graph.Match{k.Match}})
				}
			}
		}
	})
	return nodes, err
}
