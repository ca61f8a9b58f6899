package relata

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/atomicfile"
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
		err = cmp.Or(err, atomicfile.Write(file, []byte(contents[i])))
	}
	made.Files = files
	return made, err
}
