package agent

import (
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/extract/reader"
)

// fingerprint is unchanged since the first release for a very small model and for a student, as their prompts are.
func (c Config) fingerprint() string {
	if c.Shortlist != nil && Small(c.ModelName) || c.Strategy == Student {
		return reader.Fingerprint(c.Vocabulary.Schema, c.ModelName)
	}
	return reader.Fingerprint(c.Vocabulary.Schema, c.ModelName, prompt.Edition, fmt.Sprint("plain ", c.Shortlist != nil))
}

// Fingerprint identifies the model's name, the schema, what the prompt asks for, and whether the model is held to the
// shortlist. Samples, strategy and the graph are left out: a change in them makes no reading stale.
func (a *Agent) Fingerprint() string { return a.fingerprint }

// guidance is the advice whose change makes a reading stale, and memories of accepted facts.
type guidance struct {
	Guidelines []string
	Memories   []graph.Memory
}

func (a *Agent) guidance(chunk graph.Chunk) (guidance, error) {
	guidelines, err := a.config.Annotation.For(chunk)
	if err != nil {
		return guidance{}, fmt.Errorf("find guidelines: %w", err)
	}
	return guidance{Guidelines: guidelines, Memories: a.config.Memory.Recall(chunk.Text, chunk.Text)}, nil
}

// Guidance identifies the guideline passages, corrections and lessons that the chunk is shown.
func (a *Agent) Guidance(chunk graph.Chunk) (string, error) {
	g, err := a.guidance(chunk)
	return g.hash(), err
}

// hash leaves out what a person merely accepted, which is no reason to read a chunk again.
func (g guidance) hash() string {
	parts := slices.Concat(g.Guidelines, memory.Lines(memory.Corrections(g.Memories)))
	if len(parts) == 0 {
		return ""
	}
	return digest.Of(parts...).String()
}
