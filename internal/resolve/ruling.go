package resolve

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// A ruling on a fact holds for the words that stated it, whatever they come to mean, and for its entities, whatever
// names those gain. The names in a rejected statement are still clustered, though never shown. So no ruling changes
// which names are one, and rulings and entities cannot chase each other.

// Followed is the names that a ruling's two entities have today.
type Followed struct {
	Subject []NameID `json:"subject,omitempty"`
	Object  []NameID `json:"object,omitempty"`
}

// Ruling is a decision on a fact.
type Ruling struct {
	*graph.Decision
	Followed
}

func rulesOnFact(d graph.Decision) bool {
	return d.Action == graph.Accept || d.Action == graph.Reject || d.Action == graph.Add || d.Action == graph.Correct
}

// Ends returns, for each end of the fact, the stems under which a document may state it.
func (u Ruling) Ends() (subject, object []string) {
	subject, object = Stems(graph.Decision{Subject: u.Decision.Subject}), Stems(graph.Decision{Object: u.Decision.Object})
	for _, id := range u.Followed.Subject {
		subject = append(subject, id.Stem)
	}
	for _, id := range u.Followed.Object {
		object = append(object, id.Stem)
	}
	for _, w := range u.Stated {
		if subject = append(subject, StemOf(w.Subject)); w.Object != "" {
			object = append(object, StemOf(w.Object))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(subject))), slices.Compact(slices.Sorted(slices.Values(object)))
}

func (r *Rules) addRuling(u Ruling) {
	subject, object := u.Ends()
	for _, stem := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(subject, object)))) {
		r.rulings[stem] = append(r.rulings[stem], &u)
	}
}

// Rulings returns those that bear on a stem, newest first.
func (r *Rules) Rulings(stem string) []*Ruling { return r.rulings[stem] }

// Covers reports whether a decision's mentions take in a name.
func (r *Rules) Covers(mentions []graph.Mention, id NameID) bool { return r.covers(mentions, id) }

// Fits reports whether a name is of a family that the mentions could have.
func (r *Rules) Fits(mentions []graph.Mention, id NameID) bool {
	return slices.ContainsFunc(mentions, func(m graph.Mention) bool { return compatible(r.family(m.Type), id.Family) })
}

// worded is a statement, before any merge of its predicate, and the words that make it.
type worded struct {
	Statement
	document        graph.DocumentID
	subject, object graph.Mention
	chunk           Chunk
	spans           []graph.Span
}

// ruling returns the latest decision on whether a statement holds, or "", and its qualifiers as people corrected them.
// Where the words that were ruled on have come to mean another name, it adds a link by which the ruling follows them.
func (r *Rules) ruling(s worded, share *Share) (latest graph.Action, qualifiers []graph.Qualifier) {
	if len(r.rulings) == 0 {
		return "", s.Qualifiers
	}
	var holding []*graph.Decision
	for _, u := range slices.Concat(r.rulings[s.Subject.Stem], r.rulings[StemOf(s.subject.Name)]) {
		if !concerns(u.Decision, s) {
			continue
		}
		byWords := r.sameWords(u.Decision, s)
		if byWords {
			share.Links = r.carry(share.Links, RulingKey(*u.Decision), u.Decision.Subject, s.subject, s.Subject)
			share.Links = r.carry(share.Links, RulingKey(*u.Decision), u.Decision.Object, s.object, s.Object)
		}
		if byWords || r.sameFact(*u, s) {
			holding = append(holding, u.Decision)
		}
	}
	slices.SortFunc(holding, compareSteps)
	qualifiers = s.Qualifiers
	for _, d := range slices.Compact(holding) {
		switch own := r.added[s.document]; {
		case !OnOccurrence(*d):
			latest = d.Action
		case own != nil && own.ID >= d.ID || !tells(qualifiers, *d):
		case d.Action == graph.Correct:
			qualifiers = amend(qualifiers, *d)
		default:
			return graph.Reject, qualifiers // accepting what is left of the fact does not bring this back
		}
	}
	return latest, qualifiers
}

// concerns checks the document, the stance and the value.
func concerns(d *graph.Decision, s worded) bool {
	return (d.Document == "" || d.Document == s.document) && (d.Value == nil) == (s.Value == nil) &&
		d.Stance == s.Stance &&
		(s.Value == nil || value.Same(*d.Value, *s.Value))
}

func (r *Rules) sameKey(a, b string) bool {
	return r.Predicate(a, false).Key == r.Predicate(b, false).Key
}

func (r *Rules) sameFact(u Ruling, s worded) bool {
	ends := func(subject, object NameID) bool {
		return (slices.Contains(u.Followed.Subject, subject) || r.covers(u.Decision.Subject, subject)) &&
			(s.Value != nil || slices.Contains(u.Followed.Object, object) || r.covers(u.Decision.Object, object))
	}
	same, inverse := r.relate(u.Predicate, s.Predicate.Spelling)
	switch imported := strings.HasPrefix(string(s.document), ImportPrefix); {
	case !same || imported && !r.sameKey(u.Predicate, s.Predicate.Spelling):
		return false
	case inverse:
		return s.Value == nil && ends(s.Object, s.Subject)
	}
	return ends(s.Subject, s.Object) ||
		s.Value == nil && r.Relation(s.Predicate.Key).Symmetric && ends(s.Object, s.Subject)
}

// sameWords finds a ruling's words in their document, or its quote in any. An alias is not enough elsewhere: the same
// clause about "the Supplier" is about another firm in each contract.
func (r *Rules) sameWords(d *graph.Decision, s worded) bool {
	stated := slices.ContainsFunc(d.Stated, func(w graph.Wording) bool {
		return w.Document == s.document && names.Fold(w.Subject) == names.Fold(s.subject.Name) &&
			names.Fold(w.Object) == names.Fold(s.object.Name) && r.sameKey(w.Predicate, s.Predicate.Spelling)
	})
	quoted := func(span graph.Span) bool {
		return span.Start < span.End && span.End <= len(s.chunk.Text) &&
			strings.Contains(d.Quote, s.chunk.Text[span.Start:span.End])
	}
	return stated || slices.ContainsFunc(s.spans, quoted) && r.sameKey(d.Predicate, s.Predicate.Spelling) &&
		r.covers(d.Subject, r.identify(s.subject)) &&
		(s.Value != nil || r.covers(d.Object, r.identify(s.object)))
}

func (r *Rules) carry(links []Link, decision int, ruled []graph.Mention, written graph.Mention, means NameID) []Link {
	was := r.identify(written)
	link := Link{A: was.Stem, B: means.Stem, Ruling: decision}
	if written.Name == "" || link.A == link.B || !r.covers(ruled, was) || slices.Contains(links, link) {
		return links
	}
	return append(links, link)
}

// Wordings returns the ways in which a document states the fact that a decision is about.
func (r *Rules) Wordings(doc Document, d graph.Decision) (all []graph.Wording) {
	if strings.HasPrefix(string(doc.ID), ImportPrefix) || r.added[doc.ID] != nil {
		return nil // a given name is never an alias
	}
	r.read(doc, func(s worded) {
		w := graph.Wording{Document: doc.ID, Subject: s.subject.Name, Predicate: s.Predicate.Spelling, Object: s.object.Name}
		if concerns(&d, s) && r.sameFact(Ruling{Decision: &d}, s) && !slices.Contains(all, w) {
			all = append(all, w)
		}
	})
	return all
}
