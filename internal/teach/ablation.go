package teach

import (
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/retrieve"
	"github.com/relata/relata/internal/text/names"
)

// Values in a graph.Ablation.
const (
	withoutSamples    = "samples"
	withoutGuidelines = "guidelines"
	withoutKG         = "kg"
	withoutRetrieval  = "retrieval"
	withoutMemory     = "memory"
	withoutShortlist  = "shortlist"
	shallow           = "shallow"
	deep              = "deep"
)

func checkAblation(a graph.Ablation, o extract.Options) error {
	problems := []error{
		names.OneOf("--retrieval", a.Retrieval, retrieve.Random, retrieve.Lexical, retrieve.Embedding, retrieve.Fused),
		names.OneOf("--memory", a.Memory, shallow, deep),
	}
	for _, part := range a.Without {
		problems = append(problems, names.OneOf("--without", part,
			withoutSamples, withoutGuidelines, withoutKG, withoutRetrieval, withoutMemory, withoutShortlist))
	}
	if (a.Retrieval == retrieve.Embedding || a.Retrieval == retrieve.Fused) && o.Embed == nil {
		problems = append(problems, fmt.Errorf("--retrieval %s needs a model: set RELATA_EMBEDDING_MODEL", a.Retrieval))
	}
	return errors.Join(problems...)
}

// ablate takes away the parts that are switched off.
func ablate(a graph.Ablation, o extract.Options) (extract.Options, extract.Variant) {
	without := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(a.Without, part) })
	}
	if without(withoutSamples, withoutRetrieval) {
		o.Samples = nil
	}
	if without(withoutGuidelines, withoutRetrieval) {
		o.Guidelines = nil
	}
	if without(withoutKG, withoutRetrieval) {
		o.Graph, o.Copy, o.Known = nil, nil, nil
	}
	if without(withoutRetrieval) {
		o.Encyclopedia = ""
	}
	if without(withoutShortlist) {
		o.Shortlist = "never"
	}
	if without(withoutMemory) {
		o.Memories, a.Memory = nil, shallow
	}
	if a.Memory != "" {
		o.ProfileFacts = a.Memory == deep
	}
	if a.Memory == shallow {
		o.Memories = slices.DeleteFunc(slices.Clone(o.Memories),
			func(m graph.Memory) bool { return m.Kind == graph.MemoryLesson })
	}
	return o, extract.Variant{Retrieval: a.Retrieval, WholeSchema: without(withoutRetrieval)}
}
