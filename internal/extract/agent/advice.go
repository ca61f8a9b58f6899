package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/extract/prompt"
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
func (e *episode) prepare(ctx context.Context, guidance guidance, usage *graph.Usage) (part, error) {
	a, c, passage := e.agent, e.agent.config, e.passage
	wanted := maxExamples
	if c.Relations.Selective() {
		wanted = voters
	}
	similar, err := c.Samples.Similar(ctx, passage.Texts(), wanted, e.excluded, usage)
	if err != nil {
		return part{}, err
	}
	p := part{Question: prompt.Question{Guidelines: guidance.Guidelines, Memories: memory.Lines(guidance.Memories),
		Known: c.Knowledge.For(ctx, passage.Chunk), Context: passage.Context, Lines: prompt.Lines(passage)}}
	if !a.format.Plain() {
		p.Brief, p.InUse = passage.Brief, c.Predicates.For(ctx, passage.Text)
	}
	if c.Relations.Selective() {
		candidates, named, err := c.Relations.For(passage.Texts(), similar)
		if err != nil {
			return part{}, err
		}
		if a.format.Plain() {
			p.predicates = named // a small model would pick any
		}
		p.Predicates = a.format.Describe("Likely predicates", candidates)
	}
	for _, position := range e.choose(similar) {
		p.examples = append(p.examples, a.examples[position]())
		e.trajectory.Samples = append(e.trajectory.Samples, c.Samples.All[position].ID)
	}
	for _, m := range guidance.Memories {
		p.hard = p.hard || m.Kind != graph.MemoryCorrect
		e.trajectory.Memories = append(e.trajectory.Memories, m.ID)
	}
	for _, line := range p.Guidelines {
		e.trajectory.Guidelines = append(e.trajectory.Guidelines, brief(line, maxOpening))
	}
	for _, line := range p.Known {
		name, _, _ := strings.Cut(line, " (")
		e.trajectory.Known = append(e.trajectory.Known, brief(name, maxOpening))
	}
	return p, nil
}

// Recall returns the corrections, lessons and entity profiles that bear on a text.
func (a *Agent) Recall(ctx context.Context, text string) []graph.Memory {
	recalled := a.config.Memory.Recall(text, text)
	for _, line := range a.config.Knowledge.For(ctx, graph.Chunk{Text: text}) {
		recalled = append(recalled, graph.Memory{Kind: graph.MemoryProfile, Text: line})
	}
	return recalled
}

// choose returns the samples to show, in order.
func (e *episode) choose(similar []int) []int {
	a := e.agent
	positions := slices.Clone(similar[:min(len(similar), maxExamples)])
	// Any sample shows what a reply looks like.
	for i := 0; i < len(a.examples) && len(positions) < maxExamples; i++ {
		if !slices.Contains(positions, i) && !e.excluded(i) {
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
