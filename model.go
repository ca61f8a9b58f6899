package relata

import (
	"context"
	"fmt"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
)

// model returns the configured model under caps for one job; 0 means none.
func (w *Workspace) model(maxTokens int, maxCost float64) (llm.Model, error) {
	budget, err := w.budget(maxTokens, maxCost)
	return w.modelWithin(budget), err
}

func (w *Workspace) budget(maxTokens int, maxCost float64) (*llm.Budget, error) {
	switch {
	case maxTokens < 0 || !(maxCost >= 0):
		return nil, usagef("--max-tokens and --max-cost cannot be negative")
	case maxCost > 0 && w.config.Model.Prices == config.Prices{}:
		return nil, usagef("--max-cost needs prices: set model.prices.input and model.prices.output in relata.yaml, " +
			"or use --max-tokens")
	}
	return llm.NewBudget(maxTokens, maxCost, w.config.Model.Prices), nil
}

// modelWithin makes missing settings an error only when the model is called, since many jobs turn out to need no call.
func (w *Workspace) modelWithin(budget *llm.Budget) llm.Model {
	client, err := w.client()
	if err != nil {
		return absentModel{err}
	}
	return client.Within(budget)
}

type absentModel struct{ reason error }

func (m absentModel) Complete(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply{}, fmt.Errorf("%w: %w", llm.ErrUnavailable, m.reason)
}
