package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/relata/relata"
)

func TestProgressSaysWhatItIsWaitingFor(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says("Ilse Roth:Person | runs | Orlo Mills:Company"))
	explained := make(chan struct{})
	w.intercept(func(c call, rw http.ResponseWriter) bool {
		if c.number == 1 {
			rw.Header().Set("Retry-After", "1")
			return refuse(rw, http.StatusTooManyRequests, "rate_limit_exceeded")
		}
		select {
		case <-explained:
		case <-time.After(20 * time.Second):
		}
		return false
	})
	var shown strings.Builder
	answer := sync.OnceFunc(func() { close(explained) })
	_, err := w.try(relata.RunOptions{Progress: func(p relata.Progress) {
		if w.must(json.NewEncoder(&shown).Encode(p)); strings.Contains(shown.String(), "the model's reply") {
			answer()
		}
	}})
	w.must(err)
	w.holds(shown.String(), "asked for a pause (429 Too Many Requests)", `"waiting":"for the model's reply`)
	w.has("Ilse Roth | runs | Orlo Mills")
}
