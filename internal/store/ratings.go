package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/relata/relata/graph"
)

// Rating is the highest confidence that some parts give to the accounts with a tag or, under the tag 0, to the fact.
// Confidences are hundredths, so a fact has few ratings however many sources it has.
type Rating struct {
	Tag        Tag     `json:"tag,omitempty"`
	Confidence float64 `json:"c"`
	Parts      int     `json:"n"`
}

// Rate returns one part's ratings of a fact, given one for each of its claims.
func Rate(claims []Rating) (ratings []Rating) {
	for _, c := range claims {
		ratings = append(ratings, Rating{0, c.Confidence, 1}, Rating{c.Tag, c.Confidence, 1})
	}
	slices.SortFunc(ratings, compareRatings)
	return slices.CompactFunc(ratings, func(a, b Rating) bool { return a.Tag == b.Tag })
}

// compareRatings puts each tag's highest first.
func compareRatings(a, b Rating) int {
	return cmp.Or(cmp.Compare(a.Tag, b.Tag), cmp.Compare(b.Confidence, a.Confidence))
}

// CountRating adds a rating n times, or removes it if n is negative.
func (d *Details) CountRating(r Rating, n int) {
	i, found := slices.BinarySearchFunc(d.Ratings, r, compareRatings)
	if !found {
		d.Ratings = slices.Insert(d.Ratings, i, Rating{Tag: r.Tag, Confidence: r.Confidence})
	}
	if d.Ratings[i].Parts += n * r.Parts; d.Ratings[i].Parts <= 0 {
		d.Ratings = slices.Delete(d.Ratings, i, i+1)
	}
}

// Confidence returns that of a fact which was read in so many parts. It is 0 unless all of them rate it.
func (d Details) Confidence(read int) float64 {
	for _, r := range d.Ratings {
		if r.Tag == 0 {
			read -= r.Parts
		}
	}
	if read > 0 {
		return 0
	}
	return d.highest(0)
}

func (d Details) highest(tags ...Tag) (confidence float64) {
	for _, tag := range tags {
		i, _ := slices.BinarySearchFunc(d.Ratings, Rating{Tag: tag, Confidence: 1}, compareRatings)
		if i < len(d.Ratings) && d.Ratings[i].Tag == tag {
			confidence = max(confidence, d.Ratings[i].Confidence)
		}
	}
	return confidence
}

// AtLeast returns a reader whose Facts are those that have the confidence or none, or that a person accepted.
func AtLeast(r Reader, confidence float64) Reader { return atLeast{r, confidence} }

type atLeast struct {
	Reader
	confidence float64
}

func (r atLeast) Around(ctx context.Context, hop Hop) ([]Neighbourhood, error) {
	around, err := r.Reader.Around(ctx, hop)
	for i, n := range around {
		around[i].Facts = slices.DeleteFunc(n.Facts, func(f graph.Fact) bool {
			return !f.Accepted && 0 < f.Confidence && f.Confidence < r.confidence
		})
	}
	return around, err
}
