package agent

import (
	"context"
	"slices"

	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/prompt"
)

// oneCall asks for the facts at once.
type oneCall struct {
	system string
	style  prompt.Style
}

func newOneCall(a *Agent, style prompt.Style) oneCall { return oneCall{a.format.System(style), style} }

func single(style prompt.Style) func(*Agent) strategy {
	return func(a *Agent) strategy { return newOneCall(a, style) }
}

func (o oneCall) open(p part) exchange { return p.open(o.system, o.style) }

func (oneCall) run(ctx context.Context, e *episode, first exchange) ([]ground.Proposal, error) {
	step, err := e.ask(ctx, first)
	return step.Facts, err
}

// staged asks which relations the passage has, and then for the facts of those.
type staged struct{ relations, facts oneCall }

func newStaged(a *Agent) strategy {
	return staged{relations: newOneCall(a, prompt.Relations), facts: newOneCall(a, prompt.Bare)}
}

func (t staged) open(p part) exchange { return t.relations.open(p) }

func (t staged) run(ctx context.Context, e *episode, first exchange) ([]ground.Proposal, error) {
	step, err := e.ask(ctx, first)
	if err != nil || len(step.Relations) == 0 {
		return nil, err
	}
	p := first.part
	for _, name := range step.Relations {
		if relation, ok := e.agent.vocabulary.Relation(name); ok && !slices.Contains(p.Found, relation.Name) {
			p.Found = append(p.Found, relation.Name)
		}
	}
	if len(p.Found) > 0 && len(step.Relations) < e.agent.allow(p).facts {
		p.predicates = p.Found
	}
	return t.facts.run(ctx, e, t.facts.open(p))
}
