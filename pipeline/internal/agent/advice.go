package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/pipeline/internal/memory"
	"github.com/relata/relata/pipeline/internal/prompt"
)

const (
	maxExamples     = 4
	maxExampleBytes = 8000
	// voters is how many similar samples suggest candidate relations.
	voters = 40
	// maxOpening is the most bytes of a line of advice that a trajectory keeps.
	maxOpening = 48
)

// prepare gathers the advice for the first prompt, so that most chunks need no second. Without usage to add to, it
// embeds nothing.
func (s *session) prepare(ctx context.Context, guidance Guidance, usage *graph.Usage) (part, error) {
	a, c, passage := s.agent, s.agent.config, s.passage
	wanted := maxExamples
	if c.Relations.Selective() {
		wanted = voters
	}
	similar, err := c.Samples.Similar(ctx, passage.Texts(), wanted, s.excluded, usage)
	if err != nil {
		return part{}, err
	}
	p := part{Question: prompt.Question{Guidelines: guidance.Guidelines, Memories: memory.Lines(guidance.Memories),
		Known: c.Knowledge.For(ctx, passage.Chunk), Context: passage.Context, Lines: prompt.Lines(passage)}}
	if c.Relations.Selective() {
		var candidates []graph.Relation
		if candidates, p.predicates, err = c.Relations.For(passage.Texts(), similar); err != nil {
			return part{}, err
		}
		p.Predicates = a.format.Describe("Likely predicates", candidates)
	}
	for _, position := range s.choose(similar) {
		p.examples = append(p.examples, a.examples[position]())
		s.trail.Samples = append(s.trail.Samples, c.Samples.All[position].ID)
	}
	for _, m := range guidance.Memories {
		p.hard = p.hard || m.Kind != graph.MemoryCorrect
		s.trail.Memories = append(s.trail.Memories, m.ID)
	}
	for _, line := range p.Guidelines {
		s.trail.Guidelines = append(s.trail.Guidelines, brief(line, maxOpening))
	}
	for _, line := range p.Known {
		name, _, _ := strings.Cut(line, " (")
		s.trail.Known = append(s.trail.Known, brief(name, maxOpening))
	}
	return p, nil
}

// choose returns the samples to show, in order.
func (s *session) choose(similar []int) []int {
	a := s.agent
	positions := slices.Clone(similar[:min(len(similar), maxExamples)])
	// Any sample shows what a reply looks like.
	for i := 0; i < len(a.examples) && len(positions) < maxExamples; i++ {
		if !slices.Contains(positions, i) && !s.excluded(i) {
			positions = append(positions, i)
		}
	}
	positions = a.fit(positions)
	if len(positions) == len(a.examples) {
		slices.Sort(positions) // every prompt has them all, so one order makes them part of the cached prefix
	} else {
		slices.Reverse(positions) // the best goes next to the passage
	}
	return positions
}

// fit drops the samples that would make a prompt too long.
func (a *Agent) fit(positions []int) []int {
	var fitting []int
	room := maxExampleBytes
	for _, position := range positions {
		example := a.examples[position]()
		if size := len(example.Question) + len(example.Facts); size <= room {
			fitting, room = append(fitting, position), room-size
		}
	}
	return fitting
}
