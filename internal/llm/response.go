package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/relata/relata/graph"
)

func (x *exchange) complete(ctx context.Context) (result, error) {
	body, err := x.chatBody()
	if err != nil {
		return result{}, err
	}
	var response openai.ChatCompletionResponse
	err = x.post(ctx, "/chat/completions", body, &response)
	var r result
	r.Usage = reported(response.Usage)
	if err != nil || len(response.Choices) == 0 || response.Choices[0].FinishReason == "error" {
		return x.unanswered(r, err)
	}
	x.answered.Store(true)
	choice := response.Choices[0]
	r.Content, r.Truncated = choice.Message.Content, choice.FinishReason == openai.FinishReasonLength
	for _, part := range choice.Message.MultiContent {
		r.Content += part.Text
	}
	if strings.TrimSpace(r.Content) == "" {
		r.Content = cmp.Or(choice.Message.ReasoningContent, x.reasoning())
		r.Reasoned = r.Content != ""
	}
	cut := x.promptWasCut(r.Usage.InputTokens)
	r.Usage.InputTokens = cmp.Or(r.Usage.InputTokens, x.call.input)
	if r.Usage.OutputTokens == 0 {
		r.Usage.OutputTokens = min(EstimateTokens(r.Content), x.call.cap())
	}
	switch {
	case choice.Message.Refusal != "":
		err = fmt.Errorf("%w: %s", ErrRefused, x.quote(choice.Message.Refusal))
	case strings.HasPrefix(string(choice.FinishReason), string(openai.FinishReasonContentFilter)):
		err = fmt.Errorf("%w: its content filter stopped the reply", ErrRefused)
	case cut:
		err = fmt.Errorf("%w: about %d tokens were sent, and the server silently cut them to %d%s",
			ErrTooLong, x.call.input, r.Usage.InputTokens, contextAdvice)
	default:
		return r, nil
	}
	return result{Reply: Reply{Usage: r.Usage}}, err
}

// unanswered reads a response with no reply in it. Some providers report a reply that was cut off or malformed as a
// bad request. The model did the work then, so its tokens are estimated.
func (x *exchange) unanswered(r result, err error) (result, error) {
	e := readError(x.body)
	if content, cut := e.cut(); cut && x.status != 0 {
		x.answered.Store(true)
		r.Usage = graph.Usage{InputTokens: x.call.input, OutputTokens: x.call.cap()}
		r.Content, r.Truncated = content, true
		return r, nil
	}
	invalid := x.status == http.StatusBadRequest || x.status == http.StatusUnprocessableEntity
	switch {
	case e.generation != nil:
		r.Usage = graph.Usage{InputTokens: x.call.input, OutputTokens: min(EstimateTokens(*e.generation), x.call.cap())}
	case invalid && x.call.OnText != nil:
		// Streaming is a nicety, so it is the first thing to go.
		x.call.OnText = nil
		return r, &failure{error: errors.New("the server refused a streamed request"), adapted: true}
	}
	return r, x.explain(err)
}

func reported(u openai.Usage) graph.Usage {
	usage := graph.Usage{InputTokens: max(u.PromptTokens, 0), OutputTokens: max(u.CompletionTokens, 0)}
	if usage.InputTokens > 0 && usage.OutputTokens > 0 {
		// Some providers charge for reasoning, but count it only in the total.
		usage.OutputTokens = max(usage.OutputTokens, u.TotalTokens-usage.InputTokens)
	}
	if details := u.PromptTokensDetails; details != nil && details.CachedTokens > 0 {
		usage.CachedTokens = details.CachedTokens
		if usage.CachedTokens > usage.InputTokens { // so the count was of uncached tokens only
			usage.InputTokens += usage.CachedTokens
			usage.OutputTokens = max(u.CompletionTokens, 0)
		}
	}
	return usage
}

// reasoning reads the field that Ollama, vLLM and OpenRouter use in place of reasoning_content.
func (x *exchange) reasoning() string {
	var response struct {
		Choices []struct{ Message struct{ Reasoning string } }
	}
	if json.Unmarshal(x.body, &response) != nil || len(response.Choices) == 0 {
		return ""
	}
	return response.Choices[0].Message.Reasoning
}

// promptWasCut reports whether the server read only part of the prompt. A low count alone proves nothing, since some
// servers leave out cached tokens. It must also look like the size of a context, or like half of one, which is what
// newer versions of Ollama keep.
func (x *exchange) promptWasCut(count int) bool {
	const slack = 4
	longest := x.longest.Load()
	for int64(count) > longest && !x.longest.CompareAndSwap(longest, int64(count)) {
		longest = x.longest.Load()
	}
	near := func(size, from int) bool { return count+slack >= from && (count+slack)%size <= 2*slack }
	round := count == 512 || near(1024, 1024) || near(1000, 2000)
	if !round || longest > 2*int64(count+slack) {
		return false
	}
	least := 0
	for _, m := range x.call.Messages {
		least += fewestTokens(m.Content)
	}
	return count < least
}

func (x *exchange) embed(ctx context.Context) (result, error) {
	response, err := x.client().CreateEmbeddings(ctx, openai.EmbeddingRequest{
		Input: x.call.texts, Model: openai.EmbeddingModel(x.call.model),
	})
	if err != nil || len(response.Data) == 0 {
		return result{}, x.explain(err)
	}
	x.answered.Store(true)
	r := result{vectors: make([][]float32, len(x.call.texts))}
	r.Usage.InputTokens = cmp.Or(max(response.Usage.PromptTokens, 0), x.call.input)
	numbered := response.Data[0].Index != response.Data[len(response.Data)-1].Index
	found := 0
	for i, item := range response.Data {
		if numbered {
			i = item.Index
		}
		if i >= 0 && i < len(r.vectors) && r.vectors[i] == nil && len(item.Embedding) > 0 {
			r.vectors[i] = item.Embedding
			found++
		}
	}
	if found != len(r.vectors) || found != len(response.Data) {
		err := fmt.Errorf("%s did not send one embedding for each of %d texts", x.base, len(r.vectors))
		return r, &failure{error: err, transient: true}
	}
	return r, nil
}
