// Package brief tells a chunk about the rest of its document, and keeps that out of the chunk's key.
//
// A reading records what it borrowed from its brief: a party by its role ("you", "the Supplier"), other words by their
// sentence. Each document that holds the chunk then supplies its own. So one reading of a clause serves many contracts,
// and a chunk is read again only for a document that cannot supply what was borrowed. The package is pure.
package brief

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
	"github.com/relata/relata/internal/text/value"
)

const (
	// The opening is the chunks that start within openingReach bytes, since the first may be only a title page.
	openingReach, maxOpening = 1500, 3
	maxParties               = 12
	// The most bytes of a brief's sentences: the document's first, those before the chunk, and a table's caption.
	openingBytes, beforeBytes, captionBytes = 400, 500, 300
	maxTitle                                = 200
)

// Chunk is a chunk at its place in a document.
type Chunk struct {
	Start int
	Text  string
	// Context is where the chunk's context lines stand in the document.
	Context []graph.Span
}

// Document makes the briefs of a document's chunks.
type Document struct {
	chunks []Chunk
	// learnt holds the title, date and parties: before the first chunk, and after each one of the opening.
	learnt    []Placed
	sentences map[int][]graph.Span
	// said holds the opening's readings, and figures who is in the first few of them.
	said    []graph.Reading
	figures map[int][]figure
}

// Placed is a brief with the places of its words in the document. Those of its parties are their Spans.
type Placed struct {
	graph.Brief
	sentences map[string]graph.Span
	// figures are all that the opening speaks of, shown or not, so that an edit which reorders them costs no call.
	figures []figure
}

// New starts from a document's id and metadata, and its chunks in order.
func New(id graph.DocumentID, metadata map[string]string, chunks []Chunk) *Document {
	title := metadata["title"]
	if title == "" && len(chunks) > 0 && opensWithTable(chunks[0].Text) {
		// Only its file's name says what a bare table is of.
		file := path.Base(string(id))
		title = strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "_", " ")
	}
	first := graph.Brief{Title: title[:sentence.Cut(title, maxTitle)], Date: value.Parse(graph.Date, metadata["date"]).Date}
	return &Document{chunks: chunks, learnt: []Placed{{Brief: first}}, sentences: map[int][]graph.Span{}}
}

// Opening is the number of chunks whose readings the later ones are told of.
func (d *Document) Opening() int {
	n := 0
	for n < min(len(d.chunks), maxOpening) && d.chunks[n].Start < d.chunks[0].Start+openingReach {
		n++
	}
	return n
}

// Learn takes in the reading of the next chunk of the opening.
func (d *Document) Learn(reading graph.Reading) {
	d.said = append(d.said, reading)
	position := len(d.learnt) - 1
	next := d.learnt[position]
	next.Parties = slices.Clone(next.Parties)
	if reading.Date != nil {
		next.Date = cmp.Or(next.Date, reading.Date.Date)
	}
	for _, r := range reading.Referents {
		r, ok := d.Place(r, position)
		if !ok {
			continue
		}
		if i := slices.IndexFunc(next.Parties, func(p graph.Referent) bool { return Same(p.Name, r.Name) }); i >= 0 {
			p := &next.Parties[i]
			p.Aliases, p.Terms = union(p.Aliases, r.Aliases), union(p.Terms, r.Terms)
			p.Pronouns = union(p.Pronouns, r.Pronouns)
		} else if len(next.Parties) < maxParties && r.Span.End > 0 && (!r.Generic || len(Words(r)) > 0) {
			next.Parties = append(next.Parties, r)
		}
	}
	d.learnt = append(d.learnt, next)
}

// Place returns a chunk's referent as this document has it, with its Span in the document's offsets.
func (d *Document) Place(r graph.Referent, position int) (graph.Referent, bool) {
	chunk := d.chunks[position]
	if r.Borrowed == nil {
		if r.Span.End > 0 {
			r.Span = graph.Span{Start: chunk.Start + r.Span.Start, End: chunk.Start + r.Span.End}
		}
		return r, true
	}
	supplied, ok := d.For(position).Supply(*r.Borrowed, chunk.Text)
	r.Name, r.Span, r.Borrowed = supplied.Words, supplied.Span, nil
	return r, ok
}

// Date is the document's own date, as far as it has been learnt, or "".
func (d *Document) Date() string { return d.learnt[len(d.learnt)-1].Date }

// For returns the brief of the chunk at a position.
func (d *Document) For(position int) Placed {
	p := d.learnt[min(position, len(d.learnt)-1)]
	if position == 0 {
		return p
	}
	p.sentences = map[string]graph.Span{}
	p.Opening = d.take(p, 0, d.split(0), openingBytes)
	chunk := d.chunks[position]
	if n := len(chunk.Context); n > 0 && strings.Contains(firstLine(chunk.Text), "|") {
		p.Before = d.leadUpTo(p, chunk.Context[n-1].Start, captionBytes)
	}
	p.Before = append(p.Before, d.leadUpTo(p, chunk.Start, beforeBytes)...)
	p.introduce(d.figuresIn(min(position, len(d.said))), chunk.Text)
	return p
}

// Shown returns the brief as a reader gets it, or nil if it says nothing.
func (p Placed) Shown() *graph.Brief {
	if p.Title == "" && p.Date == "" && len(p.Parties)+len(p.Opening)+len(p.Before) == 0 {
		return nil
	}
	b := p.Brief
	b.Parties = slices.Clone(b.Parties)
	for i := range b.Parties {
		b.Parties[i].Span = graph.Span{} // offsets would make the brief change with every edit
	}
	return &b
}

// leadUpTo returns the last sentences before an offset.
func (d *Document) leadUpTo(p Placed, offset, room int) []string {
	const widestGap = 100 // a wider one is a long table, whose chunks are not here
	position := sort.Search(len(d.chunks), func(i int) bool { return d.chunks[i].Start >= offset }) - 1
	if position < 0 || d.chunks[position].Start+len(d.chunks[position].Text)+widestGap < offset {
		return nil
	}
	var spans []graph.Span
	for _, span := range slices.Backward(d.split(position)) {
		if d.chunks[position].Start+span.End <= offset {
			spans = append(spans, span)
		}
	}
	texts := d.take(p, position, spans, room)
	slices.Reverse(texts)
	return texts
}

// take returns a chunk's sentences, at least one and then while there is room, less those that the brief has.
func (d *Document) take(p Placed, position int, spans []graph.Span, room int) (texts []string) {
	chunk := d.chunks[position]
	for i, span := range spans {
		if room -= span.End - span.Start; room < 0 && i > 0 {
			break
		}
		text := chunk.Text[span.Start:span.End]
		if _, has := p.sentences[text]; !has {
			p.sentences[text] = graph.Span{Start: chunk.Start + span.Start, End: chunk.Start + span.End}
			texts = append(texts, text)
		}
	}
	return texts
}

func (d *Document) split(position int) []graph.Span {
	if d.sentences[position] == nil {
		d.sentences[position] = sentence.Split(d.chunks[position].Text)
	}
	return d.sentences[position]
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func opensWithTable(text string) bool {
	header, rest, _ := strings.Cut(text, "\n")
	return strings.Contains(header, "|") && strings.Contains(firstLine(rest), "|")
}

// Words returns all the other words for a referent, the most telling first.
func Words(r graph.Referent) []string { return slices.Concat(r.Aliases, r.Terms, r.Pronouns) }

// Key is equal for words that differ only in case, spacing or an opening "the".
func Key(words string) string { return strings.TrimPrefix(names.Fold(words), "the ") }

// Same reports whether two names have one Key.
func Same(a, b string) bool { return a == b || Key(a) == Key(b) }

func has(list []string, words string) bool {
	return slices.ContainsFunc(list, func(listed string) bool { return Same(listed, words) })
}

func union(a, b []string) []string {
	a = slices.Clip(a)
	for _, words := range b {
		if !has(a, words) {
			a = append(a, words)
		}
	}
	return a
}
