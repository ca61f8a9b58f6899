package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	maxRelations = 20
	maxUses      = 3
	maxPairs     = 4
)

// Relation is a predicate that open extraction found.
type Relation struct {
	graph.Relation
	Guideline string
	// Uses are a few of its triples, with their words.
	Uses  []string
	count int
}

// Relations returns the commonest predicates in what a model read, with the types that they joined.
func Relations(read []graph.Sample) []*Relation {
	var all []*Relation
	byKey, types := map[string]*Relation{}, map[string]string{}
	spelling := func(name string) string {
		if name == ground.AnyType {
			return ""
		}
		key := names.Fold(name)
		types[key] = cmp.Or(types[key], name)
		return types[key]
	}
	for _, sample := range read {
		for _, t := range sample.Triples {
			key := resolve.PredicateKey(t.Predicate)
			if byKey[key] == nil {
				byKey[key] = &Relation{Relation: graph.Relation{Name: t.Predicate}}
				all = append(all, byKey[key])
			}
			r := byKey[key]
			r.count++
			pair := graph.Arguments{Subject: spelling(t.SubjectType), Object: t.ObjectType}
			if !ground.IsKind(pair.Object) {
				pair.Object = spelling(pair.Object)
			}
			if pair != (graph.Arguments{}) && !ground.IsKind(strings.ToLower(pair.Subject)) &&
				len(r.Arguments) < maxPairs && !slices.Contains(r.Arguments, pair) {
				r.Arguments = append(r.Arguments, pair)
			}
			if quote, _ := memory.Around(sample.Text, t); len(r.Uses) < maxUses {
				r.Uses = append(r.Uses, prompt.Flat(fmt.Sprintf("\"%s\" gives %s", quote[:sentence.Cut(quote, 300)],
					prompt.Spell(t))))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Relation) int { return cmp.Compare(b.count, a.count) })
	return all[:min(len(all), maxRelations)]
}

// Schema writes a schema file. Go's quoting is valid YAML.
func Schema(relations []*Relation) string {
	var b strings.Builder
	b.WriteString("# A model proposed this from some passages. Delete what you do not need, and sharpen the rest.\n" +
		"relations:\n")
	for _, r := range relations {
		fmt.Fprintf(&b, "  # For example: %s\n  %s:\n    definition: %s\n",
			strings.Trim(strconv.QuoteToGraphic(strings.ReplaceAll(r.Uses[0], `"`, "'")), `"`),
			strconv.Quote(r.Name), strconv.Quote(r.Definition))
		for i, pair := range r.Arguments {
			var sides []string
			for _, side := range [][2]string{{"subject", pair.Subject}, {"object", pair.Object}} {
				if side[1] != "" {
					sides = append(sides, side[0]+": "+strconv.Quote(side[1]))
				}
			}
			if i == 0 {
				b.WriteString("    arguments:\n")
			}
			fmt.Fprintf(&b, "      - {%s}\n", strings.Join(sides, ", "))
		}
	}
	return b.String()
}

// Guidelines writes a guidelines file.
func Guidelines(relations []*Relation) string {
	var b strings.Builder
	b.WriteString("# General\n\nLeave out what is only planned, rumoured or denied.\n")
	for _, r := range relations {
		fmt.Fprintf(&b, "\n# %s\n\n%s\n", r.Name, strings.TrimSpace("For example, "+r.Uses[0]+". "+r.Guideline))
	}
	return b.String()
}
