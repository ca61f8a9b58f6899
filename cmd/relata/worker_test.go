package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/encoder/encodertest"
	"github.com/relata/relata/internal/extract/extracttest"
	"github.com/relata/relata/internal/fetch"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

// farm is a victim with a task queue of its own.
type farm struct {
	*victim
	queue []string
	// nowhere is a server that fails the test.
	nowhere string
}

func newFarm(t *testing.T) farm {
	address := os.Getenv("RELATA_TEST_TEMPORAL")
	if address == "" && os.Getenv("RELATA_TEST_REQUIRE") == "1" {
		t.Fatal("RELATA_TEST_REQUIRE is set, but RELATA_TEST_TEMPORAL is not")
	} else if address == "" {
		t.Skip("needs Temporal: run scripts/test, or set RELATA_TEST_TEMPORAL to a server's HOST:PORT")
	}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the coordinator called a model")
	}))
	t.Cleanup(server.Close)
	return farm{newVictim(t), []string{"--temporal", address, "--temporal-queue", rand.Text()}, server.URL}
}

// worker starts one in an empty folder.
func (f farm) worker(env ...string) *exec.Cmd {
	worker := f.command(append([]string{"worker", "--concurrency", fmt.Sprint(workers)}, f.queue...)...)
	worker.Dir, worker.Env = f.TempDir(), slices.Concat(worker.Env, env)
	storetest.Must(f, worker.Start())
	f.Cleanup(func() { _, _ = worker.Process.Kill(), worker.Wait() })
	return worker
}

func (f farm) coordinator(args ...string) *exec.Cmd {
	command := f.command(append(append(args, "--json"), f.queue...)...)
	command.Env = slices.Concat(command.Env, []string{"OPENAI_BASE_URL=" + f.nowhere})
	return command
}

func (f farm) report(command *exec.Cmd, exit string) (r relata.Report) {
	f.Helper()
	var log bytes.Buffer
	command.Stderr = &log
	out, err := command.Output()
	if exitStatus(err) != exit || json.Unmarshal(out, &r) != nil {
		f.Fatalf("%v: %v\n%s%s", command.Args, err, out, &log)
	}
	return r
}

func TestARunOnWorkersSurvivesTheDeathOfOneAndOfTheCoordinator(t *testing.T) {
	f := newFarm(t)
	f.output(f.ingest("clean"))
	want := f.output(f.command("export", "--workspace", "clean"))
	server := neo4jtest.Settings(t)
	f.env = append(f.env, "NEO4J_URI="+server.URI, "NEO4J_PASSWORD="+server.Password)

	// The others join once the doomed worker is under way, so that it is sure to die with tasks in hand.
	f.calls.Store(0)
	f.trigger.Store(10)
	doomed := f.worker()
	coordinator := f.coordinator("ingest", "docs", "--concurrency", "24")
	storetest.Must(t, coordinator.Start())
	<-f.reached
	f.trigger.Store(documents / 2)
	f.worker()
	f.worker()
	storetest.Must(t, doomed.Process.Kill())
	<-f.reached
	storetest.Must(t, coordinator.Process.Kill())
	if coordinator.Wait() == nil {
		t.Fatal("the run ended before it was killed")
	}

	f.report(f.coordinator("ingest", "docs"), "0")
	if got := f.output(f.command("export")); got != want || strings.Count(got, "\n") != documents {
		t.Errorf("the export differs from a single process's:\n%s", got)
	}
	if calls := f.calls.Load(); calls > documents+workers {
		t.Errorf("%d calls for %d chunks: more were paid for twice than the dead worker held", calls, documents)
	}
	f.output(f.command("check"))

	// A refresh must not be given the old result, and its prompt shows that workers search Neo4j.
	before := f.calls.Load()
	storetest.Must(t, os.WriteFile(filepath.Join(f.dir, "relata.yaml"), []byte("extract: {profile_facts: true}"), 0o600))
	f.report(f.coordinator("refresh", "--document", "docs/5.txt"), "0")
	if prompt := *f.lastRequest.Load(); f.calls.Load() != before+1 || !strings.Contains(prompt, "Firm5 | supplies | Hub5") {
		t.Errorf("%d calls, the last being %s", f.calls.Load()-before, prompt)
	}
}

func TestWorkersGetSamplesLargerThanAPayload(t *testing.T) {
	t.Parallel()
	f := newFarm(t)
	var samples bytes.Buffer
	for i := range 400 {
		// Random ids barely compress, so the snapshot is about 2.5 MB.
		id := make([]byte, 6000)
		_, _ = rand.Read(id)
		triple := graph.Triple{Subject: fmt.Sprint("Mill", i), Predicate: "supplies", Object: "Velm"}
		storetest.Must(t, json.NewEncoder(&samples).Encode(graph.Sample{
			ID: fmt.Sprintf("%x", id), Text: triple.Subject + " supplies Velm.", Triples: []graph.Triple{triple},
		}))
	}
	storetest.Must(t, os.WriteFile(filepath.Join(f.dir, "samples.jsonl"), samples.Bytes(), 0o600))
	f.worker()
	r := f.report(f.coordinator("ingest", "docs/1.txt", "--samples", "samples.jsonl"), "0")
	if prompt := *f.lastRequest.Load(); r.Facts != 1 || !strings.Contains(prompt, " supplies Velm.") {
		t.Errorf("%d facts from %.2000s", r.Facts, prompt)
	}
}

func TestWorkersKeepToTheCoordinatorsBudget(t *testing.T) {
	t.Parallel()
	f := newFarm(t)
	f.worker()
	const limit = 16_000 // over twice what one call may cost
	r := f.report(f.coordinator("ingest", "docs", "--max-tokens", fmt.Sprint(limit)), "3")
	if spent := r.InputTokens + r.OutputTokens; spent > limit || spent < limit/2 || int64(r.Calls) != f.calls.Load() {
		t.Errorf("%d tokens of %d in %d calls, of which the model saw %d", spent, limit, r.Calls, f.calls.Load())
	}
	if !strings.Contains(r.Stopped, "budget") || r.Chunks != r.Calls {
		t.Errorf("%d chunks in %d calls, and stopped by %q", r.Chunks, r.Calls, r.Stopped)
	}
}

func TestABrokenWorkerCostsNoChunk(t *testing.T) {
	t.Parallel()
	f := newFarm(t)
	var refusals atomic.Int64
	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		refusals.Add(1)
		http.Error(w, `{"error":{"message":"wrong key"}}`, http.StatusUnauthorized)
	}))
	t.Cleanup(broken.Close)
	f.worker("OPENAI_BASE_URL=" + broken.URL + "/v1")
	capped := f.report(f.coordinator("ingest", "docs/1.txt", "--max-tokens", "100000"), "1")
	if !strings.Contains(capped.Stopped, "the worker on ") || !strings.Contains(capped.Stopped, "OPENAI_API_KEY") {
		t.Errorf("stopped by %q", capped.Stopped)
	}

	f.worker()
	if r := f.report(f.coordinator("ingest", "docs", "--include", "1?.txt"), "0"); r.Facts != 10 || refusals.Load() == 0 {
		t.Errorf("%d facts, after %d refusals", r.Facts, refusals.Load())
	}
}

func TestWorkersReadWithTheirCopyOfATrainedReaderAndNoModel(t *testing.T) {
	f, own, other := newFarm(t), encodertest.Folder(t), encodertest.Folder(t)
	cache, err := fetch.Path("")
	storetest.Must(t, err)
	f.env = append(f.env, "RELATA_CACHE="+cache, "RELATA_ONNXRUNTIME="+os.Getenv("RELATA_ONNXRUNTIME"),
		"OPENAI_BASE_URL=", "RELATA_MODEL=")
	storetest.Must(t, os.WriteFile(filepath.Join(f.dir, "a.txt"), []byte("Zoë owns Orlo."), 0o600))
	worker := f.command(append([]string{"worker", "--reader", own}, f.queue...)...)
	var log bytes.Buffer
	worker.Stderr = &log
	storetest.Must(t, worker.Start())
	report := f.report(f.coordinator("ingest", "a.txt", "--reader", other, "--schema", "none"), "0")
	_, _ = worker.Process.Kill(), worker.Wait()
	if report.Facts != 1 || !strings.Contains(log.String(), "Reading with "+own) {
		t.Errorf("%d facts, and the worker said: %s", report.Facts, &log)
	}
}

func TestWorkersReadTheChunksThatACascadeEscalates(t *testing.T) {
	t.Parallel()
	f := newFarm(t)
	samples, err := json.Marshal(extracttest.Patterned(12))
	storetest.Must(t, errors.Join(err, os.WriteFile(filepath.Join(f.dir, "samples.json"), samples, 0o600)))
	f.worker()
	args := []string{"ingest", "docs", "--reader", "patterns", "--samples", "samples.json", "--escalate", "0.05"}
	for _, sent := range []int{documents / 20, 0} {
		r := f.report(f.coordinator(args...), "0")
		if c := r.Cascade; c.Sent != sent || c.Escalated != documents/20 || r.Calls < sent || r.Stale != 0 {
			t.Errorf("%+v in %+v", c, r)
		}
	}
}
