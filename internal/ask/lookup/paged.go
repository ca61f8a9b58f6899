package lookup

import (
	"slices"

	"github.com/relata/relata/internal/ledger"
)

// Deepest is how far Paged goes into a ranking.
const Deepest = 1000

// Paged returns a page of a ranking that looks at more candidates the more results it is asked for, and so may change
// its order. The first page stays cheap. The later ones come from one deep ranking without the first, so that pages of
// one size neither repeat nor skip.
func Paged[T any, K comparable](offset, limit int, key func(T) K, rank func(depth int) ([]T, error)) ([]T, error) {
	if offset == 0 {
		return rank(limit)
	}
	first, err := rank(min(offset, limit))
	if err != nil {
		return nil, err
	}
	shown := map[K]bool{}
	for _, item := range first {
		shown[key(item)] = true
	}
	rest, err := rank(Deepest)
	all := slices.Concat(first, slices.DeleteFunc(rest, func(item T) bool { return shown[key(item)] }))
	return ledger.Page(ledger.Page(all, 0, Deepest), offset, limit), err
}
