package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/verdict"
)

// weigher judges names and predicates by their evidence. It sets the usage even with an error.
type weigher interface {
	Weigh(ctx context.Context, questions []verdict.Question) ([]verdict.Answer, graph.Usage, error)
	// Tokens estimates what Weigh would spend.
	Tokens(questions []verdict.Question) int
	ModelName() string
}

// judge says whether the two names of each pair are one entity. It sets the usage even with an error.
type judge interface {
	Judge(ctx context.Context, pairs [][2]graph.Mention) (same []bool, usage graph.Usage, err error)
}

// weigher returns nil if there is no judge of either kind.
func (r *Runner) weigher() weigher {
	if r.Weigher == nil && r.Judge != nil {
		return byName{r.Judge, cmp.Or(r.Config.Model.Name, "judge")}
	}
	return r.Weigher
}

// byName lets a judge of names alone answer what it can.
type byName struct {
	judge
	model string
}

func (b byName) ModelName() string           { return b.model }
func (byName) Tokens([]verdict.Question) int { return 0 }

func (b byName) Weigh(ctx context.Context, questions []verdict.Question) ([]verdict.Answer, graph.Usage, error) {
	answers := slices.Repeat([]verdict.Answer{verdict.Unsure}, len(questions))
	var asked []int
	var pairs [][2]graph.Mention
	for i, q := range questions {
		if x, y := q.Sides[0], q.Sides[1]; q.Kind == verdict.Names {
			asked = append(asked, i)
			pairs = append(pairs, [2]graph.Mention{{Name: x.Name, Type: x.Type}, {Name: y.Name, Type: y.Type}})
		}
	}
	if len(pairs) == 0 {
		return answers, graph.Usage{}, nil
	}
	same, usage, err := b.Judge(ctx, pairs)
	for i := range min(len(same), len(asked)) {
		if same[i] {
			answers[asked[i]] = verdict.Same
		}
	}
	return answers, usage, err
}
