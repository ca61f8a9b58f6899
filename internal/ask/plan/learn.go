package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/text/names"
)

// Learn makes a program of each question, with no model: its own, one from its path, or one from the only shortest
// path that gives its answers. A program is kept even if today's graph does not bear it out.
func Learn(ctx context.Context, setting Setting, questions []graph.Question) ([]graph.Program, graph.Lessons, error) {
	var lessons graph.Lessons
	s, err := setting.open(ctx)
	if err != nil {
		return nil, lessons, err
	}
	var programs []graph.Program
	for _, q := range questions {
		p, err := s.programFor(ctx, q)
		if fault, is := errors.AsType[faulty](err); is {
			lessons.Skipped = append(lessons.Skipped, fmt.Sprintf("%q: %v", clip(q.Question, 200), fault))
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

func (s *session) gives(ctx context.Context, p program.Program, answers []string) (bool, error) {
	offline := *s
	offline.env.Writer, offline.env.Web = nil, nil
	result, err := offline.run(ctx, p)
	if _, unfit := errors.AsType[program.Problems](err); unfit {
		return false, nil
	}
	return Correct(result.Answer, answers), err
}

func (s *session) programFor(ctx context.Context, q graph.Question) (program.Program, error) {
	text, err := tidy("question", q.Question)
	if err != nil {
		return program.Program{}, faulty{error: err}
	}
	if q.Program != "" {
		p, err := program.Parse(q.Program)
		if err != nil {
			err = faulty{error: err}
		}
		return p, err
	}
	linked := &question{slots: []slot{{name: q.Start}}}
	if q.Start == "" || names.NewFinder(text).All(q.Start) == nil {
		if linked, _, err = link(ctx, s.env.Store, s.schema, text); err != nil {
			return program.Program{}, err
		} else if len(linked.slots) != 1 {
			return program.Program{}, faulty{error: errors.New("give as start the one name in it that its path starts from")}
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
		return program.Program{}, faulty{error: fmt.Errorf("its path is longer than %d", maxSteps)}
	} else if path == nil {
		return s.induce(ctx, linked, q.Answers)
	}
	return readable(walk(path).bind(linked, s.schema)), nil
}

func (s *session) induce(ctx context.Context, q *question, answers []string) (program.Program, error) {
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
	return program.Program{}, faulty{error: err}
}

// Texts lists an answer's value as a file of questions would.
func Texts(answer graph.Answer) []string {
	texts := []string{}
	switch v := answer.Value.(type) {
	case []string:
		return v
	case []graph.Measure:
		for _, m := range v {
			texts = append(texts, m.Name)
		}
	case []graph.Triple:
		for _, t := range v {
			texts = append(texts, t.Subject+" | "+t.Predicate+" | "+t.Object)
		}
	case float64:
		texts = append(texts, strconv.FormatFloat(v, 'f', -1, 64))
	case bool, string:
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}

// Correct reports whether an answer is exactly the set wanted, case and spacing aside. If none is wanted, only "not in
// the graph" is correct.
func Correct(answer graph.Answer, wanted []string) bool {
	set := func(texts []string) []string {
		folded := make([]string, len(texts))
		for i, text := range texts {
			folded[i] = names.Fold(text)
		}
		slices.Sort(folded)
		return slices.Compact(folded)
	}
	return slices.Equal(set(Texts(answer)), set(wanted)) && (len(wanted) > 0 || answer.Outcome == graph.NotInGraph)
}
