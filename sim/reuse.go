package sim

import "slices"

// resized returns s with n elements, keeping any that it had room for.
//
// Room comes in sixteens, which fill whole cache lines. A smaller slice would
// share its line with whatever lies beside it, and slow down a core that reads that.
func resized[T any](s []T, n int) []T {
	if n > cap(s) || s == nil {
		s = slices.Grow(s[:cap(s)], (n/16+1)*16-cap(s))
	}
	return s[:n]
}

func emptied[T any](s []T) []T { return resized(s, 0) }

func zeroed[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}
