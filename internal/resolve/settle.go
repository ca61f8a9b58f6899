package resolve

import (
	"slices"
	"strings"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// briefs learns what the document's opening says.
func (d Document) briefs() *brief.Document {
	chunks := make([]brief.Chunk, len(d.Chunks))
	for i, c := range d.Chunks {
		chunks[i] = brief.Chunk{Start: c.Start, Text: c.Text, Context: c.Context}
	}
	briefs := brief.New(d.ID, d.Metadata, chunks)
	for _, c := range d.Chunks[:briefs.Opening()] {
		briefs.Learn(graph.Reading{Claims: c.Claims, Referents: c.Referents, Date: c.Date})
	}
	return briefs
}

// settle returns a document with its claims as they hold there: with its own parties for those that were borrowed, and
// with values completed from its notation, its date and its tables' headings. A claim that it cannot supply was made
// for another document, and is left out.
func (r *Rules) settle(doc Document) Document {
	briefs, notation := doc.briefs(), sync.OnceValue(doc.notation)
	doc.cast = r.newCast(doc, briefs)
	doc.Chunks = slices.Clone(doc.Chunks)
	for position := range doc.Chunks {
		chunk := &doc.Chunks[position]
		told := sync.OnceValue(func() brief.Placed { return briefs.For(position) })
		claims := make([]graph.Claim, 0, len(chunk.Claims))
		for _, claim := range chunk.Claims {
			naming, ok := supply(&claim, told, chunk.Text)
			if !ok {
				continue
			}
			naming = append(naming, doc.cast.decide(&claim.Subject, position)...)
			if claim.Value == nil {
				naming = append(naming, doc.cast.decide(&claim.Object, position)...)
			}
			claim = inTable(value.Settle(claim, notation), notation)
			if claim = chunk.dated(claim, briefs.Date()); doc.cast != nil {
				claim = stated(claim, briefs.Date())
			}
			claims, chunk.naming = append(claims, claim), append(chunk.naming, naming)
		}
		chunk.Claims = claims
	}
	return doc
}

// supply puts this document's words for those that a claim borrowed, and returns their sentences.
func supply(c *graph.Claim, told func() brief.Placed, text string) (naming []graph.Span, ok bool) {
	read := *c
	for _, b := range c.Borrowed {
		supplied, ok := told().Supply(b, text)
		if !ok {
			return nil, false
		}
		if naming = append(naming, supplied.Span); supplied.Words == b.Words {
			continue
		}
		if read.Subject == b.Words {
			c.Subject = supplied.Words
		}
		if read.Object == b.Words && c.Value == nil {
			c.Object = supplied.Words
		}
		c.Qualifiers = slices.Clone(c.Qualifiers)
		for i, q := range read.Qualifiers {
			if q.Value.Text == b.Words {
				c.Qualifiers[i].Value.Text = supplied.Words
			}
		}
	}
	return naming, true
}

// inTable applies a claim's scale and unit to its value, or else to its amounts. They stay qualifiers if nothing took them.
func inTable(c graph.Claim, notation func() value.Notation) graph.Claim {
	var scale, unit string
	explains := func(q graph.Qualifier) bool { return q.Name == value.ScaleQualifier || q.Name == value.UnitQualifier }
	if !slices.ContainsFunc(c.Qualifiers, explains) {
		return c
	}
	var rest []graph.Qualifier
	for _, q := range c.Qualifiers {
		switch q.Name {
		case value.ScaleQualifier:
			scale = q.Value.Text
		case value.UnitQualifier:
			unit = q.Value.Text
		default:
			rest = append(rest, q)
		}
	}
	if c.Value != nil {
		if v, ok := notation().InCell(*c.Value, scale, unit); ok {
			c.Value, c.Qualifiers = &v, rest
			return c
		}
	}
	for i, q := range rest {
		if v, ok := notation().InCell(q.Value, scale, unit); ok {
			rest[i].Value, c.Qualifiers = v, rest
		}
	}
	return c
}

// dated reads a claim's periods, and reckons its open dates from the document's.
func (c Chunk) dated(claim graph.Claim, date string) graph.Claim {
	reckon := func(v graph.Value, tense value.Tense) graph.Value {
		reckoned := value.Reckon(v, date, tense)
		if reckoned.Inferred && !v.Inferred {
			// A sentence that names other years counts from those, not from the day of writing.
			if years := value.Years(c.stating(claim)); len(years) > 0 && !slices.Contains(years, reckoned.Date[:4]) &&
				!value.Deictic(v.Text) {
				return v
			}
		}
		return reckoned
	}
	open := func(v graph.Value) bool { return v.Kind == graph.Date && v.Date == "" }
	if claim.Value != nil && open(*claim.Value) {
		claim.Value = new(reckon(*claim.Value, value.TenseOf(claim.Stance, "")))
	}
	for i, q := range claim.Qualifiers {
		if open(q.Value) {
			claim.Qualifiers = slices.Clone(claim.Qualifiers)
			claim.Qualifiers[i].Value = reckon(q.Value, value.TenseOf(claim.Stance, q.Name))
		}
	}
	return claim
}

// stated gives the document's date to a statement that is no fact, and to a fact with details but no date other
// than a start. A bare triple goes without, since it would then need details for each day on which it is repeated.
func stated(c graph.Claim, date string) graph.Claim {
	dated := c.Value != nil && c.Value.Date != "" ||
		slices.ContainsFunc(c.Qualifiers, func(q graph.Qualifier) bool { return q.Value.Date != "" && q.Name != graph.From })
	if date != "" && (c.Stance != "" || !dated && (c.Value != nil || len(c.Qualifiers) > 0)) {
		v := graph.Value{Kind: graph.Date, Text: date, Date: date}
		c.Qualifiers = append(slices.Clip(c.Qualifiers), graph.Qualifier{Name: graph.Stated, Value: v})
	}
	return c
}

func (c Chunk) stating(claim graph.Claim) string {
	var words strings.Builder
	for i, s := range claim.Spans {
		if !slices.Contains(claim.Naming, i) {
			words.WriteString(c.Text[min(s.Start, len(c.Text)):min(s.End, len(c.Text))] + " ")
		}
	}
	return words.String()
}

// About returns the positions of the chunks that speak of one of the names in other words: a pronoun, a term of the
// document's own, or an inflected form.
func (r *Rules) About(doc Document, wanted map[NameID]bool) (positions []int) {
	doc = r.settle(doc)
	meanings, _ := r.meanings(doc, false)
	var words []string
	for written, m := range meanings {
		if wanted[m.id] {
			for _, party := range doc.cast.declaredFor(written.Name) {
				words = append(words, brief.Words(party)...)
			}
		}
	}
	slices.Sort(words)
	words = slices.Compact(words)
	for position, chunk := range doc.Chunks {
		claims := func(c graph.Claim) bool {
			subject, object := r.ends(doc.ID, c)
			return wanted[meanings[subject].id] || wanted[meanings[object].id]
		}
		finder := sync.OnceValue(func() *names.Finder { return names.NewFinder(chunk.Text) })
		holds := func(word string) bool { return len(finder().All(word)) > 0 }
		if slices.ContainsFunc(chunk.Claims, claims) || slices.ContainsFunc(words, holds) {
			positions = append(positions, position)
		}
	}
	return positions
}
