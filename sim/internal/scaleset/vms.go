package scaleset

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// placeExistingFleet sets up instances that were given as a table (T3).
func (s *Set) placeExistingFleet() {
	regional := s.Fleet.RegionalList()
	roomiest := s.settings.Policy.Offered.Highest(s.Survey().Room)
	if n := s.plan.Existing[regional]; n > 0 {
		s.Fleet.Attach(fleet.NewClass(s.settings.Type, roomiest, regional, fleet.Member), n)
	}
	for zone, n := range s.plan.Existing[:regional] {
		s.Fleet.Attach(s.classIn(zone, fleet.Member), n)
	}
	s.target = s.Count()
	if s.Run.Log.On() {
		s.Tell(story.ExistingFleet{})
	}
}

// RequestFirstFleet scales out to instances that were given as a number (T3).
func (s *Set) RequestFirstFleet() {
	s.Scale(s.plan.Request, story.FirstFleet)
	s.Run.Meter.CountFirstFleetFailed(s.target - s.Count())
}

// classIn returns the class of a zonal VM that is created now.
func (s *Set) classIn(zone int, role fleet.Role) fleet.Class {
	return fleet.NewClass(s.settings.Type, zone, zone, role)
}

// Attach adds n existing VMs in a zone and raises the target, and reports whether Azure allows that.
func (s *Set) Attach(zone, n int) bool {
	if !s.settings.Policy.CanAttach(s.Survey(), zone) {
		return false
	}
	s.Fleet.Attach(s.classIn(zone, fleet.Member), n)
	s.target += n
	s.Announce(changes.Size)
	return true
}

// DeleteVM removes an instance that is in no move, and lowers the target.
func (s *Set) DeleteVM(at fleet.Place) {
	s.Fleet.Remove(at)
	s.target = max(0, s.target-1)
	s.Announce(changes.Size)
}

// Delete removes the set for good, and returns how many VMs it had.
func (s *Set) Delete() int {
	all := s.Fleet.Oldest(engine.NoZone, fleet.All, func(*fleet.VM) bool { return true })
	for _, at := range all {
		s.Fleet.Remove(at)
	}
	s.deleted, s.target, s.slots = true, 0, 0
	s.Announce(changes.Size)
	return len(all)
}

// Start boots an inactive VM, and reports whether it could. A deallocated one
// has to find hardware again, which counts as a request.
func (s *Set) Start(at fleet.Place) bool {
	r, v := s.Run, s.Fleet.VM(at)
	zone := v.Zone()
	possible := !r.Region.Outage().Has(zone)
	if v.State() == fleet.Deallocated {
		outcome := engine.Outcome{Requested: 1}
		possible = r.Region.Room(zone, s.Fleet.TypeOf(v.Class).Pools[zone], 0) > 0
		if !possible {
			outcome.Failed[engine.Shortage(engine.Only(zone), r.Region.Outage())] = 1
			r.Meter.NoteConstrained()
		}
		r.Meter.CountRequests(&outcome)
	}
	if possible {
		s.Fleet.Boot(at)
	}
	return possible
}

// Replace swaps a VM that holds hardware for a new one, and returns that. If
// there would be no place even with the old one gone, nothing changes (R4).
func (s *Set) Replace(at fleet.Place) fleet.Place {
	view := s.surveyWithout(s.Fleet.VM(at).Class)
	pl := s.place(&view, 1)
	if pl.Placed == 0 {
		return fleet.NoPlace
	}
	s.Fleet.Remove(at)
	return s.build(pl, fleet.Booting)[0]
}

// surveyWithout returns the counts, room and quota that there would be without one VM.
func (s *Set) surveyWithout(k fleet.Class) engine.Fleet {
	view, r, old, zone := *s.Survey(), s.Run.Region, s.Fleet.TypeOf(k), k.Zone()
	copy(s.trial, view.Count)
	view.Count = s.trial
	if k.Zonal() {
		view.Count[zone]--
	}
	if pool := s.Pools()[zone]; pool == old.Pools[zone] {
		view.Room[zone] = r.Room(zone, pool, 1)
	}
	view.Quota = r.QuotaFor(&s.plan.Types[s.settings.Type], old.VCPUs)
	return view
}

// KnockOut takes down the oldest share of the active VMs that stand in a zone,
// and returns how many were not down already.
func (s *Set) KnockOut(zone int, share float64) (lost int) {
	there := s.Fleet.Oldest(zone, fleet.All, (*fleet.VM).Active)
	for _, at := range there[:engine.Ceil(share*float64(len(there)))] {
		lost += branchless.OneIf(s.Fleet.VM(at).State() != fleet.KnockedOut)
		s.Fleet.KnockOut(at, s.Run.Assume.OutageRepairs)
		if s.InMove(at) {
			s.timeMove()
		}
	}
	return lost
}

// Recover boots the knocked-out VMs in a zone, and returns how many.
func (s *Set) Recover(zone int) int {
	down := s.Fleet.Oldest(zone, fleet.All, func(v *fleet.VM) bool { return v.State() == fleet.KnockedOut })
	for _, at := range down {
		s.Fleet.Boot(at)
	}
	s.Announce(changes.Health) // repairs may go on in the zone
	return len(down)
}
