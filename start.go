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

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/strictyaml"
	"github.com/relata/relata/pipeline"
)

// StartOptions are the choices of an Init or a Draft.
type StartOptions struct {
	// Passages is how many the model reads; 0 means 20.
	Passages int
	// MaxTokens and MaxCost cap the spending; 0 means no cap.
	MaxTokens int
	MaxCost   float64
	// Each, if set, is given what the model read in each passage.
	Each func(graph.Prediction) error
}

// Written is what Init, Draft or Label made.
type Written struct {
	Files []string `json:"files"`
	// Passages counts those that were drafted, or that became labelled texts.
	Passages int `json:"passages"`
	graph.Usage
}

const (
	// Passages are short enough to check at a glance, and are picked from a pool some times their number.
	passageSize, poolFactor, maxPassages = 700, 10, 1000
	// One labelled text in heldOutShare is held out.
	heldOutShare = 4
)

// starting draws a pool of passages, and wires an extractor for them.
func (w *Workspace) starting(ctx context.Context, paths []string, o *StartOptions) (
	pipeline.Trial, []graph.Sample, error,
) {
	if o.Passages = cmp.Or(o.Passages, 20); o.Passages < 0 || o.Passages > maxPassages {
		return pipeline.Trial{}, nil, usagef("--passages takes a number from 1 to %d", maxPassages)
	}
	model, err := w.model(o.MaxTokens, o.MaxCost)
	if err != nil {
		return pipeline.Trial{}, nil, err
	}
	l, last, err := w.recall(ctx)
	if err != nil {
		return pipeline.Trial{}, nil, err
	}
	in, err := w.loadInputs(ctx, l, last, true)
	if err != nil {
		return pipeline.Trial{}, nil, err
	}
	c := w.config
	c.Schema, c.Samples, c.Guidelines = in.schema.path, in.samples.path, in.guidelines.path
	c.Corpus.ChunkSize = min(c.Corpus.ChunkSize, passageSize)
	pool, skipped, err := ingest.Excerpts(ctx, c, paths, poolFactor*o.Passages)
	for _, reason := range skipped {
		w.notice("Skipped %v", reason)
	}
	if err == nil && len(pool) == 0 {
		err = fmt.Errorf("found no text to read in %q", paths)
	}
	return w.trial(in, model, l, o.Each), pool, err
}

func vacant(path, advice string) error {
	if _, err := os.Lstat(path); err == nil {
		return usagef("%s is there already; %s", path, advice)
	}
	return nil
}

const (
	starterSettings = "# Paths are relative to this file.\nschema: schema.yaml\nguidelines: guidelines.md\n"
	starterSchema   = `# Replace these with the facts that you want.
types:
  Person: A named human being.
  Organization: A company, agency or other body.
  Place: A town, region or country.

relations:
  works for: {definition: The person is employed by the organization., subject: Person, object: Organization}
  based in: {definition: The organization has its head office in the place., subject: Organization, object: Place}
`
	starterGuidelines = "# General\n\nLeave out what is only planned, rumoured or denied.\n"
)

// Init writes schema.yaml and guidelines.md into a folder, and a relata.yaml that names them if it has none. The model
// proposes them from passages of the documents under the paths. Without paths they are starters to edit, and no model
// is called. It replaces no file.
func (w *Workspace) Init(ctx context.Context, dir string, paths []string, options StartOptions) (
	made Written, err error,
) {
	files := []string{filepath.Join(dir, "schema.yaml"), filepath.Join(dir, "guidelines.md"),
		filepath.Join(dir, "relata.yaml")}
	const advice = "move it away, or name another folder with --out"
	if err := cmp.Or(vacant(files[0], advice), vacant(files[1], advice)); err != nil {
		return made, err
	}
	contents := []string{starterSchema, starterGuidelines, starterSettings}
	if len(paths) > 0 {
		// The proposal starts from nothing, and the files that the settings name may be the ones to be written.
		blank := w.given
		blank.Schema, blank.Samples, blank.Guidelines = config.None, config.None, config.None
		fresh := &Workspace{Notice: w.Notice, given: blank, config: w.config, client: w.client}
		defer func() { err = errors.Join(err, fresh.Close()) }()
		trial, pool, err := fresh.starting(ctx, paths, &options)
		if err != nil {
			return made, err
		}
		made.Passages = min(len(pool), options.Passages)
		if contents[0], contents[1], made.Usage, err = trial.Propose(ctx, pool, options.Passages); err != nil {
			return made, classify(err)
		}
	}
	if vacant(files[2], "") != nil {
		w.notice("%s was left as it is. Name the schema and the guidelines in it.", files[2])
		files = files[:2]
	}
	err = os.MkdirAll(dir, 0o777)
	for i, file := range files {
		err = cmp.Or(err, replaceFile(file, []byte(contents[i])))
	}
	made.Files = files
	return made, err
}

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
		if err := replaceFile(sheet, []byte(text)); err != nil {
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
	slices.SortFunc(ticked, func(a, b graph.Sample) int { return cmp.Compare(store.Hash(a.Text), store.Hash(b.Text)) })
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
	return replaceFile(path, content.Bytes())
}
