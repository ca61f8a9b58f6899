// Package search is the one place where bleve is set up: a ranking of fixed texts in memory, and English word forms.
package search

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

// Index ranks a fixed list of texts. It is built on first use, and is safe for concurrent use.
type Index struct {
	Texts []string
	// Terms splits a text into terms without spaces; nil means names.Terms.
	Terms func(text string) []string
	// English drops English stop words and endings, from the texts and from queries.
	English bool

	once  sync.Once
	bleve bleve.Index
	err   error
}

// Hit is a text, by its position, and how well it matches.
type Hit struct {
	Position int
	Score    float64
}

func (x *Index) build() (bleve.Index, error) {
	mapping := bleve.NewIndexMapping()
	analyzer := map[string]any{"type": custom.Name, "tokenizer": whitespace.Name}
	if x.English {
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
	terms := x.Terms
	if terms == nil {
		terms = names.Terms
	}
	batch := built.NewBatch()
	for i, text := range x.Texts {
		document := map[string]string{field: strings.Join(terms(text), " ")}
		if err := batch.Index(strconv.Itoa(i), document); err != nil {
			return built, err
		}
	}
	return built, built.Batch(batch)
}

// Search returns the texts that share terms with the query, best first. A term counts as often as it is given.
func (x *Index) Search(terms []string, limit int) ([]Hit, error) {
	if len(x.Texts) == 0 || len(terms) == 0 {
		return nil, nil
	}
	x.once.Do(func() { x.bleve, x.err = x.build() })
	if x.err != nil {
		return nil, fmt.Errorf("search index: %w", x.err)
	}
	query := bleve.NewMatchQuery(strings.Join(terms, " "))
	query.SetField(field)
	result, err := x.bleve.Search(bleve.NewSearchRequestOptions(query, limit, 0, false))
	if err != nil {
		return nil, fmt.Errorf("search index: %w", err)
	}
	hits := make([]Hit, len(result.Hits))
	for i, match := range result.Hits {
		// bleve numbers a batch in random order, which decides its ties and the last bits of its sums.
		hits[i].Score = math.Round(match.Score*1e9) / 1e9
		hits[i].Position, _ = strconv.Atoi(match.ID)
	}
	Rank(hits)
	return hits, nil
}

// Rank sorts hits by score, and equals by position.
func Rank(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Position, b.Position))
	})
}

// Close frees the index.
func (x *Index) Close() error {
	x.once.Do(func() { x.err = errors.New("closed") })
	if x.bleve == nil {
		return nil
	}
	return x.bleve.Close()
}
