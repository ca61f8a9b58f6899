package llm_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
)

func caps(s *server) string {
	var all []int
	for _, r := range s.seen() {
		all = append(all, r.Body.MaxTokens)
	}
	return fmt.Sprint(all)
}

// needing answers once the cap is large enough.
func needing(tokens int, cut handler) handler {
	return func(w http.ResponseWriter, r received) {
		if r.Body.MaxTokens < tokens {
			cut(w, r)
			return
		}
		succeed(w, r)
	}
}

func hiddenReasoning(w http.ResponseWriter, r received) { finish(w, "", "length", r.Body.MaxTokens) }

func rambling(w http.ResponseWriter, r received) {
	finish(w, `{"facts":["`+strings.Repeat("word ", r.Body.MaxTokens), "length", r.Body.MaxTokens)
}

func TestACapThatIsSpentOnReasoningIsRaisedForGood(t *testing.T) {
	for name, cut := range map[string]handler{
		"hidden": hiddenReasoning,
		"hidden, with the start of an answer": func(w http.ResponseWriter, r received) {
			finish(w, `{"facts":[`, "length", r.Body.MaxTokens)
		},
		"OpenAI's 400": always(400, `{"error":{"message":"Could not finish the message because max_tokens or `+
			`model output limit was reached. Please try again with higher max_tokens."}}`),
		"Groq's 400": always(400, `{"error":{"code":"json_validate_failed","message":"Failed to generate JSON.",`+
			`"failed_generation":"max completion tokens reached before generating a valid document"}}`),
		"Groq's 400, with the start of an answer": always(400,
			`{"error":{"code":"json_validate_failed","message":"x","failed_generation":"{\"facts\":["}}`),
	} {
		t.Run(name, func(t *testing.T) {
			client, s := inMemory(t, config.Model{}, 1, needing(1500, cut))
			streamed := question("q")
			streamed.OnText = func(string) {} // a cut is no refusal to stream
			reply := mustAsk(t, client, streamed)
			equal(t, "content", reply.Content, answer)
			equal(t, "wasted", reply.Usage.WastedTokens, reply.Usage.InputTokens+reply.Usage.OutputTokens-25)
			equal(t, "the cut is paid for", reply.Usage.OutputTokens, 105)
			mustAsk(t, client.Within(nil), question("q"))
			equal(t, "caps", caps(s), "[100 8192 8192]")
			equal(t, "formats", formats(s), "strict strict strict")
		})
	}
}

func TestALongAnswerGetsTwoDoublings(t *testing.T) {
	client, s := inMemory(t, config.Model{}, 1, needing(400, rambling))
	mustAsk(t, client, question("q"))
	equal(t, "caps", caps(s), "[100 200 400]")

	client, s = inMemory(t, config.Model{}, 1, rambling)
	_, err := client.Complete(t.Context(), question("q"))
	wantError(t, err, llm.ErrTruncated, "repeat itself")
	equal(t, "caps", caps(s), "[100 200 400]")
}

func TestACutAtTheHighestCapIsAnError(t *testing.T) {
	client, s := inMemory(t, config.Model{MaxReplyTokens: 1000}, 1, hiddenReasoning)
	reply, err := client.Complete(t.Context(), question("q"))
	wantError(t, err, llm.ErrTruncated, "1000", "model.max_reply_tokens")
	equal(t, "caps", caps(s), "[100 1000]")
	equal(t, "wasted", reply.Usage.WastedTokens, 1140)
}

func TestARaisedCapYieldsToTheServersLimits(t *testing.T) {
	for refusal, want := range map[string]string{
		"This model's maximum context length is 3000 tokens.":            "[100 8192 4096 2048]",
		"max_tokens: 8192 > 2500, which is the maximum allowed for this": "[100 8192 2500]",
	} {
		client, s := inMemory(t, config.Model{}, 1, needing(1500, hiddenReasoning))
		reason := s.handle
		s.handle = func(w http.ResponseWriter, r received) {
			if r.Body.MaxTokens > 2500 {
				fail(w, 400, refusal)
				return
			}
			reason(w, r)
		}
		mustAsk(t, client, question("q"))
		equal(t, "caps", caps(s), want)
	}
}

func TestAFailedGenerationIsTriedAgainWarmerAndInTheSameFormat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, s := inMemory(t, config.Model{}, 1, func(w http.ResponseWriter, r received) {
			if r.Body.Temperature == 0 {
				respond(w, 400, `{"error":{"code":"json_validate_failed","failed_generation":"{\"fact\":1}",`+
					`"message":"Generated JSON does not match the expected schema."}}`)
				return
			}
			succeed(w, r)
		})
		equal(t, "content", mustAsk(t, client, question("q")).Content, answer)
		equal(t, "formats", formats(s), "strict strict")
	})
}
