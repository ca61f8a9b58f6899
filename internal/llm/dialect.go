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
	formatWritten  format = iota // the schema as the caller wrote it, whose bounds keep a tiny model from looping
	formatPortable               // the schema in the subset that every hosted provider takes; see portable
	formatLoose                  // that schema, without strict mode
	formatObject
	formatNone
)

// dialect is the way that a server wants requests written. The zero value is the first to be tried.
type dialect struct {
	format           format
	completionTokens bool // max_completion_tokens in place of max_tokens
	noTemperature    bool
	maxTokens        int // the most that the server lets a reply have; 0 if it has not said
}

// refusedSchemas is how many schemas may each need their portable form before all others start with it.
const refusedSchemas = 3

// adapting learns the server's dialect from its errors.
type adapting struct {
	next    sender
	fixed   bool // the user has set response_format
	schemas schemaCache

	mu      sync.Mutex
	learnt  dialect
	proven  bool // a reply has come in learnt.format
	refused int  // schemas that needed their portable form
}

func newAdapting(w *wire) *adapting {
	_, fixed := w.extra[responseFormat]
	return &adapting{next: w, fixed: fixed}
}

func (a *adapting) send(ctx context.Context, c *call) (result, error) {
	if c.schema == nil && len(c.Schema) > 0 && !a.fixed {
		c.schema = a.schemas.of(c.Schema)
	}
	sent := a.choose(c)
	r, err := a.next.send(ctx, c)
	if err == nil && sent.nulls {
		r.Content = withoutNulls(r.Content)
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	if err == nil && c.schema != nil {
		a.accepted(c)
	}
	if f, ok := errors.AsType[*failure](err); ok && a.adapt(c, f) {
		// Only the words are kept: the status may have looked like a reason to stop.
		return r, &failure{error: fmt.Errorf("the server wants another kind of request: %s", f.Error()), adapted: true}
	}
	return r, err
}

// choose sets the dialect of the call's next attempt.
func (a *adapting) choose(c *call) constraint {
	a.mu.Lock()
	own := c.dialect.format
	if c.dialect = a.learnt; c.schema == nil {
		c.dialect.format = formatNone
		a.mu.Unlock()
		return constraint{}
	}
	c.dialect.format = max(c.dialect.format, own, c.schema.format)
	a.mu.Unlock()
	sent := c.schema.in(c.dialect.format)
	c.responseFormat = sent.responseFormat
	return sent
}

// accepted remembers the format that worked. Until one has worked for the server, that is for all schemas.
func (a *adapting) accepted(c *call) {
	worked := c.dialect.format
	if !c.schema.proven && worked == formatPortable {
		if a.refused++; a.refused >= refusedSchemas {
			a.learnt.format = max(a.learnt.format, formatPortable)
		}
	}
	c.schema.format, c.schema.proven = max(c.schema.format, worked), true
	if !a.proven && !c.tooComplex {
		a.learnt.format, a.proven = max(a.learnt.format, worked), true
	}
}

var replyLimit = regexp.MustCompile(`(?:at most|less than or equal to|<=|maximum of|is \[1,|\d >) \D?(\d+)`)

// adapt changes the next attempt if f calls for it. Every change goes one way, so there are only a few.
func (a *adapting) adapt(c *call, f *failure) bool {
	invalid := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	// llama.cpp answers 500 to a schema that it cannot use, and OpenRouter 404 when no provider takes a parameter.
	unable := f.status == http.StatusInternalServerError || f.status == http.StatusNotImplemented ||
		f.status == http.StatusNotFound
	if !invalid && !unable || f.generated || errors.Is(f, ErrRefused) || errors.Is(f, ErrTooLong) {
		return false
	}
	sent := c.dialect
	limit := 0
	if match := replyLimit.FindStringSubmatch(f.said); match != nil && f.says("max_tokens", "max_completion_tokens") {
		limit, _ = strconv.Atoi(match[1])
	}
	switch {
	case invalid && limit > 0 && limit < c.cap():
		a.learnt.maxTokens = limit
	case invalid && !sent.completionTokens && f.says("max_tokens") && limit == 0 &&
		f.says("max_completion_tokens", "unsupported", "not supported", "not support", "unrecognized", "unknown"):
		a.learnt.completionTokens = true
	case sent.format != formatNone && f.says(formatPhrases...):
		c.tooComplex = c.tooComplex || f.says("too complex", "too many", "too large")
		c.stepDown(f)
		// Once a format has worked, the fault lies with this request's schema, and the others keep theirs.
		if !a.proven && !c.tooComplex {
			a.learnt.format = max(a.learnt.format, c.dialect.format)
		}
	case invalid && !sent.noTemperature && f.says("temperature"):
		a.learnt.noTemperature = true
	case invalid && sent.format != formatNone && !errors.Is(f, ErrUnavailable) &&
		(!c.schema.proven || sent.format < c.schema.format):
		// Gemini does not say what it dislikes. Only a reply will show that the schema was at fault.
		c.stepDown(f)
	default:
		return false
	}
	return true
}

var formatPhrases = []string{
	"response_format", "response format", "schema", "json_object", "json mode", "grammar", "structured output",
	"guided", "requested parameters",
}

// stepDown moves to the next format that may fare better.
func (c *call) stepDown(f *failure) {
	refused := c.schema.in(c.dialect.format)
	for c.dialect.format++; c.dialect.format < formatObject; c.dialect.format++ {
		// Providers differ in what strict mode takes. Without it the schema is still a guide.
		worthTrying := c.dialect.format != formatLoose || f.says("invalid schema", "strict")
		if worthTrying && string(c.schema.in(c.dialect.format).responseFormat) != string(refused.responseFormat) {
			return
		}
	}
}

// stepDowns says how the call's last attempt fell short of what was asked for.
func (c *call) stepDowns() (all []string) {
	const server = "The model's server "
	if c.schema != nil && c.dialect.format > formatWritten {
		all = append(all, server+map[format]string{
			formatPortable: "refused a JSON Schema as written, and got a simpler one without bounds.",
			formatLoose:    "refused a JSON Schema in strict mode, and got a simpler one as a guide only.",
			formatObject:   "refused a JSON Schema, and was asked only for JSON. A small model may need more retries.",
			formatNone:     "refused a JSON Schema, and was given no format. A small model may need more retries.",
		}[c.dialect.format])
	}
	if c.dialect.noTemperature {
		all = append(all, server+"refused a temperature, so its replies may vary more.")
	}
	if c.cap() < c.MaxTokens {
		all = append(all, fmt.Sprintf(server+"allows a reply only %d tokens.", c.cap()))
	}
	return all
}
