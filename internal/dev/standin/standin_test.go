package standin_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/llm"
)

var gold = []graph.Sample{
	{Text: "Ilse runs Orlo . Orlo is in Velm .", Triples: []graph.Triple{
		{Subject: "Ilse", Predicate: "runs", Object: "Orlo"}, {Subject: "Orlo", Predicate: "in", Object: "Velm"},
	}},
	{Text: "林小禾在青岚茶厂工作", Triples: []graph.Triple{{Subject: "林小禾", Predicate: "at", Object: "青岚茶厂"}}},
	{Text: "The guests were Ana, Piet, Joost, Marit and Sanne, who knows Joost.", Triples: []graph.Triple{
		{Subject: "Sanne", Predicate: "knows", Object: "Joost"},
	}},
}

// body is a request whose user turns are the given ones.
func body(t *testing.T, turns ...string) []byte {
	t.Helper()
	request := struct {
		Messages  []llm.Message `json:"messages"`
		MaxTokens int           `json:"max_tokens"`
	}{MaxTokens: 5}
	for _, turn := range turns {
		request.Messages = append(request.Messages, llm.Message{Role: llm.User, Content: turn})
	}
	data, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func serve(server *standin.Server, path string, body []byte) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	server.ServeHTTP(response, httptest.NewRequest(http.MethodPost, path, bytes.NewReader(body)))
	return response
}

func chat(t *testing.T, server *standin.Server, turns ...string) string {
	t.Helper()
	var reply struct {
		Choices []struct{ Message llm.Message }
		Usage   struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		}
	}
	response := serve(server, "/any/chat/completions", body(t, turns...))
	if err := json.Unmarshal(response.Body.Bytes(), &reply); err != nil {
		t.Fatal(err)
	}
	if reply.Usage.Input == 0 || reply.Usage.Output == 0 || reply.Usage.Output > 5 {
		t.Errorf("usage %+v under a cap of 5", reply.Usage)
	}
	return reply.Choices[0].Message.Content
}

func TestRepliesComeFromSamplesThatShareASentence(t *testing.T) {
	server := standin.New(gold)
	for passage, want := range map[string][]string{
		"[1] Ilse runs Orlo.\n[2] Orlo is in Velm.":   {"runs", "in"},
		"[1] Ilse runs Orlo.":                         {"runs"},
		"[1] Ilse has left.\n[2] Orlo is in Velm.":    {"runs", "in"},
		"[under] Velm\n[1] Ilse runs Orlo.":           {"runs", "in"},
		"[1] Ilse and Orlo and Velm.":                 nil,
		"[1] 标题 林小禾在青岚茶厂工作 结束":                        {"at"},
		"[1] The guests\n[1] Sanne, who knows Joost.": {"knows"},
	} {
		var reply struct{ Facts []graph.Triple }
		content := chat(t, server, "Passage:\n[1] Orlo is in Velm.", "Passage:\n"+passage, "Observation: none")
		if err := json.Unmarshal([]byte(content), &reply); err != nil || reply.Facts == nil {
			t.Fatalf("reply %s: %v", content, err)
		}
		var got []string
		for _, fact := range reply.Facts {
			got = append(got, fact.Predicate)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", passage, got, want)
		}
	}
}

func TestPassageIsTheTextUnderExtraction(t *testing.T) {
	request := body(t, "Passage:\n[1] A sample.",
		"Guidelines:\n- Be brief.\nPassage:\n[under] Staff\n[1] One.\n[2] Two.")
	if got := standin.Passage(request); got != "One. Two." {
		t.Errorf("passage %q", got)
	}
	if got := standin.Passage(body(t, "Hello")); got != "" {
		t.Errorf("passage %q in a request without one", got)
	}
}

func TestOtherRequests(t *testing.T) {
	server := standin.New(gold)
	if got := chat(t, server, "Are you there?"); got != `{"ok":true}` {
		t.Errorf("a probe got %s", got)
	}
	pairs := "Pairs:" + strings.Repeat("\n"+`[1] [{"name":"Orlo"},{"name":"Orlo"}]`, 3)
	if got := chat(t, server, pairs); strings.Count(got, "different") != 2 || !strings.Contains(got, "unsure") {
		t.Errorf("three pairs got %s", got)
	}
	if got := serve(server, "/v1/models", nil).Body.String(); !strings.Contains(got, `"id":"standin"`) {
		t.Errorf("models: %s", got)
	}
	if code := serve(server, "/chat/completions", []byte("{")).Code; code != http.StatusBadRequest {
		t.Errorf("a broken request got status %d", code)
	}
	if server.Calls() != 3 {
		t.Errorf("%d calls", server.Calls())
	}
}

func TestLatencyDelaysEachReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := standin.New(gold)
		server.Latency = time.Minute
		start := time.Now()
		chat(t, server, "Hello")
		if waited := time.Since(start); waited != time.Minute {
			t.Errorf("waited %v", waited)
		}
	})
}
