// Package scan lists the files of a corpus.
package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Options says which files to leave out.
type Options struct {
	// Include and Exclude are patterns, as in .gitignore: one with a slash is matched against the path from the walked
	// folder, any other against each name. A pattern that matches a folder matches all that it holds. Exclude wins.
	Include, Exclude []string
	// Skip lists absolute files and folders that are left out silently.
	Skip []string
}

// File is a file, or a file or folder that cannot be read.
type File struct {
	Path     string // absolute
	Size     int64
	Modified time.Time
	Err      error
	// changed is when the system last saw the file change, which unlike Modified nobody can set back. It may be 0.
	changed int64
}

// Stat describes one file.
func Stat(path string) File {
	info, err := os.Stat(path)
	return describe(path, info, err)
}

// Same reports whether two looks at a file show no sign of a write between them.
func (f File) Same(other File) bool {
	return f.Size == other.Size && f.Modified.Equal(other.Modified) && f.changed == other.changed
}

// Check reports a malformed pattern.
func (o Options) Check() error {
	for _, pattern := range slices.Concat(o.Include, o.Exclude) {
		if pattern == "" || !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
			return fmt.Errorf("bad pattern %q; write one like '*.md' or 'drafts/**', and close every [ and {", pattern)
		}
	}
	return nil
}

// Walk yields the files under path, depth first and by name within each folder. It follows links, but enters no
// folder twice. A file that path names itself is yielded whatever the options say.
func Walk(path string, o Options) iter.Seq[File] {
	return func(yield func(File) bool) {
		root, err := filepath.Abs(path)
		if err != nil {
			yield(File{Path: path, Err: err})
			return
		}
		info, err := os.Stat(root)
		if err != nil || !info.IsDir() {
			yield(describe(root, info, err))
			return
		}
		w := walker{Options: o, yield: yield, root: resolve(root), skip: map[string]bool{}, seen: map[string]bool{}}
		for _, skipped := range o.Skip {
			w.skip[resolve(skipped)] = true
		}
		w.folder(place{path: root, target: w.root, included: len(o.Include) == 0})
	}
}

type walker struct {
	Options
	yield      func(File) bool
	root       string          // with links resolved, as are the keys below
	skip, seen map[string]bool // seen holds the folders entered
}

// place is a file or folder as the walk reached it.
type place struct {
	path, target string // absolute, without and with links resolved
	relative     string // from the root, with forward slashes
	included     bool
}

func (w *walker) folder(dir place) bool {
	w.seen[dir.target] = true
	entries, err := os.ReadDir(dir.path)
	if err != nil {
		return w.yield(describe(dir.path, nil, err))
	}
	for _, entry := range entries {
		if !isLitter(entry.Name()) && !w.entry(dir, entry) {
			return false
		}
	}
	return true
}

func (w *walker) entry(dir place, entry fs.DirEntry) bool {
	name := entry.Name()
	p := place{
		path: filepath.Join(dir.path, name), target: filepath.Join(dir.target, name),
		relative: path.Join(dir.relative, name),
	}
	if entry.Type()&fs.ModeSymlink != 0 {
		p.target = resolve(p.target)
	}
	if w.skip[p.target] || matches(w.Exclude, p.relative) {
		return true
	}
	p.included = dir.included || matches(w.Include, p.relative)
	info, err := os.Stat(p.path)
	switch {
	case err == nil && info.IsDir():
		// A folder of the corpus is read under its own name, and a link upwards would take in its neighbours.
		aliased := !entry.IsDir() && (holds(w.root, p.target) && !w.hidden(p.target) || holds(p.target, w.root))
		return aliased || w.seen[p.target] || w.folder(p)
	case errors.Is(err, fs.ErrNotExist) && entry.Type()&fs.ModeSymlink == 0:
		return true // deleted since the folder was listed
	}
	return !p.included && !entry.IsDir() || w.yield(describe(p.path, info, err))
}

// hidden reports whether the way from the root to target leads through a hidden folder.
func (w *walker) hidden(target string) bool {
	return strings.Contains(strings.TrimPrefix(target, w.root), string(filepath.Separator)+".")
}

func holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// resolve follows the links in path. A path that leads nowhere stands for itself.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

func describe(path string, info fs.FileInfo, err error) File {
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // File.Path already names it
		}
		return File{Path: path, Err: err}
	}
	if !info.Mode().IsRegular() {
		return File{Path: path, Err: errors.New("is a pipe, socket or device, not a file")}
	}
	return File{Path: path, Size: info.Size(), Modified: info.ModTime(), changed: changeTime(info)}
}

// isLitter reports whether a name is hidden, an Office lock file, or one that a file manager leaves behind.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" ||
		strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

func matches(patterns []string, relative string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(filepath.ToSlash(pattern), "/")
		if !strings.Contains(pattern, "/") {
			return doublestar.MatchUnvalidated(pattern, path.Base(relative))
		}
		return doublestar.MatchUnvalidated(strings.TrimPrefix(path.Clean(pattern), "/"), relative)
	})
}
