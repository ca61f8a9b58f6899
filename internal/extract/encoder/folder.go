package encoder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/onnx/tokenizer"
	"github.com/relata/relata/internal/strictyaml"
)

// The files of a reader's folder.
const (
	manifestFile  = "reader.json"
	tokenizerFile = "tokenizer.json"
	modelFile     = "model.onnx"
)

const (
	format      = 1
	maxManifest = 64 << 20
)

// Manifest is what training wrote of a reader.
type Manifest struct {
	Format  int    `json:"format"`
	Encoder string `json:"encoder"`
	// ID is a digest of the weights, the tokenizer and the calibration.
	ID string `json:"id"`
	// Window is the most tokens in which sentences are read together.
	Window int   `json:"window"`
	Pad    int64 `json:"pad_id"`
	// Relations and Types are what the model's outputs index.
	Relations []string `json:"relations"`
	Types     []string `json:"types"`
	// Calibration turns a logit into that of the confidence, which must reach Threshold.
	Calibration struct {
		Scale float64 `json:"scale"`
		Shift float64 `json:"shift"`
	} `json:"calibration"`
	Threshold float64      `json:"threshold"`
	Schema    graph.Schema `json:"schema"`
}

// ReadManifest reads the description of the reader in a folder.
func ReadManifest(dir string) (m Manifest, _ error) {
	path := filepath.Join(dir, manifestFile)
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return m, hint.Add(fmt.Errorf("the reader %s is not there", dir), "give --reader a folder that `relata train` wrote, or agent")
	} else if err == nil && !info.IsDir() {
		return m, hint.Add(fmt.Errorf("the reader %s is a file", dir), "give the folder that `relata train` wrote")
	}
	text, err := strictyaml.ReadText(path, maxManifest)
	if errors.Is(err, fs.ErrNotExist) {
		return m, fmt.Errorf("%s has no %s, so it is not a reader, or its training has not finished", dir, manifestFile)
	} else if err != nil {
		return m, err
	}
	if err = json.Unmarshal([]byte(text), &m); err == nil || m.Format > format {
		err = m.check()
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (m Manifest) check() error {
	switch {
	case m.Format > format:
		return fmt.Errorf("it is of format %d; upgrade Relata, which reads up to %d", m.Format, format)
	case m.Format < 1 || m.ID == "" || len(m.Relations) == 0 || len(m.Types) == 0 || m.Calibration.Scale == 0:
		return errors.New("it lacks a format, an id, relations, types or a calibration; train the reader again")
	case m.Window < minWindow || m.Window > maxTokens+tokenizer.Specials:
		return fmt.Errorf("window must be from %d to %d, not %d", minWindow, maxTokens+tokenizer.Specials, m.Window)
	case m.Threshold <= 0 || m.Threshold > 1:
		return fmt.Errorf("threshold must be above 0 and at most 1, not %v", m.Threshold)
	}
	return nil
}

// Identity changes with whatever changes what the reader proposes, and not with where its folder is.
func (m Manifest) Identity() string {
	return fmt.Sprint(m.ID, " ", m.Window, m.Calibration, m.Threshold)
}
