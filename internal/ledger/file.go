package ledger

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// file is how a ledger's database is reached.
type file struct {
	path string
	// frozen reads it without the files that SQLite keeps beside it, as where those cannot be made.
	frozen bool
}

func fileIn(dir string) file { return file{path: filepath.Join(dir, fileName)} }

func (f file) connect(pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(f.path)
	if err != nil {
		return nil, err
	}
	options := url.Values{"_pragma": append([]string{"busy_timeout(30000)"}, pragmas...)}
	if f.frozen && f.whole() {
		options.Set("immutable", "1")
	} else if f.frozen {
		// A connection that believes itself alone indexes the log in memory. Any other pragma would read the file first.
		options = url.Values{"mode": {"ro"}, "vfs": {lockless()}, "_pragma": {"locking_mode(exclusive)"}}
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode(),
	}
	return sql.Open("sqlite", address.String())
}

// readerCache is how many KB each reader keeps: enough for the trees' inner pages, so that a look-up in a large file
// still reads one page from the system.
func (f file) readerCache() int64 {
	const least, most, share = 1 << 10, 8 << 10, 64
	info, err := os.Stat(f.path)
	if err != nil {
		return least
	}
	return min(max(info.Size()>>10/share, least), most)
}

// lockless names SQLite's way of opening files that takes no locks.
func lockless() string {
	if runtime.GOOS == "windows" {
		return "win32-none"
	}
	return "unix-none"
}

// unwritable reports whether SQLite could not make the files that it keeps beside a database.
func unwritable(err error) bool {
	failure, ok := errors.AsType[*driver.Error](err)
	return ok && slices.Contains(
		[]int{codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_IOERR, codes.SQLITE_FULL}, failure.Code()&0xff)
}

// whole reports whether the file holds every transaction, with none waiting in its write-ahead log.
func (f file) whole() bool {
	info, err := os.Stat(f.path + "-wal")
	return os.IsNotExist(err) || err == nil && info.Size() == 0
}

// The file is rewritten once a tenth of it is free, so the cost stays in proportion to what was removed.
const freeShare, leastFreePages = 10, 64

// shrink gives the space of what was removed back to the system. It is only a saving, so failing is no error.
func (w *writer) shrink() {
	ctx := context.Background()
	var free, all int
	err := w.conn.QueryRowContext(ctx, "SELECT * FROM pragma_freelist_count, pragma_page_count").Scan(&free, &all)
	if err == nil && free >= max(leastFreePages, all/freeShare) {
		// A full-text index keeps what was deleted until it is merged.
		_, err = w.conn.ExecContext(ctx, `INSERT INTO passages (passages) VALUES ('optimize');
			INSERT INTO mentions (mentions) VALUES ('optimize'); INSERT INTO entity_words (entity_words) VALUES ('optimize');
			VACUUM; PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(truncate)`)
	}
	if err != nil {
		slog.Debug("the ledger keeps its free space", "error", err)
	}
}
