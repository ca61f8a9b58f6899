package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
)

// model is the stand-in behind a hook that can answer in its place.
type model struct {
	*httptest.Server
	mu       sync.Mutex
	gold     []graph.Sample
	server   *standin.Server
	same     func(a, b string) bool
	judge    func(a, b string) string
	hook     func(call, http.ResponseWriter) (answered bool)
	requests []call
}

// call is one chat request. Its passage is empty unless it asks for facts.
type call struct {
	number  int // from 1
	passage string
	body    string
}

func newModel(t testing.TB) *model {
	m := &model{}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	c := call{passage: standin.Passage(body), body: string(body)}
	m.mu.Lock()
	if m.server == nil {
		m.server = standin.New(m.gold)
		m.server.Same, m.server.Judge = m.same, m.judge
	}
	c.number = len(m.requests) + 1
	m.requests = append(m.requests, c)
	server, hook := m.server, m.hook
	m.mu.Unlock()
	if hook == nil || !hook(c, w) {
		server.ServeHTTP(w, r)
	}
}

func (m *model) edit(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	m.server = nil
}

func (m *model) intercept(hook func(call, http.ResponseWriter) bool) {
	m.edit(func() { m.hook = hook })
}

func (m *model) calls() []call {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

// knows teaches the model a sentence's triples, each written "Ilse:Person | runs | Orlo:Company | from=1999", and
// returns the sentence.
func (m *model) knows(sentence string, triples ...string) string {
	sample := graph.Sample{Text: sentence}
	for _, written := range triples {
		parts := strings.Split(written, " | ")
		t := graph.Triple{Predicate: parts[1], Qualifiers: map[string]string{}}
		t.Subject, t.SubjectType, _ = strings.Cut(parts[0], ":")
		t.Object, t.ObjectType, _ = strings.Cut(parts[2], ":")
		for _, qualifier := range parts[3:] {
			name, value, _ := strings.Cut(qualifier, "=")
			t.Qualifiers[name] = value
		}
		sample.Triples = append(sample.Triples, t)
	}
	m.edit(func() { m.gold = append(m.gold, sample) })
	return sentence
}

// says teaches and returns the sentence that a triple spells out.
func (m *model) says(triple string) string {
	parts := strings.Split(triple, " | ")
	subject, _, _ := strings.Cut(parts[0], ":")
	object, _, _ := strings.Cut(parts[2], ":")
	return m.knows(subject+" "+parts[1]+" "+object+".", triple)
}

func reply(w http.ResponseWriter, content, finish string) bool {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{
		"choices": []any{map[string]any{"finish_reason": finish, "message": map[string]any{"role": "assistant", "content": content}}},
		"usage":   map[string]int{"prompt_tokens": 100, "completion_tokens": 10},
	})
	return true
}

func refuse(w http.ResponseWriter, status int, code string) bool {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"error": map[string]string{"code": code, "message": "the server says " + code}})
	return true
}
