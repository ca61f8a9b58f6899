package e2e

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
)

// files writes n files with a fact each.
func (w *world) files(n int) {
	for i := range n {
		w.write(fmt.Sprintf("%03d.txt", i), w.says(fmt.Sprintf("Firm%d:Company | supplies | Firm%d:Company", i, i+1)))
	}
}

func TestARefusedChunkIsListedAndNotRetried(t *testing.T) {
	w := newWorld(t)
	w.files(5)
	w.intercept(func(c call, out http.ResponseWriter) bool {
		return strings.HasPrefix(c.passage, "Firm2") && refuse(out, http.StatusBadRequest, "content_filter")
	})
	report, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrIncomplete, "002.txt", "content_filter")
	w.equal("calls and facts", [2]int{len(w.calls()), report.Facts}, [2]int{5, 4})
	w.equal("calls of a rerun", w.ingest().Calls, 0)
	w.equal("the refusal in status", w.status().Refusals[0].Source, "002.txt")
}

func TestTheOldVersionStaysUntilTheNewIsFullyRead(t *testing.T) {
	w := newWorld(t)
	w.config.Corpus.ChunkSize = 200
	padding := strings.Repeat("Nothing else happened that day. ", 10)
	w.write("a.txt", w.says(ilse))
	w.ingest()
	before := w.export()

	w.write("a.txt", w.says(velm), padding, w.says(tarn))
	w.intercept(func(c call, out http.ResponseWriter) bool {
		return strings.Contains(c.passage, "Tarn") && reply(out, "", "stop")
	})
	report, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrIncomplete, "a.txt", "empty")
	w.equal("pending", report.Pending, 1)
	w.equal("the graph", w.export(), before)
	if report.WastedTokens == 0 || w.status().Usage.WastedTokens != report.WastedTokens {
		w.Fatalf("wasted %d tokens, and status says %+v", report.WastedTokens, w.status().Usage)
	}

	w.intercept(nil)
	w.equal("calls for the one bad chunk", w.ingest().Calls, 1)
	w.has("Orlo | is in | Velm", "Tarn | supplies | Orlo")
}

func TestAModelThatNeverAnswersIsAFailureAndStopsEarly(t *testing.T) {
	w := newWorld(t)
	w.files(100)
	w.intercept(func(_ call, out http.ResponseWriter) bool { return reply(out, "", "stop") })
	report, err := w.try(relata.RunOptions{})
	w.fails(err, nil, "empty")
	if errors.Is(err, relata.ErrIncomplete) || len(report.Failures) > 50 || w.status().Documents != 0 {
		w.Fatalf("got %v after %d failures", err, len(report.Failures))
	}
}

func TestALostKeyOrQuotaKeepsWhatWasRead(t *testing.T) {
	for code, status := range map[string]int{"insufficient_quota": http.StatusTooManyRequests, "invalid_api_key": http.StatusUnauthorized} {
		w := newWorld(t)
		w.config.Extract.Concurrency = 1
		w.files(10)
		w.intercept(func(c call, out http.ResponseWriter) bool { return c.number > 3 && refuse(out, status, code) })
		report, err := w.try(relata.RunOptions{})
		w.fails(err, relata.ErrIncomplete, code, "again")
		w.equal("calls and facts", [2]int{len(w.calls()), report.Facts}, [2]int{4, 3})
		w.intercept(nil)
		w.equal("calls to finish", w.ingest().Calls, 7)
	}
}

func TestCapsAreHardAndARerunContinues(t *testing.T) {
	for name, options := range map[string]relata.RunOptions{"tokens": {MaxTokens: 12000}, "money": {MaxCost: 0.012}} {
		w := newWorld(t)
		w.config.Model.Prices = config.Prices{Input: 1, Output: 1}
		w.config.Extract.Concurrency = 16
		w.files(40)
		report, err := w.try(options)
		w.fails(err, relata.ErrIncomplete, "budget")
		if spent := report.InputTokens + report.OutputTokens; spent > 12000 || report.Chunks == 0 || report.Cost > 0.012 {
			w.Fatalf("a cap on %s: %d tokens for %d chunks", name, spent, report.Chunks)
		}
		rest := w.ingest()
		w.equal("calls in all, and facts", [2]int{len(w.calls()), rest.Facts}, [2]int{40, 40})
	}
	w := newWorld(t)
	_, err := w.try(relata.RunOptions{MaxCost: 1})
	w.fails(err, relata.ErrUsage, "prices")
}

func TestRandomFaultsChangeNothing(t *testing.T) {
	w := newWorld(t)
	w.config.Extract.Concurrency = 32
	var rows []string
	for i := range 500 {
		rows = append(rows, row(fmt.Sprint(i), w.says(fmt.Sprintf("Firm%d:Company | supplies | Firm%d:Company", i, i*7%500+500))))
	}
	w.write("rows.jsonl", rows...)
	clean := w.fresh()
	clean.ingest()

	var mu sync.Mutex
	random := rand.New(rand.NewPCG(1, 2))
	w.intercept(func(c call, out http.ResponseWriter) bool {
		mu.Lock()
		fault := random.IntN(25)
		mu.Unlock()
		switch fault {
		case 0:
			out.Header().Set("Retry-After-Ms", "1")
			return refuse(out, http.StatusTooManyRequests, "rate_limit_exceeded")
		case 1:
			return refuse(out, http.StatusInternalServerError, "server_error")
		case 2:
			panic(http.ErrAbortHandler)
		case 3:
			return reply(out, `{"facts":[{"subject":"Firm1","predicate":"supplies","object":"Fi`, "length")
		case 4:
			words := strings.Fields(strings.TrimSuffix(c.passage, "."))
			return reply(out, fmt.Sprintf("```json\n"+`{"facts":[{"subject":%q,"subject_type":"Company","predicate":"supplies",`+
				`"object":%q,"object_type":"Company"}]}`+"\n```\nDone.", words[0], words[2]), "stop")
		}
		return false
	})
	if report := w.ingest(); report.Calls < 550 || report.Facts != 500 {
		w.Fatalf("%d calls gave %d facts", report.Calls, report.Facts)
	}
	w.equal("the graph", w.export(), clean.export())
}

func TestBadInputIsNamedBeforeAnyCall(t *testing.T) {
	w := newWorld(t)
	w.files(1)
	good := w.config
	for _, c := range []struct {
		spoil func()
		words []string
	}{
		{func() { w.config.Schema = w.beside("s.yaml", "relations:\n  runs:\n    subjekt: Person\n") }, []string{"s.yaml", "3", `"subject"`}},
		{func() { w.config.Samples = w.beside("s.jsonl", `{"text":"a","spo_list":[]}`+"\n{\n") }, []string{"s.jsonl", "2"}},
		{func() { w.config.Guidelines = w.path("absent.md") }, []string{"absent.md"}},
		{func() { w.config.Extract.Strategy = "guess" }, []string{"guess", "direct"}},
		{func() { w.config.Model.Name = "" }, []string{"RELATA_MODEL"}},
	} {
		w.config = good
		c.spoil()
		_, err := w.try(relata.RunOptions{})
		w.fails(err, nil, c.words...)
	}
	w.equal("calls", len(w.calls()), 0)

	w.config = good
	w.Close()
	_, err := w.try(relata.RunOptions{})
	w.fails(err, nil, "OPENAI_BASE_URL")
	findings := get(w, func(s *relata.Workspace) ([]relata.Finding, error) { return s.Doctor(w.Context()), nil })
	for _, f := range findings {
		w.equal("the doctor on the "+f.Name, f.OK, f.Name != "model")
	}
}

func TestADryRunEstimatesAndTouchesNothing(t *testing.T) {
	w := newWorld(t)
	w.config.Model.Prices = config.Prices{Input: 2, Output: 8}
	w.files(12)
	dry, err := w.try(relata.RunOptions{DryRun: true})
	w.must(err)
	_, statErr := os.Stat(w.config.Workspace)
	w.equal("calls made, and whether there is a workspace", []any{len(w.calls()), statErr == nil}, []any{0, false})
	if dry.Chunks != 12 || dry.Calls != 12 || dry.Added != 12 || dry.InputTokens == 0 || dry.Cost == 0 {
		w.Fatalf("got %+v", dry)
	}

	w.ingest()
	before := w.export()
	w.remove("000.txt")
	w.write("001.txt", w.says(ilse))
	dry, err = w.try(relata.RunOptions{DryRun: true})
	w.must(err)
	w.equal("calls, changed, removed", [3]int{dry.Calls, dry.Changed, dry.Removed}, [3]int{1, 1, 1})
	w.equal("the graph", w.export(), before)
}

func TestASampleIsKeptAndProjected(t *testing.T) {
	w := newWorld(t)
	w.files(20)
	sample, err := w.try(relata.RunOptions{Sample: 4})
	w.must(err)
	w.equal("calls, facts shown and kept", [3]int{len(w.calls()), len(sample.Sampled), sample.Facts}, [3]int{4, 4, 4})
	w.holds(sample.Sampled[0].Evidence[0].Quote, sample.Sampled[0].Subject)
	if p := sample.Projection; p.Chunks != 20 || p.Calls != 20 || p.InputTokens < 4*sample.InputTokens || p.Seconds <= 0 {
		w.Fatalf("projected %+v from %+v", p, sample.Usage)
	}
	w.equal("calls for the rest", w.ingest().Calls, 16)
}

func TestOneWriterAtATimeAndReadersMeanwhile(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.ingest()
	w.write("b.txt", w.says(velm))
	ctx, interrupt := context.WithCancel(t.Context())
	asked, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	w.intercept(func(call, http.ResponseWriter) bool { close(asked); <-release; return false })
	first := make(chan error)
	go func() {
		_, err := with(w, func(s *relata.Workspace) (relata.Report, error) {
			return s.Ingest(ctx, []string{w.path("")}, relata.RunOptions{})
		})
		first <- err
	}()
	<-asked
	_, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrBusy, "wait")
	w.has("Ilse | runs | Orlo")

	restored := w.fresh()
	get(w, func(s *relata.Workspace) (any, error) { return nil, s.Backup(w.Context(), restored.config.Workspace) })
	w.equal("the backup", restored.export(), w.export())
	_, err = with(w, func(s *relata.Workspace) (any, error) { return nil, s.Backup(w.Context(), restored.config.Workspace) })
	w.fails(err, nil, "already holds")

	interrupt()
	w.fails(<-first, relata.ErrIncomplete, "interrupted")
}
