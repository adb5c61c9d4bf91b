package scaleset

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// placeExistingFleet sets up instances that were given as a table (T3).
func (s *Set) placeExistingFleet() {
	existing, regional := s.plan.Existing, s.Fleet.RegionalList()
	roomiest := max(0, s.settings.Policy.Offered.Highest(s.Survey().Room))
	var standing, regular [engine.MaxZones]int
	copy(standing[:], existing[:regional])
	standing[roomiest] += existing[regional]
	if s.settings.Spot.Enabled {
		s.settings.Spot.Deal(standing[:regional], regular[:regional])
	} else {
		regular = standing
	}
	add := func(zone, list int) {
		oldest := min(existing[list], regular[zone])
		regular[zone] -= oldest
		s.addExisting(engine.Regular, zone, list, oldest)
		s.addExisting(engine.Spot, zone, list, existing[list]-oldest)
	}
	add(roomiest, regional)
	for zone := range regional {
		add(zone, zone)
	}
	s.target = s.Count()
	if s.Run.Log.On() {
		s.Tell(story.ExistingFleet{})
	}
}

func (s *Set) addExisting(kind engine.Kind, zone, list, n int) {
	if n > 0 {
		s.Fleet.Attach(fleet.NewClass(s.settings.Offers[kind].firstOffered(zone), zone, list, fleet.Member), n)
	}
}

// RequestFirstFleet scales out to instances that were given as a number (T3).
func (s *Set) RequestFirstFleet() {
	s.Scale(s.plan.Request, story.FirstFleet)
	s.Run.Meter.CountFirstFleetFailed(s.target - s.Count())
}

// Attach adds n existing VMs in a zone and raises the target, and reports whether Azure allows that.
func (s *Set) Attach(zone, n int) bool {
	if !s.settings.Policy.CanAttach(s.Survey(), zone) {
		return false
	}
	s.addExisting(engine.Regular, zone, zone, n)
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

// Evict takes a Spot VM back, which is no operation (K4).
func (s *Set) Evict(at fleet.Place) {
	s.Run.Meter.Count(metric.Evictions)
	if s.settings.Spot.Deletes {
		s.DeleteVM(at)
	} else {
		s.Fleet.Halt(at, fleet.Evicted)
	}
}

// Delete removes the set for good, and returns how many VMs it had.
func (s *Set) Delete() int {
	if s.Upgrade.Running() {
		s.Upgrade.end(engine.UpgradeEnds)
	}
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
	if !v.Allocated() {
		outcome := engine.Outcome{Requested: 1}
		possible = r.Region.Room(s.Fleet.TypeOf(v.Class), zone, 0) > 0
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
// [fleet.Fleet.BootRenewed] must follow.
func (s *Set) Replace(at fleet.Place, class fleet.Class) fleet.Place {
	if !s.surveyor.holds(s.now()) || !s.renewable.has(class, s.surveyor.surveys, s.target) {
		return s.placeReplacement(at, class)
	}
	s.Fleet.Renew(at)
	return at
}

// placeReplacement is Replace for a class of VM that is not known to be renewable.
func (s *Set) placeReplacement(at fleet.Place, class fleet.Class) fleet.Place {
	old := s.Fleet.TypeOf(class)
	offers := &s.settings.Offers[old.Kind]
	s.surveyor.survey(offers, s.now())
	pl := s.place(s.surveyor.without(class, old), 1)
	switch {
	case pl.Placed == 0:
		return fleet.NoPlace
	case !s.givesClass(pl, offers, class):
		s.Fleet.Remove(at)
		return s.build(pl, offers, fleet.Member, fleet.Booting)[0]
	}
	s.renewable.add(class, s.surveyor.surveys, s.target)
	s.Fleet.Renew(at)
	return at
}

// givesClass reports whether the one instance of a placement is of a class.
func (s *Set) givesClass(pl *engine.Placement, o *Offers, k fleet.Class) bool {
	vmType := o.First
	if len(pl.Sizes) > 0 {
		vmType += pl.Sizes[0]
	}
	return pl.Added[k.Zone()] == 1 && k.Type() == vmType && k.Zonal() == (s.settings.Policy.Mode != engine.Regional)
}

// KnockOut takes down the oldest share of the active VMs that stand in a zone,
// and returns how many were not down already.
func (s *Set) KnockOut(zone int, share float64) (lost int) {
	there := s.Fleet.Oldest(zone, fleet.All, (*fleet.VM).Active)
	for _, at := range there[:engine.Ceil(share*float64(len(there)))] {
		lost += branchless.OneIf(s.Fleet.VM(at).State() != fleet.KnockedOut)
		s.Fleet.KnockOut(at, s.Run.Assume.OutageRepairs || s.settings.Nodes.Enabled)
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
