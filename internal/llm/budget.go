package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
)

// Cost prices the tokens in u.
func Cost(p config.Prices, u graph.Usage) float64 {
	cached := min(u.CachedTokens, u.InputTokens)
	input := float64(u.InputTokens-cached)*p.Input + float64(cached)*cmp.Or(p.Cached, p.Input)
	return (input + float64(u.OutputTokens)*p.Output) / 1e6
}

// budgeted sends an attempt only if its worst case fits the budget.
type budgeted struct {
	next   sender
	budget *Budget
}

func (s budgeted) send(ctx context.Context, c *call) (result, error) {
	worst := graph.Usage{InputTokens: mostInput(c), OutputTokens: c.MaxTokens}
	need := amount{worst.InputTokens + worst.OutputTokens, Cost(s.budget.prices, worst)}
	if err := s.budget.reserve(ctx, need); err != nil {
		return result{}, err
	}
	r, err := s.next.send(ctx, c)
	spent := amount{r.Usage.InputTokens + r.Usage.OutputTokens, r.Usage.Cost}
	if f, ok := errors.AsType[*failure](err); ok && f.unmetered && spent.tokens == 0 {
		spent = need
	}
	s.budget.settle(need, spent)
	return r, err
}

// mostInput bounds a call's input for any tokenizer: no token is shorter than a byte. Some providers charge for the
// schema, and some chat templates bring a system prompt of their own.
func mostInput(c *call) int {
	const perTemplate, perMessage = 64, 8
	n := perTemplate + len(c.Schema)
	for _, m := range c.Messages {
		n += perMessage + len(m.Content)
	}
	for _, text := range c.texts {
		n += perMessage + len(text)
	}
	return n
}

type amount struct {
	tokens int
	cost   float64
}

func (a amount) plus(b amount) amount { return amount{a.tokens + b.tokens, a.cost + b.cost} }

// Budget is one run's hard caps on tokens and money.
type Budget struct {
	maxTokens int
	maxCost   float64
	prices    config.Prices

	mu              sync.Mutex
	settled         signal
	spent, reserved amount
	holders         int // of what is reserved
}

// NewBudget takes 0 for no cap, and returns nil for none at all.
func NewBudget(maxTokens int, maxCost float64, prices config.Prices) *Budget {
	if maxTokens <= 0 && maxCost <= 0 {
		return nil
	}
	return &Budget{maxTokens: maxTokens, maxCost: maxCost, prices: prices}
}

func (b *Budget) fits(a amount) bool {
	return (b.maxTokens <= 0 || a.tokens <= b.maxTokens) && (b.maxCost <= 0 || a.cost <= b.maxCost)
}

func (b *Budget) reserve(ctx context.Context, need amount) error {
	if b.maxCost > 0 && b.prices.Input <= 0 && b.prices.Output <= 0 {
		return hint.Add(fmt.Errorf("%w: a cap on cost cannot be kept without prices", ErrBudget), "set model.prices")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for {
		switch alone := b.spent.plus(need); {
		case b.fits(alone.plus(b.reserved)):
			b.reserved = b.reserved.plus(need)
			b.holders++
			return nil
		case !b.fits(amount{tokens: alone.tokens}):
			return fmt.Errorf("%w: the next call needs room for %d tokens, and %d of the cap of %d are left%s",
				ErrBudget, need.tokens, max(b.maxTokens-b.spent.tokens, 0), b.maxTokens, hint.Of("see --max-tokens"))
		case !b.fits(alone):
			return fmt.Errorf("%w: the next call needs room for a cost of %.6f, and %.6f of the cap of %g is left%s",
				ErrBudget, need.cost, max(b.maxCost-b.spent.cost, 0), b.maxCost, hint.Of("see --max-cost"))
		}
		if err := b.settled.wait(ctx, &b.mu); err != nil {
			return err
		}
	}
}

func (b *Budget) settle(reserved, spent amount) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent = b.spent.plus(spent)
	b.reserved = b.reserved.plus(amount{-reserved.tokens, -reserved.cost})
	if b.holders--; b.holders == 0 {
		b.reserved.cost = 0 // a rounding error would leave a call waiting for nobody
	}
	b.settled.broadcast()
}
