package sim

import (
	"github.com/zonesim/zonesim/engine"
)

// bootLists chains together VMs whose boots end in the same second, so that a
// scale-out needs one timer for each such second and not one for each VM.
type bootLists struct {
	links []bootLink
	free  int32
	// open finds the list of a second by its lowest bits. A miss only costs a timer.
	open [1024]struct{ end, first int32 }
}

type bootLink struct {
	next, set int32
	slot      slot
}

const noLink = -1

func (b *bootLists) reset() {
	b.links, b.free = emptied(b.links), noLink
	clear(b.open[:])
}

// boot starts a VM that exists already.
func (s *set) boot(at slot) {
	s.setState(&s.vms[at], booting)
	s.vms[at].passedOver = false
	s.timeBoots(at)
}

// firstBoots times the boots of new VMs, which a bad image may spoil (O7).
func (s *set) firstBoots(slots ...slot) {
	for i := 0; i < len(slots) && s.run.badImages > 0; i++ {
		s.vms[slots[i]].sick = s.run.spoilt()
	}
	s.timeBoots(slots...)
}

func (s *set) timeBoots(slots ...slot) {
	r, b, vms := s.run, &s.run.boots, s.vms
	takes, times, runEnd := s.config.Boot.A, s.config.bootTimes, r.model.Duration
	for _, at := range slots {
		if times != nil {
			takes = wholeSeconds(times.at(s.bootLuck.source.Uint64()))
		}
		end := int32(min(r.now+max(1, takes), runEnd))
		vms[at].bootEnd = end
		link := b.free
		if link == noLink {
			link, b.links = int32(len(b.links)), append(b.links, bootLink{next: noLink})
		}
		l := &b.links[link]
		b.free, l.slot, l.set = l.next, at, int32(s.index)
		if list := &b.open[uint(end)%uint(len(b.open))]; list.end == end {
			first := &b.links[list.first]
			l.next, first.next = first.next, link
		} else {
			l.next, list.end, list.first = noLink, end, link
			r.schedule(engine.Seconds(end), bootsEnd, int(link))
		}
	}
}

// endBoots finishes the boots on a list.
func (r *Runner) endBoots(link int32) {
	for link != noLink {
		link = r.sets[r.boots.links[link].set].endBoots(link)
	}
}

// endBoots finishes the set's boots at the head of a list, but for those that
// were cut short, and returns the rest of the list.
func (s *set) endBoots(link int32) int32 {
	b, now := &s.run.boots, int32(s.run.now)
	for link != noLink && b.links[link].set == int32(s.index) {
		l := &b.links[link]
		switch v := &s.vms[l.slot]; {
		case v.state != booting || v.bootEnd != now:
		case v.sick:
			s.sicken(l.slot)
		default:
			s.batchState(v, ready)
		}
		link, l.next, b.free = l.next, b.free, link
	}
	s.closeBatches()
	if s.balancer.moving && s.vms[s.balancer.extra].state == ready {
		s.run.schedule(s.run.now, moveEnds, s.index)
	}
	return link
}
