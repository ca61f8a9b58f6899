package ground

import (
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
	"github.com/relata/relata/internal/text/value"
)

// Limits, in characters.
const (
	maxName  = 200
	maxValue = 1000
)

// Why a proposal is rejected, in the words that a run's summary shows.
const (
	malformed       = "malformed item"
	unknownRelation = "relation not in the schema"
	wrongTypes      = "wrong types for the relation"
	longName        = "name too long"
	absentName      = "name not in the text"
	pronounName     = "pronoun instead of a name"
	selfLoop        = "subject and object are the same"
	noEvidence      = "no sentences hold both names"
	unknownStance   = "unknown stance"
	absentQualifier = "qualifier not in the text"
	nameAsDate      = "a name given as a date"
)

// Proposal is a triple that nothing has checked yet. The zero value stands for an item that could not be read.
type Proposal struct {
	graph.Triple
	// Details are further qualifiers, of which several may share a name. One named "stance" gives the stance.
	Details []Detail
	// Cited numbers sentences from 1.
	Cited []int
}

// Propose makes proposals of triples.
func Propose(triples []graph.Triple) []Proposal {
	proposals := make([]Proposal, len(triples))
	for i, triple := range triples {
		proposals[i].Triple = triple
	}
	return proposals
}

// Triples returns what claims state. A stance other than asserted is the qualifier "stance".
func Triples(claims []graph.Claim) []graph.Triple {
	triples := make([]graph.Triple, len(claims))
	for i, c := range claims {
		triples[i] = graph.Triple{Subject: c.Subject, SubjectType: c.SubjectType, Predicate: c.Predicate,
			Object: c.Object, ObjectType: c.ObjectType, Confidence: c.Confidence}
		if c.Stance != "" {
			triples[i].Qualifiers = map[string]string{Stance: string(c.Stance)}
		}
		for _, q := range c.Qualifiers {
			if triples[i].Qualifiers == nil {
				triples[i].Qualifiers = map[string]string{}
			}
			triples[i].Qualifiers[q.Name] = q.Value.Text
		}
	}
	return triples
}

// Complete reports whether the proposal has a subject, a predicate and an object.
func (p Proposal) Complete() bool { return p.Subject != "" && p.Predicate != "" && p.Object != "" }

// Check returns the claims among the proposals, and counts the others by reason. Repeats count once.
func (v *Vocabulary) Check(passage *Passage, proposals []Proposal) (claims []graph.Claim, rejected map[string]int) {
	reading := v.Ground(passage, proposals)
	return reading.Claims, reading.Rejected
}

// Ground is Check for a whole reading, with what has been declared of the passage.
func (v *Vocabulary) Ground(passage *Passage, proposals []Proposal) graph.Reading {
	g := grounding{Vocabulary: v, passage: passage, refused: map[graph.Rejection]bool{}}
	g.Claims = make([]graph.Claim, 0, len(proposals))
	kept := make(map[[7]string]int, len(proposals))
	for _, p := range proposals {
		claim, reason := g.check(p)
		if reason != "" {
			g.reject(p, "", reason)
			continue
		}
		// Claims that differ only in their qualifiers or stance are different occurrences.
		key := [7]string{names.Fold(claim.Subject), claim.SubjectType, claim.Predicate, names.Fold(claim.Object),
			claim.ObjectType, string(claim.Stance)}
		for _, q := range claim.Qualifiers {
			key[6] += q.Name + "\x00" + q.Value.Text + "\x00" + q.Value.Date + "\x00"
		}
		// Of repeats the surest stands, with its own sentences.
		if i, repeat := kept[key]; !repeat {
			kept[key] = len(g.Claims)
			g.Claims = append(g.Claims, claim)
		} else if claim.Confidence > g.Claims[i].Confidence {
			g.Claims[i] = claim
		} else {
			continue
		}
		g.need(claim.Borrowed...)
	}
	g.Referents, g.Date = passage.referents(g.Claims), passage.declared.date
	for _, r := range g.Referents {
		if r.Borrowed != nil {
			g.need(*r.Borrowed)
		}
	}
	return g.Reading
}

// grounding is a reading on its way.
type grounding struct {
	*Vocabulary
	graph.Reading
	passage *Passage
	refused map[graph.Rejection]bool
}

// A reading keeps the first maxRejections, each in at most maxOffered bytes.
const maxRejections, maxOffered = 20, 300

func (g *grounding) reject(p Proposal, qualifier, reason string) {
	r := graph.Rejection{Offered: p.Subject + " | " + p.Predicate + " | " + p.Object, Reason: reason}
	if qualifier != "" {
		r.Offered += " | " + qualifier
	}
	if g.refused[r] && reason != malformed {
		return
	}
	if g.refused[r] = true; g.Rejected == nil {
		g.Rejected = map[string]int{}
	}
	if g.Rejected[reason]++; len(g.Rejections) < maxRejections && reason != malformed {
		r.Offered = r.Offered[:sentence.Cut(r.Offered, maxOffered)]
		g.Rejections = append(g.Rejections, r)
	}
}

func (g *grounding) need(borrowed ...graph.Borrowing) {
	for _, b := range borrowed {
		if g.Needs == nil {
			g.Needs = make([][]graph.Borrowing, 1)
		}
		if !slices.ContainsFunc(g.Needs[0], func(other graph.Borrowing) bool { return reflect.DeepEqual(b, other) }) {
			g.Needs[0] = append(g.Needs[0], b)
		}
	}
}

func (g *grounding) check(p Proposal) (claim graph.Claim, reason string) {
	if !p.Complete() {
		return claim, malformed
	}
	relation, ok := g.Relation(p.Predicate)
	if !ok {
		return claim, unknownRelation
	}
	types, ok := g.typesFor(relation, p.SubjectType, p.ObjectType)
	if !ok && relation.Symmetric {
		p.Subject, p.SubjectType, p.Object, p.ObjectType = p.Object, p.ObjectType, p.Subject, p.SubjectType
		types, ok = g.typesFor(relation, p.SubjectType, p.ObjectType)
	}
	if !ok {
		return claim, wrongTypes
	}
	if tooLong(relation.Name, maxName) {
		return claim, longName
	}
	claim = graph.Claim{SubjectType: types.subject, Predicate: relation.Name, ObjectType: types.object}
	claim.Confidence = hundredths(p.Confidence)
	details := p.details()
	if claim.Stance, details, ok = cutStance(details); !ok {
		return claim, unknownStance
	}
	cited := g.passage.cited(p.Cited)
	subject, reason := g.name(p.Subject, cited)
	if reason != "" {
		return claim, reason
	}
	var object mention
	if types.isValue {
		object, reason = g.passage.value(graph.Kind(types.object), p.Object)
		details = append(details, object.implied...)
	} else {
		object, reason = g.name(p.Object, cited)
	}
	if reason != "" {
		return claim, reason
	}
	qualifiers, dropped := g.passage.qualifiers(relation, p, details)
	if reason = g.locate(&claim, subject, object, qualifiers, cited, types.isValue); reason != "" {
		return claim, reason
	}
	for _, d := range dropped {
		g.reject(p, d.Offered, d.Reason)
	}
	return claim, ""
}

// name notes a pronoun that a better brief could explain.
func (g *grounding) name(given string, cited []int) (mention, string) {
	m, reason := g.passage.name(given, cited)
	if b := g.passage.Brief; reason == pronounName && b != nil && len(b.Opening) > 0 {
		g.need(graph.Borrowing{Words: given})
	}
	return m, reason
}

// locate fills in a claim's words and evidence.
func (g *grounding) locate(c *graph.Claim, subject, object mention, qs []qualifier, cited []int, isValue bool) string {
	p := g.passage
	details := make([][]place, len(qs))
	for i, q := range qs {
		details[i] = q.places
	}
	if !anchor(&subject, &object, cited, details) {
		return noEvidence
	}
	s, o, e, ok := choose(subject, object, cited, details)
	c.Subject, c.Object = subject.written(s), object.written(o)
	if c.SubjectType == c.ObjectType && names.Fold(c.Subject) == names.Fold(c.Object) ||
		!isValue && p.declared.same(c.Subject, c.Object) {
		return selfLoop
	}
	if !ok {
		return noEvidence
	}
	for _, m := range []mention{subject, object} {
		if m.borrowed != nil {
			c.Borrowed = append(c.Borrowed, *m.borrowed)
		}
	}
	if isValue {
		v := p.read(c, "", graph.Kind(c.ObjectType), c.Object, object.meaning)
		if g.Open() && v.Number == nil && v.Kind != graph.Date {
			// Readers call "45% of salary" money, and "six months of pay" text.
			if other := value.Guess(c.Object); other.Number != nil && other.Unit != "" {
				v, c.ObjectType = other, string(other.Kind)
			}
		}
		c.Value = &v
		if v.Kind != graph.Text {
			e.naming = slices.DeleteFunc(e.naming, func(i int) bool { return i == o.first && !o.inContext })
		}
	}
	p.qualify(c, qs, &e)
	p.lead(&e, c.Predicate, subject, object, qs, cited)
	c.Spans, c.Naming = e.spans(p)
	c.Context = e.context
	return ""
}

// cited turns sentence numbers into indexes, leaving out those that do not exist.
func (p *Passage) cited(numbers []int) []int {
	if len(p.Sentences) == 1 {
		return []int{0}
	}
	var cited []int
	for _, n := range numbers {
		if n >= 1 && n <= len(p.Sentences) && !slices.Contains(cited, n-1) {
			cited = append(cited, n-1)
		}
	}
	return cited
}

// hundredths rounds a confidence down, so that it passes no threshold that the reader's own would not.
func hundredths(confidence float64) float64 {
	if confidence > 0 {
		return min(100, max(1, math.Floor(100*confidence+1e-6))) / 100
	}
	return 0
}

func tooLong(s string, limit int) bool { return len(s) > limit && utf8.RuneCountInString(s) > limit }
