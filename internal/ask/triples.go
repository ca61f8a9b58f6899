package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/occurrence"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// part is one triple of a statement.
type part struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	When      string `json:"when,omitempty"`
	Denied    bool   `json:"denied,omitempty"`
}

func (p part) String() string {
	return strings.Join([]string{p.Subject, p.Predicate, p.Object, p.When}, " | ")
}

func (p part) finding() graph.Finding {
	finding := graph.Finding{
		Triple: graph.Triple{Subject: p.Subject, Predicate: p.Predicate, Object: p.Object},
		Denied: p.Denied, Support: graph.Unknown, Evidence: []graph.Citation{},
	}
	if p.When != "" {
		finding.Qualifiers = map[string]string{"when": p.When}
	}
	return finding
}

// typedParts returns nil unless every line reads "subject | predicate | object".
func typedParts(text string) (parts []part) {
	for line := range strings.Lines(text) {
		fields := strings.Split(line, "|")
		if strings.TrimSpace(line) == "" {
			continue
		} else if len(fields) != 3 {
			return nil
		}
		parts = append(parts, part{
			Subject: strings.TrimSpace(fields[0]), Predicate: strings.TrimSpace(fields[1]),
			Object: strings.TrimSpace(fields[2]),
		})
	}
	return parts
}

func (j *job) judgeAll(ctx context.Context, parts []part) ([]graph.Finding, error) {
	findings, cited := make([]graph.Finding, len(parts)), 0
	for i, p := range parts {
		var err error
		if findings[i], err = j.judge(ctx, p, &cited); err != nil {
			return nil, err
		}
	}
	return findings, nil
}

// judge marks one triple, with no model. Its quotes are numbered on from cited.
func (j *job) judge(ctx context.Context, p part, cited *int) (graph.Finding, error) {
	finding := p.finding()
	facts, err := j.weigh(ctx, p, &finding)
	if err != nil {
		return finding, err
	}
	if p.Denied && finding.Support == graph.Supported {
		finding.Support = graph.Contradicted
	} else if p.Denied && finding.Support == graph.Contradicted {
		finding.Support = graph.Supported
	}
	const quoted = 3
	facts = facts[:min(len(facts), quoted)]
	if err := j.env.Store.Cite(ctx, facts, quoted); err != nil {
		return finding, err
	}
	for _, fact := range facts {
		*cited++
		finding.Evidence = append(finding.Evidence, program.Citations(*cited, fact, fact.Evidence)...)
	}
	return finding, nil
}

// resolve accepts part of a name, as questions do.
func (j *job) resolve(ctx context.Context, name string) ([]graph.Entity, error) {
	found, err := program.Named(ctx, j.env.Store, name)
	if err != nil || len(found) > 0 {
		return found, err
	}
	return plan.PartlyNamed(ctx, j.env.Store, name)
}

// weigh sets the finding's support and reason, and returns the facts behind them.
func (j *job) weigh(ctx context.Context, p part, finding *graph.Finding) ([]graph.Fact, error) {
	if stored, inverse, ok := resolve.StoredAs(j.schema, p.Predicate); ok {
		if p.Predicate = stored.Name; inverse {
			p.Subject, p.Object = p.Object, p.Subject
		}
	}
	i := slices.IndexFunc(j.schema.Relations, func(r graph.Relation) bool {
		return slices.Equal(names.Terms(r.Name), names.Terms(p.Predicate))
	})
	if i < 0 {
		if finding.Reason = "the graph has no such relation"; len(j.In) == 0 {
			finding.Reason += names.Suggest(p.Predicate, namesOfRelations(j.schema.Relations))
		}
		return nil, nil
	}
	relation := j.schema.Relations[i]
	subjects, err := j.resolve(ctx, p.Subject)
	if err != nil {
		return nil, err
	}
	objects, err := j.resolve(ctx, p.Object)
	switch {
	case err != nil:
		return nil, err
	case len(subjects) == 0:
		finding.Reason = fmt.Sprintf("no entity is named %q", p.Subject)
		return nil, nil
	case len(subjects) > 1:
		finding.Reason = fmt.Sprintf("%q could be any of %q", p.Subject, program.Which(p.Subject, subjects).Choices)
		return nil, nil
	}
	hop := store.Hop{From: []graph.EntityID{subjects[0].ID}, Predicates: []string{relation.Name}, Direction: store.Out}
	if relation.Symmetric {
		hop.Direction = store.Both
	}
	around, err := j.env.Store.Around(ctx, hop)
	if err != nil {
		return nil, err
	}
	var facts []graph.Fact
	for _, n := range around {
		facts = append(facts, n.Facts...)
	}
	return verdict(sortFacts(facts, p, subjects[0].ID, objects), relation, finding), nil
}

// bearing is a subject's facts of one relation, by how they bear on a triple.
type bearing struct {
	// same facts have its object, and are in force at its time; expired ones are dated to another; undated ones
	// cannot speak of a time. rivals have another object.
	same, expired, undated, rivals []graph.Fact
}

func sortFacts(facts []graph.Fact, p part, subject graph.EntityID, objects []graph.Entity) (b bearing) {
	when := value.Parse(graph.Date, p.When).Date
	var occurrences []graph.Fact
	for _, fact := range facts {
		occurrences = append(occurrences, program.Split(fact)...)
	}
	for _, fact := range occurrences {
		other := fact.ObjectID
		if other == subject {
			other = fact.SubjectID
		}
		same, decided := slices.ContainsFunc(objects, func(e graph.Entity) bool { return e.ID == other }), true
		if fact.Value != nil {
			same, decided = program.Same(p.Object, *fact.Value)
		}
		held, dated := true, true
		if p.When != "" && (fact.Value == nil || fact.Value.Kind != graph.Date) {
			certainty := program.Held(fact, when, when)
			held, dated = certainty == occurrence.Yes, certainty != occurrence.Possibly && when != ""
		}
		switch {
		case same && !dated:
			b.undated = append(b.undated, fact)
		case same && held:
			b.same = append(b.same, fact)
		case same:
			b.expired = append(b.expired, fact)
		case decided && held && dated:
			b.rivals = append(b.rivals, fact)
		}
	}
	return b
}

func verdict(b bearing, relation graph.Relation, finding *graph.Finding) []graph.Fact {
	switch {
	case b.same != nil && b.same[0].Conflict:
		finding.Reason = "the sources disagree"
		return slices.Concat(b.same, b.rivals)
	case b.same != nil:
		finding.Support, finding.Reason = graph.Supported, "the graph has this fact"
		return b.same
	case b.expired != nil:
		finding.Support, finding.Reason = graph.Contradicted, "the graph has this fact, but for another time"
		return b.expired
	case b.undated != nil:
		finding.Reason = "the graph has this fact, but not when it held"
		return b.undated
	case b.rivals != nil && relation.Single:
		finding.Support = graph.Contradicted
		finding.Reason = fmt.Sprintf("%q allows one object, and the graph has another", relation.Name)
		return b.rivals
	case b.rivals != nil:
		finding.Reason = fmt.Sprintf("the graph has other objects, but %q allows several", relation.Name)
		return b.rivals
	}
	finding.Reason = "the graph has no fact that settles this"
	return nil
}
