package encoder

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/reader"
	"github.com/relata/relata/internal/onnx"
	"github.com/relata/relata/internal/text/names"
)

const (
	// A candidate is a subject and an object, each a first token, a last token and a type, and then a relation.
	nameFields, candidateFields = 3, 7
	// unused is the logit of a slot that holds no candidate.
	unused = -1000
)

var errOutputs = errors.New("the outputs of " + modelFile + " do not fit " + manifestFile + "; train the reader again")

// decode returns every candidate of a batch, however unlikely.
func (m Manifest) decode(f flat, batch []window, outputs onnx.Tensors) (candidates []ground.Proposal, _ error) {
	logits, fields := outputs["logits"].Floats, outputs["triples"].Ints
	if len(logits) == 0 || len(logits)%len(batch) != 0 || len(fields) != candidateFields*len(logits) {
		return nil, errOutputs
	}
	for i, logit := range logits {
		if !(logit > unused) {
			continue
		}
		w, c := batch[i/(len(logits)/len(batch))], fields[i*candidateFields:]
		subjectType, objectType, relation := c[2], c[nameFields+2], c[2*nameFields]
		if !has(m.Types, subjectType) || !has(m.Types, objectType) || !has(m.Relations, relation) {
			return nil, errOutputs
		}
		subject, object := w.span(c[0], c[1]), w.span(c[nameFields], c[nameFields+1])
		t := graph.Triple{
			Subject: strings.TrimSpace(f.text[subject.Start:subject.End]), SubjectType: m.Types[subjectType],
			Object: strings.TrimSpace(f.text[object.Start:object.End]), ObjectType: m.Types[objectType],
			Predicate: m.Relations[relation],
		}
		if t.Subject != "" && t.Object != "" && t.Subject != t.Object {
			confidence := 1 / (1 + math.Exp(-m.Calibration.Scale*float64(logit)-m.Calibration.Shift))
			t.Confidence = confidence
			candidates = append(candidates, ground.Proposal{Triple: t, Cited: f.cite(subject, object)})
		}
	}
	return candidates, nil
}

func has(list []string, index int64) bool { return index >= 0 && index < int64(len(list)) }

// span takes positions that count the special token before the window. It is empty unless both are in the text.
func (w window) span(first, last int64) graph.Span {
	if first < 1 || last < first || last > int64(len(w)) {
		return graph.Span{}
	}
	return graph.Span{Start: w[first-1].Start, End: w[last-1].End}
}

// choose keeps the likeliest mention of each triple, and proposes those that reach the threshold. A relation that the
// schema has since dropped is not wanted, so it is neither proposed nor doubted.
func (m Manifest) choose(candidates []ground.Proposal, v *ground.Vocabulary) reader.Result {
	slices.SortStableFunc(candidates, func(a, b ground.Proposal) int { return cmp.Compare(b.Confidence, a.Confidence) })
	result, seen := reader.Result{Trajectory: graph.Trajectory{Strategy: Name}}, map[[3]string]bool{}
	for _, c := range candidates {
		relation, wanted := v.Relation(c.Predicate)
		key := [3]string{names.Fold(c.Subject), names.Fold(c.Object), relation.Name}
		if relation.Symmetric {
			slices.Sort(key[:2])
		}
		if !wanted || seen[key] {
			continue
		}
		if seen[key] = true; c.Confidence >= m.Threshold {
			result.Proposals, result.Doubt = append(result.Proposals, c), result.Doubt+1-c.Confidence
		} else {
			result.Doubt += c.Confidence
		}
	}
	slices.SortStableFunc(result.Proposals, func(a, b ground.Proposal) int { return slices.Compare(a.Cited, b.Cited) })
	return result
}
