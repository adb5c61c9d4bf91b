package sim

import "github.com/zonesim/zonesim/engine"

// placeExistingFleet sets up instances that were given as a table (T3).
func (s *set) placeExistingFleet() {
	regional := s.regionalList()
	s.survey()
	roomiest := s.config.Policy.Offered.Highest(s.Room)
	for range s.model.Existing[regional] {
		s.create(roomiest, regional, ready)
	}
	for zone, n := range s.model.Existing[:regional] {
		for range n {
			s.create(zone, zone, ready)
		}
	}
	s.target = s.instances
	s.tellExistingFleet()
}

// requestFirstFleet scales out to instances that were given as a number (T3).
func (s *set) requestFirstFleet() { s.scale(s.model.Request, FirstFleet) }

// operate marks the start of an operation that ends at once (B2).
func (s *set) operate() {
	s.operationEnd = max(s.operationEnd, s.run.now)
	s.run.revision++
}

// scale carries out one scale operation (O1).
func (s *set) scale(target int, by Actor) {
	s.cancelMove()
	s.operate()
	if by == Script || by == Autoscale {
		s.run.meter.operations++
	}
	held := s.held()
	owed := s.target - held
	if s.target = max(0, target); s.target > held {
		s.scaleOut(s.target-held, owed, by)
	} else {
		s.scaleIn(held-s.target, by)
	}
}

func (s *set) scaleOut(n, owed int, by Actor) {
	r, policy := s.run, &s.config.Policy
	pl := s.place(n)
	outcome := pl.Outcome(policy, &r.model.Assume, &s.Fleet, owed)
	r.countRequests(&outcome)
	s.slots += outcome.Slots
	s.lastAttempt = r.now
	s.tellScaleOut(by, &outcome)
	s.build(pl, by)
}

// place asks where n new instances go.
func (s *set) place(n int) *engine.Placement {
	r, policy := s.run, &s.config.Policy
	s.survey()
	r.placement.Decide(policy, &r.model.Assume, &s.Fleet, n, s.target)
	r.result.Constrained = r.result.Constrained || r.placement.Constrained(policy, &s.Fleet)
	return &r.placement
}

// build creates the VMs of a placement, and returns the last.
func (s *set) build(pl *engine.Placement, by Actor) (last slot) {
	regional := s.config.Policy.Mode == engine.Regional
	for _, round := range pl.Rounds {
		for range round.Times {
			for zone := range round.Zones.All() {
				list := zone
				if regional {
					list = s.regionalList()
				}
				if by == FirstFleet {
					last = s.create(zone, list, ready)
				} else {
					last = s.launch(zone, list)
				}
			}
		}
	}
	return last
}

// scaleIn drops Failed slots and then VMs, n in all if the rules allow (O4, S1).
func (s *set) scaleIn(n int, by Actor) {
	policy, held := &s.config.Policy, s.held()
	dropped := min(n, s.slots)
	s.slots -= dropped
	frozen := policy.Frozen(s.run.outage)
	if n > dropped && !frozen {
		for list := range s.lists {
			s.aimAtUnprotected(list, s.firstOut(list))
		}
		for range n - dropped {
			list := policy.NextToRemove(s.Count, s.ids)
			if list == engine.NoZone {
				break
			}
			at := s.cursors[list]
			s.aimAtUnprotected(list, s.nextOut(at))
			s.remove(at)
		}
	}
	s.tellScaleIn(by, held, dropped, frozen)
}

// aimAtUnprotected points a list's cursor at the first VM from at on that a scale-in may take.
func (s *set) aimAtUnprotected(list int, at slot) {
	for at != noSlot && s.vms[at].protected {
		at = s.nextOut(at)
	}
	s.cursors[list], s.ids[list] = at, engine.NoVM
	if at != noSlot {
		s.ids[list] = s.vms[at].id
	}
}

// retryAt returns when someone next asks again for missing instances (O5).
func (s *set) retryAt() engine.Seconds {
	if s.config.Retry == 0 || s.count() >= s.target {
		return engine.Forever
	}
	return s.lastAttempt + s.config.Retry
}

func (s *set) retry() {
	if s.retryAt() <= s.run.now {
		s.slots = 0
		s.scale(s.target, Retry)
	}
}
