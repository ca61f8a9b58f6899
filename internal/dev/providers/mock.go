// Package providers mocks the servers that docs/models.md lists. Each mock enforces its provider's rules, as documented
// or reported by its users, and takes the content of its replies from another server, such as the stand-in.
package providers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"github.com/relata/relata/internal/llm"
)

// Key is the API key that the mocks accept, and Model the model that they serve.
const (
	Key   = "mock-key"
	Model = "mock-model"
)

// Provider is a server's rules.
type Provider struct {
	Name string
	// Base is the path of OPENAI_BASE_URL.
	Base  string
	Azure bool
	// Reasoning is how many tokens of each reply's cap its model spends before it answers.
	Reasoning int

	path string // of chat requests, if not beneath Base
	key  string // the header that must hold Key, if any
	// check returns the response to a request that breaks a rule, or to the n-th if that is to fail.
	check func(r request, n int64) response
	// cut is the response to a reply that runs into its cap, if that is not a finish_reason of "length".
	cut response
	// reasoningField shows the reasoning, if the provider does.
	reasoningField string
}

type response struct {
	status int // 0 for none
	body   string
}

type request struct {
	Model               string
	Messages            []llm.Message
	Temperature         *float64
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	Format              struct {
		Type string
		JSON struct {
			Schema *schema
			Strict bool
		} `json:"json_schema"`
	} `json:"response_format"`
}

func (r request) limit() int { return max(r.MaxTokens, r.MaxCompletionTokens) }

// Mock is a provider's server.
type Mock struct {
	Provider
	Content http.Handler

	requests, answers atomic.Int64
}

// Answers counts the whole replies so far.
func (m *Mock) Answers() int { return int(m.answers.Load()) }

func (m *Mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := m.respond(r)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, answer.body) // fails only if the client has gone
}

func (m *Mock) respond(r *http.Request) response {
	path := m.path
	if path == "" {
		path = strings.TrimSuffix(m.Base, "/") + "/chat/completions"
	}
	var asked request
	body, err := io.ReadAll(r.Body)
	switch {
	case r.URL.RequestURI() != path:
		return refusal(http.StatusNotFound, "No such path: "+r.URL.Path)
	case m.key != "" && strings.TrimPrefix(r.Header.Get(m.key), "Bearer ") != Key:
		return refusal(http.StatusUnauthorized, "Incorrect API key provided.")
	case err != nil || json.Unmarshal(body, &asked) != nil || len(asked.Messages) == 0:
		return invalid("The body is not a chat request.")
	case asked.Model != Model:
		return refusal(http.StatusNotFound, "The model does not exist.")
	}
	if refused := m.check(asked, m.requests.Add(1)); refused.status != 0 {
		return refused
	}
	if asked.limit() <= m.Reasoning {
		if m.cut.status != 0 {
			return m.cut
		}
		return m.completion(asked, "", "length")
	}
	recorder := httptest.NewRecorder()
	r.Body = io.NopCloser(bytes.NewReader(body))
	m.Content.ServeHTTP(recorder, r)
	var inner struct {
		Choices []struct{ Message llm.Message }
	}
	if json.Unmarshal(recorder.Body.Bytes(), &inner) != nil || len(inner.Choices) == 0 {
		return response{recorder.Code, recorder.Body.String()}
	}
	content := inner.Choices[0].Message.Content
	var value any
	if asked.Format.JSON.Strict && json.Unmarshal([]byte(content), &value) == nil {
		asked.Format.JSON.Schema.complete(value)
		content = encode(value)
	}
	m.answers.Add(1)
	return m.completion(asked, content, "stop")
}

func (m *Mock) completion(asked request, content, finish string) response {
	message := map[string]string{"role": llm.Assistant, "content": content}
	if m.reasoningField != "" {
		message[m.reasoningField] = "Let me think."
	}
	return response{http.StatusOK, encode(map[string]any{
		"choices": []any{map[string]any{"message": message, "finish_reason": finish}},
		"usage": map[string]int{
			"prompt_tokens":     llm.EstimateInput(llm.Request{Messages: asked.Messages}),
			"completion_tokens": min(asked.limit(), m.Reasoning+llm.EstimateTokens(content)),
		},
	})}
}

func refusal(status int, message string) response {
	return response{status, `{"error":{"type":"invalid_request_error","message":` + encode(message) + `}}`}
}

func invalid(message string) response { return refusal(http.StatusBadRequest, message) }

func encode(v any) string {
	text, _ := json.Marshal(v) // maps, lists and strings, which always encode
	return string(text)
}
