package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// A result goes into a model's context, so it is bounded in bytes, whatever the graph holds.
const (
	maxResultBytes = 48 << 10
	maxItems       = 500
	maxFactQuotes  = 6
	maxAliases     = 20
	maxOmissions   = 10
)

// cutter shortens lists, and says what it left out.
type cutter struct {
	most    int
	omitted []string
}

// omissions is the part of a result that admits to its cuts.
type omissions struct {
	Omitted []string `json:"omitted,omitempty" jsonschema:"what was left out to keep the result short"`
}

func (c *cutter) omissions() omissions {
	if n := len(c.omitted); n > maxOmissions {
		return omissions{append(c.omitted[:maxOmissions], fmt.Sprintf("%d more lists were cut", n-maxOmissions))}
	}
	return omissions{c.omitted}
}

// fit builds a result with ever shorter lists until it is small enough.
func fit[T any](build func(*cutter) T) (result T, err error) {
	for most := maxItems; most > 0; most = most * 2 / 3 {
		result = build(&cutter{most: most})
		if encoded, err := json.Marshal(result); err != nil || len(encoded) <= maxResultBytes {
			return result, err
		}
	}
	return result, fmt.Errorf("even the shortest form of the result is over %d KiB; ask for less", maxResultBytes>>10)
}

// cut returns a copy of the start of a list. It is never nil, which JSON would show as null.
func cut[T any](c *cutter, what string, list []T) []T { return cutTo(c, c.most, what, list) }

func cutTo[T any](c *cutter, most int, what string, list []T) []T {
	if most = min(most, c.most); len(list) > most {
		c.omitted = append(c.omitted, fmt.Sprintf("%s: the first %d of %d are shown", what, most, len(list)))
		list = list[:most]
	}
	return append([]T{}, list...)
}

// text allows a paragraph's worth of bytes for each item that a list may have.
func (c *cutter) text(what, text string) string {
	if most := 500 * c.most; len(text) > most {
		c.omitted = append(c.omitted, fmt.Sprintf("%s: the first %d of %d bytes are shown", what, most, len(text)))
		return strings.ToValidUTF8(text[:most], "")
	}
	return text
}

// quotes shortens the evidence of each fact, and keeps every fact.
func (c *cutter) quotes(facts []graph.Fact) []graph.Fact {
	facts = slices.Clone(facts)
	for i, f := range facts {
		facts[i].Evidence = cutTo(c, maxFactQuotes, "quotes for fact "+string(f.ID), f.Evidence)
		facts[i].Qualifiers = cut(c, "qualifiers of fact "+string(f.ID), f.Qualifiers)
	}
	return facts
}

func (c *cutter) facts(what string, facts []graph.Fact) []graph.Fact {
	return c.quotes(cut(c, what, facts))
}

func (c *cutter) profiles(all []relata.Profile) []relata.Profile {
	all = cut(c, "entities", all)
	for i, p := range all {
		all[i].Facts = c.facts("facts of entity "+string(p.ID), p.Facts)
		all[i].Aliases = cutTo(c, maxAliases, "aliases of entity "+string(p.ID), p.Aliases)
	}
	return all
}
