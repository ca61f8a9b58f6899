package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store/sqlite"
)

// sectionBytes is about how much of a document is shown at once. A section is the chunks that start in one such stretch.
const sectionBytes = 32 << 10

// Section is some whole chunks of a document, and what was read in them.
type Section struct {
	graph.Span
	Metadata map[string]string
	Pages    []SectionPage
	// Marks are in the order of the text, and may overlap.
	Marks  []Mark
	Unread int
}

// SectionPage is a page on which some of a section's text stands.
type SectionPage struct {
	Number int `json:"number"`
	// Start is the offset of the page's first byte, which may lie before the section.
	Start int `json:"start"`
	// OCR says that its words were recognised in a picture.
	OCR bool `json:"ocr,omitempty"`
}

// Mark is a quote, and the statements that it makes.
type Mark struct {
	graph.Span
	Facts []graph.FactID `json:"facts"`
	// Boxes say where it is shown, in a document that has pages.
	Boxes []graph.Box `json:"boxes,omitempty"`
}

// Section returns the section that holds an offset, or the last one. The sections of a document cover all its text.
func (l *Ledger) Section(ctx context.Context, id graph.DocumentID, at int) (s Section, err error) {
	found := false
	err = l.read(ctx, func(t *tx) {
		var row int64
		var tail, from int
		var pages []int
		key := digest.Document(id)
		found = t.query("SELECT id, metadata, pages, octet_length(tail) FROM documents WHERE key = ?", key).
			one(&row, decoded(&s.Metadata), decoded(&pages), &tail)
		t.query(`SELECT coalesce((SELECT max(start) FROM placements WHERE document = ?1 AND start <= ?2),
			(SELECT min(start) FROM placements WHERE document = ?1), 0)`, row, at).one(&from)
		from -= from % sectionBytes

		starts := map[int64]int{}
		var placement int64
		var start, end, unread int
		t.query(`SELECT p.id, start, start + octet_length(text), +`+isUnread+` FROM placements p
			CROSS JOIN readings r ON r.chunk = p.chunk WHERE document = ?1 AND start >= ?2 AND start < ?2 + ?3
			ORDER BY start`, row, from, sectionBytes).each(func() {
			if len(starts) == 0 && t.query("SELECT 1 FROM placements WHERE document = ? AND start < ? LIMIT 1", row, start).one(new(int)) {
				s.Start = start
			}
			starts[placement], s.Unread = start, s.Unread+unread
		}, &placement, &start, &end, &unread)
		s.End = end + tail
		t.query("SELECT start FROM placements WHERE document = ? AND start >= ? ORDER BY start LIMIT 1", row, from+sectionBytes).
			one(&s.End)

		s.Pages, s.Marks = pagesOf(s.Span, pages, s.Metadata), t.marks(row, key, starts)
		words := t.boxes(key)
		for i := 0; i < len(s.Marks) && len(words) > 0; i++ {
			boxes, err := words.Of(s.Marks[i].Span)
			s.Marks[i].Boxes = boxes
			t.ok(err)
		}
		if len(words) == 0 {
			s.Pages = nil // slides and sheets are numbered too, but cannot be drawn
		}
	})
	if err == nil && !found {
		err = fmt.Errorf("document %q: %w", id, graph.ErrNotFound)
	}
	return s, err
}

// marks gathers the quotes that make the statements read in some placements, which are given with their starts.
func (t *tx) marks(document int64, key digest.Key, starts map[int64]int) (marks []Mark) {
	stated := map[graph.Span][]graph.FactID{}
	var fact digest.Key
	var cited sqlite.Citations
	t.query(`SELECT f.key, s.citations FROM parts p CROSS JOIN json_each(p.facts) j
		CROSS JOIN supports s ON s.fact = j.value AND s.document = ?2 AND s.part = p.id CROSS JOIN facts f ON f.id = s.fact
		WHERE p.document = ?1 AND p.placement IN (SELECT 0 UNION SELECT value FROM json_each(?3))`,
		document, key, list(sortedKeys(starts))).each(func() {
		for _, c := range cited {
			// What lies in another chunk is a heading or a definition.
			if start, here := starts[c.Placement]; here && c.Placement == c.Claimant && !c.Naming {
				span := graph.Span{Start: start + c.Start, End: start + c.End}
				stated[span] = append(stated[span], graph.FactID(fact.String()))
			}
		}
	}, &fact, &cited)
	for span, facts := range stated {
		slices.Sort(facts)
		marks = append(marks, Mark{Span: span, Facts: slices.Compact(facts)})
	}
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return marks
}

// pagesOf returns the pages that a span touches, given where each page of the document starts.
func pagesOf(span graph.Span, starts []int, metadata map[string]string) (pages []SectionPage) {
	recognised := strings.Split(metadata[graph.OCRPages], ", ")
	for i, start := range starts {
		if start < span.End && (start >= span.Start || i+1 == len(starts) || starts[i+1] > span.Start) {
			pages = append(pages, SectionPage{i + 1, start, slices.Contains(recognised, strconv.Itoa(i+1))})
		}
	}
	return pages
}

// Recognised reports whether some of a span's words were recognised in a picture.
func (l *Ledger) Recognised(ctx context.Context, id graph.DocumentID, span graph.Span) (bool, error) {
	var metadata map[string]string
	var pages []int
	err := l.read(ctx, func(t *tx) {
		t.query("SELECT metadata, pages FROM documents WHERE key = ? AND pages NOT NULL", digest.Document(id)).
			one(decoded(&metadata), decoded(&pages))
	})
	return slices.ContainsFunc(pagesOf(span, pages, metadata), func(p SectionPage) bool { return p.OCR }), err
}

// PagedVersions returns the versions of the current documents that have boxes.
func (l *Ledger) PagedVersions(ctx context.Context) (versions []digest.Key, err error) {
	err = l.read(ctx, func(t *tx) {
		versions = column[digest.Key](t.query("SELECT version FROM boxes CROSS JOIN documents d ON d.id = document"))
	})
	return versions, err
}
