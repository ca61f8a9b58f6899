package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

func streamed(response *http.Response) bool {
	return response.StatusCode == http.StatusOK &&
		strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
}

// event is one piece of a streamed reply.
type event struct {
	Choices []struct {
		Delta struct {
			Content, Refusal, Reasoning string
			ReasoningContent            string `json:"reasoning_content"`
		}
		FinishReason openai.FinishReason `json:"finish_reason"`
	}
	Usage *openai.Usage
	Error any
}

// collect reads a streamed reply, and returns the body that the server would have sent had it not streamed.
func collect(stream io.Reader, onText func(string)) ([]byte, error) {
	var content, reasoning, refusal strings.Builder
	var whole openai.ChatCompletionResponse
	var finish openai.FinishReason
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxReplySize)
	for lines.Scan() {
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !ok {
			continue
		} else if string(data) == "[DONE]" {
			if finish == "" {
				finish = openai.FinishReasonStop
			}
			break
		}
		var e event
		if json.Unmarshal(data, &e) != nil || e.Error != nil {
			return bytes.Clone(data), nil // it is explained like any other body without a reply
		}
		if e.Usage != nil {
			whole.Usage = *e.Usage
		}
		for _, choice := range e.Choices {
			reasoning.WriteString(choice.Delta.ReasoningContent + choice.Delta.Reasoning)
			refusal.WriteString(choice.Delta.Refusal)
			if choice.FinishReason != "" {
				finish = choice.FinishReason
			}
			if content.WriteString(choice.Delta.Content); choice.Delta.Content != "" {
				onText(content.String())
			}
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	} else if finish == "" {
		return nil, io.ErrUnexpectedEOF
	}
	whole.Choices = []openai.ChatCompletionChoice{{FinishReason: finish, Message: openai.ChatCompletionMessage{
		Content: content.String(), ReasoningContent: reasoning.String(), Refusal: refusal.String(),
	}}}
	return json.Marshal(whole)
}
