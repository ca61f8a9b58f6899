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
	// Enforced says that the server accepted every schema, in one form or another.
	Enforced bool
	// StepDowns says how requests had to be weakened.
	StepDowns []string
	Usage     graph.Usage
}

// Probe makes a tiny call with each schema. Its error says what to fix.
func (c *Client) Probe(ctx context.Context, schemas []json.RawMessage) (Report, error) {
	run, report := c.Within(nil), Report{Enforced: true}
	for _, schema := range schemas {
		// A reply that is cut off shows as well as any that the request was accepted.
		probe := c.completion(Request{
			Messages: []Message{{User, "This is a test. Reply with the shortest JSON object that you may."}},
			Schema:   schema, MaxTokens: 32, FixedCap: true,
		})
		probe.attempts = min(probe.attempts, 3)
		r, err := run.complete(ctx, probe)
		report.Usage.Add(r.Usage)
		if errors.Is(err, errNoModel) {
			if name := c.wire.nearestModel(ctx); name != "" {
				err = fmt.Errorf("%w: the nearest that the server has is %q", err, name)
			}
		}
		if err != nil {
			return Report{Usage: report.Usage}, err
		}
		report.Enforced = report.Enforced && (len(schema) == 0 || probe.dialect.format < formatObject)
	}
	report.StepDowns = run.StepDowns()
	return report, nil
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
