package pipeline

import (
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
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
	return digest(append(parts, model))
}

func digest(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return store.Hash(parts...).String()
}
