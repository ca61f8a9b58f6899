package llm_test

import (
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
)

func slow(w http.ResponseWriter, r received) {
	time.Sleep(200 * time.Millisecond)
	succeed(w, r)
}

func TestRandomFailuresLoseNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		fates := map[string]*rand.Rand{} // one for each question, so that scheduling changes nothing
		client, s := inMemory(t, config.Model{}, 32, func(w http.ResponseWriter, r received) {
			mu.Lock()
			if fates[r.prompt()] == nil {
				seed := fnv.New64a()
				_, _ = seed.Write([]byte(r.prompt()))
				fates[r.prompt()] = rand.New(rand.NewPCG(1, seed.Sum64()))
			}
			fate := fates[r.prompt()].IntN(20)
			mu.Unlock()
			[]handler{
				always(429, "slow down"), always(500, "oops"), always(dropped, ""),
				always(200, `{"choices":[{"mess`), slow,
			}[min(fate, 4)](w, r)
		})
		start := time.Now()
		equal(t, "failures", len(askAll(t.Context(), client, 500, 32)), 0)
		if n, took := len(s.seen()), time.Since(start); n < 580 || took > 30*time.Second {
			t.Errorf("%d requests took %s", n, took)
		}
	})
}

func TestDeadServerIsGivenUpOn(t *testing.T) {
	for _, workers := range []int{1, 8} {
		for _, status := range []int{400, 500, dropped} {
			synctest.Test(t, func(t *testing.T) {
				var healed atomic.Bool
				client, s := inMemory(t, config.Model{}, workers, func(w http.ResponseWriter, r received) {
					if !healed.Load() {
						respond(w, status, "oops")
						return
					}
					succeed(w, r)
				})
				failed := askAll(t.Context(), client, 500, workers)
				wantError(t, failed[499], llm.ErrUnavailable, "in a row")
				if n := len(s.seen()); n > 150 {
					t.Errorf("%d workers sent %d requests", workers, n)
				}
				healed.Store(true)
				time.Sleep(time.Minute)
				mustAsk(t, client, question("later"))
			})
		}
	}
}

func TestPoisonedRequestsDoNotStopTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// There are enough of them to occupy every worker at once.
		client, _ := inMemory(t, config.Model{}, 8, func(w http.ResponseWriter, r received) {
			if n, _ := strconv.Atoi(r.prompt()); n%10 == 0 {
				fail(w, 500, "oops")
				return
			}
			slow(w, r)
		})
		failed := askAll(t.Context(), client, 200, 8)
		equal(t, "failures", len(failed), 20)
		for _, err := range failed {
			wantError(t, err, nil, "oops")
		}
	})
}

func TestTooManyRequestsPausesEveryWorker(t *testing.T) {
	for _, c := range []struct {
		header, value string
		pause         time.Duration
	}{
		{"Retry-After", "2", 2 * time.Second},
		{"Retry-After", "Sat, 01 Jan 2000 00:00:30 GMT", 29 * time.Second}, // synctest starts at midnight
		{"Retry-After-Ms", "1500", 1500 * time.Millisecond},
		{"Retry-After", "", 100 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, s := inMemory(t, config.Model{}, 8, func(w http.ResponseWriter, r received) {
				if r.N > 1 {
					slow(w, r)
					return
				}
				time.Sleep(199 * time.Millisecond)
				w.Header().Set(c.header, c.value)
				fail(w, 429, "slow down")
			})
			refused := time.Now().Add(199 * time.Millisecond)
			equal(t, "failures", len(askAll(t.Context(), client, 16, 8)), 0)
			later := s.seen()[8:]
			if waited := later[0].At.Sub(refused); waited < c.pause || waited > c.pause+2*time.Second {
				t.Errorf("%q: the next request came after %s", c.value, waited)
			}
			equal(t, "resumed in step", later[0].At.Equal(later[3].At), false)
		})
	}
}

func TestUnannouncedMinuteLimitIsOutlasted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opens := time.Now().Add(time.Minute)
		client, _ := inMemory(t, config.Model{}, 8, func(w http.ResponseWriter, r received) {
			if r.At.Before(opens) {
				fail(w, 429, "slow down")
				return
			}
			slow(w, r)
		})
		equal(t, "failures", len(askAll(t.Context(), client, 40, 8)), 0)
	})
}

func TestDayLongWaitStopsTheRun(t *testing.T) {
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, _ received) {
		w.Header().Set("Retry-After", "86400")
		fail(w, 429, "slow down")
	})
	wantError(t, askAll(t.Context(), client, 5, 1)[4], llm.ErrUnavailable, "24h", "try again")
	equal(t, "requests", len(s.seen()), 1)
}

func TestHungRequestTimesOutAndConcurrencyRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, s := inMemory(t, config.Model{}, 8, func(w http.ResponseWriter, r received) {
			if r.N == 1 {
				<-r.Context().Done()
				return
			}
			slow(w, r)
		})
		equal(t, "failures", len(askAll(t.Context(), client, 8, 8)), 0)
		seen := s.seen()
		equal(t, "requests", len(seen), 9)
		equal(t, "retried", seen[8].prompt(), seen[0].prompt())
		equal(t, "waited", seen[8].At.Sub(seen[0].At).Round(time.Second), 5*time.Minute)
		s.takePeak()
		askAll(t.Context(), client, 6, 8)
		equal(t, "concurrency after the time-out", s.takePeak(), 4)
		askAll(t.Context(), client, 100, 16)
		equal(t, "concurrency later", s.takePeak(), 8)
	})
}

func TestServerThatTakesOneAtATimeFinishes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turn := make(chan struct{}, 1)
		client, _ := inMemory(t, config.Model{Timeout: 10 * time.Second}, 16, func(w http.ResponseWriter, r received) {
			select {
			case turn <- struct{}{}:
				defer func() { <-turn }()
			case <-r.Context().Done():
				return
			}
			work := 3 * time.Second
			if r.prompt() == "5" {
				work = time.Hour
			}
			select {
			case <-time.After(work):
				succeed(w, r)
			case <-r.Context().Done():
			}
		})
		failed := askAll(t.Context(), client, 60, 16)
		wantError(t, failed[5], nil, "timed out", "model.timeout")
		equal(t, "failures", len(failed), 1)
	})
}

func TestServerThatNeverRepliesIsGivenUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, s := inMemory(t, config.Model{}, 32, func(_ http.ResponseWriter, r received) { <-r.Context().Done() })
		wantError(t, askAll(t.Context(), client, 500, 32)[499], llm.ErrUnavailable, "timed out")
		if n := len(s.seen()); n > 32+15 {
			t.Errorf("%d requests were sent", n)
		}
	})
}

func TestRatesAreKept(t *testing.T) {
	each := llm.EstimateInput(question("0")) + question("0").MaxTokens
	for _, settings := range []config.Model{{RequestsPerMinute: 3}, {TokensPerMinute: 3 * each}} {
		synctest.Test(t, func(t *testing.T) {
			client, s := inMemory(t, settings, 8, succeed)
			equal(t, "failures", len(askAll(t.Context(), client, 10, 8)), 0)
			seen := s.seen()
			for i := 1; i < len(seen); i++ {
				equal(t, "gap", seen[i].At.Sub(seen[i-1].At).Round(time.Second), 20*time.Second)
			}
		})
	}
}

func TestCancellingEndsEveryWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := inMemory(t, config.Model{}, 2, func(w http.ResponseWriter, _ received) {
			w.Header().Set("Retry-After", "300")
			fail(w, 429, "slow down")
		})
		ctx, cancel := context.WithCancel(t.Context())
		defer time.AfterFunc(time.Second, cancel).Stop()
		start := time.Now()
		failed := askAll(ctx, client.Within(llm.NewBudget(2000, 0, config.Prices{})), 12, 12)
		equal(t, "took", time.Since(start), time.Second)
		for i := range 12 {
			equal(t, "cancelled", errors.Is(failed[i], context.Canceled), true)
		}
	})
}

func TestBudgetCountsCallsInFlight(t *testing.T) {
	const each = 300 // tokens that a call really uses; its worst case is 350 or so
	for _, c := range []struct {
		tokens int
		cost   float64
		flag   string
	}{{10*each + 100, 0, "3100 are left [hint: see --max-tokens]"}, {0, (10*each + 100) / 1e6, "0.0031 is left [hint: see --max-cost]"}} {
		synctest.Test(t, func(t *testing.T) {
			settings := config.Model{Prices: config.Prices{Input: 1, Output: 1}}
			client, s := inMemory(t, settings, 40, func(w http.ResponseWriter, _ received) {
				time.Sleep(time.Second)
				complete(w, each-100, 100)
			})
			for run := 1; run <= 2; run++ {
				failed := askAll(t.Context(), client.Within(llm.NewBudget(c.tokens, c.cost, settings.Prices)), 40, 40)
				equal(t, "requests", len(s.seen()), 10*run)
				equal(t, "failures", len(failed), 30)
				for _, err := range failed {
					wantError(t, err, llm.ErrBudget, "needs", c.flag)
				}
			}
		})
	}
}

func TestCallWaitsForRoomThatOthersHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, s := inMemory(t, config.Model{}, 10, slow)
		equal(t, "failures", len(askAll(t.Context(), client.Within(llm.NewBudget(650, 0, config.Prices{})), 10, 10)), 0)
		equal(t, "calls at once", s.takePeak(), 1)
	})
}

func TestRetriesDrawOnTheBudget(t *testing.T) {
	for status, want := range map[int]int{dropped: 2, 500: 8} { // a lost reply may have been charged for
		synctest.Test(t, func(t *testing.T) {
			client, _ := inMemory(t, config.Model{}, 1, always(status, ""))
			reply, err := client.Within(llm.NewBudget(800, 0, config.Prices{})).Complete(t.Context(), question("q"))
			equal(t, "calls", reply.Usage.Calls, want)
			equal(t, "over budget", errors.Is(err, llm.ErrBudget), status == dropped)
		})
	}
}

func TestMoneyCapNeedsPrices(t *testing.T) {
	client, s := inMemory(t, config.Model{}, 1, succeed)
	_, err := client.Within(llm.NewBudget(0, 5, config.Prices{})).Complete(t.Context(), question("q"))
	wantError(t, err, llm.ErrBudget, "model.prices")
	equal(t, "requests", len(s.seen()), 0)
}
