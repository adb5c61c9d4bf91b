package sim

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// An agenda says on which tick each set's controllers next have work (T4).
type agenda struct {
	ranking
	// waiters are the sets that need room. They sleep while the region stays as
	// scarce as it was at revision, and the pools in watched keep their outlook.
	waiters  roster
	watched  []*pool
	scarcity scarcity
	revision int
}

// A scarcity is what, pools aside, decides whether one more VM fits.
type scarcity struct {
	closed, outage engine.ZoneSet
	vcpusLeft      int // counted up to what the largest VM needs
}

const noSet = -1

func (r *Runner) resetAgenda() {
	a, sets := &r.agenda, len(r.model.sets)
	a.ranking.reset(sets)
	a.waiters, a.watched = roster{}, a.watched[:0]
	for set := range sets {
		a.put(set, 0)
	}
}

// wake makes the controllers look at the first chance.
func (s *set) wake() { s.lookBy(s.run.sampler.taken) }

func (s *set) lookBy(tick int) {
	if a := &s.run.agenda; tick < a.of(s.index) {
		a.put(s.index, tick)
	}
}

// sleepUntil sets the next look, or an earlier one if capacity could change
// the answer of a controller that needs room.
func (s *set) sleepUntil(t engine.Seconds) {
	r, a := s.run, &s.run.agenda
	if s.needsRoom {
		a.waiters.add(s.index)
		a.scarcity, a.revision = r.scarcity(), r.revision
		for _, i := range s.config.pools {
			p := &r.pools[i]
			if t = min(t, p.nextChange(r.now)); !p.watched {
				a.watched, p.watched = append(a.watched, p), true
			}
		}
	}
	a.put(s.index, max(r.sampler.taken, r.model.ticksBefore(t)))
}

// wakeWaiters has the sets that need room look again if they might find it: on
// this tick, or on the next for those up to done, whose turn is over.
func (r *Runner) wakeWaiters(tick, done int) {
	if len(r.agenda.watched) > 0 && r.agenda.revision != r.revision {
		r.checkRoom(tick, done)
	}
}

func (r *Runner) checkRoom(tick, done int) {
	a := &r.agenda
	if a.revision = r.revision; a.scarcity == r.scarcity() && !slices.ContainsFunc(a.watched, (*pool).outlookBroken) {
		return
	}
	for _, p := range a.watched {
		p.watched = false
	}
	a.watched = a.watched[:0]
	for i := range a.waiters.drain {
		if s := &r.sets[i]; s.needsRoom {
			s.lookBy(tick + count(i <= done))
		}
	}
}

func (r *Runner) scarcity() scarcity {
	return scarcity{r.closed, r.outage, min(r.model.Quota-r.vcpusUsed, r.model.mostVCPUs)}
}
