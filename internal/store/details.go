package store

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/occurrence"
	"github.com/relata/relata/internal/text/value"
)

// Details is what a fact's sources say beyond its triple.
type Details struct {
	// Accounts are sorted and distinct.
	Accounts []Account `json:"accounts,omitempty"`
	// Ratings are sorted and distinct.
	Ratings []Rating `json:"ratings,omitempty"`
	// Ends has, for a period that no text ends, its start and the start of the rival that followed it.
	Ends map[string]string `json:"ends,omitempty"`
}

// Account is one way that a fact is told. Counting its claims lets one source leave without the others being read.
type Account struct {
	// Value is the object, if that is one, in the account's words.
	Value      *graph.Value      `json:"value,omitempty"`
	Qualifiers []graph.Qualifier `json:"qualifiers,omitempty"`
	Claims     int               `json:"claims"`
}

// Tag ties a quote to the accounts whose qualifiers mean the same. It is 0 for none.
type Tag uint32

// NewAccount returns one claim's account.
func NewAccount(v *graph.Value, qualifiers []graph.Qualifier) Account {
	return Account{Value: v, Qualifiers: sortQualifiers(slices.Clone(qualifiers)), Claims: 1}
}

// Tag returns the account's tag.
func (a Account) Tag() Tag {
	if len(a.Qualifiers) == 0 {
		return 0
	}
	return max(1, Tag(meaning(a.Qualifiers)))
}

func meaning(qualifiers []graph.Qualifier, more ...string) digest.Key {
	for _, q := range qualifiers {
		more = append(more, q.Name, value.Key(q.Value))
	}
	return digest.Of(more...)
}

func compareValues(a, b graph.Value) int {
	if order := cmp.Or(cmp.Compare(value.Key(a), value.Key(b)), cmp.Compare(a.Text, b.Text)); order != 0 {
		return order
	}
	x, _ := json.Marshal(a) // values always encode
	y, _ := json.Marshal(b)
	return slices.Compare(x, y)
}

func compareQualifiers(a, b graph.Qualifier) int {
	if a.Name != b.Name {
		return cmp.Compare(a.Name, b.Name)
	}
	return compareValues(a.Value, b.Value)
}

// sortQualifiers keeps the first of several wordings, and the first day on which it was stated.
func sortQualifiers(qualifiers []graph.Qualifier) []graph.Qualifier {
	slices.SortFunc(qualifiers, compareQualifiers)
	return slices.CompactFunc(qualifiers, func(a, b graph.Qualifier) bool {
		return a.Name == b.Name && (a.Name == graph.Stated || value.Key(a.Value) == value.Key(b.Value))
	})
}

func compareAccounts(a, b Account) int {
	order := slices.CompareFunc(a.Qualifiers, b.Qualifiers, compareQualifiers)
	if order == 0 && a.Value != nil && b.Value != nil {
		return compareValues(*a.Value, *b.Value)
	}
	return order
}

// Count adds an account n times, or removes it if n is negative. One that says nothing is not kept.
func (d *Details) Count(a Account, n int) {
	if a.Value == nil && len(a.Qualifiers) == 0 {
		return
	}
	i, found := slices.BinarySearchFunc(d.Accounts, a, compareAccounts)
	if !found {
		d.Accounts = slices.Insert(d.Accounts, i, Account{Value: a.Value, Qualifiers: a.Qualifiers})
	}
	if d.Accounts[i].Claims += n * a.Claims; d.Accounts[i].Claims <= 0 {
		d.Accounts = slices.Delete(d.Accounts, i, i+1)
	}
}

// Group is an occurrence as the texts give it: its qualifiers, and the tags of its accounts.
type Group struct {
	Qualifiers []graph.Qualifier
	Tags       []Tag
}

// Groups returns the fact's occurrences, the earliest first, or none if it has no qualifiers.
func (d Details) Groups() (groups []Group) {
	var distinct [][]graph.Qualifier
	var tags []Tag
	met, amount := map[Tag]bool{0: true}, false
	for _, a := range d.Accounts {
		if tag := a.Tag(); !met[tag] {
			met[tag], tags, distinct = true, append(tags, tag), append(distinct, a.Qualifiers)
			amount = a.Value != nil && a.Value.Number != nil
		}
	}
	if len(distinct) == 0 {
		return nil
	}
	for _, members := range occurrence.Group(distinct, amount) {
		var g Group
		for _, i := range members {
			g.Qualifiers, g.Tags = append(g.Qualifiers, distinct[i]...), append(g.Tags, tags[i])
		}
		g.Qualifiers = sortQualifiers(g.Qualifiers)
		groups = append(groups, g)
	}
	return groups
}

// Fill sets the fact's qualifiers, its occurrences and, if its object is a value, its object. Of several wordings the
// first is shown. It returns the tags of each occurrence. The fact needs its ID, Stance and Confidence.
func (d Details) Fill(f *graph.Fact) (tags Tags) {
	for _, a := range d.Accounts {
		if a.Value != nil && (f.Value == nil || compareValues(*a.Value, *f.Value) < 0) {
			f.Value, f.Object, f.ObjectType = a.Value, a.Value.Text, string(a.Value.Kind)
		}
		f.Qualifiers = append(f.Qualifiers, a.Qualifiers...)
	}
	groups := d.Groups()
	for _, g := range groups {
		if i := slices.IndexFunc(g.Qualifiers, func(q graph.Qualifier) bool {
			return q.Name == graph.From && d.Ends[q.Value.Date] != ""
		}); i >= 0 {
			end := d.Ends[g.Qualifiers[i].Value.Date]
			until := graph.Qualifier{Name: graph.Until, Value: graph.Value{Kind: graph.Date, Text: end, Date: end, Inferred: true}}
			g.Qualifiers, f.Qualifiers = sortQualifiers(append(g.Qualifiers, until)), append(f.Qualifiers, until)
		}
		o := Occurrence(*f, g.Qualifiers)
		if len(groups) > 1 && f.Confidence > 0 {
			o.Confidence = d.highest(g.Tags...)
		}
		if f.Occurrences = append(f.Occurrences, o); tags == nil {
			tags = Tags{}
		}
		tags[o.ID] = g.Tags
	}
	f.Qualifiers = sortQualifiers(f.Qualifiers)
	return tags
}
