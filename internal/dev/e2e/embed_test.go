package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata"
)

// embeds has the model charge a token for each text that it embeds, unless refusing answers the batch.
func (w *world) embeds(refusing func(texts []string, rw http.ResponseWriter) bool) (paid *atomic.Int64) {
	paid = new(atomic.Int64)
	w.config.Model.Embedding = "small"
	w.intercept(func(c call, rw http.ResponseWriter) bool {
		var request struct{ Input []string }
		if json.Unmarshal([]byte(c.body), &request) != nil || request.Input == nil {
			return false
		}
		if n := len(request.Input); !refusing(request.Input, rw) {
			paid.Add(int64(n))
			_, _ = fmt.Fprintf(rw, `{"usage":{"prompt_tokens":%d},"data":[%s]}`, n,
				strings.Join(slices.Repeat([]string{`{"embedding":[1,2]}`}, n), ","))
		}
		return true
	})
	return paid
}

func (w *world) embed() (relata.Embedded, error) {
	return with(w, func(s *relata.Workspace) (relata.Embedded, error) { return s.Embed(w.Context()) })
}

func TestChunksThatTheEmbeddingModelRejectsDoNotStopTheOthers(t *testing.T) {
	w := newWorld(t)
	w.files(10)
	w.write("long.txt", strings.Repeat("The mill stands by the river. ", 50))
	w.write("banned.txt", "This is forbidden.")
	w.embeds(func(texts []string, rw http.ResponseWriter) bool {
		if slices.Contains(texts, "This is forbidden.") {
			return refuse(rw, http.StatusBadRequest, "content_filter")
		}
		return slices.ContainsFunc(texts, func(text string) bool { return len(text) > 500 }) &&
			refuse(rw, http.StatusBadRequest, "a text has more than 512 tokens")
	})
	w.holds(strings.Join(w.ingest().Warnings, "\n"), "only its start was embedded")
	again, err := w.embed()
	w.must(err)
	w.equal("the chunks and tokens of another run", []int{again.Chunks, again.Usage.InputTokens}, []int{0, 1})
	w.embeds(func([]string, http.ResponseWriter) bool { return false })
	last, err := w.embed()
	w.must(err)
	w.equal("the chunks that were left", last.Chunks, 1)
}

func TestEmbeddingThatStopsKeepsWhatItPaidFor(t *testing.T) {
	const chunks = 40 // more than a batch
	w := newWorld(t)
	w.files(chunks)
	w.ingest()
	before := w.status().Usage.InputTokens
	var requests atomic.Int64
	paid := w.embeds(func(_ []string, rw http.ResponseWriter) bool {
		return requests.Add(1) == 3 && refuse(rw, http.StatusTooManyRequests, "insufficient_quota")
	})
	first, err := w.embed()
	w.fails(err, relata.ErrIncomplete, "quota")
	w.equal("the cost in the status", w.status().Usage.InputTokens-before, int(paid.Load()))
	second, err := w.embed()
	w.must(err)
	// Each run also embeds one word, to learn the vectors' size.
	w.equal("chunks, and texts paid for", []int{first.Chunks + second.Chunks, int(paid.Load())}, []int{chunks, chunks + 2})
}
