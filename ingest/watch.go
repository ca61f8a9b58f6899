package ingest

import (
	"context"
	"fmt"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/digest"
)

// Watch calls sync at once, and again whenever a file under the paths has changed and come to rest, until the context
// ends or sync returns an error. A file that never rests is synced every few seconds. When sync asks for it, it is also
// called again after a while.
//
// It polls, which unlike change notification also works on network drives and for any number of folders.
func Watch(ctx context.Context, c config.Config, paths []string, sync func() (again bool, err error)) error {
	const interval, longestWait, retryAfter, duty = 500 * time.Millisecond, 5 * time.Second, 30 * time.Second, 20
	locations, err := locate(paths)
	if err != nil {
		return err
	}
	walk := scanOptions(c)
	var synced, last listing
	deadline := time.Now() // by when to sync whatever the files do, or zero
	for {
		began := time.Now()
		now := list(locations, walk)
		pause := max(interval, duty*time.Since(began))
		changed, rested := now.compare(last, synced)
		if latest := began.Add(longestWait); changed && (deadline.IsZero() || deadline.After(latest)) {
			deadline = latest
		}
		if rested || !deadline.IsZero() && !began.Before(deadline) {
			again, err := sync()
			if err != nil {
				return err
			}
			if synced, deadline = now, (time.Time{}); again {
				deadline = time.Now().Add(retryAfter)
			}
		}
		last = now
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

// listing holds a hash of each file's size and time, under a hash of its path.
type listing map[digest.Key]digest.Key

func list(locations []location, walk scan.Options) listing {
	files := listing{}
	for _, l := range locations {
		for file := range scan.Walk(l.path, walk) {
			files[digest.Of(file.Path)] = digest.Of(fmt.Sprint(file.Size, file.Modified.UnixNano(), file.Err != nil))
		}
	}
	return files
}

// compare reports whether any file differs from how it was synced, and whether such a one is as at the last look.
func (now listing) compare(last, synced listing) (changed, rested bool) {
	for _, files := range []listing{now, synced} {
		for path := range files {
			if now[path] != synced[path] {
				changed, rested = true, rested || now[path] == last[path]
			}
		}
	}
	return changed, rested
}
