package llm_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/relata/relata/config"
)

func TestAClientSaysWhatItIsWaitingFor(t *testing.T) {
	hang := func(_ http.ResponseWriter, r received) { <-r.Context().Done() }
	for _, c := range []struct {
		settings config.Model
		serve    handler
		want     string
	}{
		{config.Model{}, slow, ""},
		{config.Model{}, hang, "for the model's reply, 10s so far of at most 5m0s [hint: see model.timeout]"},
		{config.Model{Timeout: 6 * time.Second}, hang, "so far of at most 6s (after a time-out)"},
		{config.Model{Attempts: 20}, always(502, ""), "to try the model again (after 502 Bad Gateway)"},
		{config.Model{RequestsPerMinute: 1}, succeed, "50s more, to keep to the rate limit [hint: see model.requests_per_minute"},
		{config.Model{}, always(429, `[{"error":{"message":"x","details":[{"retryDelay":"40s"}]}}]`),
			"30s more, since the model's server asked for a pause (429 Too Many Requests)"},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, _ := inMemory(t, c.settings, 1, c.serve)
			ctx, cancel := context.WithCancel(t.Context())
			go askAll(ctx, client.Within(nil), 100, 1)
			time.Sleep(10 * time.Second)
			if got := client.Waiting(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("waiting %q; want %q", got, c.want)
			}
			cancel()
			time.Sleep(time.Second)
			equal(t, "waiting at the end", client.Waiting(), "")
		})
	}
}
