package teach

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/teach/score"
	"github.com/relata/relata/internal/text/names"
)

// Eval scores the options' predictions, or else the trial's own. If it stops part-way, or a text fails, the scores so
// far come with a Partial error.
func Eval(ctx context.Context, t Trial, gold []graph.Sample, o EvalOptions, notice Notice) (graph.Evaluation, error) {
	if err := o.check(gold); err != nil {
		return graph.Evaluation{}, err
	}
	schema, err := withSymmetric(t.Schema, gold, o.Symmetric)
	if err != nil {
		return graph.Evaluation{}, err
	}
	if o.Predictions != nil {
		evaluation, missing, err := Score(gold, o.Predictions, schema)
		if missing > 0 {
			notice("%d of the %d gold texts have no prediction with their id, so their triples count as missed.", missing,
				len(gold))
		}
		return evaluation, err
	}
	if len(t.Schema.Relations) > 0 {
		t.Schema = schema
	} else if extract.NeedsModel(t.Reader) {
		notice("There is no schema, so the model chooses its own predicates. Pass --schema or --samples.")
	}
	evaluation, err := t.Evaluate(ctx, gold, o.Ablation, o.Earlier, o.Checks)
	failed := slices.DeleteFunc(slices.Clone(evaluation.Predictions),
		func(p graph.Prediction) bool { return p.Failure == "" })
	if err == nil && len(failed) > 0 {
		err = fmt.Errorf("%d could not be read, and count as missed; text %s: %s", len(failed), failed[0].ID,
			failed[0].Failure)
	}
	if err != nil && evaluation.Texts > len(failed) {
		err = Partial{fmt.Errorf("scored %d of %d texts: %w", evaluation.Texts, len(gold), err)}
	}
	return evaluation, err
}

func withSymmetric(schema graph.Schema, gold []graph.Sample, relations []string) (graph.Schema, error) {
	if len(schema.Relations) == 0 {
		schema = load.Implied(gold)
	}
	schema.Relations = slices.Clone(schema.Relations)
	var choices []string
	for _, r := range schema.Relations {
		choices = append(choices, r.Name)
	}
	for _, name := range relations {
		i := slices.IndexFunc(choices, func(choice string) bool { return names.Fold(choice) == names.Fold(name) })
		if i < 0 {
			return schema, mark.Usagef("--symmetric: there is no relation %q%s", name, names.Suggest(name, choices))
		}
		schema.Relations[i].Symmetric = true
	}
	return schema, nil
}

// Evaluate reads the gold texts, other than those that earlier predictions cover, and scores them. It then runs up to
// the given number of each kind of behavioural check. After an error the scores cover the texts that were read.
func (t Trial) Evaluate(
	ctx context.Context, gold []graph.Sample, ablation graph.Ablation, earlier []graph.Prediction, checks int,
) (_ graph.Evaluation, err error) {
	e, err := t.blind(gold, ablation, nil)
	if err != nil {
		return graph.Evaluation{}, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	reads, split, err := t.cascade(ctx, e, gold)
	if err != nil {
		return graph.Evaluation{}, err
	}
	known := map[[2]string]graph.Prediction{}
	key := func(s graph.Sample) [2]string { return [2]string{s.ID, s.Text} }
	for _, p := range earlier {
		if p.Failure == "" {
			known[key(p.Sample)] = p
		}
	}
	unread := slices.DeleteFunc(slices.Clone(gold), func(s graph.Sample) bool { _, ok := known[key(s)]; return ok })
	attempts, err := t.predict(ctx, reads, unread, t.report)
	var lost graph.Usage
	for _, a := range attempts {
		if a.made {
			known[key(a.Sample)] = a.Prediction
		} else {
			lost.Add(a.Usage)
		}
	}
	var read []graph.Sample
	var predictions []graph.Prediction
	for _, sample := range gold {
		if p, ok := known[key(sample)]; ok {
			read, predictions = append(read, sample), append(predictions, p)
		}
	}
	evaluation := score.Evaluate(read, predictions, t.Schema)
	evaluation.Cascade = split
	if evaluation.Add(lost); err == nil && checks > 0 {
		err = t.behave(ctx, reads, read, checks, &evaluation)
	}
	return evaluation, err
}

// Score compares predictions with the gold texts of the same id. A text without a prediction counts as one with no
// triples; missing says how many there were.
func Score(gold, predicted []graph.Sample, schema graph.Schema) (_ graph.Evaluation, missing int, _ error) {
	byID, seen := map[string]graph.Sample{}, map[string]bool{}
	for _, sample := range predicted {
		if _, twice := byID[sample.ID]; twice {
			return graph.Evaluation{}, 0, fmt.Errorf("two predictions have the id %q; give each its own", sample.ID)
		}
		byID[sample.ID] = sample
	}
	predictions := make([]graph.Prediction, len(gold))
	for i, sample := range gold {
		if seen[sample.ID] {
			return graph.Evaluation{}, 0, fmt.Errorf("two gold texts have the id %q; give each its own", sample.ID)
		}
		p, ok := byID[sample.ID]
		if seen[sample.ID] = true; !ok {
			p = graph.Sample{ID: sample.ID, Text: sample.Text, Triples: []graph.Triple{}}
			missing++
		}
		predictions[i].Sample = p
	}
	return score.Evaluate(gold, predictions, schema), missing, nil
}

// behave alters texts on which the model found a right triple, as CheckList does (Ribeiro et al., 2020).
func (t Trial) behave(
	ctx context.Context, e extractor, gold []graph.Sample, most int, into *graph.Evaluation,
) error {
	pool := score.NewNames(gold)
	var swapped, negated []graph.Sample // each with the one triple under test
	for i, sample := range gold {
		right, _, _ := score.Compare(sample.Triples, into.Predictions[i].Triples)
		if len(right) == 0 {
			continue
		}
		at := slices.IndexFunc(sample.Triples, func(t graph.Triple) bool { return score.KeyOf(t) == score.KeyOf(right[0]) })
		if s, ok := pool.Swap(sample, at, false, uint64(i)); ok && len(swapped) < most {
			swapped = append(swapped, graph.Sample{ID: s.ID, Text: s.Text, Triples: s.Triples[at : at+1]})
		}
		if text, ok := score.Negate(sample.Text, right[0]); ok && len(negated) < most {
			negated = append(negated, graph.Sample{ID: sample.ID, Text: text, Triples: right[:1]})
		}
	}
	run := func(cases []graph.Sample, stays bool) (*graph.Behaviour, error) {
		attempts, err := t.predict(ctx, e, cases, nil)
		b := &graph.Behaviour{}
		for i, a := range attempts {
			if b.Usage.Add(a.Usage); !a.made || a.Failure != "" {
				continue
			}
			kept, missed, _ := score.Compare(cases[i].Triples, a.Triples)
			if b.Cases++; (len(kept) > 0) == stays {
				b.Passed++
			} else {
				b.Failures = append(b.Failures, graph.Mistake{ID: a.ID, Text: a.Text, Missed: missed, Spurious: kept})
			}
		}
		return b, err
	}
	var err error
	if into.NameSwap, err = run(swapped, true); err == nil {
		into.Negation, err = run(negated, false)
	}
	return err
}
