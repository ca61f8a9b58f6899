package llm_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
)

// received is a request as a server saw it.
type received struct {
	*http.Request
	N      int // from 1
	At     time.Time
	Raw    string
	Fields map[string]json.RawMessage
	Body   struct {
		Model       string
		Messages    []llm.Message
		Input       []string
		MaxTokens   int `json:"max_tokens"`
		Temperature float64
		Format      struct {
			Type   string
			Schema struct{ Strict bool } `json:"json_schema"`
		} `json:"response_format"`
	}
}

func (r received) prompt() string { return r.Body.Messages[len(r.Body.Messages)-1].Content }

type handler func(w http.ResponseWriter, r received)

// server records requests and answers them with its handler, over a socket or as an http.RoundTripper.
type server struct {
	handle handler

	mu           sync.Mutex
	requests     []received
	active, peak int
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r := received{Request: request, At: time.Now()}
	if request.Body != nil {
		body, _ := io.ReadAll(request.Body)
		r.Raw = string(body)
		_ = json.Unmarshal(body, &r.Body)
		_ = json.Unmarshal(body, &r.Fields)
	}
	s.mu.Lock()
	r.N = len(s.requests) + 1
	s.requests = append(s.requests, r)
	s.active++
	s.peak = max(s.peak, s.active)
	s.mu.Unlock()
	s.handle(w, r)
	s.mu.Lock()
	s.active--
	s.mu.Unlock()
}

// dropped is the status with which a handler has RoundTrip lose the connection.
const dropped = 999

func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, request)
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	if w.Code == dropped {
		return nil, io.ErrUnexpectedEOF
	}
	return w.Result(), nil
}

func (s *server) seen() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// takePeak returns the most requests that were in hand at once since it was last called.
func (s *server) takePeak() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	peak := s.peak
	s.peak = 0
	return peak
}

// listening connects a client to a loopback server. BaseURL is a path on it, /v1 by default.
func listening(t testing.TB, settings config.Model, h handler) (*llm.Client, *server) {
	s := &server{handle: h}
	socket := httptest.NewServer(s)
	t.Cleanup(socket.Close)
	settings.BaseURL = socket.URL + cmp.Or(settings.BaseURL, "/v1")
	return newClient(t, settings, 4), s
}

// inMemory connects a client to a server with no network between them, so that synctest's clock can be used.
func inMemory(t testing.TB, settings config.Model, concurrency int, h handler) (*llm.Client, *server) {
	s := &server{handle: h}
	settings.HTTPClient = &http.Client{Transport: s}
	if settings.APIKey == "" {
		settings.BaseURL = cmp.Or(settings.BaseURL, "http://model.test/v1")
	}
	return newClient(t, settings, concurrency), s
}

func newClient(t testing.TB, settings config.Model, concurrency int) *llm.Client {
	t.Helper()
	settings.Name = cmp.Or(settings.Name, "team-default")
	client, err := llm.New(settings, concurrency)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

const answer = `{"facts":[]}`

func complete(w http.ResponseWriter, input, output int) {
	respond(w, 200, fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":"stop"}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, answer, input, output))
}

func finish(w http.ResponseWriter, content, reason string, output int) {
	respond(w, 200, fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":20,"completion_tokens":%d}}`, content, reason, output))
}

func succeed(w http.ResponseWriter, _ received) { complete(w, 20, 5) }

func respond(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func fail(w http.ResponseWriter, status int, message string) {
	respond(w, status, fmt.Sprintf(`{"error":{"message":%q}}`, message))
}

func always(status int, body string) handler {
	return func(w http.ResponseWriter, _ received) { respond(w, status, body) }
}

const closedSchema = `{"type":"object","properties":{"zebra":{"type":"string"},"apple":{"type":"array",` +
	`"items":{"type":"integer"},"maxItems":3}},"required":["zebra","apple"],"additionalProperties":false}`

func question(text string) llm.Request {
	return llm.Request{
		Messages: []llm.Message{{Role: llm.User, Content: text}}, Schema: json.RawMessage(closedSchema), MaxTokens: 100,
	}
}

func mustAsk(t testing.TB, model llm.Model, request llm.Request) llm.Reply {
	t.Helper()
	reply, err := model.Complete(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

// askAll has workers ask the questions "0" to "n-1", and returns the errors by question.
func askAll(ctx context.Context, model llm.Model, n, workers int) map[int]error {
	var (
		mu     sync.Mutex
		group  sync.WaitGroup
		failed = map[int]error{}
		next   = make(chan int, n)
	)
	for i := range n {
		next <- i
	}
	close(next)
	for range workers {
		group.Go(func() {
			for i := range next {
				if _, err := model.Complete(ctx, question(strconv.Itoa(i))); err != nil {
					mu.Lock()
					failed[i] = err
					mu.Unlock()
				}
			}
		})
	}
	group.Wait()
	return failed
}

// wantError checks that err is of the kind, or of no kind if that is nil, and that it has all of the words.
func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want %v with %q", kind, words)
	}
	for _, k := range []error{
		llm.ErrRefused, llm.ErrTooLong, llm.ErrUnavailable, llm.ErrBudget, llm.ErrEmpty, llm.ErrTruncated,
	} {
		if errors.Is(err, k) != errors.Is(kind, k) {
			t.Errorf("error %q; want the kind %v", err, kind)
		}
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q lacks %q", err, word)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v; want %+v", what, got, want)
	}
}
