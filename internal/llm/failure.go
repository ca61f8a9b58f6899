package llm

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/relata/relata/internal/hint"
)

// maxPause is the longest that a run waits when the server asks it to. Beyond that it stops, to be resumed.
const maxPause = 10 * time.Minute

var contextAdvice = hint.Of("raise the server's context length (Ollama: OLLAMA_CONTEXT_LENGTH or num_ctx; " +
	"llama.cpp: --ctx-size; vLLM: --max-model-len), or lower corpus.chunk_size")

var errSettings = errors.New("the model's settings are faulty")

// errNoModel marks the server's word that it has no model of the given name.
var errNoModel = errors.New("the server has no such model")

// failure is a failed attempt, with what the wrappers need to know about it.
type failure struct {
	error
	status int
	said   string // the server's message, in lower case

	transient   bool          // the same request may work next time
	adapted     bool          // the request has been changed, and goes again at no cost in attempts
	generated   bool          // the request was fine, and the server threw the reply away as malformed
	unreachable bool          // if it is the last attempt, the server counts as unavailable
	timedOut    bool          // there was no reply in time
	unmetered   bool          // the server may have done, and charged for, work that it did not report
	wait        time.Duration // as the server asked
}

func (f *failure) Unwrap() error { return f.error }

// explain turns anything but a usable response into a failure.
func (x *exchange) explain(err error) error {
	if x.status == 0 {
		return x.explainSilence(err)
	}
	e := readError(x.body)
	f := &failure{
		status: x.status, said: strings.ToLower(e.message + " " + e.labels), wait: cmp.Or(retryAfter(x.header), e.wait),
	}
	if x.status < 300 && e.code >= 400 && e.code < 600 {
		f.status = e.code // OpenRouter sends its headers before it knows the outcome
	}
	answer := fmt.Sprintf("%s answered %d: %s", x.base, x.status, x.quote(e.message))
	stop := func(advice string) error { return fmt.Errorf("%w: %s; %s", ErrUnavailable, answer, advice) }
	rejected := f.status >= 400 && f.status < 500 && f.status != http.StatusTooManyRequests
	switch {
	case rejected && (e.generation != nil || f.says("json_validate_failed")):
		f.error, f.transient, f.generated = errors.New(answer), true, true
	case e.daily:
		f.error = stop("the day's quota is used up; try again when it is renewed")
	case f.status == http.StatusPaymentRequired || f.says("insufficient_quota", "billing_hard_limit", "credit balance"):
		f.error = stop("the quota is used up: add credit, then try again")
	case f.status == http.StatusUnauthorized ||
		rejected && f.says("invalid_api_key", "api key not valid", "valid api key"):
		f.error = stop(x.keyAdvice())
	case f.status < 500 && f.says("content_filter", "content_policy", "content management policy", "flagged",
		"guardrail", "content filter", "responsibleai", "data_inspection_failed", "invalid_prompt"):
		f.error = fmt.Errorf("%w: %s", ErrRefused, answer)
	case f.status == http.StatusRequestEntityTooLarge || f.says(tooLongPhrases...) && !f.says("deadline"):
		f.error = fmt.Errorf("%w: %s%s", ErrTooLong, answer, contextAdvice)
	case f.wait > maxPause:
		f.error = stop(fmt.Sprintf("it asks for a wait of %s; try again then", f.wait.Round(time.Second)))
	case rejected && f.namesNoModel():
		f.error = fmt.Errorf("%w: %w as %q: %s; %s", ErrUnavailable, errNoModel, x.call.model, answer, x.modelAdvice())
	case f.status == http.StatusForbidden:
		f.error = stop(x.keyAdvice())
	case f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed:
		f.error = stop(x.advice())
	case f.status >= 300 && f.status < 400:
		target, _, _ := strings.Cut(x.header.Get("Location"), "?")
		f.error = stop("redirects are not followed: set OPENAI_BASE_URL to match " + x.quote(target))
	case f.status < 300 && !x.answered.Load() &&
		(bytes.HasPrefix(bytes.TrimSpace(x.body), []byte("<")) || f.says("unexpected endpoint")):
		f.error = stop("that is not a model's reply: " + x.advice())
	case f.status < 300:
		f.error = fmt.Errorf("%s answered %d with no result: %s; %s",
			x.base, x.status, x.quote(string(x.body)), x.advice())
		f.transient, f.unmetered = true, true
	default:
		f.error = errors.New(answer)
		f.transient = !rejected && f.status != http.StatusNotImplemented ||
			f.status == http.StatusRequestTimeout || f.status == http.StatusConflict
	}
	return f
}

var tooLongPhrases = []string{
	"context_length", "context length", "context size", "context window", "maximum model length", "prompt is too long",
	"input is too long", "input is too large", "request too large", "exceeds the maximum number of tokens",
	"maximum input length", "too large to process",
}

func (f *failure) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(f.said, phrase) })
}

func (f *failure) namesNoModel() bool {
	return f.says("model_not_found", "deploymentnotfound", "not a valid model", "invalid model", "no models loaded") ||
		f.says("model") && f.says("not found", "does not exist", "unknown model")
}

func (x *exchange) keyAdvice() string {
	if len(x.credentials.command) > 0 {
		return "check the token's account and its access, then try again" + hint.Of("it comes from model.token_command")
	}
	return "check OPENAI_API_KEY, then try again"
}

func (x *exchange) modelAdvice() string {
	switch {
	case x.call.texts != nil:
		return "check the embedding model's name"
	case x.azure:
		return "set RELATA_MODEL to the name of the deployment"
	}
	return "check RELATA_MODEL"
}

// explainSilence is for a request that got no whole response.
func (x *exchange) explainSilence(err error) error {
	if errors.Is(err, errOversize) {
		return &failure{error: fmt.Errorf("%s: %w; %s", x.base, err, x.advice()), unmetered: true}
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // the wrapper prints the URL with its query
	}
	cause := x.quote(err.Error())
	var timeout net.Error
	timedOut := errors.As(err, &timeout) && timeout.Timeout()
	op, isOp := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted || errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%w: cannot connect to %s: %s; check OPENAI_BASE_URL", ErrUnavailable, x.base, cause)
	case isOp && (op.Op == "dial" || op.Op == "proxyconnect"):
		return &failure{
			error: fmt.Errorf("cannot connect to %s: %s; start the server, or check OPENAI_BASE_URL", x.base, cause),
			// A server that has answered before gets every attempt, which is time to restart.
			transient: x.reached.Load() || !timedOut && x.call.failures < 2, unreachable: true,
		}
	case timedOut:
		return &failure{
			error: hint.Add(fmt.Errorf("%s timed out after %s", x.base, x.timeout),
				"raise model.timeout, or lower --concurrency"),
			transient: true, timedOut: true, unmetered: true,
		}
	}
	err = fmt.Errorf("the connection to %s failed: %s", x.base, cause)
	return &failure{error: err, transient: true, unmetered: true}
}

// quote makes a server's words fit for an error.
func (x *exchange) quote(text string) string {
	return excerpt(redact(text, append(x.secrets(), x.secret)))
}

// excerpt returns the start of text on one line, with nothing that a terminal would act on.
func excerpt(text string) string {
	const most = 300
	start := strings.ToValidUTF8(text[:min(len(text), most)], "")
	start = strings.Join(strings.FieldsFunc(start, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if len(text) > most {
		return start + "…"
	}
	return start
}
