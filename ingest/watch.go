package ingest

import (
	"context"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/ingest/internal/scan"
)

// Watch calls sync at once, and again whenever the files under the paths have changed and come to rest, until the
// context ends or sync returns an error. When sync asks for it, it is also called again after a while.
//
// It polls, which unlike change notification also works on network drives and for any number of folders.
func Watch(ctx context.Context, c config.Config, paths []string, sync func() (again bool, err error)) error {
	const interval, retryAfter, duty = 500 * time.Millisecond, 30 * time.Second, 20
	locations, err := locate(paths)
	if err != nil {
		return err
	}
	walk := scanOptions(c)
	look := func() uint64 {
		h := fnv.New64a()
		for _, l := range locations {
			for file := range scan.Walk(l.path, walk) {
				_, _ = fmt.Fprintln(h, file.Path, file.Size, file.Modified.UnixNano(), file.Err != nil)
			}
		}
		return h.Sum64()
	}
	var synced uint64
	var retry time.Time
	for last := look(); ; {
		began := time.Now()
		now := look()
		pause := max(interval, duty*time.Since(began))
		if synced == 0 || now == last && (now != synced || !retry.IsZero() && began.After(retry)) {
			again, err := sync()
			if err != nil {
				return err
			}
			if synced, retry = now, (time.Time{}); again {
				retry = time.Now().Add(retryAfter)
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
