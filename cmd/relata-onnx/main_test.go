package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/relata/relata/internal/extract/encoder/encodertest"
	"github.com/relata/relata/internal/onnx"
)

// TestMain puts this program on PATH.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"relata-onnx": main}) }

// unlink makes this process like one that does not import package ort.
func unlink(t *testing.T) {
	linked := onnx.Linked
	onnx.Linked = nil
	t.Cleanup(func() { onnx.Linked = linked })
	t.Setenv("GORACE", "atexit_sleep_ms=0")
}

func TestTheHelperGivesWhatTheLibraryGivesInTheProcess(t *testing.T) {
	model, rows := filepath.Join(encodertest.Folder(t), "model.onnx"), [][]int64{{2, 4, 10, 5, 3}, {2, 3}}
	open := func() *onnx.Session {
		session, err := onnx.Open(t.Context(), model, func(string) {})
		if err != nil {
			t.Fatal(err)
		}
		return session
	}
	direct := open()
	want, err := direct.Encode(t.Context(), rows, 0)
	if err != nil || direct.Close() != nil || want["logits"].Floats[2] != 3 {
		t.Fatalf("got %v and %v", want, err)
	}
	unlink(t)
	helped := open()
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if got, err := helped.Encode(t.Context(), rows, 0); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %v and %v, want %v", got, err, want)
			}
		})
	}
	runs.Wait()
	if _, err := helped.Encode(t.Context(), [][]int64{{999}}, 0); err == nil || !strings.Contains(err.Error(), "999") {
		t.Errorf("with a token that the model lacks: %v", err)
	}
	if err := helped.Close(); err != nil {
		t.Error(err)
	}
}

func TestWhatKeepsTheHelperFromWorkingIsNamed(t *testing.T) {
	dir := encodertest.Folder(t)
	unlink(t)
	for _, c := range []struct{ path, library, want string }{
		{os.Getenv("PATH"), filepath.Join(dir, "reader.json"), "load ONNX Runtime from"},
		{os.Getenv("PATH"), dir, "RELATA_ONNXRUNTIME"},
		{dir, "", "neither beside it nor on PATH"},
	} {
		t.Setenv("PATH", c.path)
		t.Setenv("RELATA_ONNXRUNTIME", c.library)
		if _, err := onnx.Open(t.Context(), filepath.Join(dir, "model.onnx"), nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
