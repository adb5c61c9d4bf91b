package engine

// MaxMix is the most sizes that an instance mix may have.
const MaxMix = 5

// A MixStrategy is the order in which a new VM tries the sizes of a mix (X3).
type MixStrategy uint8

// The strategies.
const (
	LowestPrice MixStrategy = iota
	Prioritized
	CapacityOptimized
)

// MixStrategies holds the name of each.
var MixStrategies = []string{"lowest-price", "prioritized", "capacity-optimized"}

// A Mix is what the rules can see of the sizes that a set's new VMs may have.
type Mix struct {
	Strategy MixStrategy
	Sizes    []Offer // as they are listed
	// Separate holds the zones in which each size has hardware of its own.
	Separate ZoneSet
}

// An Offer is one size of a mix.
type Offer struct {
	VCPUs int     // that it takes of the quota
	Price float64 // before any discount
	Room  [MaxZones]int
}

// CopyOf makes m a copy of another, in its own memory, and returns it.
func (m *Mix) CopyOf(other *Mix) *Mix {
	m.Strategy, m.Separate, m.Sizes = other.Strategy, other.Separate, append(m.Sizes[:0], other.Sizes...)
	return m
}

// RoomIn returns the set's room in a zone (X2).
func (m *Mix) RoomIn(zone int) int {
	sum, most := 0, 0
	for i := range m.Sizes {
		room := m.Sizes[i].Room[zone]
		sum, most = sum+room, max(most, room)
	}
	if m.Separate.Has(zone) {
		return min(sum, Unlimited)
	}
	return most
}

// choose returns the size of the next VM in a zone that has room, after so many of each were taken (X3).
func (m *Mix) choose(zone int, taken *[MaxMix]int) int {
	best, bestRoom := 0, 0
	for i := range m.Sizes {
		room := m.Sizes[i].Room[zone]
		if m.Separate.Has(zone) {
			room -= taken[i]
		}
		cheaper := m.Strategy == LowestPrice && m.Sizes[i].Price < m.Sizes[best].Price
		roomier := m.Strategy == CapacityOptimized && room > bestRoom
		if room > 0 && (bestRoom == 0 || cheaper || roomier) {
			best, bestRoom = i, room
		}
	}
	return best
}

// SizeIn returns the position in the mix, if there is one, of the size that one new VM gets in a zone.
func (f *Fleet) SizeIn(zone int) int {
	if f.Mix == nil {
		return 0
	}
	return f.Mix.choose(zone, &[MaxMix]int{})
}
