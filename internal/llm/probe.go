package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/relata/relata/graph"
)

// Report is what a probe found.
type Report struct {
	// Format is the constraint on replies that the server accepted: json_schema, json_object or none.
	Format string
	Usage  graph.Usage
}

// Probe makes one tiny constrained call. Its error says what to fix.
func (c *Client) Probe(ctx context.Context) (Report, error) {
	probe := c.completion(Request{
		Messages: []Message{{User, `Reply with this JSON and nothing else: {"ok":true}`}},
		Schema: json.RawMessage(
			`{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`),
		MaxTokens: 32,
	})
	probe.attempts = min(probe.attempts, 3)
	r, err := c.Within(nil).chat.send(ctx, probe)
	if errors.Is(err, errNoModel) {
		if name := c.wire.nearestModel(ctx); name != "" {
			err = fmt.Errorf("%w: the nearest that the server has is %q", err, name)
		}
	}
	if err != nil {
		return Report{Usage: r.Usage}, err
	}
	return Report{Format: probe.dialect.format.String(), Usage: r.Usage}, nil
}

// nearestModel returns the listed model whose name is most like the configured one, or "" if there is no list.
func (w *wire) nearestModel(ctx context.Context) string {
	if w.azure {
		return "" // it lists the models that could be deployed, not the deployments
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	secret, err := w.credentials.get(ctx)
	if err != nil {
		return ""
	}
	x := exchange{wire: w, call: &call{}, secret: secret}
	list, err := x.client().ListModels(ctx)
	if err != nil {
		return ""
	}
	nearest, least, wanted := "", 0, strings.ToLower(w.name)
	for _, model := range list.Models {
		name := strings.ToLower(excerpt(model.ID))
		untagged, _, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
		distance := min(levenshtein.ComputeDistance(wanted, name), levenshtein.ComputeDistance(wanted, untagged))
		if model.ID != w.name && (nearest == "" || distance < least) {
			nearest, least = model.ID, distance
		}
	}
	return x.quote(nearest)
}
