package geo

import (
	"slices"

	"github.com/paulmach/orb"
)

// MaxStops is the most places that Tour should be given: its time grows with their cube.
const MaxStops = 200

// Tour returns a short order in which to visit the points once each, and its length. It starts at point first, or
// anywhere if first is negative, and does not return. It improves nearest-neighbour orders by reversing stretches,
// so the result is good but not always the shortest.
func Tour(points []orb.Point, first int) (order []int, km float64) {
	between := make([][]float64, len(points))
	for i, a := range points {
		for _, b := range points {
			between[i] = append(between[i], Kilometres(a, b))
		}
	}
	for start := range points {
		if first >= 0 && start != first {
			continue
		}
		candidate := nearestFirst(between, start)
		for untangle(between, candidate) {
			continue
		}
		length := 0.0
		for i := 1; i < len(candidate); i++ {
			length += between[candidate[i-1]][candidate[i]]
		}
		if order == nil || length < km-1e-9 {
			order, km = candidate, length
		}
	}
	return order, km
}

func nearestFirst(between [][]float64, start int) []int {
	order := make([]int, len(between))
	for i := range order {
		order[i] = i
	}
	order[0], order[start] = start, 0
	for i := 1; i < len(order); i++ {
		from := between[order[i-1]]
		for j := i + 1; j < len(order); j++ {
			if from[order[j]] < from[order[i]] {
				order[i], order[j] = order[j], order[i]
			}
		}
	}
	return order
}

// untangle reverses each stretch whose reversal shortens the order, and reports whether there was one.
func untangle(between [][]float64, order []int) (changed bool) {
	for i := 1; i < len(order); i++ {
		for j := i + 1; j < len(order); j++ {
			gain := between[order[i-1]][order[i]] - between[order[i-1]][order[j]]
			if j+1 < len(order) {
				gain += between[order[j]][order[j+1]] - between[order[i]][order[j+1]]
			}
			if gain > 1e-9 {
				slices.Reverse(order[i : j+1])
				changed = true
			}
		}
	}
	return changed
}
