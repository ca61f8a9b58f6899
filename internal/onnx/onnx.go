// Package onnx runs models with ONNX Runtime, whose library is fetched on first use.
//
// Loading a library makes a Linux program depend on the C library, so that is left to package ort. A program
// that does not import it starts the helper program, which does.
package onnx

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// Tensor is an array of int64 or of float32, with its last axis varying fastest.
type Tensor struct {
	Shape  []int64
	Ints   []int64
	Floats []float32
}

// Tensors are a model's inputs or outputs, by name.
type Tensors map[string]Tensor

// Model says what to load.
type Model struct {
	// Library and File are the paths of ONNX Runtime and of the model.
	Library, File string
	// Threads is how many work on a run, with the caller's own. Runs at one time share the others.
	Threads int
}

// Backend is a loaded model.
type Backend interface {
	// Run is safe for concurrent use. It passes over inputs that the model does not take.
	Run(inputs Tensors) (Tensors, error)
	Close() error
}

// Linked loads a model into this process. Package ort sets it as the program starts.
var Linked func(Model) (Backend, error)

// maxLanes bounds the memory that runs hold at once.
const maxLanes = 8

// Session runs a model on all cores. It is safe for concurrent use.
type Session struct {
	// A core does most with a run of its own, so as many runs as there are lanes go side by side.
	lanes chan struct{}

	mu      sync.RWMutex
	backend Backend // nil once closed
}

// Open loads a model. Notice is told of a download.
func Open(ctx context.Context, file string, notice func(message string)) (*Session, error) {
	open, err := opener()
	if err != nil {
		return nil, err
	}
	library, err := Library(ctx, notice)
	if err != nil {
		return nil, err
	}
	cores := min(runtime.NumCPU(), runtime.GOMAXPROCS(0))
	lanes := min(cores, maxLanes)
	backend, err := open(Model{Library: library, File: file, Threads: cores - lanes + 1})
	if err != nil {
		return nil, err
	}
	return &Session{lanes: make(chan struct{}, lanes), backend: backend}, nil
}

// Ready says what keeps Open from working, as far as can be told without a download.
func Ready() error {
	_, err := opener()
	if err == nil {
		_, _, err = findLibrary()
	}
	return err
}

func opener() (func(Model) (Backend, error), error) {
	if Linked != nil {
		return Linked, nil
	}
	program, err := findHelper()
	return func(m Model) (Backend, error) { return startHelper(program, m) }, err
}

// Encode runs an encoder on rows of token ids, which it pads to the longest.
func (s *Session) Encode(ctx context.Context, rows [][]int64, pad int64) (Tensors, error) {
	select {
	case s.lanes <- struct{}{}:
		defer func() { <-s.lanes }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.backend == nil {
		return nil, errors.New("the model has been closed")
	}
	outputs, err := s.backend.Run(padded(rows, pad))
	if err != nil {
		return nil, fmt.Errorf("run the model: %w", err)
	}
	return outputs, nil
}

func padded(rows [][]int64, pad int64) Tensors {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	ids, mask := make([]int64, len(rows)*width), make([]int64, len(rows)*width)
	for i := range ids {
		if row := rows[i/width]; i%width < len(row) {
			ids[i], mask[i] = row[i%width], 1
		} else {
			ids[i] = pad
		}
	}
	shape := []int64{int64(len(rows)), int64(width)}
	return Tensors{
		"input_ids": {Shape: shape, Ints: ids}, "attention_mask": {Shape: shape, Ints: mask},
		"token_type_ids": {Shape: shape, Ints: make([]int64, len(ids))},
	}
}

// Close waits for the runs under way, and frees the model.
func (s *Session) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backend != nil {
		err, s.backend = s.backend.Close(), nil
	}
	return err
}
