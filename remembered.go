package relata

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/ledger"
)

// Keys under which the ledger remembers settings.
const (
	keySettings   = "settings"
	keySamples    = "samples"
	keyGuidelines = "guidelines"
)

// remembered is the settings that a workspace was last given. It holds no secret.
type remembered struct {
	Store string `json:"store,omitempty"`
	Model string `json:"model,omitempty"`

	// Paths are from the workspace's folder when they lie beside it, so that the two can move together.
	Schema     string `json:"schema,omitempty"`
	Samples    string `json:"samples,omitempty"`
	Guidelines string `json:"guidelines,omitempty"`
	// Guidance hashes the guidelines that chunks were last marked stale against.
	Guidance string `json:"guidance,omitempty"`

	URI         string              `json:"neo4j_uri,omitempty"`
	Username    string              `json:"neo4j_username,omitempty"`
	Database    string              `json:"neo4j_database,omitempty"`
	LabelPrefix string              `json:"neo4j_label_prefix,omitempty"`
	Known       []config.KnownNodes `json:"neo4j_known,omitempty"`
}

// recallExisting returns the ledger for reading and what it remembers, or ErrNoWorkspace.
func (w *Workspace) recallExisting(ctx context.Context) (l *ledger.Ledger, last remembered, err error) {
	if l, err = w.openLedger(); err == nil {
		err = l.Setting(ctx, keySettings, &last)
	}
	return l, last, err
}

// recall is recallExisting for callers that can do without a workspace. The ledger is then nil.
func (w *Workspace) recall(ctx context.Context) (*ledger.Ledger, remembered, error) {
	l, last, err := w.recallExisting(ctx)
	if errors.Is(err, ErrNoWorkspace) {
		err = nil
	}
	return l, last, err
}

// server fills the gaps in the given Neo4j settings with the last ones.
func (w *Workspace) server(last remembered) config.Server {
	s := w.given.Neo4j
	s.URI, s.Username = cmp.Or(s.URI, last.URI), cmp.Or(s.Username, last.Username, w.config.Neo4j.Username)
	s.Database, s.LabelPrefix = cmp.Or(s.Database, last.Database, w.config.Neo4j.Database), cmp.Or(s.LabelPrefix, last.LabelPrefix)
	if s.Known == nil {
		s.Known = last.Known
	}
	return s
}

func (r *remembered) setServer(s config.Server) {
	if address, err := url.Parse(s.URI); err == nil {
		address.User = nil
		r.URI = address.String()
	}
	r.Username, r.Database, r.LabelPrefix, r.Known = s.Username, s.Database, s.LabelPrefix, s.Known
}
