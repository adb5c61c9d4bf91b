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

// add puts some VMs on a list for the second in which their boots end. It returns that list if it is new, and else NoBoots.
func (b *bootLists) add(end, set int32, places []Place) BootList {
	if b.free == NoBoots {
		b.free = b.grow()
	}
	first, l := b.free, &b.links[b.free]
	l.set, l.place = set, places[0]
	for _, at := range places[1:] {
		next := l.next
		if next == NoBoots {
			l.next = BootList(len(b.links)) // first, as growing may move it
			next = b.grow()
		}
		l = &b.links[next]
		l.set, l.place = set, at
	}
	b.free = l.next
	list := &b.open[uint(end)%uint(len(b.open))]
	if list.end != end {
		l.next, list.end, list.first = NoBoots, end, first
		return first
	}
	head := &b.links[list.first]
	l.next, head.next = head.next, first
	return NoBoots
}

// grow returns a new link that leads nowhere.
func (b *bootLists) grow() BootList {
	b.links = append(b.links, bootLink{next: NoBoots})
	return BootList(len(b.links) - 1)
}

// SetAtHead returns the set of the first VM on a list.
func (s *Site) SetAtHead(list BootList) int { return int(s.boots.links[list].set) }
