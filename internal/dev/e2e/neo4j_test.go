package e2e

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

func (w *world) cypher(query string) [][]any {
	w.Helper()
	return get(w, func(s *relata.Workspace) (relata.Table, error) { return s.Cypher(w.Context(), query, 0) }).Rows
}

func (w *world) rebuild(options relata.RebuildOptions) {
	w.Helper()
	get(w, func(s *relata.Workspace) (relata.Status, error) { return s.Rebuild(w.Context(), options) })
}

func TestAFactReachesTheAgentOutOfNeo4jWhileItReadsTheNextDocument(t *testing.T) {
	w := newNeo4jWorld(t)
	w.config.Extract = config.Extract{Strategy: "react", Concurrency: 1, ProfileFacts: true}
	w.write("1.txt", w.says(ilse))
	w.write("2.txt", w.says(velm))
	asked := false
	w.intercept(func(c call, out http.ResponseWriter) bool {
		if !strings.Contains(c.passage, "Velm") || asked {
			return false
		}
		asked = true
		// Only Neo4j has this spelling, so what comes back can have come from nowhere else.
		neo4jtest.Run(t, w.config.Neo4j, `MATCH (e:__Entity__ {name: 'Ilse'}) SET e.name = 'Ilse of Neo4j'`)
		return reply(out, `{"thought":"Who is Orlo?","tool":"SearchKG","query":"Orlo","facts":[]}`, "stop")
	})
	w.ingest()
	calls := w.calls()
	w.equal("calls", len(calls), 3)
	w.holds(calls[1].body, "Ilse")
	w.holds(calls[2].body, "Ilse of Neo4j")
	w.holds(fmt.Sprint(w.problems()), "Neo4j", "Ilse")
}

func TestWorkersThatShareEntitiesGiveTheSerialGraph(t *testing.T) {
	w := newNeo4jWorld(t)
	firms := [2]string{"Orlo:Company", "Tarn:Company"}
	for i := range 20 {
		w.write(fmt.Sprint(i, ".txt"), fmt.Sprintf("Note %d.", i), w.says(firms[i%2]+" | pays | "+firms[1-i%2]))
	}
	w.ingest()
	serial := w.fresh()
	serial.config.Extract.Concurrency = 1
	serial.ingest()
	w.equal("the graph", w.export(), serial.export())
	w.equal("edges", w.cypher(`MATCH (a:Company)-[r:PAYS]->(:Company) RETURN a.name, r.sources ORDER BY a.name`),
		[][]any{{"Orlo", int64(10)}, {"Tarn", int64(10)}})
}

func TestAwkwardWordsSurviveAndAHugeNameCostsOnlyItself(t *testing.T) {
	onBothStores(t, func(w *world) {
		var want []string
		for i, word := range []string{"R&D / lab", "3rd-party", "供应商", "a`}) DETACH DELETE n //", "Chunk", "FROM_CHUNK"} {
			w.write(fmt.Sprint(i, ".txt"), w.knows(fmt.Sprintf("Firm%d knows Orlo.", i), fmt.Sprintf("Firm%d:%s | %s | Orlo:", i, word, word)))
			want = append(want, fmt.Sprintf("Firm%d | %s | Orlo", i, word))
		}
		long := strings.Repeat("青", 3000)
		w.config.Corpus.ChunkSize = 20_000
		w.write("long.txt", w.knows("Tarn owns Velm, "+long+".", "Tarn | owns | "+long, "Tarn | owns | Velm"))
		w.equal("kinds of rejection", len(w.ingest().Rejected), 1)
		w.has(append(want, "Tarn | owns | Velm")...)
		w.equal("a type as written", w.entities("Firm0")[0].Type, "R&D / lab")
		w.sound()
	})
}

func TestAHubIsCappedAndCountedExactly(t *testing.T) {
	onBothStores(t, func(w *world) {
		var lines strings.Builder
		for i := range 5000 {
			fmt.Fprintf(&lines, "Part %d\tis made by\tOrlo Mills\n", i)
		}
		get(w, func(s *relata.Workspace) (relata.Report, error) {
			return s.Import(w.Context(), w.beside("parts.tsv", lines.String()))
		})
		orlo := w.entities("Orlo Mills")[0]
		w.equal("facts shown and counted", [2]int{len(orlo.Facts), orlo.TotalFacts}, [2]int{50, 5000})
		found := get(w, func(s *relata.Workspace) (relata.Paths, error) {
			return s.Path(w.Context(), "Part 7", "Part 4999", relata.QueryOptions{})
		})
		w.equal("the path", triples(found.Paths[0]), []string{"Part 7 | is made by | Orlo Mills", "Part 4999 | is made by | Orlo Mills"})
	})
}

func TestNeo4jSettingsAreCheckedBeforeAnyCall(t *testing.T) {
	w := newNeo4jWorld(t)
	w.files(1)
	w.config.Neo4j.Database = "absent"
	_, err := w.try(relata.RunOptions{})
	w.fails(err, nil, "NEO4J_DATABASE")
	w.config.Neo4j.Database, w.config.Neo4j.Password = "", "wrong"
	_, err = w.try(relata.RunOptions{})
	w.fails(err, nil, "NEO4J_PASSWORD")
	w.equal("calls", len(w.calls()), 0)
}

func TestAGraphMovesBetweenStoresAndOutlivesEither(t *testing.T) {
	w := newNeo4jWorld(t)
	w.files(5)
	w.config.Store = config.SQLite
	w.ingest()
	whole := w.export()
	w.config.Store = config.Neo4j
	w.rebuild(relata.RebuildOptions{})

	// The workspace remembers the store, all but its password.
	server := w.config.Neo4j
	w.config.Store, w.config.Neo4j = "", config.Server{Password: server.Password}
	neo4jtest.Run(t, server, `MATCH (n) DETACH DELETE n`)
	w.holds(fmt.Sprint(w.problems()), "Neo4j")
	w.ingest()
	w.equal("calls in all", len(w.calls()), 5)
	ledger, err := os.ReadFile(w.config.Workspace + "/ledger.db")
	w.must(err)
	w.equal("whether the ledger holds the password", strings.Contains(string(ledger), server.Password), false)

	w.must(os.RemoveAll(w.config.Workspace))
	w.config.Neo4j = server
	w.equal("the graph from Neo4j alone", w.export(), whole)
	_, err = w.try(relata.RunOptions{})
	w.fails(err, nil, "another workspace", "--take-over")
	w.equal("calls by the second workspace", len(w.calls()), 5)
	w.rebuild(relata.RebuildOptions{TakeOver: true})
	w.has()
}

func TestTheUsersOwnNodesAdviseAndAreMatched(t *testing.T) {
	w := newNeo4jWorld(t)
	const own = `MATCH (n:Account) RETURN properties(n), labels(n), count { (n)--() }`
	before := neo4jtest.Run(t, w.config.Neo4j, `CREATE (:Account {code: 'A-17', names: ['Orlo Mills Ltd', 'Millco']})`, own)
	w.config.Neo4j.LabelPrefix = "Kg"
	w.config.Neo4j.Known = []config.KnownNodes{{Label: "Account", Name: "names", Key: "code", Type: "Company"}}
	w.write("a.txt", w.says("Ilse:Person | runs | Orlo Mills:Company"))
	w.write("b.txt", w.says("Millco:Company | pays | Tarn:Company"))
	w.ingest()
	if !slices.ContainsFunc(w.calls(), func(c call) bool { return strings.Contains(c.body, "Orlo Mills Ltd") }) {
		t.Error("the agent was not told of the node")
	}
	orlo := w.entities("Millco")[0]
	w.equal("the match and facts", []any{orlo.Matches, orlo.TotalFacts}, []any{[]graph.Match{{Label: "Account", Key: "A-17"}}, 2})
	w.equal("the user's node", neo4jtest.Run(t, w.config.Neo4j, own), before)
	w.equal("nodes without the prefix", w.cypher(`MATCH (n:Person|Company|Document|Chunk) RETURN count(n)`), [][]any{{int64(0)}})

	neo4jtest.Run(t, w.config.Neo4j, `MATCH (n:Account) SET n.names = ['Orlo Mills Ltd']`)
	w.ingest()
	w.equal("matches once the name is gone", len(w.entities("Millco")[0].Matches), 0)
	w.sound()
}
