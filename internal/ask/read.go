package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/search"
)

// Texts gives the parts of documents that a search did not find.
type Texts interface {
	// PassageAt returns the chunk at an offset, which is empty if there is none, and the lines that it stands under.
	PassageAt(ctx context.Context, id graph.DocumentID, offset int) (p graph.Passage, under []graph.Passage, err error)
}

// read shows whole the passage that a source was cut from, or that states its fact.
func (q *inquiry) read(ctx context.Context, number int) error {
	s, err := q.get(number)
	if err != nil {
		return objection{err}
	}
	var p graph.Passage
	if s.passage != nil {
		p = *s.passage
	} else if s.fact != nil && q.Texts != nil && search.Written(s.fact.Evidence[0].Document) {
		if p, _, err = q.Texts.PassageAt(ctx, s.fact.Evidence[0].Document, s.fact.Evidence[0].Start); err != nil {
			return err
		}
	}
	if p.Text == "" {
		q.aside += fmt.Sprintf("[%d] has no passage to read.\n", number)
		return nil
	}
	spans := search.Excerpt(p.Text, q.asked, readBytes, nil)
	if same := slices.IndexFunc(q.all, func(other source) bool { return other.of(p) && slices.Equal(other.spans, spans) }); same >= 0 {
		q.aside += fmt.Sprintf("[%d] is all of that passage; search for the rest of its document.\n", same+1)
		return nil
	}
	q.doing("Reading %s", p.Document)
	_, err = q.showPassage(ctx, q.job, p, spans)
	return err
}

// tableHead returns the header and caption of the table that a passage starts in, as far as they lie before it.
func (j *job) tableHead(ctx context.Context, p graph.Passage) (string, error) {
	if j.Texts == nil || !search.IsRow(p.Text) || p.Start == 0 {
		return "", nil
	}
	_, under, err := j.Texts.PassageAt(ctx, p.Document, p.Start)
	start, header := p.Start, ""
	if n := len(under) - 1; n >= 0 && search.IsRow(under[n].Text) {
		start, header = under[n].Start, under[n].Text
	}
	if err != nil || start == 0 {
		return header, err
	}
	before, _, err := j.Texts.PassageAt(ctx, p.Document, start-1)
	caption := search.Caption(before.Text[:min(len(before.Text), start-before.Start)])
	return strings.TrimSpace(caption + "\n" + header), err
}
