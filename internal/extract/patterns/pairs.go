package patterns

import (
	"math"
	"strconv"
)

// maxBetween is the most tokens between two names whose words are features.
const maxBetween = 12

// pairFeatures describes a subject and an object among the line's other mentions.
func (l line) pairFeatures(subject, object mention, all []mention) (f features) {
	left, right, order := subject, object, "so"
	if object.first < subject.first {
		left, right, order = object, subject, "os"
	}
	kinds := strconv.Itoa(subject.kind) + ">" + strconv.Itoa(object.kind)
	typed := order + kinds
	between := span{left.last + 1, right.first - 1}
	gap := right.first - left.last - 1
	distance := strconv.Itoa(int(2 * math.Log2(float64(1+gap))))
	others, rivals := 0, 0
	for _, m := range all {
		if m.chance > 0.4 && m.first > left.last && m.last < right.first {
			if others++; m.kind == left.kind || m.kind == right.kind {
				rivals++
			}
		}
	}
	f = make(features, 0, 64)
	f.add("bias")
	f.add("kinds", kinds)
	f.add("subject kind", strconv.Itoa(subject.kind))
	f.add("object kind", strconv.Itoa(object.kind))
	// Each cue stands once for any types, so that it is learnt from few samples, and once for these.
	for _, given := range []string{order, typed} {
		f.add("order", given)
		f.add("distance", given, distance)
		f.add("others", given, strconv.Itoa(min(others, 3)), strconv.Itoa(min(rivals, 2)))
		f.add("after left", given, l.at(left.last+1).word)
		f.add("before right", given, l.at(right.first-1).word)
		f.add("before left", given, l.at(left.first-1).word)
		f.add("after right", given, l.at(right.last+1).word)
		f.add("two before right", given, l.at(right.first-2).word, l.at(right.first-1).word)
		if gap <= 4 {
			f.add("between", given, l.words(between))
			f.add("shapes", given, l.shapes(between))
		}
	}
	for i := between.first; i <= between.last; i++ {
		if i-between.first < maxBetween/2 || between.last-i < maxBetween/2 {
			f.add("word", order, prefix(l.at(i).word, 6))
		}
	}
	for d := 2; d <= 4; d++ {
		f.add("near", prefix(l.at(left.first-d).word, 6))
		f.add("near", prefix(l.at(right.last+d).word, 6))
	}
	f.add("subject", l.at(subject.last).word)
	f.add("object", l.at(object.last).word)
	f.add("subject shapes", l.shapes(subject.span))
	f.add("object shapes", l.shapes(object.span))
	// Steps, so that a greater chance has all the features of a lesser one.
	for i, step := range []float64{0.06, 0.12, 0.25, 0.4, 0.6, 0.8, 0.93} {
		for side, m := range []mention{subject, object} {
			if m.chance > step {
				f.add("above", strconv.Itoa(side), strconv.Itoa(i))
			} else {
				f.add("below", strconv.Itoa(side), strconv.Itoa(i))
			}
		}
	}
	return f
}

// pairs visits every subject and object that do not overlap, and are likely enough together.
func pairs(mentions []mention, visit func(subject, object mention)) {
	for _, subject := range mentions {
		for _, object := range mentions {
			if !subject.overlaps(object.span) && subject.chance*object.chance > minMention/3 {
				visit(subject, object)
			}
		}
	}
}
