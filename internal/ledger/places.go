package ledger

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// keyPlaces lists the folders in which the workspace has been written, the latest first. They show that it has been
// moved or copied, and so how the paths that it remembers may have changed.
const (
	keyPlaces  = "places"
	mostPlaces = 16
)

// Place is the workspace's folder, absolute and with links resolved.
func (l *Ledger) Place() string {
	dir, _ := filepath.Abs(l.dir) // fails only without a working folder, and then Open has
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// FormerPlaces returns the other folders in which the workspace was written, the latest first.
func (l *Ledger) FormerPlaces(ctx context.Context) (places []string, err error) {
	err = l.Setting(ctx, keyPlaces, &places)
	return without(places, []string{l.Place()}), err
}

// RecordPlace notes that the workspace is written where it is now.
func (l *Ledger) RecordPlace(ctx context.Context) error {
	former, err := l.FormerPlaces(ctx)
	if err != nil {
		return err
	}
	return l.Remember(ctx, keyPlaces, slices.Insert(former[:min(len(former), mostPlaces-1)], 0, l.Place()))
}

// Carry returns where a path would be, had it gone along with a workspace from one place to another.
func Carry(path, from, to string) string {
	relative, err := filepath.Rel(from, path)
	if err != nil {
		return path // it is on another drive
	}
	return filepath.Join(to, relative)
}

// HasTwin reports whether a folder holds a ledger other than this one.
func (l *Ledger) HasTwin(dir string) bool {
	other, err := os.Stat(filepath.Join(dir, fileName))
	if err != nil {
		return false
	}
	own, err := os.Stat(filepath.Join(l.dir, fileName))
	return err != nil || !os.SameFile(own, other)
}
