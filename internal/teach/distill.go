package teach

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/atomicfile"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/teach/distill"
)

// Distiller writes files for fine-tuning a student, which is shown a passage and nothing else.
type Distiller struct {
	Schema    graph.Schema
	Samples   []graph.Sample
	Memories  []graph.Memory
	Decisions []graph.Decision
	// Readings are those of the corpus. It may be nil.
	Readings iter.Seq2[graph.Trace, error]

	// Unreviewed takes readings that no person has confirmed.
	Unreviewed, Rationales bool
	Swaps                  int
}

// Distill writes train.jsonl and validation.jsonl into a folder, from the samples and memories of the extractor's
// options and from the ledger, which may be nil.
func Distill(ctx context.Context, from extract.Options, l *ledger.Ledger, dir string, o DistillOptions) (
	made graph.Distillation, err error,
) {
	const maxSwaps = 20
	if dir == "" || o.Swaps < 0 || o.Swaps > maxSwaps {
		return made, mark.Usagef("distill needs a folder, given with --out, and takes --swaps from 0 to %d", maxSwaps)
	}
	d := Distiller{Schema: from.Schema, Samples: from.Samples, Memories: from.Memories,
		Unreviewed: o.Unreviewed, Rationales: o.Rationales, Swaps: o.Swaps}
	if err := d.draw(ctx, l); err != nil {
		return made, err
	}
	var training, validation bytes.Buffer
	if made, err = d.Write(&training, &validation); err != nil {
		return made, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return made, err
	}
	return made, errors.Join(atomicfile.Write(filepath.Join(dir, "train.jsonl"), training.Bytes()),
		atomicfile.Write(filepath.Join(dir, "validation.jsonl"), validation.Bytes()))
}

// Write writes one conversation a line.
func (d Distiller) Write(training, validation io.Writer) (made graph.Distillation, err error) {
	items, made, err := d.items(func(graph.Reading) bool { return d.Unreviewed })
	if err != nil {
		return made, err
	}
	if len(items) < 2 {
		return made, errors.New("there are fewer than two confirmed texts to learn from: give --samples, " +
			"run `relata learn`, accept or reject all the facts of some chunks, or pass --unreviewed")
	}
	writer := distill.Writer{Vocabulary: ground.NewVocabulary(d.Schema), Rationales: d.Rationales, Swaps: d.Swaps}
	train, validate := writer.Rows(items)
	made.Training, made.Validation = len(train), len(validate)
	return made, errors.Join(writeLines(training, train), writeLines(validation, validate))
}

// draw takes the readings and decisions of a ledger, which may be nil.
func (d *Distiller) draw(ctx context.Context, l *ledger.Ledger) (err error) {
	if l != nil {
		d.Readings = l.Readings(ctx)
		d.Decisions, err = l.Decisions(ctx)
	}
	return err
}

// items returns the labelled texts, the confirmed readings, and those others that unreviewed accepts, and counts them.
func (d Distiller) items(unreviewed func(graph.Reading) bool) (items []distill.Item, made graph.Distillation, _ error) {
	met := map[string]bool{}
	take := func(item distill.Item, count *int) {
		if !met[item.Text] {
			items, met[item.Text] = append(items, item), true
			*count++
		}
	}
	trajectories := map[string]*graph.Trajectory{}
	for _, m := range d.Memories {
		if m.Trajectory != nil {
			trajectories[m.Text] = m.Trajectory
		}
	}
	for _, s := range slices.Concat(d.Samples, memory.Samples(d.Memories, d.Samples)) {
		take(distill.Item{Chunk: graph.Chunk{Text: s.Text}, Triples: s.Triples, Trajectory: trajectories[s.Text]},
			&made.Labelled)
	}
	if d.Readings != nil {
		review := d.reviewer()
		for trace, err := range d.Readings {
			if err != nil {
				return nil, made, err
			}
			if item, confirmed := review(trace); confirmed {
				take(item, &made.Confirmed)
			} else if unreviewed(trace.Reading) {
				take(item, &made.Unreviewed)
			}
		}
	}
	return items, made, nil
}

// reviewer applies the decisions to a reading. It is confirmed if a person has ruled on every one of its claims.
func (d Distiller) reviewer() func(graph.Trace) (item distill.Item, confirmed bool) {
	rulings := memory.NewRulings(d.Decisions, d.Schema)
	missed := slices.DeleteFunc(memory.Taught(d.Decisions), func(m graph.Memory) bool {
		return m.Kind != graph.MemoryWrong || len(m.Wrong) > 0
	})
	return func(t graph.Trace) (distill.Item, bool) {
		item, confirmed := distill.Item{Chunk: t.Chunk, Trajectory: &t.Reading.Trajectory}, len(t.Reading.Claims) > 0
		for i, triple := range ground.Triples(t.Reading.Claims) {
			ruling := rulings.On(t.Reading.Claims[i], t.Document)
			if confirmed = confirmed && ruling != ""; ruling == graph.Reject {
				item.Trajectory = nil // it argued for a wrong fact
			} else {
				item.Triples = append(item.Triples, triple)
			}
		}
		for _, m := range missed {
			if strings.Contains(t.Chunk.Text, m.Text) {
				item.Triples, item.Trajectory = append(item.Triples, m.Right...), nil
			}
		}
		return item, confirmed
	}
}

func writeLines[T any](out io.Writer, rows []T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return nil
}
