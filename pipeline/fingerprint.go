package pipeline

import (
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/pipeline/internal/agent"
	"github.com/relata/relata/pipeline/internal/memory"
)

// fingerprint hashes the schema's content, not the prompt's wording, so that neither a reordered file nor a new
// release makes a corpus stale. Family, Symmetric and Single are left out: resolving applies them, with no re-reading.
func fingerprint(model string, schema graph.Schema) string {
	var parts []string
	for _, t := range schema.Types {
		parts = append(parts, fmt.Sprintf("type %q %q", t.Name, t.Definition))
	}
	for _, r := range schema.Relations {
		parts = append(parts, fmt.Sprintf("relation %q %q", r.Name, r.Definition))
		for _, pair := range r.Arguments {
			parts = append(parts, fmt.Sprintf("arguments %q %q %q", r.Name, pair.Subject, pair.Object))
		}
		for name, kind := range r.Qualifiers {
			parts = append(parts, fmt.Sprintf("qualifier %q %q %q", r.Name, name, kind))
		}
	}
	slices.Sort(parts)
	return hashOf(append(parts, model))
}

// identify leaves out what a person merely accepted, which is no reason to read a chunk again.
func identify(g agent.Guidance) string {
	corrections := slices.DeleteFunc(slices.Clone(g.Memories),
		func(m graph.Memory) bool { return m.Kind == graph.MemoryCorrect })
	return hashOf(slices.Concat(g.Guidelines, memory.Lines(corrections)))
}

func hashOf(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return digest.Of(parts...).String()
}
