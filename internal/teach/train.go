package teach

import (
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/teach/train"
)

// Train makes a reader in a folder, from the samples and memories of the extractor's options and from the ledger,
// which may be nil.
func Train(ctx context.Context, from extract.Options, l *ledger.Ledger, dir string, o train.Options, notice Notice) (
	made train.Result, err error,
) {
	d := Distiller{Schema: from.Schema, Samples: from.Samples, Memories: from.Memories}
	if err := d.draw(ctx, l); err != nil {
		return made, err
	}
	// What patterns or a trained reader found would only hand on their mistakes.
	items, counts, err := d.items(func(r graph.Reading) bool { return !o.Reviewed && len(r.Trajectory.Turns) > 0 })
	if err != nil {
		return made, err
	}
	samples := make([]graph.Sample, len(items))
	for i, item := range items {
		samples[i] = graph.Sample{Text: item.Text, Triples: item.Triples}
	}
	if made, err = train.Run(ctx, from.Schema, samples, dir, o, notice); err != nil {
		return made, err
	}
	made.Labelled, made.Confirmed, made.Unreviewed = counts.Labelled, counts.Confirmed, counts.Unreviewed
	var unseen []string
	for _, relation := range from.Schema.Relations {
		if !slices.Contains(made.Relations, relation.Name) {
			unseen = append(unseen, relation.Name)
		}
	}
	if len(unseen) > 0 {
		notice("No training text has these relations, so the reader will never find them: %s.", strings.Join(unseen, ", "))
	}
	return made, nil
}
