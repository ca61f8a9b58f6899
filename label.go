package relata

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/atomicfile"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/strictyaml"
	"github.com/relata/relata/pipeline"
)

// Draft has the model label varied passages of the documents under the paths, other than those that are samples, and
// writes them to a new file for a person to correct. If it stops part-way, the error is ErrIncomplete.
func (w *Workspace) Draft(ctx context.Context, sheet string, paths []string, options StartOptions) (
	made Written, err error,
) {
	if err := vacant(sheet, "correct it and run `relata label`, or delete it for new drafts"); err != nil {
		return made, err
	}
	if err := os.MkdirAll(filepath.Dir(sheet), 0o777); err != nil {
		return made, err
	}
	trial, pool, err := w.starting(ctx, paths, &options)
	if err != nil {
		return made, err
	}
	pool = slices.DeleteFunc(pool, func(p graph.Sample) bool {
		return slices.ContainsFunc(trial.Samples, func(s graph.Sample) bool { return s.ID == p.ID || s.Text == p.Text })
	})
	if len(pool) == 0 {
		return made, errors.New("every passage that was drawn is a sample already; draw more with --passages")
	}
	var text string
	if text, made.Passages, made.Usage, err = trial.Draft(ctx, pool, options.Passages); made.Passages > 0 {
		if err := atomicfile.Write(sheet, []byte(text)); err != nil {
			return made, err
		}
		made.Files = []string{sheet}
	}
	return made, partly(err, made.Passages > 0)
}

// Label adds the passages that a person has ticked in Draft's file to two files of labelled texts: three in four to
// the samples, and the rest to a set held out for Eval. A text that either file has stays there, with its new labels.
func (w *Workspace) Label(ctx context.Context, sheet, samples, heldOut string) (made Written, err error) {
	if filepath.Clean(samples) == filepath.Clean(heldOut) {
		return made, usagef("the samples and the held-out set need a file each")
	}
	text, err := strictyaml.ReadText(sheet, 64<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return made, usagef("there is no %s; `relata label PATH` drafts it from your documents", sheet)
	} else if err != nil {
		return made, err
	}
	schema, err := w.declaredSchema(ctx)
	if err != nil {
		return made, err
	}
	ticked, unticked, err := pipeline.ReadSheet(text, schema)
	if err != nil {
		return made, fmt.Errorf("%s:\n%w", sheet, err)
	} else if len(ticked) == 0 {
		return made, fmt.Errorf("no passage in %s is ticked; put an x in the box of each that you have checked", sheet)
	} else if unticked > 0 {
		w.notice("Passages left out for want of a tick: %d.", unticked)
	}
	paths, sets := [2]string{samples, heldOut}, [2][]graph.Sample{}
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			if sets[i], err = load.Samples(path); err != nil {
				return made, err
			}
		}
	}
	// The sheet has the most typical passages first, so it is dealt in another order.
	slices.SortFunc(ticked, func(a, b graph.Sample) int { return cmp.Compare(digest.Of(a.Text), digest.Of(b.Text)) })
	for _, sample := range ticked {
		deal(&sets, sample)
	}
	for i, set := range sets {
		if len(set) > 0 {
			err, made.Files = cmp.Or(err, writeSamples(paths[i], set)), append(made.Files, paths[i])
		}
	}
	made.Passages = len(ticked)
	return made, err
}

// declaredSchema is empty without a schema file: the samples imply one only until a person adds to them.
func (w *Workspace) declaredSchema(ctx context.Context) (graph.Schema, error) {
	l, last, err := w.recall(ctx)
	if err != nil {
		return graph.Schema{}, err
	}
	var schema input[graph.Schema]
	err = schema.read(w, w.given.Schema, last.Schema, load.Schema, func() (graph.Schema, error) { return l.Schema(ctx) })
	return schema.value, err
}

func deal(sets *[2][]graph.Sample, sample graph.Sample) {
	for _, set := range sets {
		if i := slices.IndexFunc(set, func(s graph.Sample) bool { return s.Text == sample.Text }); i >= 0 {
			set[i].Triples = sample.Triples
			return
		}
	}
	to := 0
	if len(sets[0]) > (heldOutShare-1)*len(sets[1]) {
		to = 1
	}
	sets[to] = append(sets[to], sample)
}

func writeSamples(path string, samples []graph.Sample) error {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	for _, sample := range samples {
		if err := encoder.Encode(sample); err != nil {
			return err
		}
	}
	return atomicfile.Write(path, content.Bytes())
}
