package agent

import (
	"context"
	"strings"

	"github.com/relata/relata/pipeline/internal/prompt"
)

// A tool answers a query with lines of advice. None can write.
type tool struct {
	prompt.Tool
	search func(ctx context.Context, query string) ([]string, error)
}

func (a *Agent) tools() []tool {
	return []tool{
		{prompt.Tool{Name: "SearchSamples", Description: "labelled texts like the query"}, a.searchSamples},
		{
			prompt.Tool{Name: "SearchAnnotation", Description: "guidelines and definitions on a predicate or topic"},
			func(_ context.Context, query string) ([]string, error) { return a.annotation.Search(query) },
		},
		{prompt.Tool{Name: "SearchKG", Description: "what the graph holds on the named entity"}, a.knowledge.Search},
	}
}

func (a *Agent) searchSamples(_ context.Context, query string) ([]string, error) {
	positions, err := a.samples.Similar([]string{query}, maxExamples)
	var found []string
	for _, position := range a.fit(positions) {
		example := a.examples[position]()
		_, text, _ := strings.Cut(example.Question, "\n")
		found = append(found, text+" Facts: "+example.Facts)
	}
	return found, err
}
