// Package plan turns questions into checked programs with a model's help, and runs them.
package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
)

const (
	// maxQuestion is the longest question or statement, in characters.
	maxQuestion = 1000
	// maxVotes is the most programs sampled for one question.
	maxVotes = 15
	// repairs is how often a faulty reply goes back to the model.
	repairs            = 2
	defaultReplyTokens = 400
)

// ErrInput means that what the caller gave cannot be used.
var ErrInput = mark.ErrInput

var errNoModel = fmt.Errorf("%w: this needs one; set OPENAI_BASE_URL and RELATA_MODEL", llm.ErrUnavailable)

// Setting is what one call works with.
type Setting struct {
	// Env's Writer is supplied from Model.
	program.Env
	// Model may be nil.
	Model llm.Model
	// MaxReplyTokens caps each reply; 0 means a few hundred, which is enough for a model that does not reason first.
	MaxReplyTokens int
	// Examples are the user's own programs, oldest first.
	Examples []graph.Program
}

// Planner keeps the index and the wording model that it derives from the examples. It keeps no answers. The zero value
// is ready, and it is safe for concurrent use.
type Planner struct {
	mu      sync.Mutex
	library *library
	from    libraryKey
}

type libraryKey struct {
	schema     graph.Schema
	examples   []graph.Program
	model, web bool
}

func (p *Planner) libraryFor(s *session, examples []graph.Program) *library {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := libraryKey{s.schema, examples, s.env.Writer != nil, s.env.Web != nil}
	if p.library == nil || !reflect.DeepEqual(key, p.from) {
		p.library, p.from = newLibrary(s.schema, s.env, examples), key
	}
	return p.library
}

// session is one call's model, graph and usage.
type session struct {
	env         program.Env
	schema      graph.Schema
	model       llm.Model
	replyTokens int
	usage       graph.Usage
}

func (s Setting) open(ctx context.Context) (*session, error) {
	opened := &session{env: s.Env, model: s.Model, replyTokens: cmp.Or(s.MaxReplyTokens, defaultReplyTokens)}
	if s.Model != nil {
		opened.env.Writer = opened
	}
	var err error
	opened.schema, err = s.Store.Schema(ctx)
	return opened, err
}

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
func (s *session) call(ctx context.Context, request llm.Request, into any, keys ...string) error {
	if s.model == nil {
		return errNoModel
	}
	reply, err := s.model.Complete(ctx, request)
	if err == nil {
		if err = llm.Decode(reply, into, keys...); err != nil {
			reply.Usage.WastedTokens = reply.Usage.InputTokens + reply.Usage.OutputTokens
			err = faulty{err, reply.Content}
		}
	}
	s.usage.Add(reply.Usage)
	return err
}

// insist repeats a request, with the fault, until its reply passes check. The last fault is returned as faulty.
func insist[T any](ctx context.Context, s *session, request llm.Request, key string, check func(T) error) (T, error) {
	for try := 0; ; try++ {
		var reply T
		err := s.call(ctx, request, &reply, key)
		if err == nil {
			if err = check(reply); err != nil {
				err = faulty{err, jsonText(reply)}
			}
		}
		fault, is := errors.AsType[faulty](err)
		if !is || try == repairs {
			return reply, err
		}
		request.Messages = objecting(request.Messages, fault.content, "That is wrong: "+err.Error()+". Reply again.")
	}
}

func objecting(messages []llm.Message, reply, objection string) []llm.Message {
	return append(messages[:len(messages):len(messages)],
		llm.Message{Role: llm.Assistant, Content: cmp.Or(clip(reply, 1000), "{}")},
		llm.Message{Role: llm.User, Content: objection})
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func tidy(what, text string) (string, error) {
	text = strings.TrimSpace(strings.ToValidUTF8(text, ""))
	if len(wordsOf(clip(text, 4*maxQuestion))) == 0 {
		return "", mark.As(ErrInput, fmt.Errorf("the %s is empty", what))
	} else if utf8.RuneCountInString(text) > maxQuestion {
		return "", mark.As(ErrInput, fmt.Errorf("the %s is over %d characters; shorten it", what, maxQuestion))
	}
	return text, nil
}

// Run checks and runs a program, with other values for some of its parameters.
func Run(ctx context.Context, setting Setting, text string, parameters map[string]string) (graph.Answer, error) {
	s, err := setting.open(ctx)
	if err != nil {
		return graph.Answer{}, err
	}
	parsed, err := program.Parse(text)
	if err != nil {
		return graph.Answer{}, err
	}
	if parsed, err = parsed.With(parameters); err != nil {
		return graph.Answer{}, mark.As(ErrInput, err)
	}
	result, err := s.run(ctx, parsed)
	if err == nil && len(parameters) == 0 {
		result.Program = text // the steps' line numbers are its own
	}
	result.Usage = s.usage
	return result.Answer, err
}

// run is the only way from a program to the store, and it leads through the checker.
func (s *session) run(ctx context.Context, p program.Program) (program.Result, error) {
	checked, err := program.Check(p, s.schema, s.env)
	if err != nil {
		return program.Result{}, err
	}
	return checked.Run(ctx)
}

// Check returns what is wrong with a program, or else its parameters.
func Check(ctx context.Context, setting Setting, text string) (parameters map[string]string, err error) {
	s, err := setting.open(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := program.Parse(text)
	if err == nil {
		_, err = program.Check(parsed, s.schema, s.env)
	}
	return parsed.Parameters(), err
}
