package remote

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/encoder/encodertest"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/pipeline"
)

func TestAWorkerReadsOnlyWithTheRunsOwnReader(t *testing.T) {
	runs, same, other := encodertest.Folder(t), encodertest.Folder(t), encodertest.Folder(t)
	encodertest.Edit(t, other, "reader.json", `"id": "rule"`, `"id": "other"`)
	snapshot, err := NewSnapshot("w", pipeline.Options{Reader: runs}, config.Model{})
	name, data, packErr := snapshot.pack()
	if err != nil || packErr != nil || snapshot.Protocol == agentProtocol {
		t.Fatalf("protocol %d, errors %v and %v", snapshot.Protocol, err, packErr)
	}
	read := func(own, refusal string) {
		t.Helper()
		w := Worker{Config: config.Config{Extract: config.Extract{Reader: own}}, Notice: func(string) {},
			Fetch: func(context.Context, string) ([]byte, error) { return data, nil }}
		defer w.Close()
		result, err := w.Do(t.Context(), Task{Snapshot: name, Chunk: graph.Chunk{Text: "Ilse owns Orlo."}})
		if refusal == "" && (err != nil || len(result.Reading.Claims) != 1) ||
			refusal != "" && (!errors.Is(err, llm.ErrUnavailable) || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("with %q: got %+v and %v, want the refusal %q", own, result.Reading.Claims, err, refusal)
		}
	}
	read("", "") // as on a shared disk
	if err := os.RemoveAll(runs); err != nil {
		t.Fatal(err)
	}
	read(same, "")
	read(other, "is not the run's")
	read("", "--reader")
}
