package neo4j_test

import (
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

func open(t testing.TB, server config.Server) *neo4j.Store {
	t.Helper()
	s, err := neo4j.Open(t.Context(), server)
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, s.Close()) })
	return s
}

func follow(t *testing.T, l *ledger.Ledger, server config.Server) (*neo4j.Store, func()) {
	t.Helper()
	s := open(t, server)
	m := mirror.New(l, s)
	sync := func() { storetest.Must(t, m.Sync(t.Context())) }
	sync()
	return s, sync
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one with %q", err, words)
	}
}

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T, l *ledger.Ledger) (store.Reader, func()) {
		return follow(t, l, neo4jtest.Settings(t))
	})
}
