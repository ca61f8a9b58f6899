package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	// maxRounds counts the one that finishes.
	maxRounds = 5
	// maxQuery is the most bytes of a query or a thought that are kept.
	maxQuery = 1000
	// maxObservation is the most bytes of a tool's answer that a trajectory keeps.
	maxObservation = 300
)

// react lets the model call tools before it answers. Calls are plain JSON replies, as many models have no native ones.
type react struct {
	system string
	tools  []tool
	names  []string
}

func newReact(a *Agent) strategy {
	r := react{tools: a.tools(), names: []string{prompt.Finish}}
	var described []prompt.Tool
	for _, t := range r.tools {
		described, r.names = append(described, t.Tool), append(r.names, t.Name)
	}
	r.system = a.format.System(prompt.Steps, described...)
	return r
}

func (r react) open(p part) exchange {
	x := p.open(r.system, prompt.Steps)
	x.shape.Tools = r.names
	return x
}

func (r react) run(ctx context.Context, e *episode, x exchange) ([]ground.Proposal, error) {
	called := map[[2]string]bool{}
	for round := 1; ; round++ {
		step, err := e.ask(ctx, x)
		if err != nil || step.Tool == prompt.Finish {
			return step.Facts, err
		}
		step.Thought, step.Query = clip(step.Thought), clip(step.Query)
		observation := "Refused: you have made this call already.\n"
		if call := [2]string{names.Fold(step.Tool), names.Fold(step.Query)}; !called[call] {
			called[call] = true
			observation = r.observe(ctx, e, step)
		}
		e.turn().Observation = brief(strings.TrimPrefix(observation, "Observation:"), maxObservation)
		if round == maxRounds-1 {
			observation += "No calls are left. Use " + prompt.Finish + " now, with the facts of the passage."
			x.shape.Tools = []string{prompt.Finish}
		}
		x.messages = append(slices.Clip(x.messages), llm.Message{Role: llm.Assistant, Content: prompt.Call(step)},
			llm.Message{Role: llm.User, Content: strings.TrimSpace(observation)})
	}
}

// observe runs a tool. Its failure is told to the model, which can still read the passage.
func (r react) observe(ctx context.Context, e *episode, step prompt.Step) string {
	i := slices.IndexFunc(r.tools, func(t tool) bool { return strings.EqualFold(t.Name, step.Tool) })
	if i < 0 {
		return "There is no such tool. There are " + strings.Join(r.names, ", ") + ".\n"
	}
	found, err := r.tools[i].search(ctx, e, step.Query)
	switch {
	case len(found) > 0:
		return prompt.List("Observation:", found)
	case err != nil:
		return "Observation: the tool is not available now.\n"
	}
	return "Observation: nothing found.\n"
}

func clip(text string) string { return text[:sentence.Cut(text, maxQuery)] }
