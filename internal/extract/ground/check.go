package ground

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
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
)

// Proposal is a triple that nothing has checked yet. The zero value stands for an item that could not be read.
type Proposal struct {
	graph.Triple
	// Cited numbers sentences from 1.
	Cited []int
	// Confidence is the reader's estimate that the triple is right, up to 1. It is 0 if the reader has none.
	Confidence float64
}

// Propose makes proposals of triples.
func Propose(triples []graph.Triple) []Proposal {
	proposals := make([]Proposal, len(triples))
	for i, triple := range triples {
		proposals[i].Triple = triple
	}
	return proposals
}

// Triples returns what claims state.
func Triples(claims []graph.Claim) []graph.Triple {
	triples := make([]graph.Triple, len(claims))
	for i, c := range claims {
		triples[i] = graph.Triple{Subject: c.Subject, SubjectType: c.SubjectType, Predicate: c.Predicate,
			Object: c.Object, ObjectType: c.ObjectType}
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
	claims = make([]graph.Claim, 0, len(proposals))
	kept, refused := make(map[[5]string]int, len(proposals)), map[[5]string]bool{}
	for _, p := range proposals {
		claim, reason := v.check(passage, p)
		if reason != "" {
			key := [5]string{p.Subject, p.SubjectType, p.Predicate, p.Object, p.ObjectType}
			if rejected == nil {
				rejected = map[string]int{}
			}
			if !refused[key] || reason == malformed {
				rejected[reason]++
			}
			refused[key] = true
			continue
		}
		key := [5]string{names.Fold(claim.Subject), claim.SubjectType, claim.Predicate, names.Fold(claim.Object),
			claim.ObjectType}
		if i, repeated := kept[key]; repeated {
			claims[i].Qualifiers = merge(claims[i].Qualifiers, claim.Qualifiers)
			continue
		}
		kept[key] = len(claims)
		claims = append(claims, claim)
	}
	return claims, rejected
}

func (v *Vocabulary) check(passage *Passage, p Proposal) (claim graph.Claim, reason string) {
	if !p.Complete() {
		return claim, malformed
	}
	relation, ok := v.Relation(p.Predicate)
	if !ok {
		return claim, unknownRelation
	}
	types, ok := v.typesFor(relation, p.SubjectType, p.ObjectType)
	if !ok && relation.Symmetric {
		p.Subject, p.SubjectType, p.Object, p.ObjectType = p.Object, p.ObjectType, p.Subject, p.SubjectType
		types, ok = v.typesFor(relation, p.SubjectType, p.ObjectType)
	}
	if !ok {
		return claim, wrongTypes
	}
	if tooLong(relation.Name, maxName) {
		return claim, longName
	}
	subject, reason := passage.mention(p.Subject, false)
	if reason != "" {
		return claim, reason
	}
	object, reason := passage.mention(p.Object, types.isValue)
	if reason != "" {
		return claim, reason
	}
	s, o, evidence, ok := choose(subject, object, passage.cited(p.Cited))
	if types.subject == types.object && names.Fold(s.written) == names.Fold(o.written) {
		return claim, selfLoop
	}
	if !ok {
		return claim, noEvidence
	}
	claim = graph.Claim{Subject: s.written, SubjectType: types.subject, Predicate: relation.Name,
		Object: o.written, ObjectType: types.object}
	if types.isValue {
		claim.Value = new(value.Parse(graph.Kind(types.object), o.written))
	}
	claim.Qualifiers = passage.qualifiers(relation, p, &evidence)
	claim.Spans, claim.Context = evidence.spans(passage), evidence.context
	return claim, ""
}

func (p *Passage) mention(name string, isValue bool) (m mention, reason string) {
	limit := maxName
	if isValue {
		limit = maxValue
	}
	if tooLong(name, limit) {
		return m, longName
	}
	name = strings.Trim(name, separatorMarks)
	places := p.places(name)
	if len(places) == 0 || !isValue && strings.TrimFunc(name, unicode.IsPunct) == "" {
		return m, absentName
	}
	// The text's spelling may be the longer one, or the pronoun: "us" for US.
	unfit := func(at place) bool { return tooLong(at.written, limit) || !isValue && p.pronoun(at.written) }
	if slices.ContainsFunc(places, unfit) {
		reason = pronounName
		if tooLong(places[0].written, limit) {
			reason = longName
		}
		if places = slices.DeleteFunc(slices.Clone(places), unfit); len(places) == 0 {
			return m, reason
		}
	}
	return mention{name: name, places: places}, ""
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

// qualifiers keeps those that the relation has and the text holds, and adds their sentences if the evidence has room.
func (p *Passage) qualifiers(relation graph.Relation, proposal Proposal, e *evidence) []graph.Qualifier {
	if len(proposal.Qualifiers) == 0 {
		return nil
	}
	var qualifiers []graph.Qualifier
	for _, given := range slices.Sorted(maps.Keys(proposal.Qualifiers)) {
		name, kind, ok := qualifier(relation, given)
		words, reason := p.mention(proposal.Qualifiers[given], true)
		if !ok || reason != "" {
			continue
		}
		places := within(words.places, e.sentences)
		if len(places) == 0 {
			places = words.places
		}
		at := preferExact(places, words.name)[0]
		parsed := value.Parse(kind, at.written)
		// Small models fill a date with one of the fact's own names.
		isName := words.name == proposal.Subject || words.name == proposal.Object
		if kind == graph.Date && parsed.Date == "" && isName {
			continue
		}
		e.add(at)
		qualifiers = append(qualifiers, graph.Qualifier{Name: name, Value: parsed})
	}
	return merge(nil, qualifiers)
}

// merge returns the qualifiers of both lists, sorted and distinct.
func merge(a, b []graph.Qualifier) []graph.Qualifier {
	compare := func(a, b graph.Qualifier) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value.Text, b.Value.Text))
	}
	a = append(a, b...)
	slices.SortFunc(a, compare)
	return slices.CompactFunc(a, func(a, b graph.Qualifier) bool { return compare(a, b) == 0 })
}

func tooLong(s string, limit int) bool { return len(s) > limit && utf8.RuneCountInString(s) > limit }
