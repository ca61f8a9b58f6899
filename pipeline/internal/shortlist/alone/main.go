// Command alone prints the shortlists of some texts as predictions, to show what a model that chooses from them adds.
//
//	go run ./pipeline/internal/alone train.jsonl dev.jsonl > predictions.jsonl
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/pipeline/internal/ground"
	"github.com/relata/relata/pipeline/internal/retrieve"
	"github.com/relata/relata/pipeline/internal/shortlist"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: alone SAMPLES TEXTS")
	}
	samples, samplesErr := load.Samples(os.Args[1])
	texts, textsErr := load.Samples(os.Args[2])
	if err := errors.Join(samplesErr, textsErr); err != nil {
		log.Fatal(err)
	}
	var unseen []string
	for _, text := range texts {
		unseen = append(unseen, text.Text)
	}
	vocabulary := ground.NewVocabulary(load.Implied(samples))
	list := shortlist.New(vocabulary, samples, retrieve.NewSentences(unseen...).Shared)
	for _, text := range texts {
		passage := ground.NewPassage(graph.Chunk{Text: text.Text})
		claims, _ := vocabulary.Check(passage, ground.Propose(list.For(passage.Texts())))
		text.Triples = ground.Triples(claims)
		if err := json.NewEncoder(os.Stdout).Encode(text); err != nil {
			log.Fatal(err)
		}
	}
}
