package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

var writeFixture = flag.Bool("fixture", false, "write the fixture of the current workspace format; never do so for a released one")

func fixtureOf(format int) string { return filepath.Join("testdata", fmt.Sprint("workspace-", format)) }

func TestEveryWorkspaceFormatOpensWhole(t *testing.T) {
	if *writeFixture {
		makeFixture(newWorld(t))
	}
	for format := 1; format <= ledger.Format; format++ {
		w := fromFixture(t, fixtureOf(format))
		if want := string(w.file("export.jsonl")); format == 1 {
			w.equal("the export", w.asFormatOne(w.export()), w.asFormatOne(want))
		} else {
			w.equal("the export", w.export(), want)
		}
		w.sound()
		again := w.ingest()
		w.equal("calls and changes in a rerun", [2]int{again.Calls, again.Added + again.Changed}, [2]int{})
		w.equal("facts back by undoing a rejection", len(w.undo(1).Gained), 1)
	}
}

func makeFixture(w *world) {
	w.config.Workspace = filepath.Join(w.dir, "workspace")
	w.config.Schema = w.beside("schema.yaml", "relations:\n  runs: {single: true}\n  is in: {}\n  supplies: {}\n  founded: {object: date}\n")
	w.edit(func() { w.same = func(_, _ string) bool { return true } })
	w.write("a.md", "# Orlo\n\n"+`Orlo Mills Ltd (the "Supplier") signed.`, w.says("The Supplier:Company | supplies | 青岚茶厂:Company"),
		w.knows("Orlo Mills opened in March 1998.", "Orlo Mills:Company | founded | March 1998"))
	w.write("rows.jsonl", row("1", w.knows("Ilse has run Orlo Mils since 2003.", "Ilse:Person | runs | Orlo Mils:Company | from=2003")),
		row("2", w.says("Tarn:Company | is in | Velm:City")))
	w.ingest()
	w.decide(relata.Correction{Action: graph.Reject, Subject: "Tarn", Predicate: "is in", Object: "Velm"})
	w.decide(relata.Correction{Action: graph.Add, Subject: "Ilse", Predicate: "runs", Object: "Tarn"})
	known := w.beside("known.csv", "subject,predicate,object\nVelm,is in,Lowland\n")
	get(w, func(s *relata.Workspace) (relata.Report, error) { return s.Import(w.Context(), known) })
	w.beside("export.jsonl", w.export())
	w.must(os.Remove(filepath.Join(w.config.Workspace, "lock")))
	w.must(os.RemoveAll(fixtureOf(ledger.Format)))
	w.must(os.CopyFS(fixtureOf(ledger.Format), os.DirFS(w.dir)))
}

// tamper changes the ledger behind Relata's back.
func (w *world) tamper(statement string) {
	w.Helper()
	db, err := sql.Open("sqlite", filepath.Join(w.config.Workspace, "ledger.db"))
	w.must(err)
	_, err = db.Exec(statement)
	w.must(err)
	w.must(db.Close())
}

func TestANewerWorkspaceIsRefused(t *testing.T) {
	w := newWorld(t)
	w.files(1)
	w.ingest()
	w.tamper(fmt.Sprint("PRAGMA user_version = ", ledger.Format+1))
	_, err := w.try(relata.RunOptions{})
	w.fails(err, nil, "upgrade")
}

func TestCheckFindsDamageAndRebuildMendsTheGraph(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse), w.says(velm))
	w.ingest()
	w.tamper("UPDATE supports SET citations = x'020008000000'")
	w.holds(fmt.Sprint(w.problems()), "Ilse", "evidence")
	w.rebuild(relata.RebuildOptions{})
	w.sound()
	w.write("b.txt", w.says("Piet:Person | owns | Tarn:Company"))
	w.ingest()
	w.tamper("UPDATE readings SET reading = (SELECT reading FROM readings ORDER BY id DESC LIMIT 1)")
	w.holds(fmt.Sprint(w.problems()), "a.txt", "Tarn")
	w.tamper("UPDATE placements SET text = replace(text, 'runs', 'owns')")
	w.holds(fmt.Sprint(w.problems()), "a.txt", "stored text")
}
