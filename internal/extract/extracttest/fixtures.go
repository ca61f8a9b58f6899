package extracttest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// Schema is a small one about firms.
var Schema = graph.Schema{
	Types: []graph.Type{{Name: "Person"}, {Name: "Company"}, {Name: "Place"}},
	Relations: []graph.Relation{
		{Name: "works for", Definition: "is employed by", Qualifiers: map[string]graph.Kind{"job title": graph.Text},
			Arguments: []graph.Arguments{{Subject: "Person", Object: "Company"}}},
		{Name: "based in",
			Arguments: []graph.Arguments{{Subject: "Company", Object: "Place"}, {Subject: "Person", Object: "Place"}}},
		{Name: "founded", Arguments: []graph.Arguments{{Subject: "Company", Object: "date"}}},
		{Name: "partner of", Symmetric: true, Arguments: []graph.Arguments{{Subject: "Company", Object: "Person"}}},
		{Name: "knows", Arguments: []graph.Arguments{{Subject: "Person", Object: "Person"}}},
	},
}

// A sentence, its fact as a model gives it, and its claim as Describe writes it.
const (
	Ilse      = "Ilse Roth works for Orlo Mills."
	IlseFact  = `{"subject":"Ilse Roth","predicate":"works for","object":"Orlo Mills","sentences":[1]}`
	IlseReply = `{"facts":[` + IlseFact + `]}`
	IlseClaim = "Ilse Roth:Person works for Orlo Mills:Company"
)

// Samples are mostly about something else.
var Samples = []graph.Sample{
	{Text: "It rained all day."}, {Text: "Prices fell."}, {Text: "The river froze."}, {Text: "青山水厂停水。"},
	{Text: "Snow came. Piet works for Tarn Bank.", Triples: []graph.Triple{
		{Subject: "Piet", Predicate: "works for", Object: "Tarn Bank"},
		{Subject: "Piet", Predicate: "admires", Object: "Tarn Bank"},
	}},
	{Text: "王明在茶厂工作。"},
}

// Guidelines have one passage on employment.
var Guidelines = []graph.Guideline{
	{Heading: "Scope", Text: "Plans are not facts."},
	{Heading: "Employment", Text: "Working as a volunteer does not count."},
	{Heading: "Mergers", Text: "A merger keeps the buyer's name."},
	{Text: "茶厂是公司。"},
}

// Hub is a store in which each entity has very many facts.
type Hub struct {
	store.Reader
	entities  []graph.Entity
	Err       error
	Relations []graph.Relation
	Queries   int
}

// Named implements store.Reader.
func (h *Hub) Named(_ context.Context, asked []string) ([]graph.Entity, error) {
	h.Queries++
	return slices.DeleteFunc(slices.Clone(h.entities), func(e graph.Entity) bool {
		return h.Err != nil || !slices.ContainsFunc(asked, func(name string) bool { return strings.EqualFold(name, e.Name) })
	}), h.Err
}

// Search implements store.Reader.
func (h *Hub) Search(context.Context, string, int) ([]graph.Entity, error) { return h.entities, h.Err }

// Cite implements store.Reader.
func (*Hub) Cite(context.Context, []graph.Fact, int) error { return nil }

// Around implements store.Reader.
func (h *Hub) Around(_ context.Context, hop store.Hop) ([]store.Neighbourhood, error) {
	h.Queries++
	var around []store.Neighbourhood
	for _, id := range hop.From {
		n := store.Neighbourhood{Entity: id, Total: 5000}
		for i := range hop.Limit {
			n.Facts = append(n.Facts,
				graph.Fact{Subject: string(id), Predicate: "makes", Object: fmt.Sprint("Part ", i)})
		}
		around = append(around, n)
	}
	return around, nil
}

// NewHub has a company of each name.
func NewHub(names ...string) *Hub {
	h := &Hub{}
	for _, name := range names {
		h.entities = append(h.entities, graph.Entity{ID: graph.EntityID(name), Name: name, Type: "Company"})
	}
	return h
}

// Patterned has two relations that only the wording tells apart.
func Patterned(n int) (all []graph.Sample) {
	for i := range n {
		a, b := fmt.Sprintf("Ann%c Lee%c", 'a'+i%26, 'a'+i%7), fmt.Sprintf("Mill%c", 'a'+i%23)
		t := graph.Triple{Subject: a, SubjectType: "Person", Predicate: "works for", Object: b, ObjectType: "Company"}
		text := fmt.Sprintf("On Monday %s was hired by %s.", a, b)
		if i%2 == 1 {
			t.Predicate, t.ObjectType, text = "based in", "Place", fmt.Sprintf("%s lives near %s, said Reuters.", a, b)
		}
		all = append(all, graph.Sample{ID: fmt.Sprint(i), Text: text, Triples: []graph.Triple{t}})
	}
	return all
}

// Schema implements store.Reader.
func (h *Hub) Schema(context.Context) (graph.Schema, error) {
	return graph.Schema{Relations: h.Relations}, h.Err
}
