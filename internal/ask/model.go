package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/internal/llm"
)

const (
	// repairs is how often a faulty reply to a simple task goes back to the model.
	repairs = 2
	// The client raises these caps on a reply if it is cut off.
	pickTokens  = 100
	replyTokens = 1000
)

// faulty is a reply that came but cannot be used.
type faulty struct {
	error
	content string
}

func (f faulty) Unwrap() error { return f.error }

func isFaulty(err error) bool {
	_, is := errors.AsType[faulty](err)
	return is
}

// call decodes one reply.
func (j *job) call(ctx context.Context, request llm.Request, into any, keys ...string) error {
	if j.Model == nil {
		return errNoModel
	}
	request.MaxTokens = cmp.Or(request.MaxTokens, j.MaxReplyTokens, replyTokens)
	reply, err := j.Model.Complete(ctx, request)
	if err == nil {
		if err = llm.Decode(reply, into, keys...); err != nil {
			reply.Usage.WastedTokens = reply.Usage.InputTokens + reply.Usage.OutputTokens
			err = faulty{err, reply.Content}
		}
	}
	j.usage.Add(reply.Usage)
	return err
}

// insist repeats a request, with the fault, until its reply passes check. The last fault is returned as faulty.
func insist[T any](ctx context.Context, j *job, request llm.Request, key string, check func(T) error) (T, error) {
	for try := 0; ; try++ {
		var reply T
		err := j.call(ctx, request, &reply, key)
		if err == nil {
			if err = check(reply); err != nil {
				err = faulty{err, jsonText(reply)}
			}
		}
		fault, is := errors.AsType[faulty](err)
		if !is || try == repairs {
			return reply, err
		}
		request.Messages = replying(request.Messages, clip(fault.content, 1000),
			"That is wrong: "+err.Error()+". Reply again.")
	}
}

// replying adds the model's reply to a conversation, and what it is told in return.
func replying(messages []llm.Message, reply, feedback string) []llm.Message {
	return append(slices.Clip(messages),
		llm.Message{Role: llm.Assistant, Content: cmp.Or(reply, "{}")}, llm.Message{Role: llm.User, Content: feedback})
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func flat(text string) string { return strings.Join(strings.Fields(text), " ") }

func jsonText(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // only texts, finite numbers, and lists and structs of them come here
	return strings.TrimSpace(b.String())
}

// JSON Schemas are built as text, because a grammar follows the order of their properties. They keep to the few
// keywords that every provider takes.
const (
	anyText     = `{"type":"string"}`
	wholeNumber = `{"type":"integer"}`
	truth       = `{"type":"boolean"}`
)

func enum(choices []string) string { return `{"type":"string","enum":` + jsonText(choices) + `}` }
func list(of string) string        { return `{"type":"array","items":` + of + `}` }

// object takes pairs of name and schema. A name that ends in "?" is optional.
func object(pairs ...string) string {
	var properties, required []string
	for pair := range slices.Chunk(pairs, 2) {
		name, optional := strings.CutSuffix(pair[0], "?")
		if properties = append(properties, jsonText(name)+":"+pair[1]); !optional {
			required = append(required, name)
		}
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`,
		strings.Join(properties, ","), jsonText(required))
}
