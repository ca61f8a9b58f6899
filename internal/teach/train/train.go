// Package train fine-tunes a pretrained encoder into a reader. The work is done by the scripts in python/, which the
// binary holds.
package train

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/atomicfile"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/onnx/tokenizer"
)

// A reader's folder has the manifest once it is whole, and workDir until then.
const (
	manifest = "reader.json"
	workDir  = "training"
)

// Options are the choices of a Train.
type Options struct {
	// Encoder is a name on Hugging Face, or a folder. Left empty, it is chosen by the language of the texts.
	Encoder string
	// Epochs is the number of passes over the texts; 0 chooses it by their length.
	Epochs int
	// Reviewed leaves out the readings that no person has confirmed.
	Reviewed bool
	// Python is an interpreter that has PyTorch, Transformers, ONNX and ONNX Runtime. Left empty, an environment is
	// set up in the user's cache folder.
	Python string
	// Progress, if set, is called after every step, and again when an epoch has been scored.
	Progress func(Progress)
}

// Progress says how far a training is.
type Progress struct {
	Epoch  int `json:"epoch"`
	Epochs int `json:"epochs"`
	// Done is the share of all the steps.
	Done float64 `json:"done"`
	// F1 is on the held-out texts. It is nil but at the end of an epoch.
	F1 *float64 `json:"f1,omitempty"`
}

// Result describes a trained reader.
type Result struct {
	Encoder string `json:"encoder"`
	Epochs  int    `json:"epochs"`
	// The texts are labelled samples, chunks whose every fact a person ruled on, and other chunks that a model read.
	Labelled   int `json:"labelled"`
	Confirmed  int `json:"confirmed"`
	Unreviewed int `json:"unreviewed"`
	// HeldOutTexts of them were not trained on. HeldOut is the score on those, at the Threshold of confidence.
	HeldOutTexts int         `json:"held_out_texts"`
	HeldOut      graph.Score `json:"held_out"`
	Threshold    float64     `json:"threshold"`
	// Quantised readers have 8-bit weights. FloatF1 is the held-out F1 with 32.
	Quantised bool    `json:"quantised"`
	FloatF1   float64 `json:"float_f1"`
	// Relations are those of the schema that the reader was shown, and so can find.
	Relations []string `json:"relations"`
}

// Run trains a reader into dir, or continues the same training there. It fills in all but the counts of texts.
func Run(ctx context.Context, schema graph.Schema, samples []graph.Sample, dir string, o Options,
	notice func(format string, args ...any),
) (made Result, err error) {
	if dir == "" || o.Epochs < 0 {
		return made, mark.Usagef("train needs a folder, given with --out, and takes no negative --epochs")
	}
	j, err := newJob(schema, samples, o)
	if err != nil {
		return made, err
	}
	if made, err = finished(dir, j); err == nil {
		notice("%s already holds this reader.", dir)
		return made, os.RemoveAll(filepath.Join(dir, workDir))
	} else if !errors.Is(err, fs.ErrNotExist) {
		return made, err
	}
	release, err := claim(dir, j)
	if err != nil {
		return made, err
	}
	err = j.train(ctx, dir, o, notice)
	if err = errors.Join(err, release()); err != nil {
		return made, err
	}
	if made, err = finished(dir, j); err != nil {
		return made, err
	}
	return made, os.RemoveAll(filepath.Join(dir, workDir))
}

func (j job) train(ctx context.Context, dir string, o Options, notice func(format string, args ...any)) (err error) {
	if o.Python == "" {
		if o.Python, err = environment(ctx, notice); err != nil {
			return err
		}
	}
	notice("Loading %s with %s.", j.Encoder, o.Python)
	return run(ctx, o.Python, dir, func(e event) error {
		switch e.Stage {
		case "refusal":
			return mark.Usagef("%s", e.Message)
		case "start":
			if _, err := tokenizer.Load(filepath.Join(dir, "tokenizer.json")); err != nil {
				return mark.Usagef("Relata could not run a reader made of %s (%v); choose another with --encoder", j.Encoder, err)
			}
			notice("Training on %d texts, with %d more held out (device: %s).", len(j.Training), len(j.HeldOut), e.Device)
		case "resume":
			notice("Continuing from the checkpoint, in epoch %d of %d.", e.Epoch, e.Epochs)
		case "export":
			notice("Exporting and quantising.")
		case "step", "epoch":
			if o.Progress != nil {
				o.Progress(e.Progress)
			}
		}
		return nil
	})
}

// finished describes the reader in dir, if this job made it. It is fs.ErrNotExist if there is none.
func finished(dir string, j job) (Result, error) {
	var stored struct {
		Result
		Recipe string `json:"recipe"`
	}
	content, err := os.ReadFile(filepath.Join(dir, manifest))
	if err != nil {
		return Result{}, err
	}
	if json.Unmarshal(content, &stored) != nil || stored.Recipe != j.Recipe {
		return Result{}, mark.Usagef("%s holds a reader from other texts or settings; delete it, or name another folder", dir)
	}
	stored.HeldOutTexts = len(j.HeldOut)
	return stored.Result, nil
}

// claim writes the job into dir and keeps other trainings out, unless that would overwrite something of worth.
func claim(dir string, j job) (release func() error, err error) {
	work := filepath.Join(dir, workDir)
	lock := flock.New(filepath.Join(work, "relata.lock"))
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !exists(lock.Path()) {
		return nil, mark.Usagef("%s is not empty; name a new folder for the reader", dir)
	}
	if err := os.MkdirAll(work, 0o777); err != nil {
		return nil, err
	}
	if free, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !free {
		return nil, fmt.Errorf("another training is writing to %s", dir)
	}
	content, err := json.Marshal(j)
	name := filepath.Join(work, "job.json")
	if earlier, _ := os.ReadFile(name); exists(filepath.Join(work, "checkpoint.pt")) && string(earlier) != string(content) {
		err = mark.Usagef("%s holds an unfinished training on other texts or settings; delete it, or name another folder", dir)
	}
	if err == nil {
		err = atomicfile.Write(name, content)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock.Close, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
