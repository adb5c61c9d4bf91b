// Package bisect finds where something stops holding along a range, in few tries.
package bisect

import (
	"math"
	"slices"
)

// Edge returns the last of the positions from one to another at which holds is true, given
// that it is at the first and not at the second. They may run either way.
func Edge(good, bad int, holds func(int) (bool, error)) (int, error) {
	for good-bad > 1 || bad-good > 1 {
		middle := good + (bad-good)/2
		ok, err := holds(middle)
		switch {
		case err != nil:
			return 0, err
		case ok:
			good = middle
		default:
			bad = middle
		}
	}
	return good, nil
}

// Lattice returns up to so many of the positions below n, evenly spaced, with both ends.
func Lattice(n, points int) (positions []int) {
	for i := range points {
		positions = append(positions, int(math.Round(float64(i)*float64(n-1)/float64(max(1, points-1)))))
	}
	return slices.Compact(positions)
}
