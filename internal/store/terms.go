package store

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/names"
)

// NameKey stands for a whole name in an index.
func NameKey(name string) digest.Key { return digest.Of(names.Fold(name)) }

// NameKeys returns the keys of an entity's name and aliases, sorted and distinct.
func NameKeys(e graph.Entity) []digest.Key {
	keys := []digest.Key{NameKey(e.Name)}
	for _, alias := range e.Aliases {
		keys = append(keys, NameKey(alias.Name))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Words returns the words of an entity's name and aliases, sorted and distinct.
func Words(e graph.Entity) []string {
	words := names.SearchTerms(e.Name)
	for _, alias := range e.Aliases {
		words = append(words, names.SearchTerms(alias.Name)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// NameMark starts a term that stands for a whole name. No word has it.
const NameMark = "_"

// NameTerm is a NameKey for an index of terms.
func NameTerm(name string) string { return NameMark + NameKey(name).String() }

// Terms returns an entity's Words and NameTerms, sorted.
func Terms(e graph.Entity) []string {
	terms := Words(e)
	for _, key := range NameKeys(e) {
		terms = append(terms, NameMark+key.String())
	}
	slices.Sort(terms)
	return terms
}
