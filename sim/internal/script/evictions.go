package script

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// An Evictor takes Spot VMs back, on ticks and before they are sampled (K3). A VM is left
// to chance only once nothing else evicts it, so those that must go can all go first.
type Evictor struct {
	script *Script
	// hazards count time in ticks.
	hazards []hazard
}

// The subjects of a clock.CertainEvictions timer. A recurring look sets the next one.
const (
	recurringLook = iota
	singleLook
)

// LookOnComingTick is for when something other than capacity may have made evictions certain.
func (e *Evictor) LookOnComingTick() {
	if c := e.script.run.Clock; e.script.plan.HasSpot() {
		c.Schedule(c.TimeOf(c.ComingTick()), clock.CertainEvictions, singleLook)
	}
}

// EvictCertain does what a clock.CertainEvictions timer stands for.
func (e *Evictor) EvictCertain(look int) {
	s := e.script
	c, next := s.run.Clock, s.run.Region.NextCapacity(s.plan.spotPools)
	for _, i := range s.plan.spotSets {
		set := &s.sets[i]
		for zone := range s.plan.spotPools {
			e.evictIn(set, zone)
		}
		if set.Settings().Spot.Evictions >= 1 {
			next = c.Now() + 1
		}
	}
	if look == recurringLook {
		c.Schedule(c.TimeOf(c.TicksBefore(next)), clock.CertainEvictions, recurringLook)
	}
}

// evictIn takes those of a set's VMs in a zone that must go, newest first.
func (e *Evictor) evictIn(set *scaleset.Set, zone int) {
	r, settings := e.script.run.Region, set.Settings()
	causeFor := func(t *region.VMType) engine.Eviction {
		return engine.CertainEviction(r.SoldOut(t).Has(zone), -r.Spare(t.Pools[zone]), settings.Spot.Evictions)
	}
	types, threatened := settings.Offers[engine.Spot].Types, false
	for i := range types {
		threatened = threatened || causeFor(&types[i]) != engine.NotEvicted
	}
	if !threatened {
		return
	}
	var evicted [engine.EvictedByChance + 1]int
	for _, at := range slices.Backward(set.Fleet.Oldest(zone, fleet.All, func(v *fleet.VM) bool { return isEvictable(set, v) })) {
		if cause := causeFor(set.Fleet.TypeOf(set.Fleet.VM(at).Class)); cause != engine.NotEvicted {
			set.Evict(at)
			evicted[cause]++
		}
	}
	for cause, vms := range evicted {
		tellEvictions(set, engine.Eviction(cause), zone, vms)
	}
}

func isEvictable(set *scaleset.Set, v *fleet.VM) bool {
	return v.Allocated() && set.Fleet.TypeOf(v.Class).Kind == engine.Spot
}

// addHazard leaves a block of a set's places to chance, if it has Spot VMs.
func (e *Evictor) addHazard(set, first, places int) {
	s := e.script
	plan, c := s.sets[set].Plan(), s.run.Clock
	hourly := plan.Configs[0].Spot.Evictions
	if hourly == 0 || hourly >= 1 {
		return
	}
	stream := s.runKey.With(evictionsKey.With(plan.Key).With(random.Key(first))).Stream()
	mean := 1 / (engine.EvictionRate(hourly, c.Tick) * float64(places))
	e.hazards = append(e.hazards, hazard{Poisson: random.Poisson{Stream: stream, Mean: mean}, set: set, first: first, places: places})
	h := &e.hazards[len(e.hazards)-1]
	tick := h.NextPeriod()
	for ; tick < c.ComingTick(); tick = h.NextPeriod() {
		h.aim()
	}
	e.schedule(tick, len(e.hazards)-1)
}

var evictionsKey = random.KeyOf("evictions")

func (e *Evictor) schedule(tick, hazard int) {
	if c := e.script.run.Clock; tick < c.TicksBefore(c.Duration) {
		c.Schedule(c.TimeOf(tick), clock.ChanceEviction, hazard)
	}
}

// Strike does what a clock.ChanceEviction timer stands for.
func (e *Evictor) Strike(i int) {
	h := &e.hazards[i]
	set, at := &e.script.sets[h.set], h.aim()
	if int(at) < set.Fleet.Places() && isEvictable(set, set.Fleet.VM(at)) {
		zone := set.Fleet.VM(at).Zone()
		set.Evict(at)
		tellEvictions(set, engine.EvictedByChance, zone, 1)
	}
	e.schedule(h.NextPeriod(), i)
}

func tellEvictions(set *scaleset.Set, cause engine.Eviction, zone, vms int) {
	if vms > 0 && set.Run.Log.On() {
		set.Tell(story.Evicted{Cause: cause, Zone: zone, VMs: vms, Deleted: set.Settings().Spot.Deletes})
	}
}
