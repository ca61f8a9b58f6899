package ledger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup writes a consistent copy, which is itself a workspace, to a folder that holds none.
func (l *Ledger) Backup(ctx context.Context, dir string) (err error) {
	target := filepath.Join(dir, fileName)
	if _, err := os.Stat(target); err == nil {
		return fmt.Errorf("%s already holds a workspace; name a new folder", dir)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	db, err := l.file.connect()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	// An interrupted copy must not pass for a backup.
	partial, err := filepath.Abs(target + ".partial")
	if err != nil {
		return err
	}
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, "VACUUM INTO ?", partial); err != nil {
		return fmt.Errorf("back up to %s: %w", dir, err)
	}
	if err := l.copyOriginals(filepath.Join(dir, originalsName)); err != nil {
		return fmt.Errorf("back up to %s: %w", dir, err)
	}
	return os.Rename(partial, target)
}

const originalsName = "originals"

// Originals is the folder that keeps the PDFs and pictures which are no files of the corpus, so that their pages can be
// shown: uploads, downloads and attachments.
func (l *Ledger) Originals() string { return filepath.Join(l.dir, originalsName) }

// copyOriginals passes over a file that a run deletes meanwhile.
func (l *Ledger) copyOriginals(to string) error {
	files, err := os.ReadDir(l.Originals())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err = errors.Join(err, os.MkdirAll(to, 0o700)); err != nil {
		return err
	}
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(l.Originals(), file.Name()))
		if err == nil {
			err = os.WriteFile(filepath.Join(to, file.Name()), content, 0o600)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
