package wording

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A hop takes words on the left, or on the right, or is the last and takes both.
const (
	left = iota
	right
	last
)

// lattice holds every way to cut a question into hops. A node is how many words are taken on each side.
type lattice struct {
	labels int
	// words holds the features of each side's words, outward; bias those of an inner hop and of the last.
	words [2][][][]weight
	bias  [2][][]weight
	// shapes holds the features of each kind of hop at each node.
	shapes [][3][]*weight
	// edges are in order of their from node, and the final node is len(shapes).
	edges []edge
	// sample and its labels are set for training.
	sample Sample
	gold   []int
}

// edge takes the words from start to end on each side.
type edge struct {
	from, to, kind int
	start, end     [2]int
}

func (m *Model) lattice(q Question, grow bool) *lattice {
	sides := [2][]string{slices.Clone(q.Before), q.After}
	size := [2]int{len(sides[left]), len(sides[right])}
	if max(size[left], size[right]) > maxSide || len(m.hops) == 0 {
		return nil
	}
	l := &lattice{labels: len(m.hops)}
	l.words = [2][][][]weight{m.wordFeatures(sides[left], grow), m.wordFeatures(sides[right], grow)}
	slices.Reverse(l.words[left])
	slices.Reverse(sides[left])
	l.bias = [2][][]weight{m.appendWord(nil, "\ninner", grow), m.appendWord(nil, "\nlast", grow)}
	node := func(at [2]int) int { return at[left]*(size[right]+1) + at[right] }
	for i := range size[left] + 1 {
		for j := range size[right] + 1 {
			at := [2]int{i, j}
			l.shapes = append(l.shapes, m.hopShapes(sides[left][i:], sides[right][j:], grow))
			for side := range at {
				for end := at; end[side] < size[side]; {
					end[side]++
					l.edges = append(l.edges, edge{node(at), node(end), side, at, end})
				}
			}
			l.edges = append(l.edges, edge{node(at), node(size) + 1, last, at, size})
		}
	}
	return l
}

// hopShapes describes a hop by the words that it begins at, and the next one on the side that it leaves alone.
func (m *Model) hopShapes(before, after []string, grow bool) [3][]*weight {
	b, a := slices.Concat(before, []string{"", ""}), slices.Concat(after, []string{"", ""})
	onLeft := m.shapeFeatures(grow, []string{"l", b[0]}, []string{"l", b[0], b[1]}, []string{"l2", b[1]})
	onRight := m.shapeFeatures(grow, []string{"r", a[0]}, []string{"r", a[0], a[1]}, []string{"r2", a[1]})
	return [3][]*weight{
		left:  slices.Concat(onLeft, m.shapeFeatures(grow, []string{"left"}, []string{"left", a[0]})),
		right: slices.Concat(onRight, m.shapeFeatures(grow, []string{"right"}, []string{"right", b[0]})),
		last: slices.Concat(onLeft, onRight,
			m.shapeFeatures(grow, []string{"last"}, []string{"last", b[0], a[0]})),
	}
}

// scores holds each edge's weight for each label, and after those its factor for taking the label twice.
type scores struct {
	width  int
	values []float64
}

func (s *scores) of(edge int) []float64 { return s.values[edge*s.width : (edge+1)*s.width] }

func product(features [][]weight, width int) []float64 {
	factors := make([]float64, width)
	for k := range factors {
		for _, feature := range features {
			factors[k] += feature[k].value
		}
		factors[k] = math.Exp(factors[k])
	}
	return factors
}

func (l *lattice) score(s *scores) {
	s.width = l.labels + 1
	s.values = slices.Grow(s.values[:0], len(l.edges)*s.width)[:len(l.edges)*s.width]
	// Running products make any stretch of words one division.
	var running [2][][]float64
	for side, words := range l.words {
		running[side] = [][]float64{product(nil, s.width)}
		for i, features := range words {
			next := product(features, s.width)
			for k := range next {
				next[k] *= running[side][i][k]
			}
			running[side] = append(running[side], next)
		}
	}
	bias := [2][]float64{product(l.bias[0], s.width), product(l.bias[1], s.width)}
	shape := 0.0
	for n, e := range l.edges {
		if n == 0 || e.from != l.edges[n-1].from || e.kind != l.edges[n-1].kind {
			shape = 0
			for _, w := range l.shapes[e.from][e.kind] {
				shape += w.value
			}
			shape = math.Exp(shape)
		}
		row, prior := s.of(n), bias[e.kind/last]
		a, b := running[left][e.start[left]], running[left][e.end[left]]
		c, d := running[right][e.start[right]], running[right][e.end[right]]
		for k := range row {
			row[k] = shape * prior[k] * b[k] * d[k] / (a[k] * c[k])
		}
		row[l.labels] /= shape
	}
}

// sums runs forward and backward over all paths, whatever their labels.
func (l *lattice) sums(s *scores) (forward, backward, weights []float64) {
	final := len(l.shapes)
	forward, backward, weights = make([]float64, final+1), make([]float64, final+1), make([]float64, len(l.edges))
	forward[0], backward[final] = 1, 1
	for n, e := range l.edges {
		row := s.of(n)
		for _, w := range row[:l.labels] {
			weights[n] += w * (1 + row[l.labels])
		}
		forward[e.to] += forward[e.from] * weights[n]
	}
	for n, e := range slices.Backward(l.edges) {
		backward[e.from] += weights[n] * backward[e.to]
	}
	return forward, backward, weights
}

// goldMoves visits each way in which an edge can cover the gold hops from h to next.
func (l *lattice) goldMoves(row []float64, visit func(h, next int, w float64)) {
	for h, label := range l.gold {
		visit(h, h+1, row[label])
		if h+1 < len(l.gold) && l.gold[h+1] == label {
			visit(h, h+2, row[label]*row[l.labels])
		}
	}
}

// goldBackward sums, for each node and number of gold hops behind it, the ways to cover the rest.
func (l *lattice) goldBackward(s *scores) []float64 {
	states := len(l.gold) + 1
	sums := make([]float64, (len(l.shapes)+1)*states)
	sums[len(sums)-1] = 1
	for n, e := range slices.Backward(l.edges) {
		l.goldMoves(s.of(n), func(h, next int, w float64) { sums[e.from*states+h] += w * sums[e.to*states+next] })
	}
	return sums
}

// firstHop returns the words of the first of several gold hops: the fewest that are likely enough.
func (l *lattice) firstHop(s *scores) (edge, bool) {
	l.score(s)
	sums := l.goldBackward(s)
	for n, e := range l.edges {
		if e.from == 0 && e.kind != last && s.of(n)[l.gold[0]]*sums[e.to*(len(l.gold)+1)+1] > sums[0]/4 {
			return e, true
		}
	}
	return edge{}, false
}

// learn takes one step up the gold path's log-likelihood: what its cuts expect of each feature, less what all do.
func (l *lattice) learn(s *scores) {
	l.score(s)
	final, states := len(l.shapes), len(l.gold)+1
	goldForward, goldBackward := make([]float64, (final+1)*states), l.goldBackward(s)
	goldForward[0] = 1
	for n, e := range l.edges {
		l.goldMoves(s.of(n), func(h, next int, w float64) {
			goldForward[e.to*states+next] += goldForward[e.from*states+h] * w
		})
	}
	forward, backward, weights := l.sums(s)
	gold, all := goldBackward[0], backward[0]
	if gold == 0 || math.IsInf(all, 0) || math.IsNaN(all) || gold > 0.995*all {
		return
	}
	var marks [2][]float64 // an edge's gradient is added where its words start and taken off where they end
	for side := range marks {
		marks[side] = make([]float64, (len(l.words[side])+1)*s.width)
	}
	gradient := make([]float64, s.width)
	for n, e := range l.edges {
		row, share := s.of(n), forward[e.from]*backward[e.to]/all
		twice, taken := row[l.labels], -share*weights[n]
		for k := range l.labels {
			gradient[k] = -share * row[k] * (1 + twice)
		}
		gradient[l.labels] = taken * twice / (1 + twice)
		l.goldMoves(row, func(h, next int, w float64) {
			p := goldForward[e.from*states+h] * w * goldBackward[e.to*states+next] / gold
			gradient[l.gold[h]] += p
			gradient[l.labels] += p * float64(next-h-1)
			taken += p
		})
		for _, w := range l.shapes[e.from][e.kind] {
			w.gradient += taken
		}
		for k, g := range gradient {
			l.bias[e.kind/last][0][k].gradient += g
			for side := range marks {
				marks[side][e.start[side]*s.width+k] += g
				marks[side][e.end[side]*s.width+k] -= g
			}
		}
	}
	l.apply(marks)
}

func (l *lattice) apply(marks [2][]float64) {
	width := l.labels + 1
	for side, words := range l.words {
		for k := range width {
			gradient := 0.0
			for i, features := range words {
				gradient += marks[side][i*width+k]
				for _, feature := range features {
					feature[k].gradient += gradient
					feature[k].step(rate)
				}
			}
			l.bias[side][0][k].step(biasRate)
		}
	}
	for _, kinds := range l.shapes {
		for _, features := range kinds {
			for _, w := range features {
				w.step(rate)
			}
		}
	}
}

// best searches with a beam, adding up the cuts that give one path. A path is held as a string of labels.
func (l *lattice) best() (labels []rune, probability float64) {
	const beam = 4
	var s scores
	l.score(&s)
	_, backward, weights := l.sums(&s)
	paths := make([]map[string]float64, len(l.shapes)+1)
	for n := range paths {
		paths[n] = map[string]float64{}
	}
	paths[0][""] = 1
	top := func(node int) []string {
		sorted := slices.SortedFunc(maps.Keys(paths[node]), func(a, b string) int {
			return cmp.Or(cmp.Compare(paths[node][b], paths[node][a]), cmp.Compare(a, b))
		})
		return sorted[:min(beam, len(sorted))]
	}
	var heads []string
	for n, e := range l.edges {
		if n == 0 || e.from != l.edges[n-1].from {
			heads = top(e.from)
		}
		row := s.of(n)
		for _, head := range heads {
			for k, w := range row[:l.labels] {
				if w *= paths[e.from][head]; w*(1+row[l.labels]) > paths[e.from][head]*weights[n]/1000 {
					label := string(rune(k))
					paths[e.to][head+label] += w
					paths[e.to][head+label+label] += w * row[l.labels]
				}
			}
		}
	}
	found := top(len(l.shapes))
	if len(found) == 0 {
		return nil, 0
	}
	return []rune(found[0]), paths[len(l.shapes)][found[0]] / backward[0]
}
