package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/internal/digest"
)

// original is named by its document's version, and so always fits the boxes.
func (r *Runner) original(version digest.Key) string {
	return filepath.Join(r.Ledger.Originals(), version.String())
}

// keepOriginal copies an item's file, if it has pages and no path leads to it.
func (c *corpus) keepOriginal(source string, item read.Item, version digest.Key) error {
	if item.Original == nil || isFile(source) && item.Row == "" || c.options.DryRun || exists(c.original(version)) {
		return nil
	}
	if err := os.MkdirAll(c.Ledger.Originals(), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(c.Ledger.Originals(), "")
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.NewSectionReader(item.Original, 0, item.Original.Size()))
	if err = errors.Join(err, file.Close()); err != nil {
		return err // dropOriginals takes what was written
	}
	return os.Rename(file.Name(), c.original(version))
}

// dropOriginals deletes those of the versions that are not current.
func (r *Runner) dropOriginals(ctx context.Context) error {
	files, err := os.ReadDir(r.Ledger.Originals())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	versions, err := r.Ledger.PagedVersions(ctx)
	if err != nil {
		return err
	}
	current := make(map[string]bool, len(versions))
	for _, version := range versions {
		current[version.String()] = true
	}
	for _, file := range files {
		if !current[file.Name()] {
			if err := os.Remove(filepath.Join(r.Ledger.Originals(), file.Name())); err != nil {
				return fmt.Errorf("delete the copy of a document that is gone: %w", err)
			}
		}
	}
	return nil
}
