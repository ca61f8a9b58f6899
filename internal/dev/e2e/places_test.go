package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

// sync ingests folders of the corpus.
func (w *world) sync(options relata.RunOptions, folders ...string) (relata.Report, error) {
	var paths []string
	for _, folder := range folders {
		paths = append(paths, w.path(folder))
	}
	return with(w, func(s *relata.Workspace) (relata.Report, error) { return s.Ingest(w.Context(), paths, options) })
}

// at returns the world as it is once its project folder has gone to another.
func (w *world) at(dir string) *world {
	other := *w
	other.dir = dir
	for _, path := range []*string{&other.config.Workspace, &other.config.Schema, &other.config.Samples} {
		*path = strings.Replace(*path, w.dir, dir, 1)
	}
	return &other
}

func (w *world) copied() *world {
	dir := filepath.Join(w.TempDir(), "copy")
	w.must(os.CopyFS(dir, os.DirFS(w.dir)))
	return w.at(dir)
}

func (w *world) moved() *world {
	dir := filepath.Join(w.TempDir(), "moved", "project")
	w.must(os.Mkdir(filepath.Dir(dir), 0o750))
	w.must(os.Rename(w.dir, dir))
	return w.at(dir)
}

func TestFilesOfTheSameNamesAreNotTheSameCorpus(t *testing.T) {
	w := newWorld(t)
	w.write("jan/report.txt", w.says(ilse))
	_, err := w.sync(relata.RunOptions{KeepMissing: true}, "jan")
	w.must(err)
	w.remove("jan")
	w.write("feb/report.txt", w.says(velm))
	report, err := w.sync(relata.RunOptions{KeepMissing: true}, "feb")
	w.must(err)
	w.has("Ilse | runs | Orlo", "Orlo | is in | Velm")
	w.holds(fmt.Sprint(report.Warnings), "jan", "other text")
}

func TestACorpusThatMovedAndGrewIsKnownByItsText(t *testing.T) {
	w := newWorld(t)
	a, b := row("a", w.says(ilse)), row("b", w.says(velm))
	w.write("old/rows.jsonl", a, b)
	_, err := w.sync(relata.RunOptions{}, "old")
	w.must(err)
	w.remove("old")
	w.write("new/rows.jsonl", a, b, row("c", w.says(tarn)))
	report, err := w.sync(relata.RunOptions{}, "new")
	w.must(err)
	w.equal("unchanged, added, in all", [3]int{report.Unchanged, report.Added, w.status().Documents}, [3]int{2, 1, 3})
}

func TestEachPathIsGuardedByItself(t *testing.T) {
	w := newWorld(t)
	for i := range 5 {
		w.write(fmt.Sprint("local/", i, ".txt"), fmt.Sprintf("Note %d.", i), w.says(ilse))
	}
	w.write("nas/a.txt", w.says(velm))
	_, err := w.sync(relata.RunOptions{}, "local", "nas")
	w.must(err)
	w.remove("nas/a.txt")
	_, err = w.sync(relata.RunOptions{}, "local", "nas")
	w.fails(err, relata.ErrUnconfirmed, "1 of 1", "nas/a.txt")
	w.has("Ilse | runs | Orlo", "Orlo | is in | Velm")
	_, err = w.sync(relata.RunOptions{Yes: true}, "local", "nas")
	w.must(err)
	w.has("Ilse | runs | Orlo")
}

func TestALinkedFolderThatIsAwayOrEmptyKeepsItsDocuments(t *testing.T) {
	w := newWorld(t)
	w.files(5)
	drive := filepath.Dir(w.beside("drive/sub/a.txt", w.says(velm)))
	drive = filepath.Dir(drive)
	w.must(os.Symlink(drive, w.path("nas")))
	w.ingest()
	whole := w.export()

	w.must(os.Rename(drive, drive+".away"))
	report, err := w.try(relata.RunOptions{Yes: true})
	w.fails(err, relata.ErrIncomplete, "nas")
	w.equal("removed", report.Removed, 0)

	w.must(os.Mkdir(drive, 0o750))
	_, err = w.try(relata.RunOptions{})
	w.fails(err, relata.ErrUnconfirmed, "nas/sub/a.txt")
	w.equal("the graph", w.export(), whole)

	w.must(os.Remove(drive))
	w.must(os.Rename(drive+".away", drive))
	w.equal("calls once it is back", w.ingest().Calls, 0)
	w.equal("failures", w.status().Failures, []graph.Failure{})
}

func TestAProjectCanBeCopiedOrMovedWhereverItsWorkspaceIs(t *testing.T) {
	for name, relocate := range map[string]func(*world) *world{"copied": (*world).copied, "moved": (*world).moved} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.config.Workspace = filepath.Join(w.dir, "state", "ws")
			w.config.Schema = w.beside("schema.yaml", "relations:\n  runs: {}\n  is in: {}\n")
			load := func(w *world, triples string) {
				get(w, func(s *relata.Workspace) (relata.Report, error) {
					return s.Import(w.Context(), w.beside("given.tsv", triples))
				})
			}
			w.write("a.txt", w.says(ilse))
			w.ingest()
			load(w, "Ana\truns\tTarn\n")

			// Everything is edited first, so that only the workspace's own move can show what they are.
			w = relocate(w)
			w.config.Schema = ""
			w.beside("schema.yaml", "relations:\n  runs: {single: true}\n  is in: {}\n")
			w.write("a.txt", w.says(velm))
			load(w, "Piet\truns\tTarn\nPiet\truns\tOrlo\n")
			w.ingest()
			w.has("Orlo | is in | Velm", "Piet | runs | Tarn", "Piet | runs | Orlo")
			w.equal("conflicts under the project's own schema", w.status().Conflicts, 2)
			w.sound()
		})
	}
}

func TestACopyOfAWorkspaceThatNeverRecordedItsPlaceIsKnownByItsText(t *testing.T) {
	w := newWorld(t)
	w.config.Workspace = filepath.Join(w.dir, "state", "ws")
	w.files(3)
	w.ingest()
	l, err := ledger.Open(w.config.Workspace, ledger.Write)
	w.must(err)
	w.must(l.Remember(t.Context(), "places", []string{}))
	w.must(l.Close())
	w = w.copied()
	w.equal("unchanged, in all", [2]int{w.ingest().Unchanged, w.status().Documents}, [2]int{3, 3})
}

func TestACopyIsRefusedTheOriginalsGraphUntilItTakesOver(t *testing.T) {
	w := newNeo4jWorld(t)
	inNeo4j := func() any {
		return neo4jtest.Run(t, w.config.Neo4j, `MATCH ()-[r]->() WHERE r.predicate IS NOT NULL RETURN count(r)`)[0][0]
	}
	w.write("a.txt", w.says(ilse))
	w.ingest()
	w = w.moved()
	w.ingest()

	twin := w.copied()
	twin.write("b.txt", w.says(velm))
	_, err := twin.try(relata.RunOptions{})
	w.fails(err, nil, "another workspace", "a copy", "--take-over")
	_, err = twin.tryDecision(relata.Correction{Action: graph.Reject, Subject: "Ilse", Predicate: "runs", Object: "Orlo"})
	w.fails(err, nil, "another workspace")
	_, err = with(twin, func(s *relata.Workspace) ([]string, error) { return s.Check(w.Context()) })
	w.fails(err, nil, "a copy")
	w.equal("facts in Neo4j", inNeo4j(), int64(1))
	w.sound()

	twin.rebuild(relata.RebuildOptions{TakeOver: true})
	twin.ingest()
	_, err = w.try(relata.RunOptions{})
	w.fails(err, nil, "another workspace", "--take-over")
	w.equal("facts in Neo4j after the take-over", inNeo4j(), int64(2))
}
