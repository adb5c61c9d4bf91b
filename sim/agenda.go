package sim

import "github.com/zonesim/zonesim/engine"

// An agenda says on which tick each set's controllers next have work (T4).
type agenda struct {
	ranking
	// waiters are the sets that need room. They sleep while the region stays as
	// scarce as it was at revision, and the pools in watched keep their outlook.
	waiters  roster
	watched  roster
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
	a.waiters.reset(sets)
	a.watched.reset(len(r.pools))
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
		for _, pool := range s.config.pools {
			a.watched.add(pool)
			t = min(t, r.pools[pool].nextChange(r.now))
		}
	}
	a.put(s.index, max(r.sampler.taken, r.model.ticksBefore(t)))
}

// wakeWaiters has the sets that need room look again if they might find it: on
// this tick, or on the next for those up to done, whose turn is over.
func (r *Runner) wakeWaiters(tick, done int) {
	if a := &r.agenda; len(a.waiters.sets) > 0 && a.revision != r.revision {
		if a.revision = r.revision; r.roomChanged() {
			a.watched.drain()
			for _, i := range a.waiters.drain() {
				if s := &r.sets[i]; s.needsRoom {
					s.lookBy(tick + count(i <= done))
				}
			}
		}
	}
}

func (r *Runner) roomChanged() bool {
	for _, pool := range r.agenda.watched.sets {
		if !r.pools[pool].outlookHolds() {
			return true
		}
	}
	return r.agenda.scarcity != r.scarcity()
}

func (r *Runner) scarcity() scarcity {
	return scarcity{r.closed, r.outage, min(r.model.Quota-r.vcpusUsed, r.model.mostVCPUs)}
}
