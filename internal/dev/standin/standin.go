// Package standin is a stand-in model for tests and benchmarks: an OpenAI-compatible server that answers from labelled
// samples. It says nothing about quality, and is never part of the relata binary.
package standin

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

const maxRequest = 32 << 20

// Server answers under any path prefix. Set its fields before it serves.
type Server struct {
	// Latency delays each chat reply.
	Latency time.Duration
	// Same decides whether two names are one entity. Without it, the answer is "unsure". It is not asked about the first and
	// last pairs of a request, which test the judge.
	Same func(a, b string) bool
	// Judge, if set, gives the answer on two names or predicates, or "" for the usual one.
	Judge func(a, b string) string

	gold  *gold
	calls atomic.Int64
}

// New returns a server that knows the samples.
func New(samples []graph.Sample) *Server { return &Server{gold: newGold(samples)} }

// Calls counts the chat requests so far.
func (s *Server) Calls() int { return int(s.calls.Load()) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		s.chat(w, r)
	case strings.HasSuffix(r.URL.Path, "/models"):
		send(w, http.StatusOK, json.RawMessage(`{"object":"list","data":[{"id":"standin","object":"model"}]}`))
	default:
		refuse(w, http.StatusNotFound, "the stand-in serves /chat/completions and /models")
	}
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	s.calls.Add(1)
	due := time.After(s.Latency)
	var req request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&req); err != nil {
		refuse(w, http.StatusBadRequest, "not a chat request: "+err.Error())
		return
	}
	content := s.answer(req)
	used := usage{Output: llm.EstimateTokens(content)}
	for _, m := range req.Messages {
		used.Input += llm.EstimateTokens(m.Content)
	}
	if limit := max(req.MaxTokens, req.MaxCompletionTokens); limit > 0 {
		used.Output = min(used.Output, limit)
	}
	used.Total = used.Input + used.Output
	select {
	case <-due:
	case <-r.Context().Done():
		return
	}
	send(w, http.StatusOK, completion{ID: "standin", Object: "chat.completion", Model: req.Model, Usage: used,
		Choices: []choice{{Message: llm.Message{Role: llm.Assistant, Content: content}, FinishReason: "stop"}}})
}

func (s *Server) verdicts(pairs [][2]graph.Mention, usual string, same func(a, b string) bool) string {
	var reply struct {
		Verdicts []verdict `json:"verdicts"`
	}
	for i, pair := range pairs {
		a, b, answer := pair[0].Name, pair[1].Name, usual
		switch {
		case i == 0 || i == len(pairs)-1:
			answer = "different"
		case same != nil && same(a, b):
			answer = "same"
		case s.Judge != nil:
			answer = cmp.Or(s.Judge(a, b), usual)
		}
		reply.Verdicts = append(reply.Verdicts, verdict{Pair: i + 1, Answer: answer})
	}
	return encode(reply)
}

func (s *Server) answer(req request) string {
	if pairs, ok := req.pairs("Pairs:"); ok {
		return s.verdicts(pairs, "unsure", s.Same)
	}
	if pairs, ok := req.pairs("Pairs of relations:"); ok {
		return s.verdicts(pairs, "different", nil)
	}
	if req.instructs("Design the schema") {
		return req.design()
	}
	if sentences, _ := req.section("Sample:"); len(sentences) > 0 {
		// The summary of a theme is its first sentence.
		return `{"title":"A theme","points":[{"text":` + encode(sentences[0][1]) + `,"sources":[1]}]}`
	}
	p, ok := req.passage()
	switch {
	case req.instructs(`"not_stated"`):
		return `{"action":"not_stated"}`
	case req.instructs(`"judge"`):
		_, statement, _ := strings.Cut(req.Messages[len(req.Messages)-1].Content, "\nStatement: ")
		return `{"action":"judge","parts":[{"subject":` + encode(statement) + `,"verdict":"unknown"}]}`
	case !ok:
		return `{"ok":true}`
	}
	facts := s.gold.facts(p)
	switch {
	case req.instructs(`{"relations":[""]}`):
		relations := []string{}
		for _, f := range facts {
			relations = append(relations, f.Predicate)
		}
		slices.Sort(relations)
		return `{"relations":` + encode(slices.Compact(relations)) + "}"
	case req.instructs("List the facts."):
		return rows(facts)
	case req.instructs(`{"lesson":""}`):
		return `{"lesson":"Give only what the passage states."}`
	case req.instructs("\n- Finish:"):
		return `{"thought":"","tool":"Finish","query":"","facts":` + encode(facts) + "}"
	}
	return `{"facts":` + encode(facts) + "}"
}

// rows is a student's reply.
func rows(facts []fact) string {
	if len(facts) == 0 {
		return "- none"
	}
	var lines []string
	for _, f := range facts {
		fields := []string{f.Subject, f.Predicate, f.Object, f.SubjectType, f.ObjectType}
		for _, q := range f.Qualifiers {
			fields = append(fields, q.Name+"="+q.Value)
		}
		for i, field := range fields {
			fields[i] = strings.NewReplacer(`\`, `\\`, "|", `\|`, "\n", " ").Replace(field)
		}
		lines = append(lines, "- "+strings.Join(fields, " | "))
	}
	return strings.Join(lines, "\n")
}

func (r request) instructs(words string) bool {
	return slices.ContainsFunc(r.Messages, func(m llm.Message) bool {
		return m.Role == llm.System && strings.Contains(m.Content, words)
	})
}

type verdict struct {
	Pair   int    `json:"pair"`
	Answer string `json:"answer"`
}

type completion struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
	Usage   usage    `json:"usage"`
}

type choice struct {
	Index        int         `json:"index"`
	Message      llm.Message `json:"message"`
	FinishReason string      `json:"finish_reason"`
}

type usage struct {
	Input  int `json:"prompt_tokens"`
	Output int `json:"completion_tokens"`
	Total  int `json:"total_tokens"`
}

func encode(v any) string {
	data, _ := json.Marshal(v) // plain structs, which always encode
	return string(data)
}

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

func refuse(w http.ResponseWriter, status int, message string) {
	send(w, status, json.RawMessage(`{"error":{"message":`+encode(message)+`}}`))
}
