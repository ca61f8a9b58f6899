package ground

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// The names under which a reader gives a stance, and the words that explain a table's cell.
const (
	Stance = "stance"
	Scale  = value.ScaleQualifier
	Unit   = value.UnitQualifier
)

// Stances are those that a reader may give.
var Stances = []graph.Stance{graph.Asserted, graph.Denied, graph.Planned, graph.Conditional, graph.Claimed}

// common are the qualifiers that any relation has.
var common = map[string]graph.Kind{
	graph.On: graph.Date, graph.Period: graph.Date, graph.From: graph.Date, graph.Until: graph.Date,
	graph.ClaimedBy: graph.Text, graph.Condition: graph.Text, Scale: graph.Text, Unit: graph.Text,
}

// Detail is a qualifier that nothing has checked yet.
type Detail struct{ Name, Words string }

func (p Proposal) details() []Detail {
	if len(p.Qualifiers) == 0 {
		return slices.Clone(p.Details)
	}
	var all []Detail
	for _, name := range slices.Sorted(maps.Keys(p.Qualifiers)) {
		all = append(all, Detail{name, p.Qualifiers[name]})
	}
	return append(all, p.Details...)
}

// cutStance takes the stance out of the details. Without one, a condition or a claimant implies it.
func cutStance(details []Detail) (stance graph.Stance, rest []Detail, ok bool) {
	var implied graph.Stance
	for _, d := range details {
		switch loose(d.Name) {
		case Stance:
			stance = graph.Stance(names.Fold(d.Words))
			continue
		case graph.Condition:
			implied = graph.Conditional
		case loose(graph.ClaimedBy):
			implied = graph.Claimed
		}
		rest = append(rest, d)
	}
	if stance = cmp.Or(stance, implied); stance == graph.Asserted {
		stance = ""
	}
	return stance, rest, stance == "" || slices.Contains(Stances, stance)
}

// qualifier is a detail whose words have been found. Its kind is "" if the words are to decide.
type qualifier struct {
	mention
	label string
	kind  graph.Kind
}

// nameQualifier returns the relation's spelling of a qualifier, or the common one, and its kind.
func nameQualifier(relation graph.Relation, given string) (string, graph.Kind) {
	for _, known := range []map[string]graph.Kind{relation.Qualifiers, common} {
		if kind, ok := known[given]; ok {
			return given, kind
		}
	}
	key := loose(given)
	for _, known := range []map[string]graph.Kind{relation.Qualifiers, common} {
		for _, name := range slices.Sorted(maps.Keys(known)) {
			if loose(name) == key {
				return name, known[name]
			}
		}
	}
	return names.Fold(strings.ReplaceAll(given, "_", " ")), ""
}

// qualifiers finds the details' words, and returns those that it had to drop too.
func (p *Passage) qualifiers(r graph.Relation, of Proposal, details []Detail) (found []qualifier, dropped []graph.Rejection) {
	for _, d := range details {
		label, kind := nameQualifier(r, d.Name)
		if _, meaning := cutMeaning(d.Words); kind == "" && value.IsMeaning(meaning) {
			kind = graph.Date
		} else if kind == "" && meaning != "" && p.lacks(d.Words) {
			kind = graph.Number
		}
		m, reason := p.detail(kind, d.Words)
		switch {
		case label == "" || tooLong(label, maxName):
			reason = malformed
		case reason != "":
			reason = absentQualifier
		case kind == graph.Date && (m.name == of.Subject || m.name == of.Object) && value.Parse(kind, m.name).Date == "":
			reason = nameAsDate // as small models do
		}
		if reason != "" {
			dropped = append(dropped, graph.Rejection{Offered: d.Name + "=" + d.Words, Reason: reason})
		} else {
			found = append(found, qualifier{m, label, kind})
		}
	}
	return found, dropped
}

// detail finds a qualifier's words, which may be a name, and may stand in the brief.
func (p *Passage) detail(kind graph.Kind, given string) (mention, string) {
	// The document's date may come in the form that a brief gives it.
	if own := p.declared.date; own != nil && own.Date == given && p.lacks(given) {
		given = own.Text
	} else if p.Brief != nil && p.Brief.Date == given && p.lacks(given) {
		return mention{name: given, borrowed: &graph.Borrowing{Words: given, Date: given}}, ""
	}
	m, reason := p.value(cmp.Or(kind, graph.Text), given)
	if reason != absentName {
		return m, reason
	}
	words, meaning := cutMeaning(given)
	if kind == graph.Text || kind == "" {
		if m, reason = p.name(words, nil); reason == "" {
			return m, ""
		}
	}
	if b, ok := brief.Borrow(p.Brief, words); ok {
		return mention{name: b.Words, borrowed: &b, meaning: meaning}, ""
	}
	return m, absentName
}

// qualify gives a claim its qualifiers, sorted and distinct, and adds their sentences to the evidence.
func (p *Passage) qualify(c *graph.Claim, all []qualifier, e *evidence) {
	if len(all) == 0 {
		return
	}
	e.room += maxEvidence
	stating := slices.DeleteFunc(slices.Clone(e.sentences), func(i int) bool { return slices.Contains(e.naming, i) })
	for _, q := range all {
		if q.label == Scale && p.perShare(c, all, stating) {
			continue
		}
		var at place
		if q.borrowed != nil {
			c.Borrowed = append(c.Borrowed, *q.borrowed)
		} else {
			at = nearest(q.mention, stating)
			// A table's headings only explain the row that states the claim.
			known := at.inContext || slices.Contains(e.sentences, at.first)
			if e.add(at) && !known && len(stating) > 0 && strings.Contains(p.sentence(stating[0]), "|") {
				e.naming = append(e.naming, at.first)
			}
		}
		v := p.read(c, q.label, q.kind, q.written(at), q.meaning)
		v.Inferred = v.Inferred || q.borrowed != nil && q.borrowed.Date != ""
		c.Qualifiers = append(c.Qualifiers, graph.Qualifier{Name: q.label, Value: v})
	}
	compare := func(a, b graph.Qualifier) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value.Text, b.Value.Text))
	}
	slices.SortFunc(c.Qualifiers, compare)
	c.Qualifiers = slices.CompactFunc(c.Qualifiers, func(a, b graph.Qualifier) bool { return compare(a, b) == 0 })
}

// nearest returns the words' place in the sentences, or else the last before them, as a column's heading is.
func nearest(m mention, sentences []int) place {
	if places := within(m.places, sentences); len(places) > 0 {
		return preferExact(places, m.name)[0]
	}
	for _, at := range slices.Backward(m.places) {
		if len(sentences) > 0 && at.first < sentences[0] {
			return at
		}
	}
	return m.places[0]
}

// perShare reports whether an amount is one that accounts never give in their table's scale.
func (p *Passage) perShare(c *graph.Claim, all []qualifier, sentences []int) bool {
	words := c.Predicate
	for _, q := range all {
		if q.label != Scale {
			words += " " + q.name
		}
	}
	for _, i := range sentences {
		if row := p.sentence(i); strings.Contains(row, c.Object) {
			words += " " + row
		}
	}
	return c.ObjectType == string(graph.Money) && strings.Contains(strings.ToLower(words), "per share")
}

// read parses a value. It takes the reader's meaning only where that passes the checks, and where code would not read
// the amount, or reckon the same date from the document's, whatever that may become.
func (p *Passage) read(c *graph.Claim, label string, kind graph.Kind, words, meaning string) graph.Value {
	if kind == "" {
		return value.Guess(words)
	}
	v := value.Read(kind, words)
	if kind != graph.Date && v.Number == nil && meaning != "" {
		if own := value.Guess(words); own.Number != nil {
			return own
		} else if restated, ok := value.Restated(words, meaning); ok {
			return restated
		}
	}
	if meaning == "" || kind != graph.Date {
		return v
	}
	var told string
	years := value.Years(p.Text + " " + strings.Join(p.Context, " "))
	if b := p.Brief; b != nil {
		told = b.Date
		years = append(years, value.Years(strings.Join(slices.Concat(b.Opening, b.Before, []string{told}), " "))...)
	}
	proposed, ok := value.Meaning(v, meaning, years)
	reckoned := value.Reckon(v, told, value.TenseOf(c.Stance, label))
	// Where the passage has years of its own, only the reader can tell that they are not the one that is meant.
	sure := !reckoned.Inferred || value.Deictic(words) || len(value.Years(p.Text)) == 0
	if !ok || sure && reckoned.Date == proposed.Date && reckoned.End == proposed.End {
		return v
	}
	if told != "" && len(value.Years(words)) == 0 {
		c.Borrowed = append(c.Borrowed, graph.Borrowing{Words: words, Date: told})
	}
	return proposed
}
