package scaleset

import "github.com/zonesim/zonesim/sim/internal/fleet"

// renewable remembers classes of VM whose replacement is of the same class, as most are.
type renewable struct {
	// They were found so by a survey, and under a target.
	survey, target int
	// Each class has one slot, which it may lose to another. Those in use have a bit in known.
	slots [64]fleet.Class
	known uint64
}

// slotOf keeps the types apart in a region of the usual few zones.
func slotOf(k fleet.Class) uint {
	const usualZones = 4
	return uint(k.Zone()+usualZones*k.Type()) % 64
}

func (r *renewable) has(k fleet.Class, survey, target int) bool {
	return r.survey == survey && r.target == target && r.known>>slotOf(k)&1 != 0 && r.slots[slotOf(k)] == k
}

func (r *renewable) add(k fleet.Class, survey, target int) {
	if r.survey != survey || r.target != target {
		r.survey, r.target, r.known = survey, target, 0
	}
	r.slots[slotOf(k)], r.known = k, r.known|1<<slotOf(k)
}
