package sim

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// An agenda says on which tick each set's controllers next have work (T4).
type agenda struct {
	ranking
	// waiters are the sets that need room. They sleep while the region stays as
	// scarce as it was at revision, and the watched pools keep their outlook.
	waiters  roster
	watched  []*pool
	scarcity scarcity
	// restless are the sets that sleep only until the revision changes.
	restless roster
	revision int // or noRevision if no set is on a roster
}

// A scarcity is what, pools aside, decides whether one more VM fits.
type scarcity struct {
	closed, outage engine.ZoneSet
	vcpusLeft      int // counted up to what the largest VM needs
}

const noRevision = math.MaxInt

func (r *Runner) resetAgenda() {
	a, sets := &r.agenda, len(r.model.sets)
	a.reset(sets)
	a.waiters, a.watched, a.restless, a.revision = roster{}, emptied(a.watched), roster{}, noRevision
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

// awaitAnyChange has the set woken by the next change in the region, and returns
// when its capacity next changes.
func (s *set) awaitAnyChange() engine.Seconds {
	r, next := s.run, engine.Forever
	r.agenda.restless.add(s.index)
	r.agenda.revision = r.revision
	for _, i := range s.config.pools {
		if p := &r.pools[i]; p.values != nil {
			p.seek(r.now)
			next = min(next, p.until())
		}
	}
	return next
}

// wakeWaiters has the sets that wait for the region look again if it has changed
// for them: on this tick, or on the next for those up to done, whose turn is over.
func (r *Runner) wakeWaiters(tick, done int) {
	if r.revision > r.agenda.revision {
		r.checkRoom(tick, done)
	}
}

func (r *Runner) checkRoom(tick, done int) {
	a := &r.agenda
	for i := range a.restless.drain {
		r.sets[i].lookBy(tick + count(i <= done))
	}
	if len(a.watched) > 0 && a.scarcity == r.scarcity() && !slices.ContainsFunc(a.watched, (*pool).outlookBroken) {
		a.revision = r.revision
		return
	}
	for _, p := range a.watched {
		p.watched = false
	}
	a.watched, a.revision = a.watched[:0], noRevision
	for i := range a.waiters.drain {
		if s := &r.sets[i]; s.needsRoom {
			s.lookBy(tick + count(i <= done))
		}
	}
}

func (r *Runner) scarcity() scarcity {
	return scarcity{r.closed, r.outage, min(r.model.Quota-r.vcpusUsed, r.model.mostVCPUs)}
}
