// Package ingest brings a ledger in step with a corpus: it finds what changed, has unknown chunks read by bounded
// workers, and commits. Programs use it through relata.Workspace.
package ingest

import (
	"context"
	"errors"
	"io"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// extractor takes and returns plain values and writes nothing, so it may as well run elsewhere.
type extractor interface {
	Extract(ctx context.Context, chunk graph.Chunk) (graph.Reading, error)
	// Estimate calls no model.
	Estimate(ctx context.Context, chunk graph.Chunk) (graph.Usage, error)
}

// Runner runs jobs against one ledger.
type Runner struct {
	Ledger    *ledger.Ledger
	Extractor extractor
	// Agent, if set, then reads the chunks that Extractor doubts most, up to the share Config.Extract.Escalate.
	Agent extractor
	// Weigher is asked about similar names and predicates at the end of a run, or failing that Judge about the names
	// alone. With neither they wait for a later run.
	Weigher weigher
	Judge   judge
	// Rejudge also asks about the pairs that another model judged or that were set aside, whatever that costs.
	Rejudge bool
	// CatchUp brings the store up to the ledger. It is nil when the store is the ledger itself.
	CatchUp func(context.Context) error
	Config  config.Config
}

// Options are the choices of one run.
type Options struct {
	// DryRun reports what the run would read and cost. It calls no model and changes nothing.
	DryRun bool
	// IndexOnly makes documents current and searchable without reading their chunks for facts. It calls no model.
	IndexOnly bool
	// Sample, if above 0, reads only that many chunks, keeps them, and projects the whole run.
	Sample int
	// MaxTokens and MaxCost are hard caps on the run; 0 means none. MaxCost needs prices.
	MaxTokens int
	MaxCost   float64
	// KeepMissing keeps the documents whose files are gone.
	KeepMissing bool
	// Yes allows the removal of most of the documents under the given paths.
	Yes bool
	// Stdin is read for the path "-", in the format that the extension of StdinName gives.
	Stdin     io.Reader
	StdinName string
	// Stop, once closed, interrupts the run as the end of its context does, but lets the chunks in flight be finished.
	Stop <-chan struct{}
	// Progress, if set, is called as the run advances, by one goroutine at a time.
	Progress func(Progress)
}

// Progress is how far a run has come.
type Progress struct {
	// Done and Total measure the work in any one unit. Total is 0 when it is unknown.
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	// Chunks and Claims count what the model has read so far, and Failures what could not be read.
	Chunks   int         `json:"chunks"`
	Claims   int         `json:"claims"`
	Failures int         `json:"failures"`
	Usage    graph.Usage `json:"usage"`
	// Waiting says why no reply is coming, as words to follow "waiting", or is empty.
	Waiting string `json:"waiting,omitempty"`
	// Notice is the latest warning of a cost that is about to be paid.
	Notice string `json:"notice,omitempty"`
}

// Errors that come with a Report.
var (
	// ErrIncomplete means that part of the work is done and kept, and that running again continues it.
	ErrIncomplete = errors.New("partly done")
	// ErrUnconfirmed means that most of a corpus is gone, and that its documents were kept for want of Options.Yes.
	ErrUnconfirmed = errors.New("most of the corpus is gone")
)
