package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

const (
	workers   = 4
	documents = 120
)

// victim is a corpus and a model that tells when it has had a given number of calls.
type victim struct {
	*testing.T
	dir     string
	env     []string
	calls   atomic.Int64
	trigger atomic.Int64
	reached chan struct{}

	lastRequest atomic.Pointer[string]
	held        atomic.Pointer[func(call int64)]
}

// holdAfter keeps all but the first calls waiting until release.
func (v *victim) holdAfter(calls int64) (release func()) {
	released := make(chan struct{})
	v.held.Store(new(func(call int64) {
		if call > calls {
			<-released
		}
	}))
	return sync.OnceFunc(func() { close(released) })
}

func newVictim(t *testing.T) *victim {
	v := &victim{T: t, dir: t.TempDir(), reached: make(chan struct{}, 1)}
	storetest.Must(t, os.Mkdir(filepath.Join(v.dir, "docs"), 0o750))
	var gold []graph.Sample
	for i := range documents {
		triple := graph.Triple{Subject: fmt.Sprint("Firm", i), Predicate: "supplies", Object: fmt.Sprint("Hub", i%7)}
		text := triple.Subject + " supplies " + triple.Object + "."
		gold = append(gold, graph.Sample{Text: text, Triples: []graph.Triple{triple}})
		storetest.Must(t, os.WriteFile(filepath.Join(v.dir, "docs", fmt.Sprint(i, ".txt")), []byte(text), 0o600))
	}
	model := standin.New(gold)
	model.Latency = 20 * time.Millisecond
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the stand-in refuses one that was cut short
		r.Body = io.NopCloser(bytes.NewReader(body))
		v.lastRequest.Store(new(string(body)))
		call := v.calls.Add(1)
		if call == v.trigger.Load() {
			v.reached <- struct{}{}
		}
		if hold := v.held.Load(); hold != nil {
			(*hold)(call)
		}
		model.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	v.env = []string{"OPENAI_BASE_URL=" + server.URL + "/v1", "RELATA_MODEL=stand-in", "GORACE=atexit_sleep_ms=0"}
	return v
}

func (v *victim) command(args ...string) *exec.Cmd {
	command := exec.Command("relata", args...)
	command.Dir, command.Env = v.dir, v.env
	return command
}

func (v *victim) ingest(workspace string) *exec.Cmd {
	return v.command("ingest", "docs", "--workspace", workspace, "--concurrency", fmt.Sprint(workers))
}

func (v *victim) output(command *exec.Cmd) string {
	v.Helper()
	out, err := command.CombinedOutput()
	if err != nil {
		v.Fatalf("%v: %v\n%s", command.Args, err, out)
	}
	return string(out)
}

// signal starts a run, and signals it a while after some more calls.
func (v *victim) signal(command *exec.Cmd, calls int, delay time.Duration, signal os.Signal) (exit string) {
	v.trigger.Store(v.calls.Load() + int64(calls))
	storetest.Must(v, command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case <-v.reached:
	case err := <-ended:
		v.Fatalf("the run ended before it could be signalled: %v", err)
	}
	time.Sleep(delay)
	storetest.Must(v, command.Process.Signal(signal))
	return exitStatus(<-ended)
}

func TestAKilledRunResumesAndPaysOnlyForCallsInFlight(t *testing.T) {
	for _, store := range []string{"sqlite", "neo4j"} {
		t.Run(store, func(t *testing.T) {
			v := newVictim(t)
			v.output(v.ingest("clean"))
			want := v.output(v.command("export", "--workspace", "clean"))
			if store == "neo4j" {
				server := neo4jtest.Settings(t)
				v.env = append(v.env, "NEO4J_URI="+server.URI, "NEO4J_PASSWORD="+server.Password)
			}

			const kills = 5
			v.calls.Store(0)
			random := rand.New(rand.NewPCG(3, uint64(len(store))))
			for range kills {
				v.signal(v.ingest("killed"), 3+random.IntN(12), time.Duration(random.IntN(20))*time.Millisecond, os.Kill)
			}
			v.output(v.ingest("killed"))
			if calls := v.calls.Load(); calls > documents+kills*workers {
				t.Errorf("%d kills cost %d calls for %d chunks", kills, calls, documents)
			}
			if got := v.output(v.command("export", "--workspace", "killed")); got != want || strings.Count(got, "\n") != documents {
				t.Errorf("the export differs from a clean run's:\n%s", got)
			}
			v.output(v.command("check", "--workspace", "killed"))
		})
	}
}

func TestCtrlCStopsCleanly(t *testing.T) {
	v := newVictim(t)
	var out strings.Builder
	command := v.ingest("w")
	command.Stdout, command.Stderr = &out, &out
	if exit := v.signal(command, 20, 0, os.Interrupt); exit != "3" || !strings.Contains(out.String(), "interrupted") {
		t.Fatalf("exit status %s:\n%s", exit, &out)
	}
	v.output(v.ingest("w"))
	if calls := v.calls.Load(); calls > documents+workers {
		t.Errorf("%d calls for %d chunks", calls, documents)
	}
}
