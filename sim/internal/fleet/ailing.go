package fleet

import "slices"

// An ailingList holds every VM that may need repair, and may hold some that are well or gone.
type ailingList struct {
	// Those before first are done with, and those before sorted are in order.
	refs          []Ref
	first, sorted int
	// misses counts the looks at those that should not be there, since it was last tidied.
	misses int
}

func (l *ailingList) add(r Ref) {
	if n := len(l.refs); l.sorted == n && (n == l.first || l.refs[n-1] < r) {
		l.sorted++
	}
	l.refs = append(l.refs, r)
}

func (l *ailingList) sort() {
	// Newcomers tend to be young, and belong near the end.
	from, _ := slices.BinarySearch(l.refs[l.first:l.sorted], slices.Min(l.refs[l.sorted:]))
	slices.Sort(l.refs[l.first+from:])
	l.sorted = len(l.refs)
}
