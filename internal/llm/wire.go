package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/hint"
)

const (
	maxReplySize = 16 << 20
	dialTimeout  = 5 * time.Second
)

var errOversize = fmt.Errorf("the reply is larger than the limit of %d MiB", maxReplySize>>20)

// wire makes one request.
type wire struct {
	endpoint
	name        string
	credentials credentials
	http        *http.Client
	timeout     time.Duration
	prices      config.Prices
	extra       map[string]json.RawMessage

	reached  atomic.Bool  // something has answered at this address
	answered atomic.Bool  // and it was a model
	longest  atomic.Int64 // the most prompt tokens that the server has reported
}

func newWire(settings config.Model, concurrency int) (*wire, error) {
	w := &wire{
		name: strings.TrimSpace(settings.Name), timeout: settings.Timeout, prices: settings.Prices,
		credentials: credentials{
			key: strings.TrimSpace(settings.APIKey), command: settings.TokenCommand, turn: make(chan struct{}, 1),
		},
		http: httpClient(settings.HTTPClient, concurrency),
	}
	var err, noName error
	if w.name == "" {
		noName = errors.New("no model is named: set RELATA_MODEL")
	}
	if w.endpoint, err = newEndpoint(settings); err != nil || noName != nil {
		return nil, errors.Join(noName, err)
	}
	if strings.ContainsFunc(w.credentials.key, func(r rune) bool { return r != ' ' && notInToken(r) }) {
		return nil, errors.New("OPENAI_API_KEY holds a line break or control character; set it again")
	}
	w.extra = make(map[string]json.RawMessage, len(settings.Extra))
	for name, value := range settings.Extra {
		switch name {
		case "model", "messages", "stream", "n":
			return nil, hint.Add(errSettings, "model.extra cannot set %s; remove it", name)
		case "max_tokens", "max_completion_tokens":
			return nil, hint.Add(errSettings, "model.extra cannot set %s; use model.max_reply_tokens", name)
		}
		if w.extra[name], err = json.Marshal(value); err != nil {
			return nil, hint.Add(errSettings, "model.extra.%s: %v", name, err)
		}
	}
	return w, nil
}

func httpClient(own *http.Client, concurrency int) *http.Client {
	var client http.Client
	if own != nil {
		client = *own
	} else {
		client.Transport = &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: concurrency,
			IdleConnTimeout:     90 * time.Second,
			TLSHandshakeTimeout: 10 * time.Second,
		}
	}
	if client.CheckRedirect == nil {
		// Following one would hand the documents, and Azure's key header, to a host that the user did not name.
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	return &client
}

func (w *wire) send(ctx context.Context, c *call) (result, error) {
	secret, err := w.credentials.get(ctx)
	if err != nil {
		return result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()
	x := &exchange{wire: w, call: c, secret: secret}
	var r result
	if c.texts != nil {
		r, err = x.embed(limited)
	} else {
		r, err = x.complete(limited)
	}
	r.Usage.Calls = 1
	r.Usage.Cost = Cost(w.prices, r.Usage)
	if err == nil {
		return r, nil
	}
	r.Usage.WastedTokens = r.Usage.InputTokens + r.Usage.OutputTokens
	if ctx.Err() != nil {
		return r, &failure{error: ctx.Err(), unmetered: true}
	}
	if x.status == http.StatusUnauthorized && len(w.credentials.command) > 0 {
		w.credentials.expire(ctx, secret)
		if !c.renewed {
			c.renewed = true
			return r, &failure{error: errors.New("the token has expired"), adapted: true}
		}
	} else {
		c.renewed = false // a token can expire again while a call waits
	}
	return r, err
}

// exchange is one request. It keeps the response, which go-openai discards when it is not the expected one.
type exchange struct {
	*wire
	call   *call
	secret string

	status int // 0 until a response has been read to its end
	header http.Header
	body   []byte
}

func (x *exchange) client() *openai.Client {
	settings := openai.DefaultConfig("")
	settings.BaseURL, settings.HTTPClient = x.of(x.call.model), x
	return openai.NewClientWithConfig(settings)
}

// Do implements openai.HTTPDoer.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	request.URL.RawQuery = x.query.Encode()
	x.authorize(request, x.secret)
	response, err := x.http.Do(request)
	if err != nil {
		return nil, err
	}
	x.reached.Store(true)
	stream := response.Body
	defer func() { _ = stream.Close() }()
	if response.ContentLength > maxReplySize {
		return nil, errOversize
	}
	if bounded := io.LimitReader(stream, maxReplySize+1); x.call.OnText != nil && streamed(response) {
		x.body, err = collect(bounded, x.call.OnText)
	} else {
		x.body, err = io.ReadAll(bounded)
	}
	if err != nil {
		return nil, err
	}
	if len(x.body) > maxReplySize {
		return nil, errOversize
	}
	x.status, x.header = response.StatusCode, response.Header
	response.Body = io.NopCloser(bytes.NewReader(x.body))
	return response, nil
}
