package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
)

const responseFormat = "response_format"

// chatBody writes a chat request. go-openai's own would drop a temperature of 0, judge the parameters by the model's
// name whatever the server, parse the JSON Schema for every call, and have no room for model.extra.
func (x *exchange) chatBody() ([]byte, error) {
	c, d := x.call, x.call.dialect
	messages := slices.Clone(c.Messages)
	for i := range messages {
		messages[i].Content = cmp.Or(messages[i].Content, " ") // servers refuse an empty one
	}
	fields := map[string]json.RawMessage{}
	for name, value := range map[string]any{"model": c.model, "messages": messages, "temperature": c.Temperature} {
		var err error
		if fields[name], err = json.Marshal(value); err != nil {
			return nil, fmt.Errorf("write the request: %w", err)
		}
	}
	if d.noTemperature {
		delete(fields, "temperature")
	}
	limit := "max_tokens"
	if d.completionTokens {
		limit = "max_completion_tokens"
	}
	fields[limit] = json.RawMessage(strconv.Itoa(c.cap()))
	if c.responseFormat != nil {
		fields[responseFormat] = c.responseFormat
	}
	if c.OnText != nil {
		fields["stream"], fields["stream_options"] = json.RawMessage("true"), json.RawMessage(`{"include_usage":true}`)
	}
	maps.Copy(fields, x.extra)
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return joinFields(fields), nil
}

// joinFields makes an object of values that are JSON already. json.Marshal would scan each of them again.
func joinFields(fields map[string]json.RawMessage) []byte {
	var pieces [][]byte
	separator := "{"
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		quoted, _ := json.Marshal(name) // strings always marshal
		pieces = append(pieces, fmt.Appendf(nil, "%s%s:", separator, quoted), fields[name])
		separator = ","
	}
	return bytes.Join(append(pieces, []byte("}")), nil)
}

// post sends a body, and decodes a successful response.
func (x *exchange) post(ctx context.Context, path string, body []byte, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, x.of(x.call.model)+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	response, err := x.Do(request)
	if err != nil {
		return err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("status %d", response.StatusCode)
	}
	return json.NewDecoder(response.Body).Decode(into)
}
