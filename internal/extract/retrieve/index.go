// Package retrieve finds the advice that goes with a passage: samples, guidelines and what the graph already holds.
package retrieve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/token/porter"
	"github.com/blevesearch/bleve/v2/analysis/tokenizer/whitespace"
	"github.com/blevesearch/bleve/v2/index/scorch"

	"github.com/relata/relata/internal/text/names"
)

const field = "text"

// index ranks a fixed list of texts. It is built on first use, and is safe for concurrent use.
type index struct {
	texts []string
	// byTopic drops English stop words and endings. Samples keep theirs: "born in" is what signals a relation.
	byTopic bool

	once  sync.Once
	bleve bleve.Index
	err   error
}

type hit struct {
	position int
	score    float64
}

func (x *index) build() (bleve.Index, error) {
	mapping := bleve.NewIndexMapping()
	analyzer := map[string]any{"type": custom.Name, "tokenizer": whitespace.Name}
	if x.byTopic {
		analyzer["token_filters"] = []string{en.StopName, porter.Name}
	}
	if err := mapping.AddCustomAnalyzer("terms", analyzer); err != nil {
		return nil, err
	}
	text := bleve.NewTextFieldMapping()
	text.Store, text.IncludeTermVectors, text.IncludeInAll, text.DocValues = false, false, false, false
	mapping.DefaultAnalyzer = "terms"
	mapping.DefaultMapping.AddFieldMappingsAt(field, text)
	built, err := bleve.NewUsing("", mapping, scorch.Name, scorch.Name, nil)
	if err != nil {
		return nil, err
	}
	batch := built.NewBatch()
	for i, text := range x.texts {
		document := map[string]string{field: strings.Join(names.Terms(text), " ")}
		if err := batch.Index(strconv.Itoa(i), document); err != nil {
			return built, err
		}
	}
	return built, built.Batch(batch)
}

// search returns the texts that share terms with the query, best first.
func (x *index) search(terms []string, limit int) ([]hit, error) {
	if len(x.texts) == 0 || len(terms) == 0 {
		return nil, nil
	}
	x.once.Do(func() { x.bleve, x.err = x.build() })
	if x.err != nil {
		return nil, fmt.Errorf("search index: %w", x.err)
	}
	query := bleve.NewMatchQuery(strings.Join(slices.Compact(slices.Sorted(slices.Values(terms))), " "))
	query.SetField(field)
	result, err := x.bleve.Search(bleve.NewSearchRequestOptions(query, limit, 0, false))
	if err != nil {
		return nil, fmt.Errorf("search index: %w", err)
	}
	hits := make([]hit, len(result.Hits))
	for i, match := range result.Hits {
		// bleve numbers a batch in random order, which decides its ties and the last bits of its sums.
		hits[i].score = math.Round(match.Score*1e9) / 1e9
		hits[i].position, _ = strconv.Atoi(match.ID)
	}
	rank(hits)
	return hits, nil
}

func rank(hits []hit) {
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.position, b.position))
	})
}

func (x *index) close() error {
	x.once.Do(func() { x.err = errors.New("closed") })
	if x.bleve == nil {
		return nil
	}
	return x.bleve.Close()
}
