package remote

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/pipeline"
)

// The versions of snapshots, tasks and results. A snapshot has the first that can say it, so that older workers still
// run the agent, and refuse a trained reader's chunks instead of giving them to their model.
const agentProtocol, protocol = 1, 2

// Snapshot is all that decides how a chunk is read. It holds no key or password, and no address for one.
type Snapshot struct {
	Protocol  int    `json:"protocol"`
	Workspace string `json:"workspace"`

	Model          string         `json:"model"`
	Embedding      string         `json:"embedding"`
	Temperature    float64        `json:"temperature"`
	MaxReplyTokens int            `json:"max_reply_tokens"`
	Extra          map[string]any `json:"extra"`
	Prices         config.Prices  `json:"prices"`

	Strategy     string            `json:"strategy"`
	Shortlist    string            `json:"shortlist"`
	ProfileFacts bool              `json:"profile_facts"`
	Encyclopedia string            `json:"encyclopedia"`
	Schema       graph.Schema      `json:"schema"`
	Samples      []graph.Sample    `json:"samples"`
	Guidelines   []graph.Guideline `json:"guidelines"`
	Memories     []graph.Memory    `json:"memories"`

	// Reader is nil unless a trained reader reads.
	Reader *Trained `json:"reader,omitempty"`

	// Graph is nil unless the workspace's store is Neo4j.
	Graph *Graph `json:"graph"`
}

// Graph says where on the worker's own Neo4j server the workspace's graph is.
type Graph struct {
	Database    string `json:"database"`
	LabelPrefix string `json:"label_prefix"`
}

// NewSnapshot takes what can travel from an extractor's options and the model's settings.
func NewSnapshot(workspace string, o pipeline.Options, m config.Model) (_ Snapshot, err error) {
	s := Snapshot{
		Protocol: agentProtocol, Workspace: workspace,
		Model: o.ModelName, Embedding: m.Embedding, Temperature: m.Temperature, MaxReplyTokens: o.MaxReplyTokens,
		Extra: m.Extra, Prices: m.Prices,
		Strategy: o.Strategy, Shortlist: o.Shortlist, Encyclopedia: o.Encyclopedia, ProfileFacts: o.ProfileFacts,
		Schema: o.Schema, Samples: o.Samples, Guidelines: o.Guidelines, Memories: o.Memories,
	}
	if extract.Trained(o.Reader) {
		s.Protocol = protocol
		s.Reader, err = describe(o.Reader)
	}
	return s, err
}

func (s Snapshot) options() pipeline.Options {
	return pipeline.Options{
		ModelName: s.Model, MaxReplyTokens: s.MaxReplyTokens,
		Strategy: s.Strategy, Shortlist: s.Shortlist, Encyclopedia: s.Encyclopedia, ProfileFacts: s.ProfileFacts,
		Schema: s.Schema, Samples: s.Samples, Guidelines: s.Guidelines, Memories: s.Memories,
	}
}

// over puts the snapshot's choices over a worker's way of reaching its server.
func (s Snapshot) over(m config.Model) config.Model {
	m.Name, m.Temperature, m.MaxReplyTokens, m.Extra, m.Prices = s.Model, s.Temperature, s.MaxReplyTokens, s.Extra, s.Prices
	return m
}

func hash(data []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(data)) }

// pack returns the snapshot's bytes, and their hash as its name.
func (s Snapshot) pack() (name string, data []byte, err error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(zipper).Encode(s), zipper.Close()); err != nil {
		return "", nil, err
	}
	return hash(packed.Bytes()), packed.Bytes(), nil
}

func unpack(name string, data []byte) (s Snapshot, err error) {
	if hash(data) != name {
		return s, errors.New("it does not match its hash")
	}
	unzipper, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(unzipper)
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if s.Protocol > protocol {
		err = fmt.Errorf("it is of protocol %d; upgrade this worker, which speaks up to %d", s.Protocol, protocol)
	}
	return s, err
}
