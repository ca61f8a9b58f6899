package ingest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/relata/relata/config"
	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/resolve"
)

const (
	stdinPath   = "-"
	stdinPrefix = "stdin:"
	// keyRoot remembers the folder that documents are named from.
	keyRoot = "root"
)

func isURL(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

// isFile reports whether a source names a file of the corpus.
func isFile(source string) bool {
	return !isURL(source) && !slices.ContainsFunc([]string{stdinPrefix, resolve.ImportPrefix, resolve.DecisionPrefix},
		func(prefix string) bool { return strings.HasPrefix(source, prefix) })
}

// location is a file or folder given to a run.
type location struct {
	path   string // absolute
	folder bool
}

// locate checks the paths that are files or folders, before anything is spent or removed.
func locate(paths []string) ([]location, error) {
	var locations []location
	for _, path := range paths {
		if path == stdinPath || isURL(path) {
			continue
		}
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: no such file or folder; nothing was changed", path)
		} else if err != nil {
			return nil, err
		}
		locations = append(locations, location{canonical(path), info.IsDir()})
	}
	return locations, nil
}

// canonical gives a path one spelling, however it was reached. A link to a file keeps its own name.
func canonical(path string) string {
	path, _ = filepath.Abs(path) // fails only without a working folder, when every later step does too
	folder, file := path, ""
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		folder, file = filepath.Split(path)
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return filepath.Join(folder, file)
}

func scanOptions(c config.Config) scan.Options {
	options := scan.Options{Include: c.Corpus.Include, Exclude: c.Corpus.Exclude}
	for _, path := range []string{c.Workspace, c.Schema, c.Samples, c.Guidelines, "relata.yaml"} {
		if path != "" && path != config.None {
			options.Skip = append(options.Skip, canonical(path))
		}
	}
	return options
}

// root is the folder that documents are named from.
type root string

// name returns a file's source.
func (r root) name(path string) string {
	if relative, err := filepath.Rel(string(r), path); err == nil {
		path = relative
	}
	if path = filepath.ToSlash(path); !isFile(path) {
		return "./" + path
	}
	return path
}

func (r root) path(source string) string {
	if source = filepath.FromSlash(source); filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(string(r), source)
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// findRoot keeps the root that the first run chose: the folder that holds all of its paths. A corpus that has moved
// takes its root along.
func (r *Runner) findRoot(ctx context.Context, locations []location, remember bool) (root, error) {
	workspace := canonical(r.Config.Workspace)
	var stored string
	if err := r.Ledger.Setting(ctx, keyRoot, &stored); err != nil {
		return "", err
	}
	known := root(workspace).path(stored)
	if len(locations) == 0 {
		return root(known), nil
	}
	common := locations[0].path
	if !locations[0].folder {
		common = filepath.Dir(common)
	}
	for _, l := range locations {
		for !within(common, l.path) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	if stored != "" {
		if within(known, common) {
			return root(known), nil
		}
		if moved, err := r.moved(ctx, root(known), root(common)); err != nil || !moved {
			return root(known), err
		}
	}
	if !remember {
		return root(common), nil
	}
	// Beside the workspace the root is relative, so that the two can be moved or copied together.
	if stored = common; within(filepath.Dir(workspace), common) {
		stored = root(workspace).name(common)
	}
	return root(common), r.Ledger.Remember(ctx, keyRoot, stored)
}

// moved reports whether most files are gone from the old root and present under the new.
func (r *Runner) moved(ctx context.Context, from, to root) (bool, error) {
	files, moved, last := 0, 0, ""
	err := r.Ledger.Entries(ctx, "", func(e ledger.Entry) {
		if e.Source != last && isFile(e.Source) {
			if files++; gone(from.path(e.Source)) && !gone(to.path(e.Source)) {
				moved++
			}
		}
		last = e.Source
	})
	return files == 0 || 2*moved > files, err
}

// gone reports that a file is certainly no more. One that cannot be looked at is not gone, and nor is a link whose
// target is away.
func gone(path string) bool {
	info, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir()
}
