package resolve

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/names"
)

// NameID is the finest grain of identity: mentions that share one are always the same entity.
type NameID struct {
	Stem   string `json:"stem"`
	Key    string `json:"key"` // the folded name
	Family string `json:"family,omitempty"`
	// Scope is the document within which the name holds, or for a namesake its group of documents.
	Scope graph.DocumentID `json:"scope,omitempty"`
}

// Compare orders names.
func (a NameID) Compare(b NameID) int {
	return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Stem, b.Stem), cmp.Compare(a.Key, b.Key),
		cmp.Compare(a.Family, b.Family))
}

func (r *Rules) identify(m graph.Mention) NameID {
	key := names.Fold(m.Name)
	stem, _ := names.Stem(key)
	return NameID{Stem: stem, Key: key, Family: r.family(m.Type), Scope: m.Document}
}

// StemOf returns the stem of a name as written.
func StemOf(name string) string {
	stem, _ := names.Stem(names.Fold(name))
	return stem
}

// Spelling is one way that documents write and type a name.
type Spelling struct {
	Text string `json:"text"`
	Type string `json:"type"`
	// Local is set for an alias that holds only inside its document, and says which kind.
	Local string `json:"local,omitempty"`
	// Literal is set for an imported name, about which nothing is inferred.
	Literal bool `json:"literal,omitempty"`
	// Rejected is set if a person has rejected all that the document says with it.
	Rejected bool `json:"rejected,omitempty"`
}

func (a Spelling) compare(b Spelling) int {
	return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Local, b.Local),
		compareBool(a.Literal, b.Literal), compareBool(a.Rejected, b.Rejected))
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Use is one document's use of a spelling.
type Use struct {
	NameID
	Spelling
}

// Tally is a spelling and how many documents use it.
type Tally struct {
	Spelling
	Documents int
}

// Name is a name across the corpus.
type Name struct {
	NameID
	Spellings []Tally
	// Entity is set by Cluster.
	Entity digest.Key
}

// Count adds n documents' use of a spelling, or removes it if n is negative.
func (n *Name) Count(s Spelling, documents int) {
	i, found := slices.BinarySearchFunc(n.Spellings, s, func(t Tally, s Spelling) int { return t.compare(s) })
	if !found {
		n.Spellings = slices.Insert(n.Spellings, i, Tally{Spelling: s})
	}
	if n.Spellings[i].Documents += documents; n.Spellings[i].Documents <= 0 {
		n.Spellings = slices.Delete(n.Spellings, i, i+1)
	}
}

// Literal reports whether only imports use the name.
func (n *Name) Literal() bool {
	return !slices.ContainsFunc(n.Spellings, func(t Tally) bool { return !t.Literal })
}

// Shown reports whether the name is in the graph, and not only in rejected statements.
func (n *Name) Shown() bool {
	return slices.ContainsFunc(n.Spellings, func(t Tally) bool { return !t.Rejected })
}

// Mention returns the name in the form that a decision holds.
func (n *Name) Mention() graph.Mention {
	best := slices.MinFunc(n.Spellings, preferred)
	return graph.Mention{Name: best.Text, Type: best.Type, Document: n.Scope}
}

// Link is a reason to join the names of two stems.
type Link struct {
	A      string `json:"a"`
	B      string `json:"b"`
	Reason string `json:"reason"`
	// Ruling is set in a link that joins nothing, but says that where that decision's words have A, they now mean B.
	Ruling int `json:"ruling,omitempty"`
}

// Other returns the stem at the other end.
func (l Link) Other(stem string) string {
	if l.A == stem {
		return l.B
	}
	return l.A
}

// Stated reports whether a document gives the link.
func (l Link) Stated() bool { return l.Ruling == 0 && !l.Judged() && l.Reason != judgedDifferent }

// SameForm reports whether two names differ only in ways that never tell things apart, which a legal form may.
func SameForm(a, b string) bool {
	stemA, formA := names.Stem(names.Fold(a))
	stemB, formB := names.Stem(names.Fold(b))
	return stemA == stemB && formA == formB
}
