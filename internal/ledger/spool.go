package ledger

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	// taken is set while the file has readings that are neither waiting nor committed.
	taken bool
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

// take hands a reading to the open transaction. It stays in the file until settle.
func (s *spool) take(id graph.ChunkID) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	encoded, ok := s.waiting[id]
	delete(s.waiting, id)
	s.taken = s.taken || ok
	return encoded
}

// settle notes that what was taken is now in the ledger.
func (s *spool) settle() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken = false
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
	if err := s.file.Close(); err != nil || len(s.waiting) > 0 || s.taken {
		return err
	}
	return os.Remove(s.path)
}

// replay commits what a killed run left in the spool.
func (l *Ledger) replay() error {
	l.spool = &spool{path: filepath.Join(l.dir, "spool"), waiting: map[graph.ChunkID]string{}}
	if l.BesideRun() {
		return nil
	}
	file, err := os.Open(l.spool.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	lines := bufio.NewReader(file)
	for more := true; more && err == nil; {
		var b Batch
		if b, more, err = l.uncommitted(lines); err == nil {
			err = l.Commit(context.Background(), b)
		}
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Remove(l.spool.path)
}

// uncommitted reads about spoolSize of the spool's lines, and returns the readings that the ledger lacks.
func (l *Ledger) uncommitted(lines *bufio.Reader) (b Batch, more bool, err error) {
	b.Readings = map[graph.ChunkID]graph.Reading{}
	err = l.read(context.Background(), func(t *tx) {
		for size := 0; size < spoolSize; {
			line, err := lines.ReadBytes('\n')
			if more = err == nil; !more && !errors.Is(err, io.EOF) {
				t.ok(err)
			}
			id, encoded, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
			var reading graph.Reading
			// The kill may have cut the last line short.
			var stored json.RawMessage
			t.query("SELECT reading FROM readings WHERE chunk = ?", string(id)).one(unpacked(&stored))
			if bytes.Equal(stored, encoded) {
				// A chunk is read twice in a run if two documents need that, and the later reading stands.
				delete(b.Readings, graph.ChunkID(id))
			} else if json.Unmarshal(encoded, &reading) == nil {
				b.Readings[graph.ChunkID(id)] = reading
				b.Usage.Add(reading.Usage)
			}
			if size += len(line); !more {
				return
			}
		}
	})
	return b, more, err
}
