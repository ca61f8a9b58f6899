package llm_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
)

func TestFailuresAreToldApart(t *testing.T) {
	for _, c := range []struct {
		name   string
		status int
		body   string
		kind   error
		calls  int
		words  string
	}{
		{"no choices", 200, `{"choices":[]}`, nil, 8, `{"choices":[]}; check the base URL`},
		{"only an error", 200, `{"error":{"message":"no upstream"}}`, nil, 8, `no upstream"}}; check the base URL`},
		{"a page", 200, "<html>\n\x1bSign in</html>",
			llm.ErrUnavailable, 1, "Sign in</html>; that is not a model's reply"},
		{"LM Studio without /v1", 200, `{"error":"Unexpected endpoint or method."}`, llm.ErrUnavailable, 1, "base URL"},
		{"OpenRouter late", 200, `{"choices":[{"finish_reason":"error","error":{"code":502,"message":"down"}}]}`,
			nil, 8, "down"},
		{"Azure filter", 400, `{"error":{"code":"content_filter","message":"filtered"}}`,
			llm.ErrRefused, 1, "filtered"},
		{"OpenRouter filter", 403, `{"error":{"code":403,"message":"input was flagged"}}`,
			llm.ErrRefused, 1, "flagged"},
		{"refusal", 200, `{"choices":[{"message":{"refusal":"I cannot"}}]}`, llm.ErrRefused, 1, "I cannot"},
		{"filtered reply", 200, `{"choices":[{"finish_reason":"content_filter"}]}`, llm.ErrRefused, 1, "filter"},
		{"OpenAI context", 400, `{"error":{"code":"context_length_exceeded","message":"x"}}`,
			llm.ErrTooLong, 1, "chunk_size"},
		{"vLLM context", 400, `{"object":"error","message":"'max_tokens' is too large; maximum context length is 9"}`,
			llm.ErrTooLong, 1, "--max-model-len"},
		{"llama.cpp context", 500, `{"error":{"message":"the request exceeds the available context size"}}`,
			llm.ErrTooLong, 1, "--ctx-size"},
		{"quota", 429, `{"error":{"type":"insufficient_quota","message":"x"}}`, llm.ErrUnavailable, 1, "again"},
		{"credits", 402, `{"error":{"code":402,"message":"x"}}`, llm.ErrUnavailable, 1, "add credit"},
		{"deployment", 404, `{"error":{"code":"DeploymentNotFound","message":"x"}}`,
			llm.ErrUnavailable, 1, "RELATA_MODEL"},
		{"Gemini's key", 400, `[{"error":{"code":400,"message":"API key not valid."}}]`,
			llm.ErrUnavailable, 1, "400: API key not valid.; check OPENAI_API_KEY"},
		{"Gemini's day", 429, `[{"error":{"message":"x","details":[{"retryDelay":"5s"},` +
			`{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]}]}}]`, llm.ErrUnavailable, 1, "day's quota"},
		{"Groq's generation", 400, `{"error":{"code":"json_validate_failed","message":"Failed to generate JSON.",` +
			`"failed_generation":"Sure!"}}`, nil, 8, "Failed to generate JSON"},
		{"gateway", 502, "<h1>Bad Gateway</h1>", nil, 8, "after 8 attempts"},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, s := inMemory(t, config.Model{}, 1, always(c.status, c.body))
				reply, err := client.Complete(t.Context(), question("q"))
				wantError(t, err, c.kind, c.words)
				equal(t, "requests", len(s.seen()), c.calls)
				equal(t, "calls", reply.Usage.Calls, c.calls)
				equal(t, "wasted", reply.Usage.WastedTokens, reply.Usage.InputTokens+reply.Usage.OutputTokens)
				equal(t, "has control characters", strings.ContainsAny(err.Error(), "\n\x1b"), false)
			})
		})
	}
}

func TestRefusalCostsOnlyItsOwnRequest(t *testing.T) {
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
		if r.prompt() == "2" {
			fail(w, 400, "blocked by the content management policy")
			return
		}
		succeed(w, r)
	})
	failed := askAll(t.Context(), client, 5, 1)
	wantError(t, failed[2], llm.ErrRefused)
	equal(t, "failures", len(failed), 1)
	equal(t, "requests", len(s.seen()), 5)
}

func TestLostKeyOrQuotaStopsAtOnceUntilTheNextRun(t *testing.T) {
	for status, message := range map[int]string{401: "bad key", 429: "insufficient_quota"} {
		client, s := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
			if r.N == 4 {
				fail(w, status, message)
				return
			}
			succeed(w, r)
		})
		failed := askAll(t.Context(), client.Within(nil), 10, 1)
		equal(t, "failures", len(failed), 7)
		wantError(t, failed[9], llm.ErrUnavailable, message, "try again")
		equal(t, "requests", len(s.seen()), 4)
		mustAsk(t, client.Within(nil), question("q"))
	}
}

func TestClosedPortIsUnavailable(t *testing.T) {
	socket := httptest.NewServer(http.NotFoundHandler())
	socket.Close()
	base := strings.Replace(socket.URL, "//", "//me:hunter2@", 1) + "/v1?key=hunter2"
	reply, err := newClient(t, config.Model{BaseURL: base}, 1).Complete(t.Context(), question("q"))
	wantError(t, err, llm.ErrUnavailable, socket.URL+"/v1", "OPENAI_BASE_URL")
	equal(t, "calls", reply.Usage.Calls, 3)
	equal(t, "shows the password", strings.Contains(err.Error(), "hunter2"), false)
}

func TestEchoedSecretsAreHidden(t *testing.T) {
	for _, settings := range []config.Model{
		{BaseURL: "http://model.test/v1", APIKey: "sk-hunter2"},
		{BaseURL: "http://me:hunter2@model.test/v1?key=hunter2-too"},
	} {
		client, _ := inMemory(t, settings, 1, func(w http.ResponseWriter, r received) {
			_, password, _ := r.BasicAuth()
			fail(w, 401, "refused "+r.Header.Get("Authorization")+" "+password+" "+r.URL.RawQuery)
		})
		_, err := client.Complete(t.Context(), question("q"))
		wantError(t, err, llm.ErrUnavailable, "[hidden]")
		equal(t, err.Error(), strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "bWU6"), false)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
		http.Redirect(w, r.Request, "/elsewhere", http.StatusTemporaryRedirect)
	})
	_, err := client.Complete(t.Context(), question("q"))
	wantError(t, err, llm.ErrUnavailable, "/elsewhere")
	equal(t, "requests", len(s.seen()), 1)
}

func TestEndlessReplyIsRefused(t *testing.T) {
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, _ received) {
		for block := strings.Repeat(" ", 1<<16); ; {
			if _, err := io.WriteString(w, block); err != nil {
				return
			}
		}
	})
	_, err := client.Complete(t.Context(), question("q"))
	wantError(t, err, nil, "16 MiB")
	equal(t, "requests", len(s.seen()), 1)
}

func TestSilentlyCutPromptIsNoticed(t *testing.T) {
	english := strings.Repeat("Orlo sells steel to the bank. ", 860) // about 6,000 tokens
	for _, c := range []struct {
		name, text        string
		earlier, reported int
		cut               bool
	}{
		{"cut to the context", english, 0, 2048, true},
		{"cut to half of it", english, 4000, 2050, true},
		{"cut to a decimal size", english, 0, 3000, true},
		{"Chinese, cut", strings.Repeat("茶厂开门。", 2000), 0, 2048, true},
		{"whole", english, 0, 6144, false},
		{"no usage", english, 0, 0, false},
		{"only uncached tokens", english, 0, 311, false},
		{"uncached tokens, round by chance", english, 6100, 1024, false},
		{"Hindi, with a good tokenizer", strings.Repeat("यह एक वाक्य है। ", 400), 0, 2048, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			client, _ := inMemory(t, config.Model{}, 1, func(w http.ResponseWriter, r received) {
				complete(w, []int{c.earlier, c.reported}[r.N-1], 5)
			})
			mustAsk(t, client, question("earlier"))
			reply, err := client.Complete(t.Context(), question(c.text))
			if !c.cut {
				equal(t, "error", err, nil)
				return
			}
			wantError(t, err, llm.ErrTooLong, "OLLAMA_CONTEXT_LENGTH", "num_ctx")
			equal(t, "content", reply.Content, "")
			equal(t, "wasted", reply.Usage.WastedTokens, c.reported+5)
		})
	}
}
