package sim

import "github.com/zonesim/zonesim/engine"

// placeExistingFleet sets up instances that were given as a table (T3).
func (s *set) placeExistingFleet() {
	regional := s.regionalList()
	s.survey()
	roomiest := s.config.Policy.Offered.Highest(s.Room)
	if n := s.model.Existing[regional]; n > 0 {
		s.create(s.kindIn(roomiest, true), n)
	}
	for zone, n := range s.model.Existing[:regional] {
		s.create(s.kindIn(zone, false), n)
	}
	s.target = s.instances
	s.tellExistingFleet()
}

// requestFirstFleet scales out to instances that were given as a number (T3).
func (s *set) requestFirstFleet() {
	s.scale(s.model.Request, FirstFleet)
	s.run.result.FirstFleetFailed += s.target - s.count()
}

// operate marks the start of an operation that ends at once (B2).
func (s *set) operate() { s.operationEnd = max(s.operationEnd, s.run.now) }

// scale carries out one scale operation (O1).
func (s *set) scale(target int, by Actor) {
	s.cancelMove()
	s.operate()
	if by.counted() {
		s.run.meter.operations++
	}
	held := s.held()
	owed := s.target - held
	if target != s.target {
		s.touch()
	}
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
	if by.counted() && pl.Placed < n {
		r.meter.refusedScaleOuts++
	}
	s.slots += outcome.Slots
	s.lastAttempt = r.now
	s.tellScaleOut(by, &outcome)
	if pl.Placed > 0 {
		s.build(pl, by)
	}
}

// place asks where n new instances go.
func (s *set) place(n int) *engine.Placement {
	r, policy := s.run, &s.config.Policy
	s.survey()
	r.placement.Decide(policy, &r.model.Assume, &s.Fleet, n, s.target)
	r.result.Constrained = r.result.Constrained || r.placement.Constrained(policy, &s.Fleet)
	return &r.placement
}

// build creates the VMs of a placement, and returns them. The result is valid until the next call.
func (s *set) build(pl *engine.Placement, by Actor) []slot {
	regional, in := s.config.Policy.Mode == engine.Regional, booting
	if by == FirstFleet {
		in = ready
	}
	created := s.run.picked[:0]
	for _, round := range pl.Rounds {
		for range round.Times {
			for zone := range round.Zones.All() {
				created = append(created, s.link(s.kindIn(zone, regional), in))
			}
		}
	}
	if s.run.picked = created; in == booting {
		s.firstBoots(created...)
	}
	for zone, n := range pl.Added {
		if n > 0 {
			s.tally(s.kindIn(zone, regional), gone, in, n)
		}
	}
	return created
}

// scaleIn drops Failed slots and then VMs, n in all if the rules allow (O4, S1).
func (s *set) scaleIn(n int, by Actor) {
	policy, held := &s.config.Policy, s.held()
	dropped := min(n, s.slots)
	s.slots -= dropped
	frozen := policy.Frozen(s.run.outage)
	if n > dropped && !frozen {
		s.removeInOrder(n - dropped)
	}
	s.tellScaleIn(by, held, dropped, frozen)
}

func (s *set) removeInOrder(n int) {
	for list := range s.lists {
		s.offer(list, s.firstOut(list))
	}
	for range n {
		list := engine.NextToRemove(s.ranks)
		if list == engine.NoZone {
			break
		}
		at := s.cursors[list]
		next := s.nextOut(at)
		s.batchState(&s.vms[at], gone)
		s.unlink(at)
		s.offer(list, next)
	}
	s.closeBatches()
}

// offer makes the first unprotected VM from at on its list's candidate for removal.
func (s *set) offer(list int, at slot) {
	id := engine.NoVM
	for ; at != noSlot; at = s.nextOut(at) {
		if v := &s.vms[at]; !v.protected {
			id = v.id
			break
		}
	}
	if s.cursors[list] = at; list == s.regionalList() {
		s.ranks[list] = engine.RegionalRank(list, id)
	} else {
		s.ranks[list] = s.config.Policy.ZoneRank(list, s.Count[list]-s.batches[list].n, id)
	}
}
