package serve_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

// script is a model that gives prepared replies to questions, and leaves the rest to the stand-in.
type script struct {
	mu      sync.Mutex
	replies []string
	prompts []string
	// goOn ends the pause that a reply makes at "…".
	goOn chan struct{}
}

// attach is a setup's change.
func (m *script) attach(s *site, c *config.Config) {
	m.goOn = make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a broken body is no question
		if r.Body = io.NopCloser(bytes.NewReader(body)); !bytes.Contains(body, []byte("not_stated")) {
			s.model.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for i, part := range strings.Split(m.next(s, body), "…") {
			if i > 0 {
				select {
				case <-m.goOn:
				case <-r.Context().Done():
					return
				}
			}
			text, _ := json.Marshal(part)
			_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\n", text)
			w.(http.Flusher).Flush()
		}
		_, _ = io.WriteString(w, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n")
	}))
	s.Cleanup(server.Close)
	s.Cleanup(server.CloseClientConnections)
	c.Model.BaseURL = server.URL
}

// will queues replies. In them, <words> stands for the number of the first source that has the words.
func (m *script) will(replies ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replies = append(m.replies, replies...)
}

func (m *script) next(s *site, body []byte) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var request struct{ Messages []struct{ Content string } }
	if err := json.Unmarshal(body, &request); err != nil || len(m.replies) == 0 {
		s.Errorf("an unexpected question (%v): %s", err, body)
		return `{"action":"not_stated"}`
	}
	prompt, reply := request.Messages[1].Content, m.replies[0]
	m.prompts, m.replies = append(m.prompts, prompt), m.replies[1:]
	return regexp.MustCompile(`<[^<>]+>`).ReplaceAllStringFunc(reply, func(words string) string {
		before, _, found := strings.Cut(prompt, strings.Trim(words, "<>"))
		if !found {
			s.Errorf("no source has %s:\n%s", words, prompt)
		}
		number, _, _ := strings.Cut(before[strings.LastIndex(before, "\n[")+2:], "]")
		return number
	})
}

func (m *script) lastPrompt() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.prompts[len(m.prompts)-1]
}

// answering is a reply of one sentence, which pauses after that if asked to.
func answering(answer, sentence, source, pause string) string {
	return fmt.Sprintf(`{"action":"answer","sentences":[{"text":%q,"sources":[<%s>]}%s],"answer":[%q]}`,
		sentence, source, pause, answer)
}

func TestAnAnswerIsStreamedAsEventsAndAFaultIsTheLast(t *testing.T) {
	t.Parallel()
	model := new(script)
	s := newSite(t, setup{files: corpus, change: model.attach})
	model.will(`{"action":"search","search":["dyes"]}`, answering("Porto", "It is in Porto.", "based in Porto", ""))
	_, reply := s.call("POST /ask/stream", map[string]string{"question": "Where is Tarn Dyes?"})
	want := regexp.MustCompile(`^event: doing\n.*Searching for dyes.*\n\nevent: saying\n.*It is in Porto\. \[1\].*\n\n` +
		`event: answer\n.*"answer":"Porto".*"history".*\n\n$`)
	if !want.MatchString(reply) {
		t.Errorf("the events are:\n%s", reply)
	}
	_, reply = s.call("POST /ask/stream", map[string]any{"question": "Where?", "in": []string{"nowhere"}})
	if !strings.HasPrefix(reply, "event: problem\n") || !strings.Contains(reply, `"status":422`) {
		t.Errorf("the events are:\n%s", reply)
	}
}

func TestOfTwoClientsThatSaveOneNameTheSecondIsTold(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	statuses := make([]int, 2)
	var clients sync.WaitGroup
	for i, name := range []string{"Firms", "firms "} {
		clients.Go(func() {
			statuses[i], _ = s.call("POST /programs?only_new=true", graph.Program{Name: name, Text: suppliers})
		})
	}
	if clients.Wait(); min(statuses[0], statuses[1]) != 200 || max(statuses[0], statuses[1]) != 409 {
		t.Errorf("the statuses are %v", statuses)
	}
	const other = `entities(type="City")`
	fetch[graph.Program](s, "POST /programs", graph.Program{Name: "firms", Text: other})
	if gone := fetch[graph.Program](s, "DELETE /programs/FIRMS", nil); gone.Text != other {
		t.Errorf("a save with no check left %+v", gone)
	}
	s.refused("GET /programs/firms", nil, 404, "not found")
}
