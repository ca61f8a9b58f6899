package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/relata/relata/internal/store/storetest"
)

func TestAKilledImportIsKnownForThat(t *testing.T) {
	v := newVictim(t)
	write := func(triples int) {
		var lines []byte
		for i := range triples {
			lines = fmt.Appendf(lines, "Part %d\tis made by\tFirm %d\n", i%50, i/50%20)
		}
		storetest.Must(t, os.WriteFile(filepath.Join(v.dir, "parts.tsv"), lines, 0o600))
	}
	write(200_000)
	run := v.command("import", "parts.tsv")
	storetest.Must(t, run.Start())
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(10 * time.Millisecond) {
		if out, _ := v.command("documents").Output(); strings.Contains(string(out), "parts.tsv") { // it fails at first
			break
		}
	}
	storetest.Must(t, run.Process.Kill())
	if run.Wait() == nil {
		t.Fatal("the import ended before it could be killed")
	}

	const words = "import did not finish"
	if out := v.output(v.command("status")); !strings.Contains(out, words) {
		t.Errorf("status says:\n%s", out)
	}
	if out, err := v.command("check").CombinedOutput(); err == nil || !strings.Contains(string(out), words) {
		t.Errorf("check gave %v:\n%s", err, out)
	}
	write(10)
	v.output(v.command("import", "parts.tsv"))
	v.output(v.command("check"))
}
