package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ledger"
)

func TestAsManyChunksAreReadAtOnceAsAllowedAndNoMore(t *testing.T) {
	const concurrency = 8
	p := newProject(t, concurrency)
	p.files(100)
	var active atomic.Int64
	full := make(chan struct{})
	open := sync.OnceFunc(func() { close(full) })
	p.before = func(graph.Chunk) error {
		defer active.Add(-1)
		if n := active.Add(1); n > concurrency {
			return errors.New("too many at once")
		} else if n == concurrency {
			open()
		}
		<-full
		time.Sleep(time.Millisecond)
		return nil
	}
	var last ingest.Progress
	report, err := p.try(ingest.Options{Progress: func(now ingest.Progress) { last = now }})
	if err != nil || report.Added != 100 || p.facts() != 100 || last.Chunks != 100 || last.Done != last.Total {
		t.Errorf("got %v, %+v and %+v", err, report, last)
	}
}

func TestInSequenceEachChunkSeesTheOnesBeforeItInTheStore(t *testing.T) {
	p := newProject(t, 1)
	p.files(10)
	var copied atomic.Int64
	p.CatchUp = func(context.Context) error {
		facts := p.facts()
		time.Sleep(2 * time.Millisecond)
		copied.Store(int64(facts))
		return nil
	}
	p.before = func(graph.Chunk) error {
		if seen := copied.Load(); seen != p.calls.Load()-1 {
			return fmt.Errorf("the store had %d facts", seen)
		}
		return nil
	}
	if p.sync(); copied.Load() != 10 {
		t.Errorf("the store ended with %d facts", copied.Load())
	}
}

func TestAChunkInManyPlacesIsReadOnceAndItsFailureListedAtEach(t *testing.T) {
	p := newProject(t, 4)
	for i := range 20 {
		p.write(fmt.Sprint("docs/", i, ".txt"), []string{"Orlo supplies Tarn.", "Velm supplies Tarn."}[i%2])
	}
	p.before = func(c graph.Chunk) error {
		if strings.HasPrefix(c.Text, "Velm") {
			return errors.New("no answer")
		}
		return nil
	}
	report, err := p.try(ingest.Options{})
	got := [5]int{int(p.calls.Load()), report.ReusedChunks, report.Added, report.Pending, len(report.Failures)}
	if !errors.Is(err, ingest.ErrIncomplete) || got != [5]int{2, 18, 10, 10, 10} {
		t.Fatalf("got %v and %v", got, err)
	}
	p.before = nil
	report = p.sync()
	left, err := p.Ledger.Failures(t.Context())
	if report.Calls != 1 || report.Added != 10 || len(left) > 0 || err != nil {
		t.Errorf("the rerun gave %+v, and left %v, %v", report, left, err)
	}
}

func TestAStoreThatIsDownHoldsNothingUp(t *testing.T) {
	for _, concurrency := range []int{1, 4} {
		p := newProject(t, concurrency)
		p.files(10)
		p.CatchUp = func(context.Context) error { return errors.New("connection refused") }
		report, err := p.try(ingest.Options{})
		if !errors.Is(err, ingest.ErrIncomplete) || report.Stopped != "connection refused" || p.facts() != 10 {
			t.Errorf("got %v and %+v", err, report)
		}
	}
}

func TestWorkStopsGatheringWhileTheLedgerIsHeld(t *testing.T) {
	const files = 300
	p := newProject(t, 2)
	p.Config.Corpus.ChunkSize = 10_000
	for i := range files {
		// Blank text fills a batch, and costs little to commit.
		p.write(fmt.Sprint("docs/", i, ".txt"), fmt.Sprintf("Firm%d supplies Hub.\n%s", i, strings.Repeat(" ", 8000)))
	}
	var edit *ledger.Ledger
	held, last, changed := 0, ingest.Progress{}, time.Now()
	// Progress comes by the clock too, so one that stands still means that the run is waiting.
	report, err := p.try(ingest.Options{Progress: func(now ingest.Progress) {
		var err error
		switch {
		case edit == nil:
			edit, err = ledger.Open(p.Config.Workspace, ledger.Edit)
		case now != last:
			last, changed = now, time.Now()
		case held == 0 && now.Chunks > 0 && time.Since(changed) > 400*time.Millisecond:
			held, err = now.Chunks, edit.Close()
		}
		p.must(err)
	}})
	if err != nil || held == 0 || held > files*2/3 || report.Added != files {
		t.Errorf("%d chunks were read while nothing could be committed; the run gave %v and %+v", held, err, report)
	}
}

type judgeFunc func(pairs [][2]graph.Mention) ([]bool, error)

func (f judgeFunc) Judge(_ context.Context, pairs [][2]graph.Mention) ([]bool, graph.Usage, error) {
	same, err := f(pairs)
	return same, graph.Usage{Calls: 1}, err
}

func TestNearMatchesWaitForAJudgeThatAnswers(t *testing.T) {
	p := newProject(t, 4)
	p.write("docs/a.txt", "Orlo Mills supplies Tarn.\nOrlo Mils supplies Tarn.")
	if p.sync(); p.facts() != 2 {
		t.Fatalf("without a judge there are %d facts", p.facts())
	}
	p.Judge = judgeFunc(func([][2]graph.Mention) ([]bool, error) { return nil, errors.New("no answer") })
	if _, err := p.try(ingest.Options{}); !errors.Is(err, ingest.ErrIncomplete) || p.facts() != 2 {
		t.Fatalf("a failed judgement gave %v and %d facts", err, p.facts())
	}
	p.Judge = judgeFunc(func([][2]graph.Mention) ([]bool, error) { return []bool{true}, nil })
	if first, second := p.sync(), p.sync(); first.Calls != 1 || second.Calls != 0 || p.facts() != 1 {
		t.Errorf("%d and %d calls left %d facts", first.Calls, second.Calls, p.facts())
	}
}
