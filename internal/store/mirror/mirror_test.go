package mirror_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

// pair is a ledger and the store that follows it.
type pair struct {
	testing.TB
	*mirror.Mirror
	ledger *ledger.Ledger
	store  *neo4j.Store
}

func connect(t testing.TB, l *ledger.Ledger, server config.Server) pair {
	t.Helper()
	s, err := neo4j.Open(t.Context(), server)
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, s.Close()) })
	return pair{t, mirror.New(l, s), l, s}
}

// start gives a new workspace with one fact, in step with Neo4j.
func start(t testing.TB, server config.Server) pair {
	t.Helper()
	p := connect(t, storetest.Ledger(t), server)
	storetest.Must(t, p.Claim(t.Context(), false))
	p.say("a.txt", "Ilse", "Orlo")
	p.settle()
	return p
}

func (p pair) say(id graph.DocumentID, subject, object string) {
	p.Helper()
	storetest.Commit(p, p.ledger, storetest.Says(id, storetest.Claim(subject, "runs", object)))
}

func (p pair) wantBehind(want bool) {
	p.Helper()
	behind, err := p.Behind(p.Context())
	storetest.Must(p, err)
	storetest.Equal(p, "behind", behind, want)
}

// settle syncs, and checks that nothing differs and nothing is left in the log.
func (p pair) settle() {
	p.Helper()
	storetest.Must(p, p.Sync(p.Context()))
	p.wantBehind(false)
	storetest.Same(p, p.ledger, p.store)
	oldest, head, err := p.ledger.Log(p.Context())
	storetest.Must(p, err)
	storetest.Equal(p, "the oldest change in the log", oldest, head)
}

// dump lists every node and edge, including those that no query of the store's reads.
func dump(t testing.TB, server config.Server) [][]any {
	t.Helper()
	return neo4jtest.Run(t, server, `MATCH (n:!RelataGraph) OPTIONAL MATCH (n)-[r]->(m)
		RETURN COLLECT { UNWIND labels(n) AS l RETURN l ORDER BY l }, properties(n), type(r), properties(r), m.relata_id
		ORDER BY n.relata_id, m.relata_id, type(r), r.relata_id`)
}

func TestOnlyTheDifferenceIsWritten(t *testing.T) {
	server := neo4jtest.Settings(t)
	p := start(t, server)
	neo4jtest.Run(t, server, `MATCH (c:Chunk)<--()-[r:RUNS]->() SET c.seen = true, r.seen = true`)
	p.say("b.txt", "Ana", "Orlo")
	p.wantBehind(true)
	p.settle()
	storetest.Equal(t, "untouched", neo4jtest.Run(t, server,
		`MATCH (:Chunk {seen: true})<--(e)-[:RUNS {seen: true}]->() RETURN e.name`), [][]any{{"Ilse"}})
}

func TestSyncingBesideAWriterEqualsARebuild(t *testing.T) {
	server := neo4jtest.Settings(t)
	p := start(t, server)
	stop, stopped := make(chan struct{}), make(chan error)
	go func() {
		for {
			select {
			case <-stop:
				stopped <- nil
				return
			default:
				if err := p.Sync(t.Context()); err != nil {
					<-stop
					stopped <- err
					return
				}
			}
		}
	}()
	r := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		storetest.Edit(t, p.ledger, r)
	}
	close(stop)
	storetest.Must(t, <-stopped)
	p.settle()
	synced := dump(t, server)
	storetest.Must(t, p.Rebuild(t.Context()))
	storetest.Equal(t, "the graph", synced, dump(t, server))
}

func TestAnOutageAtAnyMomentHeals(t *testing.T) {
	proxy, server := newProxy(t, neo4jtest.Settings(t))
	p := start(t, server)
	r := rand.New(rand.NewPCG(5, 6))
	for i, requests := range []int64{0, 6, 9, 14, 24} {
		storetest.Edit(t, p.ledger, r)
		p.say("b.txt", fmt.Sprint("Part ", i), "Tarn")
		step := p.Sync
		if i > 2 {
			step = p.Rebuild
		}
		proxy.budget.Store(requests)
		if err := step(t.Context()); !errors.Is(err, neo4j.ErrUnreachable) {
			t.Fatalf("after %d requests: got %v, want an outage", requests, err)
		}
		proxy.restore()
		p.wantBehind(true)
		p.settle()
	}
}

func TestAWipedDatabaseIsRefilled(t *testing.T) {
	server := neo4jtest.Settings(t)
	p := start(t, server)
	neo4jtest.Run(t, server, `MATCH (n) DETACH DELETE n`)
	neo4jtest.DropIndexes(t, server)
	p.wantBehind(true)
	p.settle()
	named, err := p.store.Named(t.Context(), []string{"Ilse"})
	storetest.Must(t, err)
	storetest.Equal(t, "entities found by name", len(named), 1)
}

func TestChangesThatTheLogMissedAreCaughtUp(t *testing.T) {
	p := start(t, neo4jtest.Settings(t))
	storetest.Must(t, p.ledger.KeepLog(t.Context(), false))
	p.say("a.txt", "Ana", "Tarn")
	p.wantBehind(true)
	p.settle()
}

func TestARestoredBackupReplacesTheLaterHistory(t *testing.T) {
	server, backup := neo4jtest.Settings(t), t.TempDir()
	p := start(t, server)
	storetest.Must(t, p.ledger.Backup(t.Context(), backup))
	p.say("b.txt", "Ana", "Tarn")
	p.settle()

	l := storetest.OpenLedger(t, backup)
	if err := mirror.New(l, p.store).Claim(t.Context(), false); !errors.Is(err, mirror.ErrForeign) {
		t.Fatalf("beside its original, the backup got %v", err)
	}
	storetest.Must(t, os.RemoveAll(p.ledger.Dir()))
	restored := connect(t, l, server)
	restored.say("c.txt", "Piet", "Velm")
	restored.settle()
}

func TestAGraphFromAnotherMachineIsTakenOnOnlyIfNothingIsLost(t *testing.T) {
	server := neo4jtest.Settings(t)
	p := start(t, server)
	const elsewhere = `MATCH (g:RelataGraph) SET g.host = 'another', g.folder = '/absent'`
	neo4jtest.Run(t, server, elsewhere)
	storetest.Must(t, p.Claim(t.Context(), false))
	neo4jtest.Run(t, server, elsewhere+`, g.applied = g.applied + 1`)
	if err := p.Claim(t.Context(), false); !errors.Is(err, mirror.ErrForeign) {
		t.Fatalf("after changes that the ledger never had, got %v", err)
	}
}

func TestAHugeDocumentComesAndGoesInBoundedSteps(t *testing.T) {
	server := neo4jtest.Settings(t)
	p := start(t, server)
	storetest.Commit(t, p.ledger, storetest.Parts("parts.txt", hugeDocument))
	storetest.Must(t, p.Sync(t.Context()))
	counts, err := p.store.Counts(t.Context())
	storetest.Must(t, err)
	storetest.Equal(t, "facts", counts.Facts, hugeDocument+1)
	storetest.Commit(t, p.ledger, ledger.Batch{Removed: []graph.DocumentID{"parts.txt"}})
	p.settle()
}

const hugeDocument = 9000

func TestAServerWithTheDynamicTypeBugGetsPlainStatements(t *testing.T) {
	direct := neo4jtest.Settings(t)
	proxy, server := newProxy(t, direct)
	proxy.oldServer.Store(true)
	p := start(t, server)
	r := rand.New(rand.NewPCG(7, 8))
	for range 12 {
		storetest.Edit(t, p.ledger, r)
		storetest.Must(t, p.Sync(t.Context()))
	}
	storetest.Equal(t, "a dynamic type was sent", proxy.sawDynamic.Load(), false)
	plain := dump(t, direct)
	storetest.Must(t, connect(t, p.ledger, direct).Rebuild(t.Context()))
	storetest.Equal(t, "the graph", plain, dump(t, direct))
}

func TestCompareNamesWhatWasTamperedWith(t *testing.T) {
	server := neo4jtest.Settings(t)
	p := start(t, server)
	for statement, want := range map[string]string{
		`MATCH (e {name: 'Ilse'}) DETACH DELETE e`:                                `entity "Ilse" (`,
		`MATCH (e {name: 'Ilse'}) SET e.aliases = ['I']`:                          "other aliases",
		`CREATE (:RelataEntity {relata_id: '7fffffffffffffff', name: 'Nobody'})`:  "should not be there",
		`MATCH ()-[r:RUNS]->() DELETE r`:                                          `fact "Ilse" runs "Orlo" (`,
		`MATCH ()-[r:RUNS]->() SET r.sources = 'many'`:                            "0 sources instead of 1",
		`MATCH ()-[r:RUNS]->() SET r.evidence = ['Ilse left.']`:                   "other evidence",
		`MATCH (a)-[r:RUNS]->(b) CREATE (a)-[copy:RUNS]->(b) SET copy = r { .* }`: "2 facts instead of 1",
		`MATCH (c:Chunk) DETACH DELETE c`:                                         "0 chunks instead of 1",
	} {
		neo4jtest.Run(t, server, statement)
		differences, err := store.Compare(t.Context(), p.ledger.Graph(), p.store, 10)
		storetest.Must(t, err)
		if !strings.Contains(strings.Join(differences, "\n"), want) {
			t.Errorf("after %s: got %q, want %q", statement, differences, want)
		}
		storetest.Must(t, p.Rebuild(t.Context()))
		storetest.Same(t, p.ledger, p.store)
	}
}
