package export_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/export"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

func statements(t *testing.T, r store.Reader) []string {
	t.Helper()
	script := written(t, r, "cypher")
	lines := strings.Split(strings.TrimSuffix(script, "\n"), "\n")
	if n := strings.Count(script, ";"); n != len(lines) || n != strings.Count(script, ";\n") {
		t.Fatalf("%d semicolons on %d lines", n, len(lines))
	}
	return lines
}

func TestCypherStatementsAreBounded(t *testing.T) {
	rows := 0
	for _, line := range statements(t, graphOf(t, storetest.Parts("parts.txt", 1500))) {
		if rows += strings.Count(line, "made by Orlo Mills."); len(line) > 200<<10 {
			t.Errorf("a statement of %d bytes", len(line))
		}
	}
	if rows != 1500 {
		t.Errorf("%d facts, want 1500", rows)
	}
}

func TestNeo4jRunsTheCypherBesideAManagedGraph(t *testing.T) {
	server := neo4jtest.Settings(t)
	claims := hostileClaims()
	for i, c := range claims {
		// Each label and type costs the server a plan, so only those that could end a quoted name stay.
		if c.Value == nil && !strings.ContainsAny(c.Subject, "`\\") {
			claims[i].SubjectType, claims[i].Predicate = "Thing", "runs"
		}
	}
	for _, label := range []string{"RelataEntity", "ExportedValue", "__Entity__", "?!"} {
		c := storetest.Claim("A thing of type "+label, "FROM_CHUNK", "Orlo Mills")
		c.SubjectType = label
		claims = append(claims, c)
	}
	l := storetest.Ledger(t)
	storetest.Commit(t, l, append(mills(), storetest.Says("=cmd.txt", claims...))...)
	managed, err := neo4j.Open(t.Context(), server)
	must(t, err)
	t.Cleanup(func() { must(t, managed.Close()) })
	must(t, mirror.New(l, managed).Sync(t.Context()))
	for _, format := range export.Formats {
		if written(t, managed, format.Name) != written(t, l.Graph(), format.Name) {
			t.Errorf("the two stores give different %s", format.Name)
		}
	}

	script := statements(t, l.Graph())
	neo4jtest.Run(t, server, slices.Concat(script, script)...)

	var want [][]any
	facts := storetest.Facts(t, l.Graph())
	slices.SortFunc(facts, func(a, b graph.Fact) int { return strings.Compare(string(a.ID), string(b.ID)) })
	for _, f := range facts {
		var quotes []any
		for _, e := range f.Evidence {
			quotes = append(quotes, e.Quote)
		}
		want = append(want, []any{f.Subject, f.SubjectType, f.Predicate, f.Object, quotes})
	}
	got := neo4jtest.Run(t, server,
		`MATCH (s:ExportedEntity)-[r]->(o) RETURN s.name, s.type, r.predicate, o.name, r.evidence ORDER BY r.id`)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}

	for query, want := range map[string]string{
		`MATCH (:ExportedEntity:Person)-[r:RUNS]->() RETURN r.from.month, r.until.year, r.sources`: "[[3 2004 2]]",
		`MATCH (n:ExportedEntity) WHERE n.aliases IS NOT NULL RETURN n.aliases`:                    "[[[Orlo Mills Ltd]]]",
		`MATCH ()-[:FOUNDED_ON]->(v:ExportedValue) RETURN v.date.day`:                              "[[14]]",
		`MATCH ()-[:RAISED]->(v:ExportedValue) RETURN v.number / 1000, v.unit`:                     "[[4500 EUR]]",
		`MATCH (:ExportedEntity)-[a]->(), (:RelataEntity)-[b]->() WHERE a.id = b.relata_id AND type(a) = type(b)
			AND all(k IN keys(b) WHERE k IN ['relata_id', 'quoted_sources'] OR a[k] = b[k] OR
				k = 'qualifiers' AND size(a[k]) < size(b[k]) AND a[k] =~ '.*[<&].*') // the store escapes HTML
			RETURN count(*)`: fmt.Sprintf("[[%d]]", len(facts)),
		`MATCH (n:ExportedEntity&(RelataEntity|ExportedValue|__Entity__)) RETURN count(n)`: "[[0]]",
	} {
		if got := fmt.Sprint(neo4jtest.Run(t, server, query)); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	differences, err := store.Compare(t.Context(), l.Graph(), managed, 0)
	if err != nil || len(differences) > 0 {
		t.Errorf("the managed graph changed: %q, error %v", differences, err)
	}
}
