package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func fromFixture(t *testing.T, fixture string) *world {
	w := newWorld(t)
	w.must(os.CopyFS(w.dir, os.DirFS(fixture)))
	w.config.Workspace = filepath.Join(w.dir, "workspace")
	return w
}

// asFormatOne leaves out of an export what the first release did not have.
func (w *world) asFormatOne(export string) (facts []graph.Fact) {
	for line := range strings.Lines(export) {
		var f graph.Fact
		w.must(json.Unmarshal([]byte(line), &f))
		for i := range f.Evidence {
			f.Evidence[i].Naming = false
		}
		slices.SortFunc(f.Evidence, func(a, b graph.Evidence) int {
			return cmp.Or(cmp.Compare(a.Document, b.Document), a.Start-b.Start)
		})
		f.Occurrences = nil
		facts = append(facts, f)
	}
	return facts
}

func (w *world) file(name string) []byte {
	content, err := os.ReadFile(filepath.Join(w.dir, name))
	w.must(err)
	return content
}

func TestAnOldWorkspaceThatCannotBeWrittenIsReadAsItIs(t *testing.T) {
	w := fromFixture(t, fixtureOf(1))
	before, want := w.file("workspace/ledger.db"), w.asFormatOne(string(w.file("export.jsonl")))
	earlierRelease := flock.New(filepath.Join(w.config.Workspace, "lock"))
	w.must(earlierRelease.Lock())
	reader, err := relata.Open(w.config)
	w.must(err)
	defer func() { w.must(reader.Close()) }()
	count := func() int {
		status, err := reader.Status(w.Context())
		w.must(err)
		return status.Facts
	}
	w.equal("facts", count(), len(want))
	w.equal("the export", w.asFormatOne(w.export()), want)
	_, err = with(w, func(s *relata.Workspace) (relata.Outcome, error) { return s.Undo(w.Context(), 1) })
	w.fails(err, relata.ErrBusy)
	w.equal("the file is as it was", bytes.Equal(w.file("workspace/ledger.db"), before), true)

	w.must(earlierRelease.Unlock())
	w.undo(1)
	w.equal("facts that the open reader sees after the upgrade", count(), len(want)+1)
}

func TestAnUpgradeThatFailsLeavesTheOldFormatWhole(t *testing.T) {
	w := fromFixture(t, fixtureOf(1))
	// Deriving the graph is the last step, and it cannot read this.
	w.tamper("UPDATE readings SET reading = '!' || reading")
	_, err := w.try(relata.RunOptions{})
	w.fails(err, nil, "invalid character")
	w.tamper("UPDATE readings SET reading = substr(reading, 2); DELETE FROM shares WHERE 0")
	w.equal("the export", w.asFormatOne(w.export()), w.asFormatOne(string(w.file("export.jsonl"))))
}

func TestAnUpgradeKeepsMemoryProgramsAndVectors(t *testing.T) {
	w := fromFixture(t, fixtureOf(1)+"-taught")
	memories := get(w, func(s *relata.Workspace) ([]graph.Memory, error) { return s.Memories(w.Context(), "") })
	w.equal("memories", len(memories), 3)
	programs := get(w, func(s *relata.Workspace) ([]graph.Program, error) { return s.Programs(w.Context()) })
	w.equal("the saved program's answer", w.runProgram(programs[0].Text).Value, any([]string{"Orlo"}))
	w.equal("the accepted fact", w.facts()[0].Accepted, true)

	// This fails unless the one vector is there.
	w.tamper("CREATE TEMP TABLE kept (n CHECK (n = 1)); INSERT INTO kept SELECT count(*) FROM vectors JOIN placements USING (chunk)")
	w.equal("calls in a rerun", w.ingest().Calls, 0)
	w.sound()
}
