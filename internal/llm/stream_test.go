package llm_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
)

func TestAReplyIsStreamedWhereTheServerCan(t *testing.T) {
	const plain = `{"choices":[{"finish_reason":"stop","message":{"content":"ab"}}],"usage":{"prompt_tokens":7}}`
	for server, want := range map[string][]string{"streams": {"a", "ab"}, "ignores": nil, "refuses": nil} {
		heard := make(chan string, 2)
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			switch asked := strings.Contains(string(body), `"stream":true`); {
			case asked && server == "streams":
				w.Header().Set("Content-Type", "text/event-stream")
				_, _ = fmt.Fprint(w, ": wait\n\n", `data: {"choices":[{"delta":{"content":"a"}}]}`, "\r\n\r\n",
					`data: {"choices":[{"delta":{"content":"b"},"finish_reason":"stop"}]}`, "\n\n",
					`data: {"choices":[],"usage":{"prompt_tokens":7}}`, "\n\ndata: [DONE]\n\n")
			case asked && server == "refuses":
				http.Error(w, `{"error":{"message":"unknown field stream_options"}}`, http.StatusBadRequest)
			default:
				_, _ = fmt.Fprint(w, plain)
			}
		}))
		t.Cleanup(site.Close)
		client, err := llm.New(config.Model{BaseURL: site.URL, Name: "m", Attempts: 1}, 1)
		if err != nil {
			t.Fatal(err)
		}
		reply, err := client.Complete(t.Context(), llm.Request{
			Messages: []llm.Message{{Role: llm.User, Content: "x"}}, OnText: func(text string) { heard <- text },
		})
		close(heard)
		var got []string
		for text := range heard {
			got = append(got, text)
		}
		if err != nil || reply.Content != "ab" || reply.Usage.InputTokens != 7 || !slices.Equal(got, want) {
			t.Errorf("a server that %s: %+v, %v, after %q", server, reply, err, got)
		}
	}
}
