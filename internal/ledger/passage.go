package ledger

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// PassageAt returns the chunk that holds an offset of a document, and the headings and table header that it stands
// under, outermost first. The passage is empty if there is none.
func (l *Ledger) PassageAt(ctx context.Context, id graph.DocumentID, offset int) (
	p graph.Passage, under []graph.Passage, err error,
) {
	err = l.read(ctx, func(t *tx) {
		var lines []contextLine
		if t.query(`SELECT start, page, context, text FROM placements
			WHERE document = (SELECT id FROM documents WHERE key = ?) AND start <= ? ORDER BY start DESC LIMIT 1`,
			digest.Document(id), offset).one(&p.Start, &p.Page, decoded(&lines), &p.Text) {
			p.Document, p.End = id, p.Start+len(p.Text)
		}
		for _, line := range lines {
			under = append(under, graph.Passage{Document: id, Start: line.Start, End: line.Start + len(line.Text), Text: line.Text})
		}
	})
	return p, under, err
}
