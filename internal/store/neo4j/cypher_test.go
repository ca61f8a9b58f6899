package neo4j_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

func TestCypherGivesCellsThatJSONCanHold(t *testing.T) {
	server := neo4jtest.Settings(t)
	neo4jtest.Run(t, server, `CREATE (:Mill {built: date('1950-05-01')})-[:IN {km: 2}]->(:Town)`)
	s := open(t, server)
	for query, want := range map[string]string{
		`MATCH (m)-[r]->() RETURN m, r, [0.0 / 0.0, null] AS odd;`: `{"columns":["m","r","odd"],"rows":[[` +
			`{"labels":["Mill"],"properties":{"built":"1950-05-01"}},{"properties":{"km":2},"type":"IN"},` +
			`["NaN",null]]],"cut":false}`,
		`UNWIND range(1, 2) AS n RETURN n`:                            `{"columns":["n"],"rows":[[1],[2]],"cut":false}`,
		`UNWIND range(1, 2000000000) AS n RETURN n`:                   `{"columns":["n"],"rows":[[1],[2]],"cut":true}`,
		`CALL db.labels() YIELD label WHERE label = '?' RETURN label`: `{"columns":["label"],"rows":[],"cut":false}`,
		`SHOW INDEXES YIELD name WHERE name = '?'`:                    `{"columns":["name"],"rows":[],"cut":false}`,
	} {
		table, err := s.Cypher(t.Context(), query, 2)
		storetest.Must(t, err)
		encoded, err := json.Marshal(table)
		storetest.Must(t, err)
		storetest.Equal(t, query, string(encoded), want)
	}
	_, err := s.Cypher(t.Context(), `MATCH (n RETURN n`, 2)
	wantError(t, err, "line 1, column 10")
}

func TestCypherOnlyReads(t *testing.T) {
	server := neo4jtest.Settings(t)
	neo4jtest.Run(t, server, `CREATE (:Mill)`)
	files := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a file was fetched")
	}))
	defer files.Close()
	s := open(t, server)
	for _, query := range []string{
		`MATCH (n) DETACH DELETE n`,
		`MATCH (n) CALL (n) { SET n.x = 1 } IN TRANSACTIONS RETURN n`,
		`CREATE INDEX FOR (n:Mill) ON n.x`,
		`CALL db.createLabel('New')`,
		`CREATE USER guest SET PASSWORD 'a long password'`,
		`TERMINATE TRANSACTION 'neo4j-transaction-0'`,
		`LOAD CSV FROM '` + files.URL + `' AS line RETURN line`,
		`LOAD CSV FROM '` + files.URL + `' AS line RETURN line UNION RETURN 1 AS line`,
		`CALL dbms.components() YIELD name RETURN name UNION RETURN 'x' AS name`,
	} {
		_, err := s.Cypher(t.Context(), query, 10)
		wantError(t, err, "more than read")
	}
	storetest.Equal(t, "nodes", neo4jtest.Run(t, server, `MATCH (n) RETURN size(keys(n))`), [][]any{{int64(0)}})
}

func TestCypherStopsAtItsDeadline(t *testing.T) {
	s := open(t, neo4jtest.Settings(t))
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := s.Cypher(ctx, `UNWIND range(1, 2000000000) AS n RETURN sum(n)`, 1)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a time-out", err)
	}
}

func TestKnownNodesAreTheUsersOwn(t *testing.T) {
	l, server := storetest.Ledger(t), neo4jtest.Settings(t)
	s, sync := follow(t, l, server)
	storetest.Commit(t, l, storetest.Says("a.txt", storetest.Claim("Ilse", "runs", "Orlo")))
	sync()
	neo4jtest.Run(t, server, "CREATE (:Thing {name: ['Tarn Bank', 'Tarn'], code: 7}), (:Thing {code: 8}), "+
		"(:`odd``label` {`full name`: 'Velm', code: 'v'})")
	known := func(nodes config.KnownNodes) (all []graph.Entity, err error) {
		for e, err := range s.Known(t.Context(), nodes) {
			if err != nil {
				return nil, err
			}
			all = append(all, e)
		}
		return all, nil
	}

	got, err := known(config.KnownNodes{Label: "Thing", Name: "name", Key: "code", Type: "Company"})
	storetest.Must(t, err)
	storetest.Equal(t, "a list of names", got, []graph.Entity{{
		Name: "Tarn Bank", Type: "Company",
		Aliases: []graph.Alias{{Name: "Tarn", Reason: "a name of the same node in Neo4j"}},
		Matches: []graph.Match{{Label: "Thing", Key: "7"}},
	}})
	got, err = known(config.KnownNodes{Label: "odd`label", Name: "full name", Key: "code"})
	storetest.Must(t, err)
	storetest.Equal(t, "odd words", got, []graph.Entity{
		{Name: "Velm", Type: "odd`label", Matches: []graph.Match{{Label: "odd`label", Key: "v"}}},
	})
	// Only Relata's own things have a type.
	_, err = known(config.KnownNodes{Label: "Thing", Name: "name", Key: "type"})
	wantError(t, err, `none of its 2 nodes has both the name property "name" and the key property "type"`)
}
