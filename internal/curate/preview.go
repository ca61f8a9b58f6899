package curate

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
)

// Preview is what a decision on entities would do.
type Preview struct {
	// Before and After are the entities that would differ, the largest first. Only those before have facts to show.
	Before []lookup.Profile `json:"before"`
	After  []lookup.Profile `json:"after"`
	// Removed would leave the graph, as an earlier rejection comes to cover them. Looped would have one entity at both
	// ends.
	Removed []graph.Fact `json:"removed"`
	Looped  []graph.Fact `json:"looped"`
	// Combined counts the facts that would become one with another, and Conflicts is the change in those with a rival.
	Combined  int `json:"combined"`
	Conflicts int `json:"conflicts"`
	// Confirm goes with the correction, which is then refused if it would touch other entities or remove other facts.
	Confirm string `json:"confirm"`
}

// Preview tries a correction of entities.
func (k Curator) Preview(ctx context.Context, c Correction) (Preview, error) {
	if !slices.Contains([]graph.Action{graph.Merge, graph.Split, graph.Rename, graph.Retype}, c.Action) {
		return Preview{}, mark.Usagef("only a merge, split, rename or retype of entities can be tried first")
	}
	d, err := k.decision(ctx, c)
	if err != nil {
		return Preview{}, asSeen(c, err)
	}
	return k.preview(ctx, d, "")
}

func splitsByDocument(d graph.Decision) bool {
	return d.Action == graph.Split && d.Document != "" && slices.Equal(d.Subject, d.Object)
}

// preview tries a decision. It fails if that has no use, or does not do what was confirmed.
func (k Curator) preview(ctx context.Context, d graph.Decision, confirmed string) (p Preview, err error) {
	const factsEach = 3
	effect, err := k.Ledger.Try(ctx, d)
	switch p.Confirm = effectVersion(effect); {
	case err != nil:
		return p, err
	case confirmed != "" && confirmed != p.Confirm:
		return p, ErrChanged
	case splitsByDocument(d) && len(effect.After) <= len(effect.Before):
		return p, mark.Usagef("there is nothing to split, since no other document has facts about this entity")
	}
	p.Removed, p.Looped = append([]graph.Fact{}, effect.Removed...), append([]graph.Fact{}, effect.Looped...)
	p.Combined, p.Conflicts, p.After = effect.Combined, effect.Conflicts, []lookup.Profile{}
	var before []graph.Entity
	for _, e := range effect.Before {
		before = append(before, e.Entity)
	}
	for _, e := range effect.After {
		p.After = append(p.After, lookup.Profile{Entity: e.Entity, Facts: []graph.Fact{}, TotalFacts: e.Facts})
	}
	p.Before, err = lookup.Profiles(ctx, k.Ledger.Graph(), before, factsEach, 1)
	return p, err
}

// effectVersion leaves out the numbers of facts, which a run under way keeps changing.
func effectVersion(e ledger.Effect) string {
	var parts []string
	for i, side := range [][]ledger.Sized{e.Before, e.After} {
		for _, entity := range side {
			parts = append(parts, fmt.Sprint(i, entity.ID, entity.Name, entity.Type))
		}
	}
	for _, f := range e.Removed {
		parts = append(parts, string(f.ID))
	}
	slices.Sort(parts)
	return digest.Of(parts...).String()
}
