package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

func TestAFileThatIsOverwrittenDuringARunIsReadAgain(t *testing.T) {
	w := newWorld(t)
	w.config.Extract.Concurrency = 2
	rows := func(verb string) (all []string) {
		for i := range 60 {
			text := w.says(fmt.Sprintf("Firm%d:Company | %s | Hub:Company", i, verb))
			// The rows are long, so that the file cannot be read in one go.
			all = append(all, fmt.Sprintf("{\"id\":\"%d\",\"text\":%q}%s\n", i, text, strings.Repeat(" ", 10_000)))
		}
		return all
	}
	first, second := rows("pays"), rows("sues")
	w.write("rows.jsonl", first...)
	overwrite := sync.OnceFunc(func() {
		file, err := os.OpenFile(w.path("rows.jsonl"), os.O_WRONLY, 0)
		if err == nil {
			_, err = file.WriteString(strings.Join(second, " "))
		}
		if err = errors.Join(err, file.Close()); err != nil {
			t.Error(err)
		}
	})
	w.intercept(func(call, http.ResponseWriter) bool { overwrite(); return false })
	_, err := w.try(relata.RunOptions{})
	w.holds(w.export(), "pays", "sues")
	problems := fmt.Sprint(w.problems())

	w.write("rows.jsonl", first...)
	w.ingest()
	w.equal("whether the other text is still quoted", strings.Contains(w.export(), "sues"), false)
	w.fails(err, relata.ErrIncomplete, "rows.jsonl", "changed while")
	w.holds(problems, "rows.jsonl", "changed while")
	w.sound()
}

func TestAFileThatNeverRestsDoesNotHoldUpAWatch(t *testing.T) {
	w := newWorld(t)
	w.write("log.txt", "Started.")
	sentence := w.says(ilse)
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			if err := os.WriteFile(w.path("log.txt"), fmt.Append(nil, "Line ", i, "."), 0o600); err != nil {
				t.Error(err)
			}
			time.Sleep(20 * time.Millisecond)
		}
	})
	get(w, func(s *relata.Workspace) (any, error) {
		return nil, s.Watch(ctx, []string{w.path("")}, relata.RunOptions{}, func(report relata.Report, _ error) {
			if w.write("a.txt", sentence); report.Facts > 0 {
				stop()
			}
		})
	})
	w.has("Ilse | runs | Orlo")
}

func TestAnEmptiedNeo4jIsNotTakenForTheGraph(t *testing.T) {
	w := newNeo4jWorld(t)
	w.files(5)
	w.ingest()
	whole := w.export()
	neo4jtest.Run(t, w.config.Neo4j, `MATCH (n:RelataEntity) DETACH DELETE n`)
	w.equal("the export without the entities", w.export(), whole)
	w.holds(fmt.Sprint(w.problems()), "Neo4j")
	neo4jtest.Run(t, w.config.Neo4j, `MATCH (n) DETACH DELETE n`)
	w.equal("the export without anything", w.export(), whole)
	w.equal("an entity's facts", w.entities("Firm1")[0].TotalFacts, 2)

	w.must(os.RemoveAll(w.config.Workspace))
	_, err := with(w, func(s *relata.Workspace) (any, error) {
		return nil, s.Export(w.Context(), new(strings.Builder), "jsonl")
	})
	w.fails(err, relata.ErrNoWorkspace)
}

// refuseJudgements has the provider refuse to compare names whenever one holds a word.
func (w *world) refuseJudgements(word string) {
	w.intercept(func(c call, out http.ResponseWriter) bool {
		return c.passage == "" && strings.Contains(c.body, word) && refuse(out, http.StatusBadRequest, "content_filter")
	})
}

func TestARefusedJudgementIsNoVerdictAndCostsNoOther(t *testing.T) {
	w := newWorld(t)
	w.edit(func() { w.same = func(_, _ string) bool { return true } })
	for i, name := range []string{"Orlo Mills", "Orlo Mils", "Halden Knitwear", "Haldan Knitwear"} {
		w.write(fmt.Sprint(i, ".txt"), w.says(name+":Company | pays | Tarn:Company"))
	}
	w.refuseJudgements("Haldan")
	report, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrIncomplete, "Haldan Knitwear", "content_filter")
	w.equal("facts", report.Facts, 3)
	w.holds(fmt.Sprint(w.ingest().Warnings), "Haldan Knitwear")
	w.holds(fmt.Sprint(w.status().Failures), "Haldan Knitwear")

	w.intercept(nil)
	report = w.ingest()
	w.equal("calls and facts once it is answered", [2]int{report.Calls, report.Facts}, [2]int{1, 2})
	w.equal("calls of a rerun", w.ingest().Calls, 0)
	w.equal("failures", w.status().Failures, []graph.Failure{})
}
