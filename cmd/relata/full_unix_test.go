//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata/internal/store/storetest"
)

func TestAFullDiskCanBeReadAndBackedUp(t *testing.T) {
	for _, killed := range []bool{false, true} {
		v := newVictim(t)
		if killed {
			// Its transactions are then still in the write-ahead log.
			v.signal(v.command("ingest", "docs", "--concurrency", "1"), 5, 0, os.Kill)
		} else {
			v.output(v.command("ingest", "docs/0.txt"))
		}
		index := filepath.Join(v.dir, ".relata", "ledger.db-shm")
		for _, args := range []string{"status", "search Firm0", "export"} {
			storetest.Must(t, os.RemoveAll(index))
			command := exec.Command("sh", "-c", "ulimit -f 0; exec relata "+args)
			command.Dir, command.Env = v.dir, append(v.env, "PATH="+os.Getenv("PATH"))
			if out := v.output(command); args != "status" && !strings.Contains(out, "Hub0") {
				t.Errorf("%s gave:\n%s", args, out)
			}
		}

		// The limit would bind the other disk too, so here a folder is in the way of SQLite's index of the log.
		storetest.Must(t, os.RemoveAll(index))
		storetest.Must(t, os.Mkdir(index, 0o750))
		v.output(v.command("backup", "elsewhere"))
		storetest.Must(t, os.Remove(index))
		if v.output(v.command("export", "--workspace", "elsewhere")) != v.output(v.command("export")) {
			t.Errorf("after a kill (%v), the backup differs", killed)
		}
	}
}
