package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
)

const (
	corpusFile = "corpus.jsonl"
	goldFile   = "gold.jsonl"
	schemaFile = "schema.json"
	// A word in this share of the samples is the same in every copy, so that hubs grow with the corpus.
	commonShare = 50
)

var capitalised = regexp.MustCompile(`\p{Lu}\p{L}{2,}`)

// copies yields n documents: the samples, and then copies of them whose rarer capitalised words are enciphered.
func copies(samples []graph.Sample, n int) iter.Seq2[int, graph.Sample] {
	holders := map[string]int{}
	for _, sample := range samples {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(capitalised.FindAllString(sample.Text, -1)))) {
			holders[word]++
		}
	}
	return func(yield func(int, graph.Sample) bool) {
		for i := range n {
			sample, round := samples[i%len(samples)], i/len(samples)
			sample.ID = fmt.Sprint(i)
			if round > 0 {
				rename := cipher(round, func(word string) bool { return holders[word] > max(1, len(samples)/commonShare) })
				sample.Text, sample.Triples = rename(sample.Text), slices.Clone(sample.Triples)
				for j := range sample.Triples {
					t := &sample.Triples[j]
					t.Subject, t.Object = rename(t.Subject), rename(t.Object)
				}
			}
			if !yield(i, sample) {
				return
			}
		}
	}
}

// cipher swaps vowels with vowels and consonants with consonants, so that names keep their shape.
func cipher(round int, kept func(word string) bool) func(text string) string {
	random := rand.New(rand.NewPCG(uint64(round), 0))
	var pairs []string
	for _, letters := range []string{"aeiou", "bcdfghjklmnpqrstvwxyz"} {
		for from, to := range random.Perm(len(letters)) {
			a, b := letters[from:from+1], letters[to:to+1]
			pairs = append(pairs, a, b, strings.ToUpper(a), strings.ToUpper(b))
		}
	}
	swap := strings.NewReplacer(pairs...)
	return func(text string) string {
		return capitalised.ReplaceAllStringFunc(text, func(word string) string {
			if kept(word) {
				return word
			}
			return swap.Replace(word)
		})
	}
}

// writeCorpus streams, since a child's peak memory starts from its parent's.
func (b *bench) writeCorpus(documents int) error {
	for _, name := range []string{goldFile, corpusFile} {
		file, err := os.Create(filepath.Join(b.dir, name))
		if err != nil {
			return err
		}
		out := bufio.NewWriter(file)
		for _, sample := range copies(b.samples, documents) {
			var row any = sample
			if name == corpusFile {
				row = map[string]string{"id": sample.ID, "text": sample.Text}
			}
			err = errors.Join(err, json.NewEncoder(out).Encode(row))
		}
		if err := errors.Join(err, out.Flush(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) writeSchema() error {
	schema, err := json.Marshal(load.Implied(b.samples))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.dir, schemaFile), schema, 0o600)
}
