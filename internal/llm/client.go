package llm

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

const (
	defaultTimeout     = 5 * time.Minute // local models are slow
	defaultAttempts    = 8
	defaultReplyTokens = 2048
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
	dialect  dialect
	guessed  bool // dialect.format was lowered on an error that did not name it
}

type result struct {
	Reply
	vectors [][]float32
}

// Client is a Model that reaches an OpenAI-compatible server, with retries and limits.
type Client struct {
	settings config.Model
	wire     *wire
	dialects *adapting
	limits   *limits
	// Each has its own breaker: a missing embedding model says nothing about the chat model.
	chat, embeddings sender
}

// New checks the settings and makes no request. At most concurrency requests will be in flight.
func New(settings config.Model, concurrency int) (*Client, error) {
	if settings.Timeout < 0 || settings.Attempts < 0 || settings.RequestsPerMinute < 0 || settings.TokensPerMinute < 0 {
		return nil, errors.New("model.timeout, attempts, requests_per_minute and tokens_per_minute cannot be negative")
	}
	settings.Timeout = cmp.Or(settings.Timeout, defaultTimeout)
	settings.Attempts = cmp.Or(settings.Attempts, defaultAttempts)
	concurrency = max(concurrency, 1)
	w, err := newWire(settings, concurrency)
	if err != nil {
		return nil, err
	}
	c := Client{settings: settings, wire: w, dialects: newAdapting(w), limits: newLimits(settings, concurrency)}
	return c.Within(nil), nil
}

// Within returns the client for one run, under a budget, which may be nil. It shares c's limits and what c has learnt
// of the server, but not an earlier finding that the server is unavailable.
func (c *Client) Within(caps *Budget) *Client {
	wrap := func(s sender) sender {
		s = limited{&breaker{next: logged{s}}, c.limits}
		if caps != nil {
			s = budgeted{s, caps}
		}
		return retrying{s}
	}
	run := *c
	run.chat, run.embeddings = wrap(c.dialects), wrap(c.wire)
	return &run
}

// Complete implements Model.
func (c *Client) Complete(ctx context.Context, request Request) (Reply, error) {
	r, err := c.chat.send(ctx, c.completion(request))
	return r.Reply, err
}

func (c *Client) completion(request Request) *call {
	if request.MaxTokens <= 0 {
		request.MaxTokens = cmp.Or(c.settings.MaxReplyTokens, defaultReplyTokens)
	}
	if most := c.settings.MaxReplyTokens; most > 0 {
		request.MaxTokens = min(request.MaxTokens, most)
	}
	if request.Temperature <= 0 {
		request.Temperature = c.settings.Temperature
	}
	return &call{Request: request, model: c.wire.name, input: EstimateInput(request), attempts: c.settings.Attempts}
}

// The size of a batch of embeddings. Self-hosted servers allow far less than OpenAI does.
const (
	batchTexts  = 32
	batchTokens = 8000
)

// Embed returns one vector for each text, in order and all of one size.
func (c *Client) Embed(ctx context.Context, model string, texts []string) ([][]float32, graph.Usage, error) {
	var usage graph.Usage
	if model == "" {
		return nil, usage, errors.New("no embedding model is named")
	}
	vectors := make([][]float32, 0, len(texts))
	for len(vectors) < len(texts) {
		batch := &call{model: model, attempts: c.settings.Attempts}
		for _, text := range texts[len(vectors):] {
			tokens := EstimateTokens(text)
			if n := len(batch.texts); n == batchTexts || n > 0 && batch.input+tokens > batchTokens {
				break
			}
			batch.texts = append(batch.texts, cmp.Or(text, " ")) // OpenAI refuses an empty one
			batch.input += tokens
		}
		r, err := c.embeddings.send(ctx, batch)
		usage.Add(r.Usage)
		if err != nil {
			return nil, usage, err
		}
		vectors = append(vectors, r.vectors...)
	}
	for _, vector := range vectors {
		if len(vector) != len(vectors[0]) {
			return nil, usage, errors.New("the server sent embeddings of different sizes; check the embedding model")
		}
	}
	return vectors, usage, nil
}
