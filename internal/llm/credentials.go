package llm

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"time"
	"unicode"

	"github.com/relata/relata/internal/hint"
)

const (
	tokenTimeout = time.Minute
	maxTokenSize = 64 << 10
)

// credentials holds a key, or the last token that a command printed.
type credentials struct {
	key     string
	command []string
	turn    chan struct{} // held while token is used; unlike a mutex, the wait can be cancelled
	token   string
}

// get returns the key or token to send, running the command if there is no token.
func (c *credentials) get(ctx context.Context) (string, error) {
	if len(c.command) == 0 {
		return c.key, nil
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if c.token != "" {
		return c.token, nil
	}
	limited, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	var stdout, stderr head
	cmd := exec.CommandContext(limited, c.command[0], c.command[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	err := cmd.Run()
	token := strings.TrimSpace(stdout.kept.String())
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		said := redact(stderr.kept.String(), append([]string{token}, c.command[1:]...))
		return "", hint.Add(fmt.Errorf("%w: the command for its token failed: %w %s", ErrUnavailable, err, excerpt(said)),
			"check model.token_command")
	case token == "" || stdout.kept.Len() == maxTokenSize || strings.ContainsFunc(token, notInToken):
		return "", hint.Add(fmt.Errorf("%w: the command for its token must print one token and nothing else", ErrUnavailable),
			"check model.token_command")
	}
	c.token = token
	return token, nil
}

// expire forgets a refused token, unless another request has replaced it already.
func (c *credentials) expire(ctx context.Context, token string) {
	select {
	case c.turn <- struct{}{}:
		if c.token == token {
			c.token = ""
		}
		<-c.turn
	case <-ctx.Done():
	}
}

func notInToken(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// head keeps the start of what is written to it.
type head struct{ kept bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	h.kept.Write(p[:min(len(p), maxTokenSize-h.kept.Len())])
	return len(p), nil
}

func (w *wire) authorize(request *http.Request, secret string) {
	if w.user != nil {
		password, _ := w.user.Password()
		request.SetBasicAuth(w.user.Username(), password)
	}
	switch {
	case secret == "":
	case w.azure && len(w.credentials.command) == 0:
		request.Header.Set("Api-Key", secret)
	default:
		request.Header.Set("Authorization", "Bearer "+secret)
	}
}

// secrets lists what the URL holds that a server or proxy might echo.
func (e endpoint) secrets() []string {
	var all []string
	if e.user != nil {
		password, _ := e.user.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(e.user.Username() + ":" + password))
		all = append(all, basic, e.user.String(), password, e.user.Username())
	}
	for name, values := range e.query {
		for _, value := range values {
			if name != "api-version" {
				all = append(all, value, url.QueryEscape(value))
			}
		}
	}
	return all
}

func redact(text string, secrets []string) string {
	for _, secret := range secrets {
		// Anything shorter is a placeholder, and would be found inside ordinary words.
		if len(secret) >= 4 {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
