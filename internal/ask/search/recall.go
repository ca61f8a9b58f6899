package search

import (
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
)

// Recall searches for each question that lists its documents, and adds to the marks how many of them came first.
func Recall(ctx context.Context, source Source, questions []graph.Question, marks *graph.Marks) error {
	const few, many = 5, 8
	searched, recall, whole := 0, 0.0, 0.0
	for _, q := range questions {
		if len(q.Documents) == 0 {
			continue
		}
		found, err := source.Find(ctx, Query{Text: q.Question, Passages: many})
		if err != nil {
			return err
		}
		searched++
		recall += share(q.Documents, found.Passages[:min(few, len(found.Passages))])
		if share(q.Documents, found.Passages) == 1 {
			whole++
		}
	}
	if searched > 0 {
		marks.Searched = searched
		marks.RecallAt5, marks.AllIn8 = new(recall/float64(searched)), new(whole/float64(searched))
	}
	return nil
}

// share is that of the documents which have one of the passages. A label may leave out a row's file, or a file's folder.
func share(labels []string, passages []graph.Passage) float64 {
	n := 0
	for _, label := range labels {
		if slices.ContainsFunc(passages, func(p graph.Passage) bool {
			rest, ends := strings.CutSuffix(string(p.Document), label)
			return ends && (rest == "" || strings.HasSuffix(rest, "#") || strings.HasSuffix(rest, "/"))
		}) {
			n++
		}
	}
	return float64(n) / float64(len(labels))
}
