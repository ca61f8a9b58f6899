package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/curate"
)

// change is a decision and what it did. A merge can touch any number of facts, so the lists are cut.
type change struct {
	Decision graph.Decision   `json:"decision"`
	Gained   list[graph.Fact] `json:"gained"`
	Lost     list[graph.Fact] `json:"lost"`
	Warning  string           `json:"warning,omitempty" doc:"Set when the change is saved but not yet in Neo4j"`
}

func changeOf(o relata.Outcome, err error) (change, error) {
	first := Paging{Limit: 50}
	c := change{Decision: o.Decision, Gained: pageOf(o.Gained, first), Lost: pageOf(o.Lost, first)}
	if errors.Is(err, relata.ErrIncomplete) {
		c.Warning, err = err.Error(), nil
	}
	return c, err
}

func (s *Server) reviewRoutes() {
	w := s.workspace
	route(
		s,
		operation("GET /review", "review", "Page through conflicts, likely duplicates, doubtful facts and the rest"),
		func(ctx context.Context, in *struct {
			Kind string `query:"kind" enum:"conflict,duplicate,doubtful,unreviewed"`
			Near string `query:"near" maxLength:"4000" doc:"Item ids, with commas: give the page around the first that still waits"`
			Paging
		}) (relata.Review, error) {
			return orBlank(w.Review(ctx, relata.ReviewOptions{Kind: in.Kind, Near: in.Near, Offset: in.Offset, Limit: in.Limit}))
		},
	)

	route(s, operation("GET /decisions", "decisions", "Page through the decisions, newest first"),
		func(ctx context.Context, in *struct {
			Words string `query:"q" maxLength:"1000" doc:"Only those with all these words, in a name, the action, the date or who decided"`
			Paging
		}) (list[graph.Decision], error) {
			all, err := orBlank(w.Decisions(ctx))
			all = curate.Search(all, in.Words)
			slices.Reverse(all)
			return pageOf(all, in.Paging), err
		})

	route(s, operation("POST /decisions", "decide", "Accept, reject, add, correct, merge, split, rename or retype; or merge, invert or split relations"),
		func(ctx context.Context, in *body[relata.Correction]) (change, error) {
			return edit(s, func() (change, error) {
				if err := s.checkDocument(ctx, in.Body); err != nil {
					return change{}, err
				}
				return changeOf(w.Decide(ctx, in.Body))
			})
		})

	route(s, operation("POST /decisions/preview", "preview", "Show what a merge, split, rename or retype would do"),
		func(ctx context.Context, in *body[relata.Correction]) (relata.Preview, error) {
			return edit(s, func() (relata.Preview, error) {
				if err := s.checkDocument(ctx, in.Body); err != nil {
					return relata.Preview{}, err
				}
				return w.Preview(ctx, in.Body)
			})
		})

	route(s, operation("POST /decisions/{id}/undo", "undo", "Take a decision back"),
		func(ctx context.Context, in *struct {
			ID int `path:"id" minimum:"1"`
		}) (change, error) {
			return edit(s, func() (change, error) {
				outcome, err := w.Undo(ctx, in.ID)
				if err != nil && !errors.Is(err, relata.ErrIncomplete) && s.undone(ctx, in.ID) {
					return change{}, huma.Error409Conflict(fmt.Sprintf("decision %d is already undone", in.ID))
				}
				return changeOf(outcome, err)
			})
		})
}

func (s *Server) checkDocument(ctx context.Context, c relata.Correction) error {
	if c.Document == "" {
		return nil
	}
	return s.exactDocument(ctx, c.Document)
}

// versionedFact is a fact that a ruling can be tied to.
type versionedFact struct {
	graph.Fact
	Version string `json:"version" doc:"Send it with a decision, which is then refused if the fact or a rival has changed"`
}

func (s *Server) fact(ctx context.Context, id graph.FactID, sources int) (f versionedFact, err error) {
	if f.Fact, err = s.workspace.Fact(ctx, id, sources); err == nil {
		f.Version, err = s.workspace.FactVersion(ctx, f.Fact)
	}
	return f, err
}

func (s *Server) undone(ctx context.Context, id int) bool {
	all, err := s.workspace.Decisions(ctx)
	return err == nil && slices.ContainsFunc(all, func(d graph.Decision) bool { return d.ID == id && d.Undone })
}
