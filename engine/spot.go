package engine

import "math"

// A Kind says whether Azure may take a VM back.
type Kind uint8

// The kinds.
const (
	Regular Kind = iota
	Spot
	NumKinds
)

// String returns the name under which results list k.
func (k Kind) String() string { return [NumKinds]string{"regular", "spot"}[k] }

// A PriorityMix says how many VMs of a Spot set are regular ones: all up to
// RegularBase, and RegularShare of those beyond.
type PriorityMix struct {
	RegularBase  int
	RegularShare float64
}

// HasRegular reports whether the set can ever want a regular VM.
func (m PriorityMix) HasRegular() bool { return m != PriorityMix{} }

// Wanted returns how many of a total are to be regular (K2).
func (m PriorityMix) Wanted(total int) int {
	return min(total, m.RegularBase) + Floor(float64(max(0, total-m.RegularBase))*m.RegularShare)
}

// Split shares out the n instances of a scale-out to a total, for a set that has so many regular VMs (K2).
func (m PriorityMix) Split(n, total, regular int) [NumKinds]int {
	missing := min(n, max(0, m.Wanted(total)-regular))
	return [NumKinds]int{Regular: missing, Spot: n - missing}
}

// Surplus returns the kind of VM that a scale-in prefers to take next (K5).
func (m PriorityMix) Surplus(count, regular int) Kind {
	if regular > m.Wanted(count-1) {
		return Regular
	}
	return Spot
}

// Deal fills regular with how many of a first fleet's VMs in each zone are so (K6).
func (m PriorityMix) Deal(vms, regular []int) {
	total := 0
	for zone, n := range vms {
		total, regular[zone] = total+n, 0
	}
	for level, left := 0, m.Wanted(total); left > 0; level++ {
		for zone, n := range vms {
			if n > level && left > 0 {
				regular[zone]++
				left--
			}
		}
	}
}

// An Eviction says why a Spot VM goes (K3).
type Eviction uint8

// The reasons, in the order in which they are checked.
const (
	NotEvicted Eviction = iota
	EvictedInStockout
	EvictedForRoom
	EvictedByChance
)

// CertainEviction returns why a VM must go on this tick, given how many Spot VMs its
// zone holds beyond its capacity, and its chance of going within an hour.
func CertainEviction(inStockout bool, excess int, hourly float64) Eviction {
	switch {
	case inStockout:
		return EvictedInStockout
	case excess > 0:
		return EvictedForRoom
	case hourly >= 1:
		return EvictedByChance
	}
	return NotEvicted
}

// EvictionRate returns the rate per tick of a Poisson process that strikes at least once
// in a tick with the chance 1 − (1 − hourly)^(tick / 1 h).
func EvictionRate(hourly float64, tick Seconds) float64 { return -math.Log1p(-hourly) * tick.Hours() }
