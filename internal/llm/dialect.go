package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"sync"
)

// format is how a reply is constrained, from the strongest way down.
type format int

const (
	formatSchema format = iota
	formatObject
	formatNone
)

func (f format) String() string { return [...]string{"json_schema", "json_object", "none"}[f] }

// dialect is the way that a server wants requests written. The zero value is the first to be tried.
type dialect struct {
	format           format
	strict           bool // json_schema is sent in strict mode
	loose            bool // the server has refused a schema for that mode's sake
	completionTokens bool // max_completion_tokens in place of max_tokens
	noTemperature    bool
	maxTokens        int // the most that the server lets a reply have; 0 if it has not said
}

// adapting learns the server's dialect from its errors.
type adapting struct {
	next  sender
	fixed bool // the user has set response_format

	mu     sync.Mutex
	learnt dialect
	proven bool // a reply has come in learnt.format
	strict strictness
}

func newAdapting(w *wire) *adapting {
	_, fixed := w.extra[responseFormat]
	return &adapting{next: w, fixed: fixed}
}

func (a *adapting) send(ctx context.Context, c *call) (result, error) {
	constrained := len(c.Schema) > 0 && !a.fixed
	own := c.dialect
	if !constrained {
		own.format = formatNone
	}
	a.mu.Lock()
	c.dialect = a.learnt
	a.mu.Unlock()
	c.dialect.format, c.dialect.loose = max(c.dialect.format, own.format), c.dialect.loose || own.loose
	c.dialect.strict = c.dialect.format == formatSchema && !c.dialect.loose && a.strict.of(c.Schema)

	r, err := a.next.send(ctx, c)

	a.mu.Lock()
	defer a.mu.Unlock()
	if err == nil && constrained && !a.proven {
		if c.guessed {
			a.learnt.format = max(a.learnt.format, c.dialect.format)
		}
		a.proven = a.learnt.format == c.dialect.format
	}
	if f, ok := errors.AsType[*failure](err); ok && a.adapt(c, f) {
		// Only the words are kept: the status may have looked like a reason to stop.
		return r, &failure{error: fmt.Errorf("the server wants another kind of request: %s", f.Error()), adapted: true}
	}
	return r, err
}

var replyLimit = regexp.MustCompile(`(?:at most|less than or equal to|<=|maximum of|is \[1,) \D?(\d+)`)

// adapt changes the next attempt if f calls for it. Every change goes one way, so there are only a few.
func (a *adapting) adapt(c *call, f *failure) bool {
	invalid := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	// llama.cpp answers 500 to a schema that it cannot use, and OpenRouter 404 when no provider takes a parameter.
	unable := f.status == http.StatusInternalServerError || f.status == http.StatusNotImplemented ||
		f.status == http.StatusNotFound
	if !invalid && !unable || errors.Is(f, ErrRefused) || errors.Is(f, ErrTooLong) {
		return false
	}
	sent := c.dialect
	limit := 0
	if match := replyLimit.FindStringSubmatch(f.said); match != nil && f.says("max_tokens", "max_completion_tokens") {
		limit, _ = strconv.Atoi(match[1])
	}
	switch {
	case invalid && limit > 0 && limit < c.MaxTokens && sent.maxTokens == 0:
		a.learnt.maxTokens = limit
	case invalid && !sent.completionTokens && f.says("max_tokens") && limit == 0 &&
		f.says("max_completion_tokens", "unsupported", "not supported", "not support", "unrecognized", "unknown"):
		a.learnt.completionTokens = true
	case invalid && sent.strict && f.says("invalid schema", "strict"):
		// Providers differ in the keywords that strict mode takes. Without it the schema is still a guide.
		c.dialect.loose = true
		a.learnt.loose = a.learnt.loose || !a.proven
	case sent.format != formatNone && f.says("response_format", "response format", "json_schema", "json schema",
		"json_object", "json mode", "grammar", "structured output", "guided", "requested parameters"):
		c.dialect.format++
		// Once a format has worked, the fault lies with this request's schema, and the others keep theirs.
		if !a.proven {
			a.learnt.format = max(a.learnt.format, c.dialect.format)
		}
	case invalid && !sent.noTemperature && f.says("temperature"):
		a.learnt.noTemperature = true
	case invalid && sent.format != formatNone && !errors.Is(f, ErrUnavailable) &&
		(!a.proven || sent.format < a.learnt.format):
		c.dialect.format++
		c.guessed = true
	default:
		return false
	}
	return true
}
