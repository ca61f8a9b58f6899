package serve

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/sse"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

type question struct {
	Question  string           `json:"question" minLength:"1" maxLength:"4000"`
	Votes     int              `json:"votes,omitempty" minimum:"0" doc:"How often the model answers"`
	MaxTokens int              `json:"max_tokens,omitempty" minimum:"0"`
	In        []string         `json:"in,omitempty" maxItems:"100" doc:"Use only the documents that match these patterns"`
	History   []graph.Exchange `json:"history,omitempty" maxItems:"100" doc:"The last answer's history, to follow it up"`
}

type programRun struct {
	Program    string            `json:"program" minLength:"1"`
	Parameters map[string]string `json:"parameters,omitempty"`
	In         []string          `json:"in,omitempty" maxItems:"100" doc:"Use only the documents that match these patterns"`
}

type statement struct {
	Statement string   `json:"statement" minLength:"1" maxLength:"4000"`
	In        []string `json:"in,omitempty" maxItems:"100" doc:"Use only the documents that match these patterns"`
}

type answer struct {
	graph.Answer
	MapPage string           `json:"map_page,omitempty" doc:"A short-lived path that draws the map, and needs no token"`
	History []graph.Exchange `json:"history,omitempty" doc:"Send this with the next question, or with a choice"`
}

func (s *Server) questionRoutes() {
	w := s.workspace
	route(s, operation("POST /ask", "ask", "Answer a question from facts and passages"),
		func(ctx context.Context, in *body[question]) (answer, error) { return s.ask(ctx, in.Body, nil) })
	s.streamRoute()

	route(s, operation("POST /run", "run", "Check a program, and run it"),
		func(ctx context.Context, in *body[programRun]) (answer, error) {
			a, err := w.In(in.Body.In...).Run(ctx, in.Body.Program, in.Body.Parameters)
			return answer{Answer: a, MapPage: s.maps.keep("Places", a)}, err
		})

	route(s, operation("POST /verify", "verify", "Check a statement against facts and passages"),
		func(ctx context.Context, in *body[statement]) (graph.Verification, error) {
			return w.In(in.Body.In...).Verify(ctx, in.Body.Statement)
		})
}

func (s *Server) ask(ctx context.Context, q question, listener relata.Listener) (answer, error) {
	conversation := &relata.Conversation{History: q.History}
	a, err := s.workspace.In(q.In...).Ask(ctx, q.Question,
		relata.AskOptions{Votes: q.Votes, MaxTokens: q.MaxTokens, Conversation: conversation, Listener: listener})
	return answer{Answer: a, MapPage: s.maps.keep(q.Question, a), History: conversation.History}, err
}

// The events that come before a streamed answer.
type (
	doing struct {
		Doing string `json:"doing" doc:"A search, a program or a correction. What was said before it no longer stands"`
	}
	saying struct {
		Sentence string `json:"sentence" doc:"One of the explanation that has passed the checks"`
	}
)

// stream is a relata.Listener. A send fails only if the client has gone, which ends the question's context.
type stream struct{ send sse.Sender }

func (s stream) Doing(action string)    { _ = s.send.Data(doing{action}) }
func (s stream) Saying(sentence string) { _ = s.send.Data(saying{sentence}) }

func (s *Server) streamRoute() {
	op := operation("POST /ask/stream", "ask-stream", "Answer a question in server-sent events, as it is worked out")
	op.Description = "The last event is `answer` or `problem`."
	events := map[string]any{"doing": doing{}, "saying": saying{}, "answer": answer{}, "problem": huma.ErrorModel{}}
	sse.Register(s.api, op, events, func(ctx context.Context, in *body[question], send sse.Sender) {
		if a, err := s.ask(ctx, in.Body, stream{send}); err != nil {
			_ = send.Data(s.problem(ctx, op, err))
		} else {
			_ = send.Data(a)
		}
	})
}

// maps holds the latest answers that have a map. A frame cannot send a token, so an id that cannot be guessed stands
// in for it.
type maps struct {
	mu     sync.Mutex
	latest []keptMap
}

type keptMap struct {
	id, title string
	answer    graph.Answer
}

// keep returns the path of an answer's map, or "" if it has none.
func (m *maps) keep(title string, a graph.Answer) string {
	const most = 32
	if a.Map == nil {
		return ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	kept := keptMap{rand.Text(), title, graph.Answer{Map: a.Map}}
	m.latest = append(slices.Delete(m.latest, 0, max(0, len(m.latest)+1-most)), kept)
	return "/maps/" + kept.id
}

func (m *maps) find(id string) (keptMap, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.latest, func(k keptMap) bool { return k.id == id }); i >= 0 {
		return m.latest[i], true
	}
	return keptMap{}, false
}

func (s *Server) serveMap(w http.ResponseWriter, r *http.Request) {
	// The map brings its own policy. The sandbox gives it an origin of its own, from which the API is out of reach.
	w.Header().Set("Content-Security-Policy", "sandbox allow-scripts; frame-ancestors 'self'")
	kept, ok := s.maps.find(r.PathValue("id"))
	if !ok {
		http.Error(w, "This map has expired. Run its program again.", http.StatusNotFound)
		return
	}
	var html bytes.Buffer
	if err := s.workspace.WriteMap(&html, kept.title, kept.answer); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = html.WriteTo(w) // fails only if the client has gone
}
