package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// Check returns up to limit ways in which the ledger is not what it should be: a damaged file, text that has changed
// since it was stored, a quote that lacks its names, or a graph that differs from a rebuilt one. The last needs room
// for a copy of the ledger.
func (l *Ledger) Check(ctx context.Context, limit int) (problems []string, err error) {
	err = l.read(ctx, func(t *tx) {
		problems = without(column[string](t.query("PRAGMA quick_check")), []string{"ok"})
		var key, version digest.Key
		t.query("SELECT key, version FROM documents").each(func() {
			if len(problems) < limit && t.ok(ctx.Err()) {
				problems = append(problems, t.checkDocument(key, version)...)
			}
		}, &key, &version)
	})
	if err != nil || len(problems) > 0 {
		return problems[:min(limit, len(problems))], err
	}
	return l.compareRebuilt(ctx, limit)
}

func (t *tx) checkDocument(key, version digest.Key) (problems []string) {
	doc := t.document(key)
	if doc.Version() != version {
		return []string{fmt.Sprintf("the stored text of %s is not the text that was read", doc.ID)}
	}
	for i, piece := range doc.Pieces {
		var reading graph.Reading
		if !t.query("SELECT reading FROM readings WHERE chunk = ?", piece.Chunk).one(unpacked(&reading)) {
			problems = append(problems, fmt.Sprintf("chunk %d of %s has no reading", i+1, doc.ID))
		}
		chunk := doc.Chunk(piece)
		for _, claim := range reading.Claims {
			if !grounded(claim, chunk) {
				problems = append(problems, fmt.Sprintf("in chunk %d of %s, the quotes for %q %s %q do not hold both names",
					i+1, doc.ID, claim.Subject, claim.Predicate, claim.Object))
			}
		}
	}
	return problems
}

func grounded(claim graph.Claim, chunk graph.Chunk) bool {
	var quotes []string
	for _, span := range claim.Spans {
		if span.Start < 0 || span.Start >= span.End || span.End > len(chunk.Text) {
			return false
		}
		quotes = append(quotes, chunk.Text[span.Start:span.End])
	}
	for _, line := range claim.Context {
		if line < 0 || line >= len(chunk.Context) {
			return false
		}
		quotes = append(quotes, chunk.Context[line])
	}
	holds := func(name string) bool {
		// Resolution looks up borrowed words in the document, and drops a claim whose words it does not find.
		borrowed := func(b graph.Borrowing) bool { return b.Words == name && b.Date == "" }
		bare, _ := names.CutBracket(name)
		written := func(quote string) bool { return len(names.NewFinder(quote).All(bare)) > 0 }
		inflected := func(quote string) bool {
			forms := names.NewInflections(quote)
			forms.Rich = names.NewInflections(chunk.Text).Rich
			return len(forms.All(name)) > 0
		}
		return slices.ContainsFunc(claim.Borrowed, borrowed) || slices.ContainsFunc(quotes, written) ||
			slices.ContainsFunc(quotes, inflected)
	}
	return holds(claim.Subject) && holds(claim.Object)
}

func (l *Ledger) compareRebuilt(ctx context.Context, limit int) (problems []string, err error) {
	dir, err := os.MkdirTemp("", "relata-check-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := l.Backup(ctx, dir); err != nil {
		return nil, err
	}
	rebuilt, err := Open(dir, Write)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rebuilt.Close()) }()
	if err := rebuilt.Rebuild(ctx); err != nil {
		return nil, err
	}
	return store.Compare(ctx, rebuilt.graph, l.graph, limit)
}
