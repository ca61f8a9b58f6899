package neo4j

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
)

const streamedRows = 1000

// Known yields the user's own nodes as entities without ids. A node without a name or a key is passed over; if all
// are, the setting is taken to be wrong.
func (s *Store) Known(ctx context.Context, known config.KnownNodes) iter.Seq2[graph.Entity, error] {
	return func(yield func(graph.Entity, error) bool) {
		if err := s.known(ctx, known, func(e graph.Entity) bool { return yield(e, nil) }); err != nil {
			yield(graph.Entity{}, hint.Add(fmt.Errorf("the nodes labelled %q: %w", known.Label, err), "check neo4j.known"))
		}
	}
}

func (s *Store) known(ctx context.Context, known config.KnownNodes, yield func(graph.Entity) bool) error {
	if known.Label == "" || strings.ContainsAny(known.Label, "\\\x00") {
		return errors.New("give a label without backslashes")
	}
	session := s.session(ctx, neo4j.AccessModeRead, streamedRows)
	defer func() { _ = session.Close(ctx) }()
	// Any workspace's nodes have a relata_id, whatever their prefix.
	result, err := session.Run(ctx, `MATCH (n:`+quote(text(known.Label))+`) WHERE n.relata_id IS NULL
		RETURN n[$name], toStringOrNull(n[$key])`, params{"name": text(known.Name), "key": text(known.Key)})
	if err != nil {
		return s.explain(err)
	}
	seen, usable := 0, 0
	for ; result.Next(ctx); seen++ {
		row := result.Record().Values
		names := knownNames(row[0])
		if len(names) == 0 || row[1] == nil {
			continue
		}
		e := graph.Entity{
			Name: names[0], Type: cmp.Or(known.Type, known.Label),
			Matches: []graph.Match{{Label: known.Label, Key: as[string](row[1])}},
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names[1:]))) {
			if name != e.Name {
				e.Aliases = append(e.Aliases, graph.Alias{Name: name, Reason: "a name of the same node in Neo4j"})
			}
		}
		if usable++; !yield(e) {
			return nil
		}
	}
	if result.Err() == nil && seen > 0 && usable == 0 {
		return fmt.Errorf("none of its %d nodes has both the name property %q and the key property %q",
			seen, known.Name, known.Key)
	}
	return s.explain(result.Err())
}

// knownNames reads a property that holds a name or a list of names.
func knownNames(cell any) (names []string) {
	items, isList := cell.([]any)
	if !isList {
		items = []any{cell}
	}
	for _, item := range items {
		if name := strings.TrimSpace(fmt.Sprint(item)); item != nil && name != "" {
			names = append(names, name)
		}
	}
	return names
}
