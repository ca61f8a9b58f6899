package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/relata/relata"
	"github.com/relata/relata/internal/atomicfile"
)

// jobFolder keeps jobs from one server to the next: each as ID.json, beside the uploads that are not yet read. An
// estimate changes nothing, so it is not kept.
type jobFolder string

const uploadPrefix = "upload-"

func jobFolderOf(w *relata.Workspace) jobFolder { return jobFolder(filepath.Join(w.Dir(), "jobs")) }

func (f jobFolder) path(name string) string { return filepath.Join(string(f), name) }
func (f jobFolder) record(id int) string    { return f.path(strconv.Itoa(id) + ".json") }

// lock is held while a job runs, which tells another server that the job was not killed.
func (f jobFolder) lock() *flock.Flock { return flock.New(f.path("lock")) }

// newUpload makes an empty folder for the files of a job.
func (f jobFolder) newUpload(estimate bool) (string, error) {
	if estimate {
		return os.MkdirTemp("", "relata-"+uploadPrefix)
	} else if err := os.MkdirAll(string(f), 0o750); err != nil {
		return "", err
	}
	return os.MkdirTemp(string(f), uploadPrefix)
}

// claim stores a job that is about to run. It counts as running until release is called, or the process dies.
func (f jobFolder) claim(e *entry) (release func() error, err error) {
	lock := f.lock()
	if e.Plan.DryRun {
		return lock.Close, nil
	} else if err := os.MkdirAll(string(f), 0o750); err != nil {
		return nil, err
	}
	if held, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, errRunning
	}
	if err := f.save(e); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock.Close, nil
}

func (f jobFolder) save(e *entry) error {
	if e.Plan.DryRun {
		return nil
	}
	content, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return atomicfile.Write(f.record(e.Job.ID), content)
}

func (f jobFolder) forget(e *entry) error {
	if e.Plan.DryRun {
		return nil
	} else if err := os.RemoveAll(f.record(e.Job.ID)); err != nil || !e.Job.Resumable {
		return err
	}
	return e.Plan.remove()
}

// ids returns those of the stored jobs, newest first.
func (f jobFolder) ids() (ids []int) {
	files, _ := os.ReadDir(string(f)) // there is no folder before the first job, and claim reports any other fault
	for _, file := range files {
		if id, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".json")); err == nil {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b int) int { return b - a })
	return ids
}

func (f jobFolder) highest() int { return slices.Max(append(f.ids(), 0)) }

// load returns the stored jobs that can be read, newest first, without one that another server is running.
func (f jobFolder) load() (all []*entry, err error) {
	for _, id := range f.ids() {
		e := new(entry)
		content, fault := os.ReadFile(f.record(id))
		if fault == nil {
			fault = json.Unmarshal(content, e)
		}
		if fault != nil {
			err = errors.Join(err, fmt.Errorf("%s cannot be read; delete it: %w", f.record(id), fault))
			continue
		}
		if e.Plan.Folder != "" {
			e.Plan.Folder = f.path(filepath.Base(e.Plan.Folder)) // the workspace may have moved
		}
		if j := &e.Job; j.State == stateRunning && f.inUse() {
			continue
		} else if j.State == stateRunning {
			j.State, j.Error, j.Resumable = "partial", "the server stopped during this run", e.Plan.hasWork()
		}
		all = append(all, e)
	}
	return all, err
}

func (f jobFolder) inUse() bool {
	lock := f.lock()
	defer func() { _ = lock.Close() }() // nothing was written
	free, err := lock.TryRLock()
	return err == nil && !free
}

// sweep removes the uploads that a kill cut short. One from the last day may be another server's, and still arriving.
func (f jobFolder) sweep(known []*entry) error {
	files, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) || f.inUse() {
		return nil
	}
	for _, file := range files {
		info, gone := file.Info()
		wanted := func(e *entry) bool { return e.Job.Resumable && e.Plan.Folder == f.path(file.Name()) }
		if gone == nil && strings.HasPrefix(file.Name(), uploadPrefix) && time.Since(info.ModTime()) > 24*time.Hour &&
			!slices.ContainsFunc(known, wanted) {
			err = errors.Join(err, os.RemoveAll(f.path(file.Name())))
		}
	}
	return err
}
