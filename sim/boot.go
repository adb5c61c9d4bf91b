package sim

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// bootLists chains together a set's VMs whose boots end in the same second, so
// that a scale-out with a fixed boot time needs one timer and not one for each VM.
type bootLists struct {
	links []bootLink
	free  int32
	// latest is the first link of the list that ends at latestEnd.
	latest    int32
	latestEnd engine.Seconds
}

type bootLink struct {
	next int32
	slot slot
}

const noLink = -1

func (b *bootLists) reset() { *b = bootLists{links: b.links[:0], free: noLink} }

// bootTimes draws the boot times of a set some at a time, so that the processor can overlap the draws.
type bootTimes struct {
	stream
	drawn [16]engine.Seconds
	left  int
}

func (b *bootTimes) next(t *randomTime) engine.Seconds {
	if b.left == 0 {
		b.refill(t)
	}
	b.left--
	return b.drawn[b.left]
}

func (b *bootTimes) refill(t *randomTime) {
	for i := range b.drawn {
		b.drawn[i] = max(1, t.draw(&b.stream))
	}
	b.left = len(b.drawn)
}

// boot starts a VM that exists already.
func (s *set) boot(at slot) {
	s.setState(&s.vms[at], booting)
	s.timeBoot(at)
}

// firstBoot times the boot of a new VM, which a bad image may spoil (O7).
func (s *set) firstBoot(at slot) {
	if s.run.badImages > 0 {
		s.vms[at].sick = s.run.spoilt()
	}
	s.timeBoot(at)
}

func (s *set) timeBoot(at slot) {
	r, b := s.run, &s.boots
	end := min(r.now+s.bootTimes.next(&s.config.boot), r.model.Duration)
	s.vms[at].bootEnd = int32(end)
	link := b.free
	if link == noLink {
		link, b.links = int32(len(b.links)), append(b.links, bootLink{next: noLink})
	}
	l := &b.links[link]
	if b.free, l.slot = l.next, at; end == b.latestEnd {
		first := &b.links[b.latest]
		l.next, first.next = first.next, link
		return
	}
	l.next, b.latest, b.latestEnd = noLink, link, end
	r.schedule(end, bootsEnd, int(link)*scenarios.MaxSets+s.index)
}

// endBoots finishes the boots on a list, but for those that were cut short.
func (s *set) endBoots(link int32) {
	b, now := &s.boots, int32(s.run.now)
	for link != noLink {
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
}
