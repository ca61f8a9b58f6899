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
		subject, subjectType, hasSubject := m.name(w, c)
		object, objectType, hasObject := m.name(w, c[nameFields:])
		relation := c[2*nameFields]
		if !hasSubject || !hasObject || relation < 0 || relation >= int64(len(m.Relations)) {
			return nil, errOutputs
		}
		t := graph.Triple{
			Subject: strings.TrimSpace(f.text[subject.Start:subject.End]), SubjectType: subjectType,
			Object: strings.TrimSpace(f.text[object.Start:object.End]), ObjectType: objectType,
			Predicate: m.Relations[relation],
		}
		if t.Subject != "" && t.Object != "" && t.Subject != t.Object {
			confidence := 1 / (1 + math.Exp(-m.Calibration.Scale*float64(logit)-m.Calibration.Shift))
			candidates = append(candidates, ground.Proposal{Triple: t, Cited: f.cite(subject, object), Confidence: confidence})
		}
	}
	return candidates, nil
}

// name reads a name's fields, whose positions count the special token before the window.
func (m Manifest) name(w window, fields []int64) (_ graph.Span, entityType string, ok bool) {
	first, last, kind := int(fields[0])-1, int(fields[1])-1, int(fields[2])
	if first < 0 || last < first || last >= len(w) || kind < 0 || kind >= len(m.Types) {
		return graph.Span{}, "", false
	}
	return graph.Span{Start: w[first].Start, End: w[last].End}, m.Types[kind], true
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
