package ingest_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/store/storetest"
)

func TestAFileThatNeverRestsIsSyncedNowAndThen(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var busy, idle int
		count := make(chan struct{}, 100)
		go func() {
			if err := ingest.Watch(ctx, config.Config{}, []string{dir}, func() (bool, error) {
				count <- struct{}{}
				return false, nil
			}); err != nil {
				t.Error(err)
			}
		}()
		for i := range 100 {
			storetest.Must(t, os.WriteFile(filepath.Join(dir, "log.txt"), []byte(strings.Repeat("a", i)), 0o600))
			time.Sleep(201 * time.Millisecond)
		}
		busy = len(count)
		time.Sleep(time.Minute)
		if idle = len(count) - busy; busy != 4 || idle != 1 {
			t.Errorf("%d syncs in 20 seconds of writing, and %d in the minute after", busy, idle)
		}
	})
}
