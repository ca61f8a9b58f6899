package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/load"
)

// langchain runs LangChain and Relata in turn, so that a change in the machine's speed affects both of a pair.
func (b *bench) langchain() error {
	const concurrency = "32"
	model := httptest.NewServer(newTransformerModel(b.samples))
	defer model.Close()
	// It gets the names of types and relations alone, which costs it less than their pairs would.
	args := []string{b.transformer, corpusFile, "--concurrency", concurrency}
	var types []string
	for _, sample := range b.samples {
		for _, t := range sample.Triples {
			types = append(types, "--type="+t.SubjectType, "--type="+t.ObjectType)
		}
	}
	args = append(args, slices.Compact(slices.Sorted(slices.Values(types)))...)
	for _, relation := range load.Implied(b.samples).Relations {
		args = append(args, "--relation="+relationshipType(relation.Name))
	}
	var seconds, cpu, memory []float64
	err := b.withCorpus(len(b.samples), 0, func() error {
		for pair := range b.pairs + 1 {
			if err := b.eraseNeo4j(); err != nil {
				return err
			}
			command := b.command(b.python, args...)
			command.Env = append(command.Env, "OPENAI_BASE_URL="+model.URL, "NEO4J_USERNAME=neo4j")
			theirs, err := timed(command)
			if err != nil {
				return err
			}
			ours, err := b.fresh(config.Neo4j, corpusFile, "--concurrency", concurrency)
			if err != nil {
				return err
			}
			name := "to warm the JVM"
			if pair > 0 {
				name = fmt.Sprint("pair ", pair)
				seconds, cpu = append(seconds, theirs.seconds/ours.seconds), append(cpu, theirs.cpu/ours.cpu)
				memory = append(memory, theirs.megabytes/ours.megabytes)
			}
			fmt.Printf("langchain, %s: LangChain %s; Relata %s\n", name, theirs, ours)
		}
		return nil
	})
	if err == nil && b.pairs > 0 {
		fmt.Printf("langchain, LangChain's over Relata's, median (range): seconds %s, CPU seconds %s, peak MB %s\n",
			spread(seconds), spread(cpu), spread(memory))
	}
	return err
}

func spread(ratios []float64) string {
	slices.Sort(ratios)
	last := len(ratios) - 1
	return fmt.Sprintf("%.1f (%.1f to %.1f)", (ratios[last/2]+ratios[(last+1)/2])/2, ratios[0], ratios[last])
}

var notInType = regexp.MustCompile(`[^\pL\pN]+`)

// relationshipType spells a predicate as LangChain does, or it would drop the relationship.
func relationshipType(predicate string) string {
	return strings.ToUpper(notInType.ReplaceAllString(predicate, "_"))
}

// transformerModel is the stand-in for LLMGraphTransformer: each text's labels, as the reply that it asks for.
type transformerModel map[string][]byte

type transformerNode struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

type transformerEdge struct {
	Source     string `json:"source_node_id"`
	SourceType string `json:"source_node_type"`
	Target     string `json:"target_node_id"`
	TargetType string `json:"target_node_type"`
	Type       string `json:"type"`
}

func newTransformerModel(samples []graph.Sample) transformerModel {
	replies := transformerModel{}
	for _, sample := range samples {
		nodes, edges := []transformerNode{}, []transformerEdge{}
		for _, t := range sample.Triples {
			for _, node := range []transformerNode{{t.Subject, t.SubjectType}, {t.Object, t.ObjectType}} {
				if !slices.Contains(nodes, node) {
					nodes = append(nodes, node)
				}
			}
			edges = append(edges,
				transformerEdge{t.Subject, t.SubjectType, t.Object, t.ObjectType, relationshipType(t.Predicate)})
		}
		// Strings always encode.
		content, _ := json.Marshal(map[string]any{"nodes": nodes, "relationships": edges})
		message, _ := json.Marshal(llm.Message{Role: llm.Assistant, Content: string(content)})
		replies[sample.Text] = fmt.Appendf(nil, `{"choices":[{"index":0,"finish_reason":"stop","message":%s}]}`, message)
	}
	return replies
}

func (m transformerModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages []llm.Message }
	if json.NewDecoder(r.Body).Decode(&request) == nil && len(request.Messages) > 0 {
		// The text ends LangChain's prompt.
		_, text, _ := strings.Cut(request.Messages[len(request.Messages)-1].Content, "following input: ")
		if reply, known := m[text]; known {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(reply) // fails only if the client has gone
			return
		}
	}
	http.Error(w, "the prompt holds none of the samples", http.StatusBadRequest)
}
