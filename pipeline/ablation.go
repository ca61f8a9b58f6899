package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/pipeline/internal/retrieve"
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

func oneOf(setting, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %q%s", setting, strings.Join(choices, ", "), value,
		names.Suggest(value, choices))
}

func (o Options) checkAblation() error {
	a := o.ablation
	problems := []error{
		oneOf("--retrieval", a.Retrieval, retrieve.Random, retrieve.Lexical, retrieve.Embedding, retrieve.Fused),
		oneOf("--memory", a.Memory, shallow, deep),
	}
	for _, part := range a.Without {
		problems = append(problems, oneOf("--without", part,
			withoutSamples, withoutGuidelines, withoutKG, withoutRetrieval, withoutMemory, withoutShortlist))
	}
	if (a.Retrieval == retrieve.Embedding || a.Retrieval == retrieve.Fused) && o.Embed == nil {
		problems = append(problems, fmt.Errorf("--retrieval %s needs a model: set RELATA_EMBEDDING_MODEL", a.Retrieval))
	}
	return errors.Join(problems...)
}

func (o Options) without(parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(o.ablation.Without, part) })
}

// ablated takes away the inputs that are switched off.
func (o Options) ablated() Options {
	if o.without(withoutSamples, withoutRetrieval) {
		o.Samples = nil
	}
	if o.without(withoutGuidelines, withoutRetrieval) {
		o.Guidelines = nil
	}
	if o.without(withoutKG, withoutRetrieval) {
		o.Graph, o.Copy, o.Known = nil, nil, nil
	}
	if o.without(withoutRetrieval) {
		o.Encyclopedia = ""
	}
	if o.without(withoutShortlist) {
		o.Shortlist = "never"
	}
	if o.without(withoutMemory) {
		o.Memories, o.ablation.Memory = nil, shallow
	}
	if o.ablation.Memory != "" {
		o.ProfileFacts = o.ablation.Memory == deep
	}
	if o.ablation.Memory == shallow {
		o.Memories = slices.DeleteFunc(slices.Clone(o.Memories),
			func(m graph.Memory) bool { return m.Kind == graph.MemoryLesson })
	}
	return o
}
