package ingest

import (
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
	"github.com/relata/relata/internal/resolve"
)

const (
	stdinPath   = "-"
	stdinPrefix = "stdin:"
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
	if c.Extract.Reader == "agent" || c.Extract.Reader == "patterns" {
		c.Extract.Reader = "" // any other is a folder
	}
	for _, path := range []string{c.Workspace, c.Schema, c.Samples, c.Guidelines, c.Extract.Reader, "relata.yaml"} {
		if path != "" && path != config.None {
			options.Skip = append(options.Skip, canonical(path))
		}
	}
	return options
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// gone reports that a file is certainly no more. One that cannot be looked at is not gone, and nor is one that a link
// leads to while the link's target is away.
func gone(path string) bool {
	info, err := os.Lstat(path)
	if !isMissing(err) {
		return err == nil && info.IsDir()
	}
	for isMissing(err) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		_, err = os.Lstat(path)
	}
	return exists(path)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
