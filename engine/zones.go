package engine

import (
	"iter"
	"math"
	"math/bits"
)

// MaxZones is the most zones that a ZoneSet can hold.
const MaxZones = 32

// Unlimited is the room of a zone without a capacity, and the headroom of a
// subscription without a quota.
const Unlimited = 1 << 40

// NoZone is what a choice among zones returns when there is none to take.
const NoZone = -1

// A ZoneSet is a set of zones. Zones are numbered in the order of their
// names, so a tie goes to the lowest number.
type ZoneSet uint32

// Only returns the set that holds just zone.
func Only(zone int) ZoneSet { return 1 << (zone & (MaxZones - 1)) }

// FirstZones returns the set of zones 0 to n-1.
func FirstZones(n int) ZoneSet { return ZoneSet(uint64(1)<<n - 1) }

// Has reports whether zone is in s.
func (s ZoneSet) Has(zone int) bool { return s&Only(zone) != 0 }

// Len returns the number of zones in s.
func (s ZoneSet) Len() int { return bits.OnesCount32(uint32(s)) }

// First returns the lowest zone of s, which must not be empty.
func (s ZoneSet) First() int { return bits.TrailingZeros32(uint32(s)) & (MaxZones - 1) }

// All yields the zones of s in order.
func (s ZoneSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint32(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros32(rest)) {
				return
			}
		}
	}
}

// Highest returns the first zone of s with the highest value, or NoZone.
func (s ZoneSet) Highest(value []int) int {
	best := NoZone
	for z := range s.All() {
		if best == NoZone || value[z] > value[best] {
			best = z
		}
	}
	return best
}

// lowest returns the zones of s that tie for the lowest value.
func (s ZoneSet) lowest(value []int) ZoneSet {
	found, _ := s.lowestAt(value)
	return found
}

// lowestAt returns that value too.
func (s ZoneSet) lowestAt(value []int) (found ZoneSet, low int) {
	low = math.MaxInt
	for z := range s.All() {
		v := value[z]
		if v < low {
			found = 0
		}
		if v <= low {
			found |= Only(z)
		}
		low = min(low, v)
	}
	return found, low
}

// span returns the lowest and highest value over s, or zeros if s is empty.
func (s ZoneSet) span(value []int) (low, high int) {
	low = Unlimited
	for z := range s.All() {
		low, high = min(low, value[z]), max(high, value[z])
	}
	return min(low, high), high
}

// at returns the zones of s whose value is level.
func (s ZoneSet) at(value []int, level int) ZoneSet {
	var found ZoneSet
	for z := range s.All() {
		if value[z] == level {
			found |= Only(z)
		}
	}
	return found
}

// positive returns the zones whose value is above 0.
func positive(value []int) ZoneSet {
	var found ZoneSet
	for z, v := range value {
		if v > 0 {
			found |= Only(z)
		}
	}
	return found
}

// A Fleet is what the rules can see of one scale set and its surroundings.
// The slices are indexed by zone.
type Fleet struct {
	Count    []int   // zonal instances in any state
	Active   []int   // of those, neither stopped nor deallocated
	Pinned   []int   // of those active, the protected ones
	Room     []int   // VMs of the set's size that still fit; Unlimited zones tie
	Regional int     // instances that belong to no zone
	Outage   ZoneSet // zones in outage
	// Quota is the vCPUs that are left, and VCPUs what a new VM takes of them at least.
	Quota, VCPUs int
	// Prepaid holds the reserved slots whose quota no VM uses, and is nil without a reservation.
	Prepaid []int
	// Mix is nil if the set has one size.
	Mix *Mix
}

// InUse returns the zones that hold a zonal instance.
func (f *Fleet) InUse() ZoneSet { return positive(f.Count) }

// withRoomiest adds the roomiest zones of spare to zones until it has added n
// or runs out.
func (f *Fleet) withRoomiest(zones, spare ZoneSet, n int) ZoneSet {
	for spare &^= zones; n > 0 && spare != 0; n-- {
		next := Only(spare.Highest(f.Room))
		zones, spare = zones|next, spare&^next
	}
	return zones
}
