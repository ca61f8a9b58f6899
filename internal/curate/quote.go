package curate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

// quote returns the words that a fact stands on in one document: the given one, if it is among the first.
func (k Curator) quote(ctx context.Context, fact graph.Fact, document graph.DocumentID) (string, error) {
	const sources, most = 20, 3
	facts := []graph.Fact{fact}
	err := k.Ledger.Graph().Cite(ctx, facts, sources)
	var quotes []string
	for _, e := range slices.Concat(fact.Evidence, facts[0].Evidence) {
		if !search.Written(e.Document) {
			continue
		}
		if document = cmp.Or(document, e.Document); e.Document == document && len(quotes) < most &&
			!slices.Contains(quotes, e.Quote) {
			quotes = append(quotes, e.Quote)
		}
	}
	return strings.Join(quotes, " "), err
}

// missedQuote returns a sentence of the corpus that holds both names of an added fact, if there is one.
func (k Curator) missedQuote(ctx context.Context, subject, object string) (string, error) {
	passages, err := k.Ledger.Graph().Passages(ctx, subject+" "+object, 20)
	for _, p := range passages {
		for _, span := range sentence.Split(p.Text) {
			text := p.Text[span.Start:span.End]
			if finder := names.NewFinder(text); search.Written(p.Document) && len(finder.All(subject)) > 0 &&
				len(finder.All(object)) > 0 {
				return text, nil
			}
		}
	}
	return "", err
}
