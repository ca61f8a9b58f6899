package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
)

// Report is what a run did. In a dry run it is what the run would do, and Usage is an estimate.
type Report struct {
	graph.Usage
	DryRun  bool    `json:"dry_run"`
	Seconds float64 `json:"seconds"`

	// Documents: new, in a new version, as before, taken out, and waiting for a chunk that is not yet read.
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
	Pending   int `json:"pending"`
	// Chunks counts those that the model read, and ReusedChunks those of new versions that it had read before.
	Chunks       int `json:"chunks"`
	ReusedChunks int `json:"reused_chunks"`
	// Cascade is set if a share of the chunks could go to the agent. Chunks leaves out those that did.
	Cascade *graph.Cascade `json:"cascade,omitempty"`
	// Claims counts the triples kept, and Rejected those turned down, by reason.
	Claims   int            `json:"claims"`
	Rejected map[string]int `json:"rejected"`

	// Failures are tried again by the next run. Refusals are the provider's, for good.
	Failures []graph.Failure `json:"failures"`
	Refusals []graph.Failure `json:"refusals"`
	// Unsupported lists the files whose format has no reader.
	Unsupported []string `json:"unsupported"`
	Warnings    []string `json:"warnings"`
	// Stopped says why the run ended early.
	Stopped string `json:"stopped,omitempty"`

	// Gained and Lost are the facts that a refresh or a removal changed.
	Gained []graph.Fact `json:"gained,omitzero"`
	Lost   []graph.Fact `json:"lost,omitzero"`
	// Sampled holds the facts of a sample's chunks as read, before resolution gives them ids.
	Sampled    []graph.Fact `json:"sampled,omitzero"`
	Projection *Projection  `json:"projection,omitempty"`

	// The graph after the run. Stale counts the chunks read under other settings, and Unread those only indexed.
	Store    string `json:"store"`
	Entities int    `json:"entities"`
	Facts    int    `json:"facts"`
	Stale    int    `json:"stale"`
	// StaleVerdicts counts the pairs of names or predicates that another model judged, or that were set aside unjudged.
	StaleVerdicts int `json:"stale_verdicts"`
	Unread        int `json:"unread"`
}

// Projection is a whole run, sample included, at the sample's rates.
type Projection struct {
	graph.Usage
	Chunks  int     `json:"chunks"`
	Seconds float64 `json:"seconds"`
}

func newReport() Report {
	return Report{
		Rejected: map[string]int{}, Failures: []graph.Failure{}, Refusals: []graph.Failure{},
		Unsupported: []string{}, Warnings: []string{},
	}
}

// outcome turns a finished report and the reason for an early stop into the run's error.
func (r *Report) outcome(stopped error) error {
	var cause error
	switch {
	case errors.Is(stopped, llm.ErrBudget):
		r.Stopped = stopped.Error()
		return hint.Add(fmt.Errorf("%w: %w", ErrIncomplete, stopped), "run it again to continue")
	case stopped != nil:
		r.Stopped, cause = stopped.Error(), stopped
	case len(r.Failures) > 0:
		cause = describe(r.Failures)
	case len(r.Refusals) > 0:
		return fmt.Errorf("%w: the provider refused %w", ErrIncomplete, describe(r.Refusals))
	default:
		return nil
	}
	for _, list := range [][]graph.Failure{r.Failures, r.Refusals} {
		slices.SortStableFunc(list, func(a, b graph.Failure) int { return cmp.Compare(a.Source, b.Source) })
	}
	progress := r.Chunks + r.Added + r.Changed + r.Removed
	if !errors.Is(stopped, llm.ErrUnavailable) {
		progress += r.Unchanged
	}
	if progress == 0 && !errors.Is(stopped, errInterrupted) {
		return cause
	}
	return hint.Add(fmt.Errorf("%w: %w; what was read is kept", ErrIncomplete, cause),
		"running the same command again continues")
}

// describe gives the first failure, which is the likeliest to be the real cause.
func describe(failures []graph.Failure) error {
	first := failures[0]
	text := strings.TrimSuffix(first.Source+", "+first.Place, ", ") + ": " + first.Cause
	if more := len(failures) - 1; more > 0 {
		text += fmt.Sprintf(" (and %d more)", more)
	}
	return errors.New(text)
}
