package llm_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

func TestBadSettingsAreNamed(t *testing.T) {
	const url = "http://model.test/v1"
	for _, c := range []struct {
		settings config.Model
		words    []string
	}{
		{config.Model{}, []string{"RELATA_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"}},
		{config.Model{BaseURL: url}, []string{"RELATA_MODEL"}},
		{config.Model{Name: "m", BaseURL: "model.test:11434/v1"}, []string{"OPENAI_BASE_URL"}},
		{config.Model{Name: "m", BaseURL: "http://me:hunter2@model .test"}, []string{"OPENAI_BASE_URL"}},
		{config.Model{Name: "m", APIKey: "hunter2", Azure: true}, []string{"OPENAI_BASE_URL"}},
		{config.Model{Name: "m", APIKey: "hunter2\nX: y"}, []string{"OPENAI_API_KEY"}},
		{config.Model{Name: "m", BaseURL: url, Attempts: -1}, []string{"attempts"}},
		{config.Model{Name: "m", BaseURL: url, Extra: map[string]any{"max_tokens": 9}}, []string{"max_reply_tokens"}},
	} {
		_, err := llm.New(c.settings, 1)
		wantError(t, err, nil, c.words...)
		equal(t, "shows the secret", strings.Contains(err.Error(), "hunter2"), false)
	}
}

func TestEachProviderGetsItsAddressAndKeyHeader(t *testing.T) {
	const (
		azure   = "https://orlo.openai.azure.com"
		classic = azure + "/openai/deployments/extract-2.5/chat/completions?api-version="
	)
	for _, c := range []struct{ base, want, header string }{
		{"", "https://api.openai.com/v1/chat/completions", "Authorization"},
		{" http://model.test/v1/\r\n", "http://model.test/v1/chat/completions", "Authorization"},
		{"http://model.test/api/v1/chat/completions", "http://model.test/api/v1/chat/completions", "Authorization"},
		{azure + "/", classic + "2024-10-21", "Api-Key"},
		{azure + "/openai", classic + "2024-10-21", "Api-Key"},
		{classic + "2025-01-01-preview", classic + "2025-01-01-preview", "Api-Key"},
		{azure + "/openai/v1/", azure + "/openai/v1/chat/completions", "Api-Key"},
	} {
		client, s := inMemory(t, config.Model{BaseURL: c.base, Name: "extract-2.5", APIKey: "secret\n"}, 1, succeed)
		mustAsk(t, client, question("q"))
		r := s.seen()[0]
		equal(t, "URL", r.URL.String(), c.want)
		equal(t, "model", r.Body.Model, "extract-2.5")
		want := map[string]string{"Authorization": "Bearer secret", "Api-Key": "secret"}[c.header]
		equal(t, c.header, r.Header.Get(c.header), want)
		equal(t, "all keys sent", r.Header.Get("Authorization")+r.Header.Get("Api-Key"), want)
	}
}

func TestRequestSaysTemperatureZeroWhateverTheModelsName(t *testing.T) {
	for _, name := range []string{"team-default", "o3-local", "gpt-5", "davinci"} {
		client, s := listening(t, config.Model{Name: name, Extra: map[string]any{"seed": 7}}, succeed)
		mustAsk(t, client, question("q"))
		r := s.seen()[0]
		equal(t, "model", r.Body.Model, name)
		equal(t, "temperature", string(r.Fields["temperature"]), "0")
		equal(t, "max_tokens", string(r.Fields["max_tokens"]), "100")
		equal(t, "seed", string(r.Fields["seed"]), "7")
		equal(t, "schema sent in its order", strings.Contains(r.Raw, closedSchema), true)
	}
}

func TestRequestsAndExtraFieldsReplaceDefaults(t *testing.T) {
	client, s := listening(t, config.Model{Temperature: 0.2, MaxReplyTokens: 50}, succeed)
	warm := question("q")
	warm.Temperature = 0.7
	mustAsk(t, client, question("q"))
	mustAsk(t, client, warm)
	equal(t, "configured", string(s.seen()[0].Fields["temperature"]), "0.2")
	equal(t, "cap", string(s.seen()[0].Fields["max_tokens"]), "50")
	equal(t, "requested", string(s.seen()[1].Fields["temperature"]), "0.7")

	client, s = listening(t, config.Model{Extra: map[string]any{"temperature": 1, "response_format": nil}}, succeed)
	mustAsk(t, client, warm)
	equal(t, "extra", string(s.seen()[0].Fields["temperature"]), "1")
	equal(t, "has a format", strings.Contains(s.seen()[0].Raw, "response_format"), false)
}

func TestUsageIsPricedOrEstimated(t *testing.T) {
	settings := config.Model{Prices: config.Prices{Input: 2, Cached: 1, Output: 10}}
	client, _ := listening(t, settings, always(200, `{"choices":[{"message":{"content":"x"}}],"usage":`+
		`{"prompt_tokens":1000,"completion_tokens":50,"prompt_tokens_details":{"cached_tokens":600}}}`))
	equal(t, "reported", mustAsk(t, client, question("q")).Usage,
		graph.Usage{Calls: 1, InputTokens: 1000, OutputTokens: 50, CachedTokens: 600, Cost: 0.0019})

	client, _ = listening(t, config.Model{}, always(200, `{"choices":[{"message":{"content":"two words"}}]}`))
	equal(t, "estimated", mustAsk(t, client, question("q")).Usage,
		graph.Usage{Calls: 1, InputTokens: llm.EstimateInput(question("q")), OutputTokens: 2})
}

func TestReplyIsReadFromEachShape(t *testing.T) {
	for choice, want := range map[string]llm.Reply{
		`"message":{"content":"a","reasoning_content":"b"}`:         {Content: "a"},
		`"message":{"content":[{"type":"text","text":"a"}]}`:        {Content: "a"},
		`"message":{"content":"a"},"finish_reason":"length"`:        {Content: "a", Truncated: true},
		`"message":{"content":"\n","reasoning_content":"b"}`:        {Content: "b", Reasoned: true},
		`"message":{"content":null,"reasoning":"b"}`:                {Content: "b", Reasoned: true},
		`"message":{"content":""},"finish_reason":"stop","index":0`: {},
	} {
		client, _ := inMemory(t, config.Model{}, 1, always(200, `{"choices":[{`+choice+`}]}`))
		request := question("q")
		request.FixedCap = true
		reply := mustAsk(t, client, request)
		reply.Usage = graph.Usage{}
		equal(t, choice, reply, want)
	}
}

func TestConnectionsAreKept(t *testing.T) {
	var opened atomic.Int32
	socket := httptest.NewUnstartedServer(&server{handle: succeed})
	socket.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	socket.Start()
	defer socket.Close()
	client := newClient(t, config.Model{BaseURL: socket.URL}, 8)
	for range 20 {
		equal(t, "failures", len(askAll(t.Context(), client, 8, 8)), 0)
	}
	if n := opened.Load(); n > 24 {
		t.Errorf("160 requests opened %d connections", n)
	}
}

// TestMain lets the test binary stand in for a token command. Each run prints the next token.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "print-token" {
		runs, _ := os.ReadFile(os.Args[2])
		if err := os.WriteFile(os.Args[2], append(runs, '.'), 0o600); err != nil {
			fmt.Fprintln(os.Stderr, "please log in")
			os.Exit(1)
		}
		fmt.Printf("token-%d\r\n", len(runs)+1)
		return
	}
	m.Run()
}

func TestTokenIsCachedAndRenewedOnce(t *testing.T) {
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	var valid atomic.Int32
	valid.Store(1)
	// A shell would split this name and expand it.
	counter := filepath.Join(t.TempDir(), "runs $HOME")
	settings := config.Model{Azure: true, BaseURL: "/", TokenCommand: []string{os.Args[0], "print-token", counter}}
	client, _ := listening(t, settings, func(w http.ResponseWriter, r received) {
		if sent := r.Header.Get("Authorization"); sent != "Bearer token-"+strconv.Itoa(int(valid.Load())) {
			fail(w, 401, "expired: "+sent)
			return
		}
		succeed(w, r)
	})
	for want := 1; want <= 2; want++ {
		equal(t, "failures", len(askAll(t.Context(), client, 12, 4)), 0)
		runs, _ := os.ReadFile(counter)
		equal(t, "runs", len(runs), want)
		valid.Add(1)
	}
	valid.Store(0)
	reply, err := client.Complete(t.Context(), question("q"))
	wantError(t, err, llm.ErrUnavailable, "token_command")
	equal(t, "calls", reply.Usage.Calls, 2)
	equal(t, "shows the token", strings.Contains(err.Error(), "token-"), false)
}

func TestFailingTokenCommandStopsTheRun(t *testing.T) {
	command := []string{os.Args[0], "print-token", filepath.Join(t.TempDir(), "missing", "runs")}
	client, s := listening(t, config.Model{TokenCommand: command}, succeed)
	_, err := client.Complete(t.Context(), question("q"))
	wantError(t, err, llm.ErrUnavailable, "token_command", "please log in")
	equal(t, "requests", len(s.seen()), 0)
}

func TestProbeReportsTheFormat(t *testing.T) {
	client, _ := listening(t, config.Model{}, refusing("json_schema is not supported", "json_schema"))
	report, err := client.Probe(t.Context(), []json.RawMessage{[]byte(closedSchema)})
	equal(t, "error", err, nil)
	equal(t, "enforced", report.Enforced, false)
	equal(t, "usage", report.Usage, graph.Usage{Calls: 3, InputTokens: 20, OutputTokens: 5})
	equal(t, "says so", strings.Contains(strings.Join(report.StepDowns, ""), "asked only for JSON"), true)
}

func TestProbeSaysWhatToFix(t *testing.T) {
	serve := func(w http.ResponseWriter, r received) {
		switch {
		case !strings.HasPrefix(r.URL.Path, "/v1/"):
			respond(w, 404, "404 page not found")
		case r.Header.Get("Authorization") != "Bearer right":
			fail(w, 401, "Incorrect API key provided")
		case r.URL.Path == "/v1/models":
			respond(w, 200, `{"data":[{"id":"phi4"},{"id":"llama3.2:latest"},{"id":"qwen3:8b"}]}`)
		default:
			fail(w, 404, fmt.Sprintf("model %q not found, try pulling it first", r.Body.Model))
		}
	}
	for want, settings := range map[string]config.Model{
		"ends in /v1":       {BaseURL: "/", APIKey: "right"},
		"OPENAI_API_KEY":    {APIKey: "wrong"},
		`"llama3.2:latest"`: {APIKey: "right", Name: "lama3.2"},
	} {
		client, _ := listening(t, settings, serve)
		_, err := client.Probe(t.Context(), []json.RawMessage{[]byte(closedSchema)})
		wantError(t, err, llm.ErrUnavailable, want)
	}
}

func TestEmbeddingsAreBatchedRetriedAndKeptInOrder(t *testing.T) {
	client, s := listening(t, config.Model{Azure: true, BaseURL: "/"}, func(w http.ResponseWriter, r received) {
		var items []string
		for i := len(r.Body.Input) - 1; i >= 0; i-- {
			items = append(items, fmt.Sprintf(`{"index":%d,"embedding":[%s,1]}`, i, r.Body.Input[i]))
		}
		if r.N == 2 {
			items = items[1:]
		}
		respond(w, 200, `{"usage":{"prompt_tokens":10},"data":[`+strings.Join(items, ",")+"]}")
	})
	texts := make([]string, 70)
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	vectors, usage, err := client.Embed(t.Context(), "small", texts[:0])
	if err != nil || len(vectors) > 0 || usage.Calls > 0 {
		t.Errorf("no texts gave %v, %+v, %v", vectors, usage, err)
	}
	_, _, err = client.Embed(t.Context(), "", texts)
	wantError(t, err, nil, "embedding model")

	vectors, usage, err = client.Embed(t.Context(), "small", texts)
	equal(t, "error", err, nil)
	equal(t, "vectors", len(vectors), 70)
	for i, vector := range vectors {
		equal(t, "vector", vector[0], float32(i))
	}
	equal(t, "usage", usage, graph.Usage{Calls: 4, InputTokens: 40, WastedTokens: 10})
	equal(t, "path", s.seen()[0].URL.Path, "/openai/deployments/small/embeddings")
}

func TestMissingEmbeddingModelLeavesChatWorking(t *testing.T) {
	client, _ := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
		if r.Body.Model == "small" {
			fail(w, 404, "The model `small` does not exist.")
			return
		}
		succeed(w, r)
	})
	_, _, err := client.Embed(t.Context(), "small", []string{"a"})
	wantError(t, err, llm.ErrUnavailable, "embedding model")
	equal(t, "content", mustAsk(t, client, question("q")).Content, answer)
}

type canned struct{}

func (canned) RoundTrip(*http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	complete(w, 1500, 5)
	return w.Result(), nil
}

func BenchmarkComplete(b *testing.B) {
	client := newClient(b, config.Model{BaseURL: "http://model.test", HTTPClient: &http.Client{Transport: canned{}}}, 1)
	request := question(strings.Repeat("Orlo Mills supplies steel to Tarn Bank. ", 150))
	for b.Loop() {
		mustAsk(b, client, request)
	}
}
