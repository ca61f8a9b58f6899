package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/extract/extracttest"
)

func TestThePatternsReaderNeedsSamplesButNoModel(t *testing.T) {
	dir := t.TempDir()
	document, samples := filepath.Join(dir, "a.txt"), filepath.Join(dir, "samples.json")
	labelled, err := json.Marshal(extracttest.Patterned(60))
	// The two similar names would be put to a model, if there were one.
	const text = "On Monday Ilse Roth was hired by Orlo. On Monday Ilsa Roth was hired by Orlo."
	if err := errors.Join(err, os.WriteFile(samples, labelled, 0o600), os.WriteFile(document, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	open := func(reader, samples string) *relata.Workspace {
		w, err := relata.Open(config.Config{Workspace: filepath.Join(dir, "w"), Samples: samples,
			Extract: config.Extract{Reader: reader}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = w.Close() })
		return w
	}
	if _, err := open("patterns", "").Ingest(t.Context(), []string{document}, relata.RunOptions{}); !errors.Is(err, relata.ErrUsage) {
		t.Errorf("without samples: %v", err)
	}
	report, err := open("patterns", samples).Ingest(t.Context(), []string{document}, relata.RunOptions{})
	if err != nil || report.Facts != 2 {
		t.Fatalf("%+v, error %v", report, err)
	}
	for reader, stale := range map[string]int{"": 0, "patterns": 0, "agent": 1} {
		if status, err := open(reader, "").Status(t.Context()); err != nil || status.Stale != stale {
			t.Errorf("reader %q: %d stale, error %v", reader, status.Stale, err)
		}
	}
}
