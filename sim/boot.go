package sim

import (
	"github.com/zonesim/zonesim/engine"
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
	next, set int32
	slot      slot
}

const noLink = -1

func (b *bootLists) reset() { *b = bootLists{links: b.links[:0], free: noLink} }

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
	r, b := s.run, &s.run.boots
	takes := s.config.Boot.A
	if times := s.config.bootTimes; times != nil {
		takes = wholeSeconds(times.at(s.bootLuck.source.Uint64()))
	}
	end := min(r.now+max(1, takes), r.model.Duration)
	s.vms[at].bootEnd = int32(end)
	if end == r.model.Duration {
		return
	}
	link := b.free
	if link == noLink {
		link, b.links = int32(len(b.links)), append(b.links, bootLink{next: noLink})
	}
	l := &b.links[link]
	b.free, l.slot, l.set = l.next, at, int32(s.index)
	if first := &b.links[b.latest]; end == b.latestEnd && first.set == l.set {
		l.next, first.next = first.next, link
		return
	}
	l.next, b.latest, b.latestEnd = noLink, link, end
	r.schedule(end, bootsEnd, int(link))
}

// endBoots finishes the boots on a list, but for those that were cut short.
func (r *Runner) endBoots(link int32) {
	b, now := &r.boots, int32(r.now)
	s := &r.sets[b.links[link].set]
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
		r.schedule(r.now, moveEnds, s.index)
	}
}
