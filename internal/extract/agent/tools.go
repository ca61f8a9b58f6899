package agent

import (
	"context"
	"strings"

	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/extract/prompt"
)

// A tool answers a query with lines of advice. None can write.
type tool struct {
	prompt.Tool
	search func(ctx context.Context, e *episode, query string) ([]string, error)
}

func (a *Agent) tools() []tool {
	var tools []tool
	add := func(name, description string, search func(context.Context, *episode, string) ([]string, error)) {
		tools = append(tools, tool{prompt.Tool{Name: name, Description: description}, search})
	}
	c := a.config
	add("SearchSamples", "labelled texts like the query", searchSamples)
	add("SearchAnnotation", "guidelines and definitions on a predicate or topic",
		func(_ context.Context, _ *episode, query string) ([]string, error) { return c.Annotation.Search(query) })
	add("SearchKG", "what the graph holds on the named entity",
		func(ctx context.Context, _ *episode, name string) ([]string, error) {
			return c.Knowledge.Search(ctx, name)
		})
	if !c.Memory.Empty() {
		add("SearchMemory", "past corrections and lessons on a sentence like the query",
			func(_ context.Context, e *episode, query string) ([]string, error) {
				return memory.Lines(c.Memory.Recall(query, e.passage.Text)), nil
			})
	}
	if c.Encyclopedia != nil {
		add("SearchEncyclopedia", "background on a name or term",
			func(ctx context.Context, _ *episode, query string) ([]string, error) {
				return c.Encyclopedia.Search(ctx, query)
			})
	}
	return tools
}

func searchSamples(ctx context.Context, e *episode, query string) ([]string, error) {
	a := e.agent
	positions, err := a.config.Samples.Similar(ctx, []string{query}, maxExamples, e.excluded, &e.usage)
	var found []string
	for _, position := range a.fit(positions) {
		example := a.examples[position]()
		_, text, _ := strings.Cut(example.Question, "\n")
		found = append(found, text+" Facts: "+example.Facts)
	}
	return found, err
}
