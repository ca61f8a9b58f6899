package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/relata/relata/graph"
)

// spoolSize is the size past which the spool is rewritten without its committed lines.
const spoolSize = 8 << 20

// spool is a file of readings that await their transaction. A worker appends its result and moves on, so a killed
// run loses only the calls in flight, and no worker waits for the graph to be resolved.
type spool struct {
	mu      sync.Mutex
	path    string
	file    *os.File
	size    int
	waiting map[graph.ChunkID]string // JSON
}

// Spool saves a reading until Commit takes it. If the process dies first, the next writer commits it.
func (l *Ledger) Spool(id graph.ChunkID, reading graph.Reading) error {
	encoded, err := json.Marshal(reading)
	if err != nil {
		return err
	}
	s := l.spool
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting[id] = string(encoded)
	if s.file == nil {
		return s.rewrite()
	}
	n, err := fmt.Fprintf(s.file, "%s %s\n", id, encoded)
	s.size += n
	return err
}

func (s *spool) encoded(id graph.ChunkID) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waiting[id]
}

// settle drops readings that are now in the ledger.
func (s *spool) settle(committed map[graph.ChunkID]graph.Reading) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id := range committed {
		delete(s.waiting, id)
	}
	if s.size < spoolSize {
		return nil
	}
	return s.rewrite()
}

func (s *spool) rewrite() error {
	var lines []byte
	for id, encoded := range s.waiting {
		lines = fmt.Appendf(lines, "%s %s\n", id, encoded)
	}
	if s.file != nil {
		if err := s.file.Close(); err != nil {
			return err
		}
	}
	s.file, s.size = nil, 0
	if err := os.WriteFile(s.path+".new", lines, 0o600); err != nil {
		return err
	}
	if err := os.Rename(s.path+".new", s.path); err != nil {
		return err
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		s.file = file
	}
	return err
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	if err := s.file.Close(); err != nil || len(s.waiting) > 0 {
		return err
	}
	return os.Remove(s.path)
}

// replay commits what a killed run left in the spool.
func (l *Ledger) replay() error {
	l.spool = &spool{path: filepath.Join(l.dir, "spool"), waiting: map[graph.ChunkID]string{}}
	lines, err := os.ReadFile(l.spool.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	ctx := context.Background()
	b := Batch{Readings: map[graph.ChunkID]graph.Reading{}}
	err = l.read(ctx, func(t *tx) {
		for line := range bytes.Lines(lines) {
			id, encoded, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
			var reading graph.Reading
			// The kill may have cut the last line short.
			if json.Unmarshal(encoded, &reading) != nil ||
				t.query("SELECT 1 FROM readings WHERE chunk = ? AND reading = ?", string(id), string(encoded)).one(new(int)) {
				continue
			}
			b.Readings[graph.ChunkID(id)] = reading
			b.Usage.Add(reading.Usage)
		}
	})
	if err != nil {
		return err
	}
	if err := l.Commit(ctx, b); err != nil {
		return err
	}
	return os.Remove(l.spool.path)
}
