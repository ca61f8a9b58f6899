package agent

import (
	"context"

	"github.com/relata/relata/pipeline/internal/ground"
)

// direct asks for the facts in one call.
type direct struct{ system string }

func newDirect(a *Agent) strategy { return direct{system: a.format.System(nil)} }

func (d direct) open(p part) exchange {
	return exchange{part: p, messages: p.messages(d.system, false)}
}

func (direct) run(ctx context.Context, s *session, first exchange) ([]ground.Proposal, error) {
	step, err := s.ask(ctx, first)
	return step.Facts, err
}
