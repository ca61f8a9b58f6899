// Package journal keeps what asking leaves behind in a workspace: what it spent, and the last conversation. Both lie
// outside the ledger, so that a question never waits for a writer.
package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/atomicfile"
)

const (
	usageFile        = "questions.usage"
	conversationFile = "questions.conversation"
	lockFile         = "questions.lock"
)

// Journal is a workspace's folder.
type Journal string

// Unwritable reports whether an error only means that there is no workspace, or none that may be written to.
func Unwritable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// Usage returns the total that has been spent.
func (j Journal) Usage() (total graph.Usage, err error) {
	err = j.read(usageFile, &total)
	return total, err
}

// Spend adds to the total.
func (j Journal) Spend(usage graph.Usage) (err error) {
	if usage == (graph.Usage{}) {
		return nil
	}
	lock := flock.New(filepath.Join(string(j), lockFile), flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	total, err := j.Usage()
	if err != nil {
		return err
	}
	total.Add(usage)
	return j.write(usageFile, total)
}

// Conversation returns the one last kept, if any.
func (j Journal) Conversation() (history []graph.Exchange, err error) {
	err = j.read(conversationFile, &history)
	return history, err
}

// Keep replaces the conversation.
func (j Journal) Keep(history []graph.Exchange) error { return j.write(conversationFile, history) }

func (j Journal) read(name string, into any) error {
	path := filepath.Join(string(j), name)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if err := json.Unmarshal(content, into); err != nil {
		return fmt.Errorf("%s is damaged; delete it: %w", path, err)
	}
	return nil
}

func (j Journal) write(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(string(j), name), content)
}
