// Package neo4jtest lends tests a real, empty Neo4j database. scripts/test starts one.
package neo4jtest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/relata/relata/config"
)

// Settings empties the test database and lends it until the test ends. Community Edition has one database, so tests
// take turns, across processes too. It never reads NEO4J_URI, which may hold someone's work.
func Settings(t testing.TB) config.Server {
	t.Helper()
	server := config.Server{
		URI:      os.Getenv("RELATA_TEST_NEO4J_URI"),
		Username: cmp.Or(os.Getenv("RELATA_TEST_NEO4J_USERNAME"), "neo4j"),
		Password: os.Getenv("RELATA_TEST_NEO4J_PASSWORD"),
	}
	if server.URI == "" {
		if os.Getenv("RELATA_TEST_REQUIRE") == "1" {
			t.Fatal("RELATA_TEST_REQUIRE is set, but RELATA_TEST_NEO4J_URI is not")
		}
		t.Skip("needs Neo4j: run scripts/test, or set RELATA_TEST_NEO4J_URI to a database that may be emptied")
	}
	takeTurn(t, server.URI)
	// Relata's own indexes are slow to make and now empty, so they stay.
	ctx := context.Background()
	must(t, errors.Join(empty(ctx, server), drop(ctx, server, `NOT name STARTS WITH 'relata_'`)))
	return server
}

// DropIndexes removes Relata's constraints and indexes too, as on a server that was just installed.
func DropIndexes(t testing.TB, server config.Server) {
	t.Helper()
	must(t, drop(context.Background(), server, `true`))
}

// Erase leaves a database without data, indexes or cached plans.
func Erase(ctx context.Context, server config.Server) error {
	err := errors.Join(drop(ctx, server, `true`), empty(ctx, server))
	if err == nil {
		_, err = run(ctx, server, `CALL db.clearQueryCaches()`)
	}
	return err
}

// Run runs statements as the database's owner would, each in its own transaction, and returns the last one's rows.
func Run(t testing.TB, server config.Server, statements ...string) [][]any {
	t.Helper()
	rows, err := run(context.Background(), server, statements...)
	must(t, err)
	return rows
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func empty(ctx context.Context, server config.Server) error {
	_, err := run(ctx, server, `MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 500 ROWS`,
		`MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 100 ROWS`)
	return err
}

func drop(ctx context.Context, server config.Server, where string) error {
	for _, kind := range []string{"CONSTRAINT", "INDEX"} {
		rows, err := run(ctx, server, `SHOW `+kind+` YIELD name, type WHERE type <> 'LOOKUP' AND `+where)
		for _, row := range rows {
			if err == nil {
				_, err = run(ctx, server, fmt.Sprintf("DROP %s `%s`", kind, row[0]))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func run(ctx context.Context, server config.Server, statements ...string) (rows [][]any, _ error) {
	driver, err := neo4j.NewDriverWithContext(server.URI, neo4j.BasicAuth(server.Username, server.Password, ""))
	if err != nil {
		return nil, err
	}
	defer func() { _ = driver.Close(ctx) }()
	session := driver.NewSession(ctx, neo4j.SessionConfig{})
	defer func() { _ = session.Close(ctx) }()
	for _, statement := range statements {
		result, err := session.Run(ctx, statement, nil)
		records, err := neo4j.CollectWithContext(ctx, result, err)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", statement, err)
		}
		rows = nil
		for _, record := range records {
			rows = append(rows, record.Values)
		}
	}
	return rows, nil
}

// holders has the names of the tests that hold the lock, so that a test or its subtest can ask again.
var holders sync.Map

func takeTurn(t testing.TB, uri string) {
	t.Helper()
	parts := strings.Split(t.Name(), "/")
	for i := range parts {
		if _, held := holders.Load(strings.Join(parts[:i+1], "/")); held {
			return
		}
	}
	sum := sha256.Sum256([]byte(uri))
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("relata-test-%d-%x.lock", os.Getuid(), sum[:6])))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	holders.Store(t.Name(), true)
	t.Cleanup(func() {
		holders.Delete(t.Name())
		if err := lock.Unlock(); err != nil {
			t.Error(err)
		}
	})
}
