package fleet

import (
	"slices"
)

// A Ref is a VM's id and place in one number, so that they sort oldest first.
type Ref uint64

const placeBits = 24

func newRef(id int, at Place) Ref { return Ref(id)<<placeBits | Ref(at) }

func (a Ref) id() int      { return int(a >> placeBits) }
func (a Ref) place() Place { return Place(a & (1<<placeBits - 1)) }

// A sickList holds every VM that may need repair, and may hold some that are well or gone.
type sickList struct {
	// Those before first are done with, and those before sorted are in order.
	refs          []Ref
	first, sorted int
	// misses counts the looks at those that should not be there, since it was last tidied.
	misses int
}

func (l *sickList) add(r Ref) {
	if n := len(l.refs); l.sorted == n && (n == l.first || l.refs[n-1] < r) {
		l.sorted++
	}
	l.refs = append(l.refs, r)
}

func (l *sickList) sort() {
	// Newcomers tend to be young, and belong near the end.
	from, _ := slices.BinarySearch(l.refs[l.first:l.sorted], slices.Min(l.refs[l.sorted:]))
	slices.Sort(l.refs[l.first+from:])
	l.sorted = len(l.refs)
}
