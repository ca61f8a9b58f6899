package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// serverError is what the body of an error says.
type serverError struct {
	message string // the whole body, when it has no known shape
	labels  string
	code    int
	wait    time.Duration // Gemini's retryDelay
	daily   bool          // Gemini's quota for the day is used up, whatever the delay says
	// generation is what the model wrote, when Groq finds that it is not the JSON that was asked for.
	generation *string
}

// readError reads the shapes that errors come in.
func readError(body []byte) serverError {
	var e struct {
		Error, Message, Detail, Code, Type, Param, Details json.RawMessage
		Choices                                            []struct{ Error json.RawMessage }
		Metadata                                           struct{ Raw json.RawMessage }
		FailedGeneration                                   *string `json:"failed_generation"`
	}
	var list []json.RawMessage // Gemini wraps its error in one
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	if json.Unmarshal(body, &e) != nil {
		return serverError{message: string(body)}
	}
	if len(e.Choices) > 0 && e.Error == nil {
		e.Error = e.Choices[0].Error
	}
	if inner := e.Error; bytes.HasPrefix(inner, []byte("{")) {
		e.Error = nil
		_ = json.Unmarshal(inner, &e) // whatever could not be read is left out
	}
	said := serverError{
		message:    cmp.Or(text(e.Message), text(e.Error), text(e.Detail), string(body)) + " " + text(e.Metadata.Raw),
		labels:     text(e.Code) + " " + text(e.Type) + " " + text(e.Param),
		generation: e.FailedGeneration,
	}
	said.code, _ = strconv.Atoi(text(e.Code))
	var details []struct {
		RetryDelay string
		Violations []struct{ QuotaID string }
	}
	_ = json.Unmarshal(e.Details, &details) // most errors have none
	for _, detail := range details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil {
			said.wait = delay
		}
		for _, violation := range detail.Violations {
			said.daily = said.daily || strings.Contains(violation.QuotaID, "PerDay")
		}
	}
	return said
}

func text(raw json.RawMessage) (s string) {
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

// cut returns as much as there is of a reply whose cut the server has reported as a bad request.
func (e serverError) cut() (content string, ok bool) {
	if e.generation == nil {
		return "", strings.Contains(e.message, "max_tokens or model output limit was reached")
	}
	content = strings.TrimSpace(*e.generation)
	if content == "" || strings.HasPrefix(content, "max completion tokens reached") {
		return "", true
	}
	return content, content[0] == '{' && scanObject(content, nil).text == ""
}

func retryAfter(header http.Header) time.Duration {
	const longest = 1e9 // keeps a Duration from overflowing
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms, longest) * float64(time.Millisecond))
	}
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longest) * float64(time.Second))
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date")) // the server's clock may differ from ours
	if err != nil {
		now = time.Now()
	}
	return max(date.Sub(now), 0)
}
