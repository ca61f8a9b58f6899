package remote

import (
	"errors"
	"fmt"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/encoder"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
)

// Trained names a run's trained reader. Its weights are too large to travel, so each worker has a copy.
type Trained struct {
	// Folder is where the run has it.
	Folder   string `json:"folder"`
	Identity string `json:"identity"`
}

func describe(folder string) (*Trained, error) {
	manifest, err := encoder.ReadManifest(folder)
	return &Trained{Folder: folder, Identity: manifest.Identity()}, err
}

// find returns the worker's own folder or, as a shared disk would have it, the run's: whichever holds this reader.
func (t Trained) find(own string) (string, error) {
	for _, folder := range []string{own, t.Folder} {
		if found, err := describe(folder); extract.Trained(folder) && err == nil && found.Identity == t.Identity {
			return folder, nil
		}
	}
	if extract.Trained(own) {
		return "", fmt.Errorf("the worker's reader %s is not the run's; copy %s over it", own, t.Folder)
	}
	return "", fmt.Errorf("the run reads with %s; give the worker a copy of that folder with --reader", t.Folder)
}

// Able says why a worker with these settings would take tasks only to fail them.
func Able(c config.Config) error {
	if reader := c.Extract.Reader; extract.Trained(reader) {
		if err := extract.CheckReader(reader); err != nil {
			return err
		}
		r := encoder.New(reader, ground.NewVocabulary(graph.Schema{}), nil)
		return errors.Join(r.Ready(), r.Close())
	}
	c.Model.Name = "any" // each run names its own
	if _, err := llm.New(c.Model, 1); err != nil {
		return hint.Add(err, "a worker for a trained reader needs --reader instead")
	}
	return nil
}
