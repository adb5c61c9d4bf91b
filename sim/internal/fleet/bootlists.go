package fleet

import (
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A BootList is VMs, of any sets, whose boots end in the same second. It is the
// subject of a clock.BootsEnd timer, so a scale-out needs no timer for each VM.
type BootList int32

// NoBoots is the empty list.
const NoBoots BootList = -1

type bootLists struct {
	links []bootLink
	free  BootList
	// open finds the list of a second by its lowest bits. A miss only costs a timer.
	open [1024]struct {
		end   int32
		first BootList
	}
}

type bootLink struct {
	next  BootList
	set   int32
	place Place
}

func (b *bootLists) reset() {
	b.links, b.free = reuse.Emptied(b.links), NoBoots
	clear(b.open[:])
}

// add puts a VM on a list for the second in which its boot ends, and reports whether that list is new.
func (b *bootLists) add(end, set int32, at Place) (link BootList, isNew bool) {
	link = b.free
	if link == NoBoots {
		link, b.links = BootList(len(b.links)), append(b.links, bootLink{next: NoBoots})
	}
	l, list := &b.links[link], &b.open[uint(end)%uint(len(b.open))]
	b.free, l.place, l.set = l.next, at, set
	if list.end != end {
		l.next, list.end, list.first = NoBoots, end, link
		return link, true
	}
	first := &b.links[list.first]
	l.next, first.next = first.next, link
	return link, false
}

// SetAtHead returns the set of the first VM on a list.
func (s *Site) SetAtHead(list BootList) int { return int(s.boots.links[list].set) }
