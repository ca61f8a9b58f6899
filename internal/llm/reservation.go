package llm

import (
	"context"

	"github.com/relata/relata/graph"
)

// Reservation is a part of a budget, for another process to keep to. A part is 0 where the budget has no cap.
type Reservation struct {
	Tokens int     `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
	// Last is set if it is all that was left, which is less than was wanted.
	Last bool `json:"-"`
}

// Reserve sets aside enough for the wanted tokens, once other reservations leave room, or else all that is left.
func (b *Budget) Reserve(ctx context.Context, wanted graph.Usage) (Reservation, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for {
		var part Reservation
		if b.maxTokens > 0 {
			tokens := wanted.InputTokens + wanted.OutputTokens
			part.Tokens = min(tokens, b.maxTokens-b.spent.tokens)
			part.Last = part.Tokens < tokens
		}
		if b.maxCost > 0 {
			cost := Cost(b.prices, wanted)
			part.Cost = min(cost, b.maxCost-b.spent.cost)
			part.Last = part.Last || part.Cost < cost
		}
		if b.maxTokens > 0 && part.Tokens <= 0 || b.maxCost > 0 && part.Cost <= 0 {
			return Reservation{}, ErrBudget
		}
		reserved := b.reserved.plus(amount{part.Tokens, part.Cost})
		if b.holders == 0 || b.fits(b.spent.plus(reserved)) {
			b.reserved = reserved
			b.holders++
			return part, nil
		}
		if err := b.settled.wait(ctx, &b.mu); err != nil {
			return Reservation{}, err
		}
	}
}

// Settle ends a reservation, of which some was spent.
func (b *Budget) Settle(part, spent Reservation) {
	b.settle(amount{part.Tokens, part.Cost}, amount{spent.Tokens, spent.Cost})
}

// Spent is more than the calls' usage if some got no answer, since those may be charged for too.
func (b *Budget) Spent() Reservation {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Reservation{Tokens: b.spent.tokens, Cost: b.spent.cost}
}
