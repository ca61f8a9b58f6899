//go:build unix

package e2e

import (
	"errors"
	"os"
	"syscall"
	"testing"

	"github.com/relata/relata"
)

func TestOneWriterDoesNotUndoAnothersSettings(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says("Ilse | runs | Orlo"), w.says("Ilse | runs | Tarn"))
	w.ingest()

	// The slow writer waits on a pipe for its samples, after it has read the settings.
	slow, done := *w, make(chan error)
	slow.config.Samples = w.path("../samples.jsonl")
	w.must(syscall.Mkfifo(slow.config.Samples, 0o600))
	go func() {
		_, err := with(&slow, func(s *relata.Workspace) (relata.Status, error) {
			return s.Rebuild(w.Context(), relata.RebuildOptions{})
		})
		done <- err
	}()
	pipe, err := os.OpenFile(slow.config.Samples, os.O_WRONLY, 0)
	w.must(err)

	quick := *w
	quick.config.Schema = w.beside("schema.yaml", "relations:\n  runs: {single: true}\n")
	_, chose := quick.try(relata.RunOptions{})
	_, err = pipe.WriteString(`{"text":"Ana runs Velm.","spo_list":[{"subject":"Ana","predicate":"runs","object":"Velm"}]}` + "\n")
	w.must(errors.Join(err, pipe.Close(), <-done))
	if !errors.Is(chose, relata.ErrBusy) {
		w.must(chose)
		w.equal("conflicts under the schema that was accepted", w.status().Conflicts, 2)
	}
}
