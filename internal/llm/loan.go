package llm

import (
	"context"

	"github.com/relata/relata/graph"
)

// Loan is a part of a budget, for another process to keep to. A part is 0 where the budget has no cap.
type Loan struct {
	Tokens int     `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
	// Last is set if the loan is all that was left, which is less than was wanted.
	Last bool `json:"-"`
}

// Lend sets aside enough for the wanted tokens, once other loans leave room, or else all that is left.
func (b *Budget) Lend(ctx context.Context, wanted graph.Usage) (Loan, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for {
		var loan Loan
		if b.maxTokens > 0 {
			tokens := wanted.InputTokens + wanted.OutputTokens
			loan.Tokens = min(tokens, b.maxTokens-b.spent.tokens)
			loan.Last = loan.Tokens < tokens
		}
		if b.maxCost > 0 {
			cost := Cost(b.prices, wanted)
			loan.Cost = min(cost, b.maxCost-b.spent.cost)
			loan.Last = loan.Last || loan.Cost < cost
		}
		if b.maxTokens > 0 && loan.Tokens <= 0 || b.maxCost > 0 && loan.Cost <= 0 {
			return Loan{}, ErrBudget
		}
		lent := b.reserved.plus(amount{loan.Tokens, loan.Cost})
		if b.holders == 0 || b.fits(b.spent.plus(lent)) {
			b.reserved = lent
			b.holders++
			return loan, nil
		}
		if err := b.settled.wait(ctx, &b.mu); err != nil {
			return Loan{}, err
		}
	}
}

// Repay ends a loan, of which some was spent.
func (b *Budget) Repay(loan, spent Loan) {
	b.settle(amount{loan.Tokens, loan.Cost}, amount{spent.Tokens, spent.Cost})
}

// Spent is more than the calls' usage if some got no answer, since those may be charged for too.
func (b *Budget) Spent() Loan {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Loan{Tokens: b.spent.tokens, Cost: b.spent.cost}
}
