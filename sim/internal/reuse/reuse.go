// Package reuse hands out slices that keep their memory from one run to the next.
package reuse

import "slices"

// Resized returns s with n elements, keeping any that it had room for.
//
// Room comes in sixteens, which fill whole cache lines. A smaller slice would
// share its line with whatever lies beside it, and slow down a core that reads that.
func Resized[T any](s []T, n int) []T {
	if n > cap(s) || s == nil {
		s = slices.Grow(s[:cap(s)], (n/16+1)*16-cap(s))
	}
	return s[:n]
}

// Emptied returns s without elements.
func Emptied[T any](s []T) []T { return Resized(s, 0) }

// Zeroed returns s with n zeros.
func Zeroed[T any](s []T, n int) []T {
	s = Resized(s, n)
	clear(s)
	return s
}
