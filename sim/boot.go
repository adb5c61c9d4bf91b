package sim

import "github.com/zonesim/zonesim/engine"

// bootLists chains together VMs whose boots end in the same second, so that a
// scale-out with a fixed boot time needs one timer and not one for each VM.
type bootLists struct {
	links []bootLink
	free  int32
	// latest is the first link of the list that ends at latestEnd.
	latest    int32
	latestEnd engine.Seconds
}

type bootLink struct {
	set, next int32
	slot      slot
}

const noLink = -1

func (b *bootLists) reset() { *b = bootLists{links: b.links[:0], free: noLink} }

// add lists a VM, and returns its link and whether that starts a new list.
func (b *bootLists) add(set int, at slot, end engine.Seconds) (link int32, first bool) {
	if link = b.free; link == noLink {
		link, b.links = int32(len(b.links)), append(b.links, bootLink{})
	} else {
		b.free = b.links[link].next
	}
	l := &b.links[link]
	l.set, l.slot = int32(set), at
	if end != b.latestEnd {
		l.next, b.latest, b.latestEnd = noLink, link, end
		return link, true
	}
	l.next, b.links[b.latest].next = b.links[b.latest].next, link
	return link, false
}

// boot starts a VM that exists already.
func (s *set) boot(at slot) {
	s.setState(&s.vms[at], booting)
	s.timeBoot(at)
}

// launch creates a VM and boots it (O7).
func (s *set) launch(zone, list int) slot {
	at := s.create(zone, list, booting)
	s.vms[at].sick = s.run.badImages > 0 && s.run.spoilt()
	s.timeBoot(at)
	return at
}

func (s *set) timeBoot(at slot) {
	r := s.run
	end := r.now + max(1, s.config.boot.draw(&s.bootTimes))
	s.vms[at].bootEnd = end
	if link, first := r.boots.add(s.index, at, end); first {
		r.schedule(end, bootsEnd, int(link))
	}
}

// endBoots finishes the boots on a list, but for those that were cut short.
func (r *Runner) endBoots(link int32) {
	for link != noLink {
		l := &r.boots.links[link]
		s := &r.sets[l.set]
		if v := &s.vms[l.slot]; v.state == booting && v.bootEnd == r.now {
			if v.sick {
				s.sicken(l.slot)
			} else {
				s.setState(v, ready)
			}
			if s.balancer.moving && s.balancer.extra == l.slot {
				r.schedule(r.now, moveEnds, s.index)
			}
		}
		link, l.next, r.boots.free = l.next, r.boots.free, link
	}
}
