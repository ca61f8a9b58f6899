// Package neo4j is the store on a Neo4j server. Reading needs no workspace; docs/neo4j.md describes the graph.
package neo4j

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	driverconfig "github.com/neo4j/neo4j-go-driver/v5/neo4j/config"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/store"
)

const connectTimeout = 20 * time.Second

// Store is one graph in one database. It is safe for concurrent use, with one writer.
type Store struct {
	driver   neo4j.DriverWithContext
	address  string // without credentials
	database string
	vocabulary
	// dynamic is set when the server can be trusted with labels and types that come from parameters.
	dynamic bool
	// batch is the weight of a transaction. It shrinks to fit the server's memory.
	batch atomic.Int64
}

var _ store.Reader = (*Store)(nil)

// Open connects and checks that the graph's format is one that this program reads. It writes nothing.
func Open(ctx context.Context, server config.Server) (*Store, error) {
	address, err := parseAddress(server.URI)
	if err != nil {
		return nil, err
	}
	s := &Store{address: address, database: server.Database}
	s.batch.Store(fullBatch)
	if s.vocabulary, err = newVocabulary(server.LabelPrefix); err != nil {
		return nil, err
	}
	auth := neo4j.NoAuth()
	if server.Password != "" {
		auth = neo4j.BasicAuth(cmp.Or(server.Username, "neo4j"), server.Password, "")
	}
	s.driver, err = neo4j.NewDriverWithContext(address, auth, func(c *driverconfig.Config) {
		c.UserAgent = "relata"
		c.TelemetryDisabled = true
		c.FetchSize = neo4j.FetchAll
	})
	if err != nil {
		return nil, fmt.Errorf("NEO4J_URI: %w", err)
	}
	if err := s.verify(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func parseAddress(uri string) (string, error) {
	const example = "such as bolt://localhost:7687 or neo4j+s://example.com"
	u, err := url.Parse(strings.TrimSpace(uri))
	switch {
	case uri == "":
		return "", errors.New("NEO4J_URI is not set; set it to an address " + example)
	case err != nil || u.Host == "" || !strings.HasPrefix(u.Scheme, "bolt") && !strings.HasPrefix(u.Scheme, "neo4j"):
		return "", errors.New("NEO4J_URI must be an address " + example)
	case u.User != nil:
		return "", errors.New("NEO4J_URI must not hold credentials; use NEO4J_USERNAME and NEO4J_PASSWORD")
	}
	return u.String(), nil
}

func (s *Store) verify(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	info, err := s.driver.GetServerInfo(limited)
	if err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if code(err) == "" {
			return s.unreachable(err)
		}
		return s.explain(err)
	}
	var major, minor, patch int
	_, _ = fmt.Sscanf(info.Agent(), "Neo4j/%d.%d.%d", &major, &minor, &patch)
	if major > 0 && (major < 5 || major == 5 && minor < 26) {
		return fmt.Errorf("the server at NEO4J_URI is %s; Relata needs Neo4j 5.26 or later", info.Agent())
	}
	// 5.26.3 and 2025.01 silently write the wrong type; this is the line on which the fix was confirmed.
	s.dynamic = major == 5 && minor == 26 && patch >= 30
	_, err = s.State(ctx)
	return err
}

// Close ends the store's connections.
func (s *Store) Close() error { return s.driver.Close(context.Background()) }

type params = map[string]any

func (s *Store) session(ctx context.Context, mode neo4j.AccessMode, fetch int) neo4j.SessionWithContext {
	return s.driver.NewSession(ctx, neo4j.SessionConfig{
		AccessMode: mode, DatabaseName: s.database, FetchSize: fetch,
		BookmarkManager: s.driver.ExecuteQueryBookmarkManager(), // so that a cluster shows us our own writes
	})
}

// read runs a query in one round trip and returns its rows.
func (s *Store) read(ctx context.Context, query string, p params) ([][]any, error) {
	return s.run(ctx, neo4j.AccessModeRead, query, p)
}

func (s *Store) run(ctx context.Context, mode neo4j.AccessMode, query string, p params) (rows [][]any, err error) {
	err = retry(ctx, func() error {
		session := s.session(ctx, mode, neo4j.FetchAll)
		defer func() { _ = session.Close(ctx) }()
		result, err := session.Run(ctx, s.expand(query), p)
		rows, err = collect(ctx, result, err)
		return err
	})
	return rows, s.explain(err)
}

func collect(ctx context.Context, result neo4j.ResultWithContext, err error) ([][]any, error) {
	records, err := neo4j.CollectWithContext(ctx, result, err)
	rows := make([][]any, len(records))
	for i, record := range records {
		rows[i] = record.Values
	}
	return rows, err
}

// as reads a cell. A property that is absent, or that someone gave another type, reads as zero.
func as[T any](cell any) T {
	value, _ := cell.(T)
	return value
}

func asInt(cell any) int { return int(as[int64](cell)) }

// at reads an item of a list, as as does.
func at[T any](list any, i int) (value T) {
	if items := as[[]any](list); i < len(items) {
		return as[T](items[i])
	}
	return value
}

// texts makes strings fit for Bolt, which takes only valid UTF-8.
func texts[T ~string](items []T) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = text(item)
	}
	return list
}

func text[T ~string](s T) string {
	if utf8.ValidString(string(s)) { // ToValidUTF8 would check a rune at a time
		return string(s)
	}
	return strings.ToValidUTF8(string(s), "\uFFFD")
}
