package store

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/names"
)

// NameTerm is the index term that stands for a whole name.
func NameTerm(name string) string { return "_" + digest.Of(names.Fold(name)).String() }

// Terms returns what an entity is indexed under, sorted and distinct: each name's words and its NameTerm.
func Terms(e graph.Entity) []string {
	terms := append(names.Terms(e.Name), NameTerm(e.Name))
	for _, alias := range e.Aliases {
		terms = append(append(terms, names.Terms(alias.Name)...), NameTerm(alias.Name))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
