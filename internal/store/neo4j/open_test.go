package neo4j_test

import (
	"net"
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

func TestABadAddressOrPrefixIsNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	storetest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	address := listener.Addr().String()
	for _, c := range []struct {
		server config.Server
		want   string
	}{
		{config.Server{}, "NEO4J_URI is not set"},
		{config.Server{URI: address}, "NEO4J_URI must be an address"},
		{config.Server{URI: "http://" + address}, "NEO4J_URI must be an address"},
		{config.Server{URI: "bolt://neo4j:hunter2@" + address}, "use NEO4J_USERNAME and NEO4J_PASSWORD"},
		{config.Server{URI: "bolt://" + address, Password: "hunter2"}, "check NEO4J_URI"},
		{config.Server{URI: "neo4j://" + address}, "check NEO4J_URI"},
		{config.Server{URI: "bolt://" + address, LabelPrefix: "a`b"}, "label_prefix"},
	} {
		_, err := neo4j.Open(t.Context(), c.server)
		if wantError(t, err, c.want); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the password is in %q", err)
		}
	}
}

func TestAWrongPasswordOrDatabaseIsNamed(t *testing.T) {
	server := neo4jtest.Settings(t)
	for _, scheme := range []string{"bolt", "neo4j"} {
		_, address, _ := strings.Cut(server.URI, "://")
		server.URI = scheme + "://" + address
		wrong := server
		wrong.Password = "not the password"
		_, err := neo4j.Open(t.Context(), wrong)
		wantError(t, err, "NEO4J_PASSWORD")

		wrong = server
		wrong.Database = "absent"
		_, err = neo4j.Open(t.Context(), wrong)
		wantError(t, err, "NEO4J_DATABASE")
	}
}

func TestReadingANewDatabaseWritesNothing(t *testing.T) {
	ctx, server := t.Context(), neo4jtest.Settings(t)
	neo4jtest.DropIndexes(t, server)
	s := open(t, server)
	storetest.Same(t, storetest.Ledger(t), s)
	found, err := s.Search(ctx, "Orlo", 5)
	storetest.Must(t, err)
	passages, err := s.Passages(ctx, "Orlo", 5)
	storetest.Must(t, err)
	storetest.Equal(t, "results", len(found)+len(passages), 0)
	storetest.Equal(t, "nodes", neo4jtest.Run(t, server, `MATCH (n) RETURN n`), nil)
	storetest.Equal(t, "indexes", neo4jtest.Run(t, server, `SHOW INDEXES WHERE type <> 'LOOKUP'`), nil)

	// Without its index, a graph that exists must not pass for an empty one.
	neo4jtest.Run(t, server, `CREATE (:RelataGraph {format: 1, workspace: 'W'})`)
	_, err = s.Named(ctx, []string{"Orlo"})
	wantError(t, err, "relata rebuild")
}
