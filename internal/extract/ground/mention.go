package ground

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// mention is a name or a value as the reader gave it, with its places.
type mention struct {
	name   string
	places []place
	// others are the places of the other words for the same thing, such as pronouns.
	others []place
	// borrowed is set if the words stand only in the brief.
	borrowed *graph.Borrowing
	// meaning is what the reader says a date or an amount means, and implied the qualifiers that it had written into an amount.
	meaning string
	implied []Detail
}

func (m mention) in(sentence int) bool {
	return inSentence(m.places, sentence) || inSentence(m.others, sentence)
}

func (m mention) written(at place) string {
	if m.borrowed != nil {
		return m.borrowed.Words
	}
	return at.written
}

// anchor gives a borrowed name the places of the other name. If both are borrowed, a cited sentence has to refer to one
// of them or hold one of the details, or the claim would only repeat the brief.
func anchor(subject, object *mention, cited []int, details [][]place) bool {
	switch {
	case subject.borrowed != nil && object.borrowed != nil:
		subject.places = within(slices.Concat(subject.others, object.others), cited)
		if len(subject.places) == 0 {
			subject.places = slices.DeleteFunc(within(slices.Concat(details...), cited), func(at place) bool { return at.inContext })
		}
		slices.SortFunc(subject.places, func(a, b place) int { return a.first - b.first })
		object.places = subject.places
	case subject.borrowed != nil:
		subject.places = object.places
	case object.borrowed != nil:
		object.places = subject.places
	}
	return len(subject.places) > 0
}

// own finds words in the passage or its context.
func (p *Passage) own(name string, isValue bool) (m mention, reason string) {
	limit := maxName
	if isValue {
		limit = maxValue
	}
	if tooLong(name, limit) {
		return m, longName
	}
	name = strings.Trim(name, separatorMarks)
	places := p.places(name)
	if len(places) == 0 && !isValue {
		places = p.inflected(name)
	}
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

// name finds an entity's name: in the passage, by another word that is declared for it, or in the brief.
func (p *Passage) name(given string, cited []int) (mention, string) {
	if m, ok := p.declared.namesakes[given]; ok {
		return m, ""
	}
	m, reason := p.own(given, false)
	declared, isDeclared := p.declared.find(given)
	if reason != "" && reason != longName && isDeclared {
		given = declared.Name
		m, reason = p.own(given, false)
	}
	if reason == absentName || reason == pronounName && brief.Explains(p.Brief, given) {
		if b, ok := brief.Borrow(p.Brief, strings.Trim(given, separatorMarks)); ok && p.mayName(b) {
			m, reason = p.borrow(b, cited), ""
		}
	}
	if reason == "" && isDeclared {
		m.others = append(m.others, p.allPlaces(brief.Words(declared))...)
	}
	return m, reason
}

func (p *Passage) mayName(b graph.Borrowing) bool {
	return b.Sentence == "" || !p.pronoun(b.Words) && strings.TrimFunc(b.Words, unicode.IsPunct) != ""
}

// borrow keeps to the passage's own word for a party, such as "the Supplier", where there is one. Each document then
// says for itself who that is.
func (p *Passage) borrow(b graph.Borrowing, cited []int) mention {
	for _, role := range b.Roles {
		if m, reason := p.own(role, false); reason == "" && !p.isPronounOf(b, role) && len(within(m.places, cited)) > 0 {
			return m
		}
	}
	m := mention{name: b.Words, borrowed: &b, others: p.allPlaces(b.Roles)}
	// Any pronoun may be the one: a brief that has "you" need not have "your".
	for _, i := range cited {
		if slices.ContainsFunc(names.Terms(p.sentence(i)), func(term string) bool { return pronouns[term] }) {
			m.others = append(m.others, place{first: i, last: i})
		}
	}
	return m
}

// isPronounOf also takes in what only the brief shows to be a pronoun, in a language whose pronouns are not listed.
func (p *Passage) isPronounOf(b graph.Borrowing, role string) bool {
	return slices.ContainsFunc(p.Brief.Parties, func(party graph.Referent) bool {
		return party.Name == b.Words && slices.Contains(party.Pronouns, role)
	})
}

func (p *Passage) allPlaces(all []string) (places []place) {
	for _, words := range all {
		places = append(places, p.places(words)...)
	}
	return places
}

var (
	// meant is a date's meaning after its words: "next Tuesday = 2024-06-11".
	meant = regexp.MustCompile(`^(.+?) *= *(\d[\d/ -]*)$`)
	// restated is an amount in plain English after its words: "bis zu 2 Mio. € = at most €2 million".
	restated = regexp.MustCompile(`^(.+?) += +(.*\d.*)$`)
	// dressed is a number with a currency before it or a magnitude after it.
	dressed = regexp.MustCompile(`^([^\d(-]*?) ?(\(?-?\d(?:[\d.,]*\d)?\)?) ?(\D*)$`)
)

func cutMeaning(given string) (words, meaning string) {
	if strings.Contains(given, "=") {
		if m := meant.FindStringSubmatch(given); m != nil {
			return m[1], strings.TrimSpace(m[2])
		} else if m := restated.FindStringSubmatch(given); m != nil {
			return m[1], m[2]
		}
	}
	return given, ""
}

// value finds the words of a value. A table's cell and its headings stand apart, though a reader may write them as one.
func (p *Passage) value(kind graph.Kind, given string) (m mention, reason string) {
	meaning := ""
	if kind != graph.Text {
		given, meaning = cutMeaning(given)
	}
	m, reason = p.own(given, true)
	switch {
	case reason != absentName:
	case kind == graph.Date:
		years := value.Years(given)
		if len(years) == 1 && !slices.ContainsFunc(names.Terms(given), p.lacks) {
			whole := value.Reckon(value.Parse(kind, given), "", value.Either)
			if meaning == "" && whole.End != "" {
				meaning = whole.Date + "/" + whole.End
			}
			m, reason = p.own(years[0], true)
		}
	case kind == graph.Money || kind == graph.Number:
		m, reason = p.cell(given)
	}
	m.meaning = meaning
	return m, reason
}

func (p *Passage) lacks(words string) bool { return len(p.places(words)) == 0 }

func (p *Passage) cell(given string) (mention, string) {
	parts := dressed.FindStringSubmatch(given)
	if parts == nil {
		return mention{}, absentName
	}
	unit, digits, after := parts[1], parts[2], parts[3]
	m, reason := p.own(unit+digits, true)
	if reason != "" && unit != "" && !p.lacks(unit) {
		m, reason = p.own(digits, true)
		m.implied = []Detail{{Unit, unit}}
	}
	m.places = slices.DeleteFunc(slices.Clone(m.places), func(at place) bool {
		return at.inContext || !strings.Contains(p.sentence(at.first), "|")
	})
	if after != "" {
		name := Unit
		if factor, _ := value.Scale(after); factor > 1 {
			name = Scale
		}
		i := slices.IndexFunc([]string{after, after + "s"}, func(words string) bool { return !p.lacks(words) })
		if i < 0 {
			return m, absentName
		}
		m.implied = append(m.implied, Detail{name, after + "s"[:i]})
	}
	if reason != "" || len(m.places) == 0 {
		return m, absentName
	}
	return m, ""
}
