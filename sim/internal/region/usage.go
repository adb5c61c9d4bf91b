package region

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
)

// Usage is what a run has held, each in seconds times how many. What changes is
// entered as if it lasted to the end of the run, so only then is it complete.
type Usage struct {
	// VMs is of those that held hardware, for each of scenarios.ProductsOf.
	VMs []engine.Seconds
	// Idle is of the free slots of each set that has any slots.
	Idle []engine.Seconds
	// Lopsided is the time when some set had free slots in one zone, and more VMs than slots in another.
	Lopsided engine.Seconds
	// SlotsLost is of the slots in zones in outage, and Evicted of VMs that an eviction left deallocated.
	SlotsLost, Evicted engine.Seconds
}

// Usage returns that of the finished run.
func (r *Region) Usage() Usage { return r.usage }

// fromNowOn returns what n of something add up to in the rest of the run.
func (r *Region) fromNowOn(n int) engine.Seconds {
	return engine.Seconds(n) * (r.clock.Duration - r.clock.Now())
}

// EnterEvicted adds to the VMs that an eviction has left deallocated. The number may be negative.
func (r *Region) EnterEvicted(n int) { r.usage.Evicted += r.fromNowOn(n) }

// A reservation is one set's slots in all zones.
type reservation struct {
	zones [engine.MaxZones]engine.Reservation
	// These hold the zones with free slots, and those with more VMs than slots.
	free, overallocated engine.ZoneSet
}

func (s *reservation) isLopsided() bool { return s.free != 0 && s.overallocated != 0 }

// Reservation returns how the slots stand that a type of VM, which must have any, fills in a zone.
func (r *Region) Reservation(t *VMType, zone int) engine.Reservation {
	return r.reservations[t.Reservation].zones[zone]
}

// FreeSlots returns those of all sets in a zone.
func (r *Region) FreeSlots(zone int) int { return r.zones[zone].free }

// reserve creates a set's slots, whatever the room and the quota (C2).
func (r *Region) reserve(t *VMType) {
	r.reservations[t.Reservation] = reservation{}
	for zone, slots := range t.Slots {
		r.take(t, zone, r.changeSlots(t, zone, engine.Reservation{Slots: slots}))
	}
}

// fillSlots enters VMs in their set's slots, and returns what they hold beyond them.
func (r *Region) fillSlots(t *VMType, zone int, h Holding) Holding {
	after := r.Reservation(t, zone)
	after.Allocated += h.Hardware
	after.Associated += h.Quota
	beyond := r.changeSlots(t, zone, after)
	beyond.Active = h.Active
	return beyond
}

// changeSlots returns how much more the set holds in the zone afterwards.
func (r *Region) changeSlots(t *VMType, zone int, after engine.Reservation) Holding {
	s := &r.reservations[t.Reservation]
	before, wasLopsided, anyWas := s.zones[zone], s.isLopsided(), r.lopsided > 0
	s.zones[zone] = after
	s.free, s.overallocated = withIf(s.free, zone, after.Free() > 0), withIf(s.overallocated, zone, after.Overallocated())
	r.lopsided += branchless.OneIf(s.isLopsided()) - branchless.OneIf(wasLopsided)
	r.usage.Lopsided += r.fromNowOn(branchless.OneIf(r.lopsided > 0) - branchless.OneIf(anyWas))
	r.zones[zone].free += after.Free() - before.Free()
	r.usage.Idle[t.Reservation] += r.fromNowOn(after.Free() - before.Free())
	return Holding{Quota: after.Quota() - before.Quota(), Hardware: after.Billed() - before.Billed()}
}
