package brief

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
)

// A brief introduces up to maxFigures, in sentences of figureBytes together.
const maxFigures, figureBytes = 8, 900

// figure is an entity that the opening's claims speak of, with the first sentence that they cite for its name.
type figure struct {
	graph.Referent
	sentence string
	claims   int
}

// figuresIn returns those of the first readings, the most spoken of first.
func (d *Document) figuresIn(readings int) []figure {
	if all, ok := d.figures[readings]; ok {
		return all
	}
	var all []figure
	at := map[string]int{}
	for position, reading := range d.said[:readings] {
		chunk := d.chunks[position]
		for _, r := range reading.Referents {
			if r.Generic {
				at[Key(r.Name)] = -1
			}
		}
		count := func(name, entityType string, spans []graph.Span) {
			i, known := at[Key(name)]
			for _, span := range spans {
				text := chunk.Text[min(span.Start, len(chunk.Text)):min(span.End, len(chunk.Text))]
				span = graph.Span{Start: chunk.Start + span.Start, End: chunk.Start + span.End}
				switch {
				case i < 0 || !strings.Contains(text, name) || strings.Contains(text, "|"): // a row introduces nobody
				case !known:
					i, known, at[Key(name)] = len(all), true, len(all)
					all = append(all, figure{graph.Referent{Name: name, Type: entityType, Span: span}, text, 0})
				case span.Start < all[i].Span.Start:
					all[i].Span, all[i].sentence = span, text
				}
			}
			if known && i >= 0 {
				all[i].claims++
			}
		}
		for _, c := range reading.Claims {
			if count(c.Subject, c.SubjectType, c.Spans); c.Value == nil {
				count(c.Object, c.ObjectType, c.Spans)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b figure) int { return b.claims - a.claims })
	if d.figures == nil {
		d.figures = map[int][]figure{}
	}
	d.figures[readings] = all
	return all
}

// introduce adds the main figures that a chunk does not name, since it may describe them: "her first employer".
func (p *Placed) introduce(figures []figure, text string) {
	p.figures, p.Parties = figures, slices.Clip(p.Parties)
	var shown []figure
	room := figureBytes
	for _, f := range figures {
		if len(shown) == maxFigures {
			break
		} else if strings.Contains(text, f.Name) {
			continue
		}
		if !slices.ContainsFunc(p.Parties, func(r graph.Referent) bool { return Same(r.Name, f.Name) || has(Words(r), f.Name) }) {
			p.Parties = append(p.Parties, f.Referent)
		}
		if _, told := p.sentences[f.sentence]; told || len(f.sentence) > room {
			f.sentence = ""
		} else {
			p.sentences[f.sentence], room = f.Span, room-len(f.sentence)
		}
		shown = append(shown, f)
	}
	slices.SortStableFunc(shown, func(a, b figure) int { return a.Span.Start - b.Span.Start })
	for _, f := range shown {
		if f.sentence != "" {
			p.Opening = append(p.Opening, f.sentence)
		}
	}
}

// figure finds a borrowed name or sentence among the figures.
func (p Placed) figure(b graph.Borrowing) (Supplied, bool) {
	for _, f := range p.figures {
		if b.Sentence == f.sentence || b.Sentence == "" && len(b.Roles) == 0 && b.Words == f.Name {
			return Supplied{b.Words, f.Span}, true
		}
	}
	return Supplied{}, false
}
