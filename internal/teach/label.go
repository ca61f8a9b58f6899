package teach

import (
	"bytes"
	"cmp"
	"context"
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
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/strictyaml"
)

// One labelled text in heldOutShare is held out.
const heldOutShare = 4

// Draft has the model label passages of the source that are not samples yet, and writes them to a new sheet. If it
// stops part-way, the error is Partial.
func Draft(ctx context.Context, t Trial, from Source, sheet string, notice Notice) (made Written, err error) {
	if err := vacant(sheet, "correct it and run `relata label`, or delete it for new drafts"); err != nil {
		return made, err
	}
	if err := os.MkdirAll(filepath.Dir(sheet), 0o777); err != nil {
		return made, err
	}
	pool, n, err := from.draw(ctx, notice)
	if err != nil {
		return made, err
	}
	pool = slices.DeleteFunc(pool, func(p graph.Sample) bool {
		return slices.ContainsFunc(t.Samples, func(s graph.Sample) bool { return s.ID == p.ID || s.Text == p.Text })
	})
	if len(pool) == 0 {
		return made, errors.New("every passage that was drawn is a sample already; draw more with --passages")
	}
	var text string
	if text, made.Passages, made.Usage, err = t.Draft(ctx, pool, n); made.Passages > 0 {
		if err := atomicfile.Write(sheet, []byte(text)); err != nil {
			return made, err
		}
		made.Files = []string{sheet}
	}
	return made, partial(err, made.Passages > 0)
}

// Label adds the ticked passages of a sheet to the samples and the held-out set, which are files.
func Label(schema graph.Schema, sheet, samples, heldOut string, notice Notice) (made Written, err error) {
	if filepath.Clean(samples) == filepath.Clean(heldOut) {
		return made, mark.Usagef("the samples and the held-out set need a file each")
	}
	ticked, err := readTicked(sheet, schema, notice)
	if err != nil {
		return made, err
	}
	var s split
	if s.samples, err = readLabelled(samples); err != nil {
		return made, err
	}
	if s.heldOut, err = readLabelled(heldOut); err != nil {
		return made, err
	}
	// The sheet has the most typical passages first, so it is split in another order.
	slices.SortFunc(ticked, func(a, b graph.Sample) int { return cmp.Compare(digest.Of(a.Text), digest.Of(b.Text)) })
	for _, sample := range ticked {
		s.assign(sample)
	}
	paths := []string{samples, heldOut}
	for i, set := range [][]graph.Sample{s.samples, s.heldOut} {
		if len(set) > 0 {
			err, made.Files = cmp.Or(err, writeLabelled(paths[i], set)), append(made.Files, paths[i])
		}
	}
	made.Passages = len(ticked)
	return made, err
}

func readTicked(sheet string, schema graph.Schema, notice Notice) ([]graph.Sample, error) {
	text, err := strictyaml.ReadText(sheet, 64<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, mark.Usagef("there is no %s; `relata label PATH` drafts it from your documents", sheet)
	} else if err != nil {
		return nil, err
	}
	ticked, unticked, err := ReadSheet(text, schema)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s:\n%w", sheet, err)
	case len(ticked) == 0:
		return nil, fmt.Errorf("no passage in %s is ticked; put an x in the box of each that you have checked", sheet)
	case unticked > 0:
		notice("Passages left out for want of a tick: %d.", unticked)
	}
	return ticked, nil
}

// split is labelled texts, divided between teaching and testing.
type split struct{ samples, heldOut []graph.Sample }

// assign puts a new text on the side that is short of its share. A known one stays, and gets the new labels.
func (s *split) assign(sample graph.Sample) {
	for _, set := range [][]graph.Sample{s.samples, s.heldOut} {
		if i := slices.IndexFunc(set, func(known graph.Sample) bool { return known.Text == sample.Text }); i >= 0 {
			set[i].Triples = sample.Triples
			return
		}
	}
	if len(s.samples) > (heldOutShare-1)*len(s.heldOut) {
		s.heldOut = append(s.heldOut, sample)
	} else {
		s.samples = append(s.samples, sample)
	}
}

// readLabelled takes a file that is missing or empty for one with no texts yet.
func readLabelled(path string) ([]graph.Sample, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return load.Samples(path)
	}
	return nil, nil
}

func writeLabelled(path string, samples []graph.Sample) error {
	var content bytes.Buffer
	if err := writeLines(&content, samples); err != nil {
		return err
	}
	return atomicfile.Write(path, content.Bytes())
}
