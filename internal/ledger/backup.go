package ledger

import (
	"context"
	"errors"
	"fmt"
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
	return os.Rename(partial, target)
}
