package retrieve

import (
	"errors"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/search"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	maxGuidelines = 3
	// maxGuideline is the most bytes in a passage. A longer guideline is searched in pieces.
	maxGuideline = 1500
	// generalHeading marks guidelines that go with every chunk.
	generalHeading = "general"
)

// Annotation finds guideline passages and the schema's definitions.
type Annotation struct {
	// The two are indexed apart so that a change of schema cannot change which guidelines a chunk is shown.
	guidelines, definitions search.Index
	general                 []int
}

// NewAnnotation prepares a search of the guidelines and the schema.
func NewAnnotation(guidelines []graph.Guideline, schema graph.Schema) *Annotation {
	a := &Annotation{guidelines: search.Index{English: true}, definitions: search.Index{English: true}}
	for _, g := range guidelines {
		for rest := strings.TrimSpace(g.Text); rest != ""; {
			piece := rest[:sentence.Cut(rest, maxGuideline)]
			rest = strings.TrimSpace(rest[len(piece):])
			if g.Heading != "" {
				piece = g.Heading + ": " + piece
			}
			if strings.HasPrefix(names.Fold(g.Heading)+" ", generalHeading+" ") && len(a.general) < maxGuidelines {
				a.general = append(a.general, len(a.guidelines.Texts))
			}
			a.guidelines.Texts = append(a.guidelines.Texts, strings.Join(strings.Fields(piece), " "))
		}
	}
	define := func(name, definition string) {
		if definition != "" {
			a.definitions.Texts = append(a.definitions.Texts, name+": "+definition)
		}
	}
	for _, t := range schema.Types {
		define(t.Name, t.Definition)
	}
	for _, r := range schema.Relations {
		define(r.Name, r.Definition)
	}
	return a
}

// For returns the guidelines that go with a chunk, in their own order: the general ones and the best matches, or
// failing both the first.
func (a *Annotation) For(chunk graph.Chunk) ([]string, error) {
	if len(a.guidelines.Texts) <= 1 {
		return a.guidelines.Texts, nil
	}
	matches, err := best(&a.guidelines, strings.Join(chunk.Context, "\n")+"\n"+chunk.Text)
	if err != nil {
		return nil, err
	}
	positions := slices.Compact(slices.Sorted(slices.Values(append(matches, a.general...))))
	if len(positions) == 0 {
		positions = []int{0}
	}
	return pick(&a.guidelines, positions), nil
}

// Search returns the definitions and guidelines that best match a relation, an entity or any text.
func (a *Annotation) Search(query string) ([]string, error) {
	var found []string
	for _, x := range []*search.Index{&a.definitions, &a.guidelines} {
		positions, err := best(x, query)
		if err != nil {
			return nil, err
		}
		found = append(found, pick(x, positions)...)
	}
	return found, nil
}

// best ranks every match before it cuts, so that ties fall the same way in every run.
func best(x *search.Index, query string) ([]int, error) {
	hits, err := x.Search(distinct(names.Terms(query)), len(x.Texts))
	var positions []int
	for _, h := range hits[:min(len(hits), maxGuidelines)] {
		positions = append(positions, h.Position)
	}
	return positions, err
}

func pick(x *search.Index, positions []int) []string {
	texts := make([]string, len(positions))
	for i, position := range positions {
		texts[i] = x.Texts[position]
	}
	return texts
}

// Close frees the indexes.
func (a *Annotation) Close() error { return errors.Join(a.guidelines.Close(), a.definitions.Close()) }
