package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/hint"
)

const (
	defaultTimeout  = 5 * time.Minute // local models are slow
	defaultAttempts = 8
	// DefaultReplyTokens is what a model.max_reply_tokens of 0 means.
	DefaultReplyTokens = 8192
)

// sender is the interface that each concern wraps. It reports usage even when it fails.
type sender interface {
	send(ctx context.Context, c *call) (result, error)
}

// call is one completion or one batch of embeddings, through all of its attempts.
type call struct {
	Request
	model string
	texts []string // to embed; nil for a completion

	input    int  // estimated tokens
	failures int  // attempts that counted
	timeouts int  // those of them that timed out alone
	alone    bool // this attempt was sent with no other in flight, so it did not queue behind one
	attempts int  // how many may fail
	renewed  bool // the token has been renewed for this call
	witness  bool // see breaker

	dialect        dialect
	schema         *schema // nil if the reply is not to be constrained
	responseFormat json.RawMessage
	tooComplex     bool // the server has blamed this schema's size, which says nothing of others
}

// cap is the limit on the reply that is sent.
func (c *call) cap() int { return min(c.MaxTokens, cmp.Or(c.dialect.maxTokens, c.MaxTokens)) }

type result struct {
	Reply
	vectors [][]float32
}

// Client is a Model that reaches an OpenAI-compatible server, with retries and limits.
type Client struct {
	settings  config.Model
	wire      *wire
	dialects  *adapting
	limits    *limits
	activity  *activity
	reasons   *atomic.Bool // see raising
	stepDowns *stepDowns
	// Each has its own breaker: a missing embedding model says nothing about the chat model.
	chat, embeddings sender
}

// New checks the settings and makes no request. At most concurrency requests will be in flight.
func New(settings config.Model, concurrency int) (*Client, error) {
	if settings.Timeout < 0 || settings.Attempts < 0 || settings.RequestsPerMinute < 0 || settings.TokensPerMinute < 0 {
		return nil, hint.Add(errSettings,
			"model.timeout, attempts, requests_per_minute and tokens_per_minute cannot be negative")
	}
	settings.Timeout = cmp.Or(settings.Timeout, defaultTimeout)
	settings.Attempts = cmp.Or(settings.Attempts, defaultAttempts)
	concurrency = max(concurrency, 1)
	w, err := newWire(settings, concurrency)
	if err != nil {
		return nil, err
	}
	c := Client{
		settings: settings, wire: w, dialects: newAdapting(w), limits: newLimits(settings, concurrency),
		activity: &activity{timeout: settings.Timeout, waits: map[*call]wait{}},
		reasons:  new(atomic.Bool),
	}
	return c.Within(nil), nil
}

// Within returns the client for one run, under a budget, which may be nil. It shares c's limits and what c has learnt
// of the server, but not an earlier finding that the server is unavailable.
func (c *Client) Within(caps *Budget) *Client {
	wrap := func(s sender) sender {
		s = limited{&breaker{next: logged{s}}, c.limits, c.activity}
		if caps != nil {
			s = budgeted{s, caps}
		}
		return retrying{s, c.activity}
	}
	run := *c
	run.chat = raising{wrap(c.dialects), cmp.Or(c.settings.MaxReplyTokens, DefaultReplyTokens), c.reasons}
	run.embeddings, run.stepDowns = wrap(c.wire), new(stepDowns)
	return &run
}

// Complete implements Model.
func (c *Client) Complete(ctx context.Context, request Request) (Reply, error) {
	r, err := c.complete(ctx, c.completion(request))
	return r.Reply, err
}

func (c *Client) complete(ctx context.Context, call *call) (result, error) {
	r, err := c.chat.send(ctx, call)
	if err == nil {
		for _, message := range call.stepDowns() {
			c.stepDowns.add(message)
		}
	}
	return r, err
}

func (c *Client) completion(request Request) *call {
	if request.MaxTokens <= 0 {
		request.MaxTokens = cmp.Or(c.settings.MaxReplyTokens, DefaultReplyTokens)
	}
	if most := c.settings.MaxReplyTokens; most > 0 {
		request.MaxTokens = min(request.MaxTokens, most)
	}
	if request.Temperature <= 0 {
		request.Temperature = c.settings.Temperature
	}
	return &call{Request: request, model: c.wire.name, input: EstimateInput(request), attempts: c.settings.Attempts}
}
