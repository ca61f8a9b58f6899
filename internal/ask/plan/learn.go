package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/grade"
	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/text/names"
)

type learner struct {
	env    program.Env
	schema graph.Schema
}

// unlearnable says why a question is skipped.
type unlearnable struct{ error }

// Learn makes a program of each question, with no model: its own, one from its path, or one from the only shortest
// path that gives its answers. A program is kept even if today's graph does not bear it out.
func Learn(ctx context.Context, env program.Env, questions []graph.Question) ([]graph.Program, graph.Lessons, error) {
	var lessons graph.Lessons
	schema, err := env.Store.Schema(ctx)
	if err != nil {
		return nil, lessons, err
	}
	env.Writer, env.Web = nil, nil
	s := learner{env, schema}
	var programs []graph.Program
	for _, q := range questions {
		p, err := s.programFor(ctx, q)
		if fault, is := errors.AsType[unlearnable](err); is {
			lessons.Skipped = append(lessons.Skipped, fmt.Sprintf("%.200q: %v", q.Question, fault))
			continue
		} else if err != nil {
			return nil, lessons, err
		}
		programs = append(programs, graph.Program{Question: strings.TrimSpace(q.Question), Text: p.String()})
		lessons.Learnt++
		if confirmed, err := s.gives(ctx, p, q.Answers); err != nil {
			return nil, lessons, err
		} else if confirmed {
			lessons.Confirmed++
		}
	}
	return programs, lessons, nil
}

func (s learner) gives(ctx context.Context, p program.Program, answers []string) (bool, error) {
	checked, err := program.Check(p, s.schema, s.env)
	var result program.Result
	if err == nil {
		result, err = checked.Run(ctx)
	}
	if _, unfit := errors.AsType[program.Problems](err); unfit {
		return false, nil
	}
	return grade.Exact(result.Answer, answers), err
}

func (s learner) programFor(ctx context.Context, q graph.Question) (program.Program, error) {
	text, err := Tidy("question", q.Question)
	if err != nil {
		return program.Program{}, unlearnable{err}
	} else if q.After > 0 || q.Verdict != "" {
		return program.Program{}, unlearnable{errors.New("it is a follow-up or a claim")}
	}
	if q.Program != "" {
		p, err := program.Parse(q.Program)
		if err != nil {
			err = unlearnable{err}
		}
		return p, err
	}
	linked := &Question{slots: []slot{{name: q.Start}}}
	if q.Start == "" || names.NewFinder(text).All(q.Start) == nil {
		if linked, err = Link(ctx, s.env.Store, s.schema, text); err != nil {
			return program.Program{}, err
		} else if len(linked.slots) != 1 {
			return program.Program{}, unlearnable{errors.New("give as start the one name in it that its path starts from")}
		}
	}
	var path []wording.Hop
	for _, relation := range q.Path {
		hop := wording.Hop{Relation: relation, Direction: "out"}
		if name, backward := strings.CutPrefix(relation, "^"); backward {
			hop = wording.Hop{Relation: name, Direction: "in"}
		}
		if i := slices.IndexFunc(s.schema.Relations, func(r graph.Relation) bool {
			return slices.Equal(names.Terms(r.Name), names.Terms(hop.Relation))
		}); i >= 0 {
			hop.Relation = s.schema.Relations[i].Name
		}
		path = append(path, hop)
	}
	if len(path) > maxSteps {
		return program.Program{}, unlearnable{fmt.Errorf("its path is longer than %d", maxSteps)}
	} else if path == nil {
		return s.induce(ctx, linked, q.Answers)
	}
	return readable(walk(path).bind(linked, s.schema)), nil
}

func (s learner) induce(ctx context.Context, q *Question, answers []string) (program.Program, error) {
	var ends [2][]graph.EntityID
	for i, wanted := range [][]string{{q.slots[0].name}, answers} {
		named, err := s.env.Store.Named(ctx, wanted)
		if err != nil {
			return program.Program{}, err
		}
		for _, e := range named {
			ends[i] = append(ends[i], e.ID)
		}
	}
	found, _, err := program.Paths(ctx, s.env.Store, ends[0], ends[1], 4, 20)
	if err != nil {
		return program.Program{}, err
	}
	fitting := map[string]program.Program{}
	for _, facts := range found {
		var path []wording.Hop
		at := ends[0][0]
		for _, fact := range facts {
			if fact.SubjectID == at {
				path, at = append(path, wording.Hop{Relation: fact.Predicate, Direction: "out"}), fact.ObjectID
			} else {
				path, at = append(path, wording.Hop{Relation: fact.Predicate, Direction: "in"}), fact.SubjectID
			}
		}
		p := readable(walk(path).bind(q, s.schema))
		if fits, err := s.gives(ctx, p, answers); err != nil {
			return program.Program{}, err
		} else if fits {
			fitting[p.String()] = p
		}
	}
	for _, p := range fitting {
		if len(fitting) == 1 {
			return p, nil
		}
	}
	err = fmt.Errorf("%d paths give its answers; add its path or program", len(fitting))
	return program.Program{}, unlearnable{err}
}
