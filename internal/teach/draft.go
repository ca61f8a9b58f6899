package teach

import (
	"context"
	"errors"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/teach/draft"
)

// draft has the model read n varied texts of the pool. It leaves out those that fail, unless all do.
func (t Trial) draft(ctx context.Context, pool []graph.Sample, n int) (
	read []graph.Sample, usage graph.Usage, err error,
) {
	t.Reader = extract.Agent
	e, err := t.blind(nil, graph.Ablation{}, nil)
	if err != nil {
		return nil, usage, err
	}
	attempts, err := t.predict(ctx, e, draft.Varied(pool, n), t.report)
	var failure error
	for _, a := range attempts {
		if usage.Add(a.Usage); a.Failure != "" {
			failure = errors.New(a.Failure)
		} else if a.made {
			read = append(read, a.Sample)
		}
	}
	if len(read) == 0 && err == nil {
		err = failure
	}
	return read, usage, errors.Join(err, e.Close())
}

// Draft labels n texts of the pool, varied or those that a local reader doubts most, and returns a sheet for a person
// to correct. With an error, the sheet has the drafts that were made before it.
func (t Trial) Draft(ctx context.Context, pool []graph.Sample, n int) (
	sheet string, drafts int, _ graph.Usage, _ error,
) {
	if !extract.NeedsModel(t.Reader) {
		var err error
		if pool, err = t.mostDoubted(ctx, pool, n); err != nil {
			return "", 0, graph.Usage{}, err
		} else if t.NoModel {
			return draft.Sheet(pool), len(pool), graph.Usage{}, nil
		}
	}
	read, usage, err := t.draft(ctx, pool, n)
	return draft.Sheet(read), len(read), usage, err
}

// ReadSheet returns the passages of a sheet that a person has ticked, and counts the others.
func ReadSheet(text string, schema graph.Schema) (ticked []graph.Sample, unticked int, _ error) {
	return draft.ReadSheet(text, ground.NewVocabulary(schema))
}
