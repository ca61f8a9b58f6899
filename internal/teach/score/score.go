// Package score compares triples with labels, by the metric of AgentRE (Shi et al., 2024).
package score

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
)

// Key is a triple as it is compared.
type Key [3]string

// KeyOf drops types, case, and spacing around punctuation.
func KeyOf(t graph.Triple) Key { return Key{plain(t.Subject), plain(t.Predicate), plain(t.Object)} }

func plain(text string) string {
	var b strings.Builder
	spaced, afterWord := false, false
	for _, r := range strings.ToLower(text) {
		if unicode.IsSpace(r) {
			spaced = true
			continue
		}
		isWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if spaced && afterWord && isWord {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		spaced, afterWord = false, isWord
	}
	return b.String()
}

// Compare returns the distinct triples that are in both lists, only in gold, and only in predicted.
func Compare(gold, predicted []graph.Triple) (right, missed, spurious []graph.Triple) {
	return compare(gold, predicted, KeyOf)
}

func compare(gold, predicted []graph.Triple, key func(graph.Triple) Key) (right, missed, spurious []graph.Triple) {
	given, seen := map[Key]bool{}, map[Key]bool{}
	for _, t := range predicted {
		given[key(t)] = true
	}
	for i, t := range slices.Concat(gold, predicted) {
		k := key(t)
		switch {
		case seen[k]:
		case i >= len(gold):
			spurious = append(spurious, t)
		case given[k]:
			right = append(right, t)
		default:
			missed = append(missed, t)
		}
		seen[k] = true
	}
	return right, missed, spurious
}

func add(s graph.Score, right, missed, spurious int) graph.Score {
	s.Correct, s.Gold, s.Predicted = s.Correct+right, s.Gold+right+missed, s.Predicted+right+spurious
	s.Precision = float64(s.Correct) / float64(max(1, s.Predicted))
	s.Recall = float64(s.Correct) / float64(max(1, s.Gold))
	s.F1 = 2 * float64(s.Correct) / float64(max(1, s.Gold+s.Predicted))
	return s
}

// Evaluate scores a prediction for each gold text.
func Evaluate(gold []graph.Sample, predictions []graph.Prediction, schema graph.Schema) graph.Evaluation {
	symmetric, spellings := map[string]bool{}, map[string]string{}
	for _, relation := range schema.Relations {
		symmetric[plain(relation.Name)], spellings[plain(relation.Name)] = relation.Symmetric, relation.Name
	}
	eitherWay := func(t graph.Triple) Key {
		k := KeyOf(t)
		if symmetric[k[1]] && k[2] < k[0] {
			k[0], k[2] = k[2], k[0]
		}
		return k
	}
	e := graph.Evaluation{Texts: len(gold), Relations: map[string]graph.Score{}, Errors: []graph.Mistake{},
		Predictions: predictions}
	tally := func(triples []graph.Triple, right, missed, spurious int) {
		for _, t := range triples {
			if spellings[plain(t.Predicate)] == "" {
				spellings[plain(t.Predicate)] = t.Predicate
			}
			name := spellings[plain(t.Predicate)]
			e.Relations[name] = add(e.Relations[name], right, missed, spurious)
		}
	}
	counts := make([][3]int, len(gold))
	for i, sample := range gold {
		e.Add(predictions[i].Usage)
		right, missed, spurious := Compare(sample.Triples, predictions[i].Triples)
		counts[i] = [3]int{len(right), len(missed), len(spurious)}
		e.Score = add(e.Score, len(right), len(missed), len(spurious))
		tally(right, 1, 0, 0)
		tally(missed, 0, 1, 0)
		tally(spurious, 0, 0, 1)
		if len(missed)+len(spurious) > 0 {
			e.Errors = append(e.Errors, graph.Mistake{ID: sample.ID, Text: sample.Text, Missed: missed, Spurious: spurious})
		}
		right, missed, spurious = compare(sample.Triples, predictions[i].Triples, eitherWay)
		e.Symmetric = add(e.Symmetric, len(right), len(missed), len(spurious))
		right, missed, spurious = Compare(sample.Triples, respell(sample, predictions[i].Triples))
		e.WithAliases = add(e.WithAliases, len(right), len(missed), len(spurious))
	}
	e.Interval, e.Thresholds = interval(counts), thresholds(gold, predictions)
	return e
}

// thresholds scores the predictions at each of a few least confidences, if any has one.
func thresholds(gold []graph.Sample, predictions []graph.Prediction) (all []graph.Threshold) {
	if !slices.ContainsFunc(predictions, func(p graph.Prediction) bool {
		return slices.ContainsFunc(p.Triples, func(t graph.Triple) bool { return t.Confidence > 0 })
	}) {
		return nil
	}
	for _, least := range []float64{0.3, 0.5, 0.7, 0.8, 0.9} {
		at := graph.Threshold{Confidence: least}
		for i, sample := range gold {
			right, missed, spurious := Compare(sample.Triples, slices.DeleteFunc(slices.Clone(predictions[i].Triples),
				func(t graph.Triple) bool { return 0 < t.Confidence && t.Confidence < least }))
			at.Score = add(at.Score, len(right), len(missed), len(spurious))
		}
		all = append(all, at)
	}
	return all
}

// interval is the percentile bootstrap over texts, with a fixed seed.
func interval(counts [][3]int) [2]float64 {
	const draws = 1000
	random := rand.New(rand.NewPCG(1, 1))
	f1 := make([]float64, draws)
	for i := range f1 {
		var sum [3]int
		for range counts {
			c := counts[random.IntN(len(counts))]
			sum = [3]int{sum[0] + c[0], sum[1] + c[1], sum[2] + c[2]}
		}
		f1[i] = add(graph.Score{}, sum[0], sum[1], sum[2]).F1
	}
	slices.Sort(f1)
	return [2]float64{f1[draws*25/1000], f1[draws*975/1000-1]}
}
