package fleet

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A BootList is VMs, of any sets, whose boots end in the same second. It is the
// subject of a clock.BootsEnd timer, so a scale-out needs no timer for each VM.
type BootList int32

// NoBoots is the empty list.
const NoBoots BootList = clock.NoSubject

type bootLists struct {
	links []bootLink
	free  BootList
}

type bootLink struct {
	next  BootList
	set   int32
	place Place
}

func (b *bootLists) reset() {
	b.links, b.free = reuse.Emptied(b.links), NoBoots
}

// add has the boots of some of a set's VMs, of which there must be one, end in a second, and puts them on its list.
func (b *bootLists) add(c *clock.Clock, end engine.Seconds, set int32, vms []VM, places []Place) {
	if b.free == NoBoots {
		b.free = b.grow()
	}
	first, l := b.free, &b.links[b.free]
	l.set, l.place, vms[places[0]].bootEnd = set, places[0], int32(end)
	for _, at := range places[1:] {
		next := l.next
		if next == NoBoots {
			l.next = BootList(len(b.links)) // first, as growing may move it
			next = b.grow()
		}
		l = &b.links[next]
		l.set, l.place, vms[at].bootEnd = set, at, int32(end)
	}
	b.free, l.next = l.next, BootList(c.ScheduleBoots(end, int(first)))
}

// grow returns a new link that leads nowhere.
func (b *bootLists) grow() BootList {
	b.links = append(b.links, bootLink{next: NoBoots})
	return BootList(len(b.links) - 1)
}

// SetAtHead returns the set of the first VM on a list.
func (s *Site) SetAtHead(list BootList) int { return int(s.boots.links[list].set) }
