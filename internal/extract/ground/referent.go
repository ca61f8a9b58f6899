package ground

import (
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// maxReferents bounds the work that a reply can cause, and maxWords the words kept for each.
const maxReferents, maxWords = 100, 12

// Declaration is what a reader says of a passage besides its triples. Nothing has checked it yet.
type Declaration struct {
	// Date is the words for the document's own date.
	Date  string
	Names []Naming
	// Generic names mean something else in another document.
	Generic []string
}

// Naming says that words stand for one thing: proper names in Also, and in Here those that do so only in this document.
type Naming struct {
	Name, Type string
	Also, Here []string
}

// declarations are those that the passage bears out.
type declarations struct {
	date      *graph.Value
	referents []graph.Referent
	// byWords has the position of the referent that words stand for, by brief.Key; -1 if there are several.
	byWords map[string]int
	// namesakes are the names that the reader has set apart from the same name, as "Ana Roth (pilot)".
	namesakes map[string]mention
}

func (d *declarations) position(words string) int {
	if len(d.byWords) > 0 {
		if i, ok := d.byWords[brief.Key(words)]; ok {
			return i
		}
	}
	return -1
}

func (d *declarations) find(words string) (graph.Referent, bool) {
	if i := d.position(words); i >= 0 {
		return d.referents[i], true
	}
	return graph.Referent{}, false
}

// same reports whether two different names are declared to be one thing.
func (d *declarations) same(a, b string) bool {
	i := d.position(a)
	return i >= 0 && i == d.position(b) && names.Fold(a) != names.Fold(b)
}

func (d *declarations) add(r graph.Referent, given string) {
	if d.byWords == nil {
		d.byWords = map[string]int{}
	}
	at := slices.IndexFunc(d.referents, func(o graph.Referent) bool { return o.Name == r.Name && o.Type == r.Type })
	if at < 0 {
		at, d.referents = len(d.referents), append(d.referents, r)
	} else {
		o := &d.referents[at]
		join := func(a, b []string) []string {
			return append(a, slices.DeleteFunc(b, func(words string) bool { return slices.Contains(a, words) })...)
		}
		o.Aliases, o.Terms, o.Pronouns = join(o.Aliases, r.Aliases), join(o.Terms, r.Terms), join(o.Pronouns, r.Pronouns)
	}
	for _, words := range append(brief.Words(d.referents[at]), r.Name, given) {
		key := brief.Key(words)
		if other, taken := d.byWords[key]; taken && other != at {
			d.byWords[key] = -1
		} else {
			d.byWords[key] = at
		}
	}
}

// Declare keeps what the passage's words bear out of a declaration. Triples may then use any of a thing's names.
func (p *Passage) Declare(d Declaration) {
	if m, reason := p.value(graph.Date, d.Date); reason == "" && p.declared.date == nil {
		v := value.Parse(graph.Date, m.places[0].written)
		if proposed, ok := value.Meaning(v, m.meaning, value.Years(p.Text)); ok {
			v = proposed
		}
		if v.Date != "" && v.End == "" {
			p.declared.date = &v
		}
	}
	for _, n := range d.Names[:min(len(d.Names), maxReferents)] {
		if r, ok := p.referent(n); ok {
			p.declared.add(r, n.Name)
		}
	}
	for _, given := range d.Generic[:min(len(d.Generic), maxReferents)] {
		switch i, words := p.declared.position(given), p.spelt(given); {
		case i >= 0:
			r := &p.declared.referents[i]
			r.Generic = r.Generic || brief.Same(r.Name, given)
			if j := slices.IndexFunc(r.Aliases, func(alias string) bool { return brief.Same(alias, given) }); j >= 0 {
				r.Terms, r.Aliases = append(r.Terms, r.Aliases[j]), slices.Delete(r.Aliases, j, j+1)
			}
		case words != "" && !p.pronoun(words):
			p.declared.add(graph.Referent{Name: words, Generic: true}, given)
		default:
			p.declareNamesake(given)
		}
	}
}

// declareNamesake takes a name with the passage's words for which of its bearers is meant.
func (p *Passage) declareNamesake(given string) {
	name, which := names.CutBracket(given)
	m, reason := p.own(name, false)
	if which == "" || reason != "" || p.lacks(which) || tooLong(given, maxName) {
		return
	}
	m.name, m.places = given, slices.Clone(m.places)
	for i := range m.places {
		m.places[i].written = given
	}
	if p.declared.namesakes == nil {
		p.declared.namesakes = map[string]mention{}
	}
	p.declared.namesakes[given] = m
	p.declared.add(graph.Referent{Name: given, Generic: true}, given)
}

// spelt returns words as the passage writes them, with or without their article, or "".
func (p *Passage) spelt(given string) string {
	given = strings.Trim(given, separatorMarks+`"“”`)
	if tooLong(given, maxName) || strings.TrimFunc(given, unicode.IsPunct) == "" {
		return ""
	}
	for _, words := range []string{given, brief.Key(given)} {
		if places := p.places(words); len(places) > 0 {
			return strings.Join(strings.Fields(preferExact(places, words)[0].written), " ")
		}
	}
	if len(p.inflected(given)) > 0 {
		return given
	}
	return ""
}

// referent checks a naming. If its name is nowhere, the first of its other words that is takes its place.
func (p *Passage) referent(n Naming) (r graph.Referent, ok bool) {
	if r.Type = strings.Join(strings.Fields(n.Type), " "); tooLong(r.Type, maxName) {
		r.Type = ""
	}
	head, reason := p.own(n.Name, false)
	if reason == "" {
		r.Name = preferExact(head.places, head.name)[0].written
	} else if b, found := brief.Borrow(p.Brief, n.Name); found && reason == absentName && p.mayName(b) {
		r.Name, r.Borrowed = b.Words, &b
	}
	for i, given := range slices.Concat(n.Also[:min(len(n.Also), maxWords)], n.Here[:min(len(n.Here), maxWords)]) {
		words, proper := p.spelt(given), i < min(len(n.Also), maxWords)
		// Of a language whose pronouns are not listed, a word or two of few letters is most likely one.
		short := !proper && len([]rune(words)) <= 3 && !strings.ContainsFunc(words, names.Unspaced)
		switch {
		case words == "" || brief.Same(words, r.Name) || slices.Contains(brief.Words(r), words):
		case p.pronoun(words) || short:
			r.Pronouns = append(r.Pronouns, words)
		case r.Name == "":
			r.Name, r.Generic = words, !proper
			head.places = p.places(words)
		case proper:
			r.Aliases = append(r.Aliases, words)
		default:
			r.Terms = append(r.Terms, words)
		}
	}
	r.Span = p.namingSentence(head.places, p.allPlaces(slices.Concat(r.Aliases, r.Terms)))
	return r, r.Name != ""
}

// namingSentence prefers the first sentence that has both the name and another word for it.
func (p *Passage) namingSentence(name, others []place) graph.Span {
	if len(name) == 0 || name[0].inContext {
		return graph.Span{}
	}
	// A short name also stands inside each place of the full one.
	defines := func(at place) bool {
		return slices.ContainsFunc(others, func(o place) bool {
			return !o.inContext && o.first == at.first && !strings.Contains(at.written, o.written)
		})
	}
	at := name[max(0, slices.IndexFunc(name, defines))]
	return graph.Span{Start: p.Sentences[at.first].Start, End: p.Sentences[at.last].End}
}

// referents returns the declared ones, and marks as generic the brief's terms that claims use: in a document that does
// not say who "the Company" is, it is not every other document's.
func (p *Passage) referents(claims []graph.Claim) []graph.Referent {
	all := slices.Clone(p.declared.referents)
	if p.Brief == nil {
		return all
	}
	for _, party := range p.Brief.Parties {
		for _, term := range party.Terms {
			uses := func(c graph.Claim) bool { return brief.Same(c.Subject, term) || brief.Same(c.Object, term) }
			if p.declared.position(term) < 0 && slices.ContainsFunc(claims, uses) {
				all = append(all, graph.Referent{Name: term, Generic: true})
			}
		}
	}
	return all
}
