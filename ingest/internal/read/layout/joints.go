package layout

import "unicode"

// joint is the step from one line to the next, between their baselines.
type joint struct {
	span
	// wraps says that a paragraph seems to run on, sure that its words say so too, and ends that it does not.
	wraps, sure, ends bool
	// prose says that it is within a paragraph of sentences.
	prose bool
}

func findJoints(lines []line) []joint {
	edge, leading := extent(lines).to, leadingOf(lines)
	var joints []joint
	for i := 1; i < len(lines); i++ {
		a, b := lines[i-1], lines[i]
		j := joint{span: span{a.bottom(), b.base()}}
		apart := j.width() > 1.15*leading*a.size() || !sameSize(a.size(), b.size())
		j.ends = apart || a.fits(b, edge-a.right()) && !b.startsLower()
		j.wraps = !j.ends && a.width() > max(7*a.size(), 0.6*(edge-a.left()))
		j.sure = j.wraps && a.isWide() && !a.endsSentence() && b.hasLetters() &&
			unicode.In(firstRune(b[0].text), unicode.Ll, unicode.Lo, unicode.Nd)
		joints = append(joints, j)
	}
	for first := 0; first < len(joints); first++ {
		end, sure := first, false
		for ; end < len(joints) && !joints[end].ends; end++ {
			sure = sure || joints[end].sure
		}
		prose := sure && isPunctuated(lines[first:end+1])
		for ; first < end; first++ {
			joints[first].prose, joints[first].sure = prose, prose && joints[first].sure
		}
	}
	return joints
}

// isPunctuated tells sentences from a column of names or phrases.
func isPunctuated(lines []line) bool {
	const linesPerMark = 12
	marks := 0
	for _, l := range lines {
		for i, w := range l {
			last := lastRune(w.text)
			if (i+1 == len(l) || !l[i+1].glued || l[i+1].raised || isUnspaced(last)) &&
				unicode.Is(unicode.Terminal_Punctuation, last) {
				marks++
			}
		}
	}
	return marks*linesPerMark >= len(lines)
}

// leadingOf returns the usual distance between the lines of a paragraph, in ems.
func leadingOf(lines []line) float64 {
	const single, double = 1.2, 2.8
	var distances []float64
	for i := 1; i < len(lines); i++ {
		a, b := lines[i-1], lines[i]
		d := (b.base() - a.base()) / a.size()
		if d > 0.9 && d < double && sameSize(a.size(), b.size()) && a.isWide() && (d < 1.7 || !a.endsSentence()) {
			distances = append(distances, d)
		}
	}
	return max(single, quantile(distances, 0.3))
}

// isProse reports whether some paragraph has three lines, or several have two.
func isProse(joints []joint) bool {
	sure := 0
	for i, j := range joints {
		if j.sure {
			sure++
		}
		if sure >= 3 || i > 0 && j.prose && j.wraps && joints[i-1].wraps {
			return true
		}
	}
	return false
}

// compareJoints counts the paragraph ends of one side by what the other side does at the same height. Shared ends
// count only next to sentences, since two columns may each hold a list or a table.
func compareJoints(side, other []joint) (shared, crossed int) {
	for i, j := range side {
		for len(other) > 0 && other[0].to <= j.from {
			other = other[1:]
		}
		if !j.ends {
			continue
		}
		ends, sure, covered := false, false, 0.0
		for _, o := range other {
			if o.from >= j.to {
				break
			}
			if overlap := o.within(j.span).width(); overlap > 0.2*min(o.width(), j.width()) {
				ends, sure, covered = ends || !o.wraps, sure || o.sure, covered+overlap
			}
		}
		switch {
		case ends && (i > 0 && side[i-1].prose || i+1 < len(side) && side[i+1].prose):
			shared++
		case !ends && sure && covered > 0.8*j.width():
			crossed++
		}
	}
	return shared, crossed
}
