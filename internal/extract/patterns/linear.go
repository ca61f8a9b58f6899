package patterns

import (
	"math"
	"math/rand/v2"
)

// feature is a hashed feature.
type feature uint32

// features collects those of one example.
type features []feature

// add hashes the parts, with FNV-1a.
func (f *features) add(parts ...string) {
	h := uint32(2166136261)
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint32(part[i])) * 16777619
		}
		h = (h ^ 0xff) * 16777619
	}
	*f = append(*f, feature(h^h>>15))
}

// linear scores classes from features, and learns with AdaGrad. Only features met in training have weights.
type linear struct {
	classes int
	rate    float32
	rows    map[feature]int32
	// weights has, for each row, the classes' weights and then the sum of the row's squared gradients.
	weights []float32
}

func newLinear(classes int, rate float32) *linear {
	return &linear{classes: classes, rate: rate, rows: map[feature]int32{}}
}

// resolve returns where the features' weights start. With grow it makes room for new ones.
func (l *linear) resolve(f features, grow bool) []int32 {
	rows := make([]int32, 0, len(f))
	for _, x := range f {
		row, ok := l.rows[x]
		if !ok && grow {
			row, ok = int32(len(l.weights)), true
			l.rows[x], l.weights = row, append(l.weights, make([]float32, l.classes+1)...)
		}
		if ok {
			rows = append(rows, row)
		}
	}
	return rows
}

// softmax writes each class's probability.
func (l *linear) softmax(rows []int32, into []float64) {
	clear(into)
	for _, row := range rows {
		for c, w := range l.weights[row : int(row)+l.classes] {
			into[c] += float64(w)
		}
	}
	most, sum := math.Inf(-1), 0.0
	for _, score := range into {
		most = max(most, score)
	}
	for c, score := range into {
		into[c] = math.Exp(max(score-most, -40))
		sum += into[c]
	}
	for c := range into {
		into[c] /= sum
	}
}

// update moves the weights from the expected classes towards the right one.
func (l *linear) update(rows []int32, expected []float64, right int) {
	miss := 1 - expected[right]
	if miss < 1e-3 {
		return
	}
	for _, row := range rows {
		w := l.weights[row : int(row)+l.classes+1]
		w[l.classes] += float32(miss * miss)
		step := l.rate / float32(math.Sqrt(float64(1+w[l.classes])))
		for c, p := range expected {
			w[c] -= step * float32(p)
		}
		w[right] += step
	}
}

type example struct {
	rows  []int32
	class int
}

// fit trains a classifier.
func (l *linear) fit(examples []example) {
	expected := make([]float64, l.classes)
	shuffled(len(examples), func(i int) {
		l.softmax(examples[i].rows, expected)
		l.update(examples[i].rows, expected, examples[i].class)
	})
}

func (l *linear) predict(f features) []float64 {
	p := make([]float64, l.classes)
	l.softmax(l.resolve(f, false), p)
	return p
}

const epochs = 6

// shuffled visits n examples once an epoch, in an order that is the same in every run.
func shuffled(n int, visit func(int)) {
	random := rand.New(rand.NewPCG(1, 1))
	for range epochs {
		for _, i := range random.Perm(n) {
			visit(i)
		}
	}
}
