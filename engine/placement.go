package engine

// A Placement is the decision on where new instances go. Reusing one for the
// next decision avoids allocating.
type Placement struct {
	Asked, Placed int
	// Rounds gives the order of creation.
	Rounds []Round
	// Added is the number of instances placed in each zone.
	Added []int
	// Sizes holds the size of each, in order of creation, if the set has a mix.
	Sizes []int
	// VCPUs is what the request needs of the quota.
	VCPUs int
	// Zones is where the policy was willing to place.
	Zones ZoneSet
	// Cap is the most instances that one zone may hold, or Unlimited.
	Cap int
	// Refused is set if the request was refused whole, for RefusedFor.
	Refused    bool
	RefusedFor Reason

	level   []int // zone counts, with what was added
	spare   []int // how many more each zone can take
	storage [3][MaxZones]int
	taken   [MaxZones][MaxMix]int // how many of each size a zone got
}

// A Round is one instance in each of Zones, in order, repeated Times times.
type Round struct {
	Zones ZoneSet
	Times int
}

// Decide places n new instances of a set that is scaling to target. It never
// moves an existing instance.
func (pl *Placement) Decide(p *Policy, a *Assumptions, f *Fleet, n, target int) {
	pl.Asked, pl.Zones, pl.Cap, pl.VCPUs, pl.Refused = n, p.Eligible(), Unlimited, 0, false
	pl.restart(f)
	switch {
	case p.Frozen(f.Outage):
		pl.refuse(f, ZoneOutage)
		return
	case p.Mode == Regional:
		pl.regional()
	case p.Mode == Fixed && p.Strict:
		pl.fixedStrict(a, f)
	case p.Mode == Fixed:
		pl.fixedBestEffort(a, f)
	case p.Strict:
		pl.automaticStrict(p, a, f)
	default:
		pl.automaticBestEffort(p, f, target)
	}
	if f.Mix != nil {
		pl.chooseSizes(f.Mix)
	}
	pl.VCPUs = pl.quotaNeeded(f)
	if f.exceedsQuota(pl.VCPUs) {
		pl.refuse(f, OverQuota)
	}
}

// RoomLeft returns the room in zones after the placement.
func (pl *Placement) RoomLeft(f *Fleet, zones ZoneSet) int {
	left := 0
	for z := range zones.All() {
		left += f.Room[z] - pl.Added[z]
	}
	return left
}

// Constrained reports whether the placement fell short or met a full zone.
func (pl *Placement) Constrained(p *Policy, f *Fleet) bool {
	for z := range p.Eligible().All() {
		if f.Room[z] == pl.Added[z] {
			return true
		}
	}
	return pl.Placed < pl.Asked
}

// fixedBestEffort is P1: the shortest zone with room.
func (pl *Placement) fixedBestEffort(a *Assumptions, f *Fleet) {
	if a.FullZoneFails {
		// Aim as if there were room; each zone then takes only what was aimed at it.
		for z := range pl.spare {
			pl.spare[z] = Unlimited
		}
		pl.fill(pl.Zones&^f.Outage, bestEffort)
		var aimed [MaxZones]int
		copy(aimed[:], pl.Added)
		pl.restart(f)
		for z := range pl.spare {
			pl.spare[z] = min(pl.spare[z], aimed[z])
		}
	}
	pl.fill(pl.Zones, bestEffort)
}

// fixedStrict is P2: only the shortest zones, and all of the request or none.
func (pl *Placement) fixedStrict(a *Assumptions, f *Fleet) {
	pl.fill(pl.Zones, strict)
	if pl.Placed < pl.Asked && !a.PartialStrict {
		pl.refuse(f, StrictBalance)
	}
}

// automaticBestEffort is P3: spread over the roomiest zones, up to a cap in
// each, and expand to another zone only when those are exhausted.
func (pl *Placement) automaticBestEffort(p *Policy, f *Fleet, target int) {
	inUse := f.InUse()
	empty := p.Eligible() &^ inUse & positive(f.Room)
	pl.Zones = f.withRoomiest(p.Eligible()&inUse, empty, p.spread()-inUse.Len())
	pl.Cap = Ceil(p.CapPercent() * float64(target) * Percent)
	for z, count := range f.Count {
		pl.spare[z] = min(pl.spare[z], pl.Cap-count)
	}
	pl.fill(pl.Zones, bestEffort)
	for pl.Placed < pl.Asked && p.MaxZoneCount == 0 && empty&^pl.Zones != 0 {
		pl.Zones = f.withRoomiest(pl.Zones, empty, 1)
		pl.fill(pl.Zones, bestEffort)
	}
}

// automaticStrict is P4: try ever more zones, and take the best choice whose
// zones end within one of each other.
func (pl *Placement) automaticStrict(p *Policy, a *Assumptions, f *Fleet) {
	inUse := f.InUse()
	empty := p.Eligible() &^ inUse
	candidate := f.withRoomiest(p.Eligible()&inUse, empty, p.leastSpread()-inUse.Len())
	pl.fill(candidate, strict)
	best, most := candidate, pl.Placed

	empty &= positive(f.Room)
	for empty&^candidate != 0 && (candidate|inUse).Len() < p.spread() {
		candidate = f.withRoomiest(candidate, empty, 1)
		pl.restart(f)
		pl.fill(candidate, strict)
		low, high := candidate.span(pl.level)
		if Balanced(high-low) && (!a.MostInstances || pl.Placed >= most) {
			best, most = candidate, pl.Placed
		}
	}
	pl.Zones = best
	if best != candidate {
		pl.restart(f)
		pl.fill(best, strict)
	}
}

// regional is P5: pack the roomiest zone, then the next.
func (pl *Placement) regional() {
	for pl.Placed < pl.Asked {
		z := (pl.Zones & positive(pl.spare)).Highest(pl.spare)
		if z == NoZone {
			return
		}
		pl.add(Round{Only(z), min(pl.spare[z], pl.Asked-pl.Placed)})
	}
}

// A discipline says whether a zone that can take no more holds the others back.
type discipline bool

const (
	bestEffort discipline = false
	strict     discipline = true
)

// fill gives each instance to the shortest of zones that can take it. It adds
// whole rounds at once, so that its cost does not depend on the request's size.
func (pl *Placement) fill(zones ZoneSet, d discipline) {
	for pl.Placed < pl.Asked {
		open := zones & positive(pl.spare)
		rivals := open
		if d == strict {
			rivals = zones
		}
		shortest, low := rivals.lowestAt(pl.level)
		shortest &= open
		if shortest == 0 {
			return
		}
		left := pl.Asked - pl.Placed
		if left <= shortest.Len() {
			pl.add(Round{shortest.first(left), 1})
			return
		}
		times := int(uint32(left) / uint32(shortest.Len()))
		for z := range rivals.All() {
			if shortest.Has(z) {
				times = min(times, pl.spare[z])
			} else {
				times = min(times, pl.level[z]-low)
			}
		}
		pl.add(Round{shortest, max(1, times)})
	}
}

// first returns the first n zones of s.
func (s ZoneSet) first(n int) ZoneSet {
	rest := s
	for ; n > 0 && rest != 0; n-- {
		rest &= rest - 1
	}
	return s &^ rest
}

func (pl *Placement) add(r Round) {
	pl.Rounds = append(pl.Rounds, r)
	for z := range r.Zones.All() {
		pl.Added[z] += r.Times
		pl.level[z] += r.Times
		pl.spare[z] -= r.Times
		pl.Placed += r.Times
	}
}

func (pl *Placement) refuse(f *Fleet, why Reason) {
	pl.restart(f)
	pl.Refused, pl.RefusedFor = true, why
}

// restart takes back all that was placed.
func (pl *Placement) restart(f *Fleet) {
	pl.Placed, pl.Rounds, pl.Sizes = 0, pl.Rounds[:0], pl.Sizes[:0]
	zones := len(f.Count)
	pl.Added, pl.level, pl.spare = pl.storage[0][:zones], pl.storage[1][:zones], pl.storage[2][:zones]
	for z, count := range f.Count {
		pl.Added[z], pl.level[z], pl.spare[z] = 0, count, f.Room[z]
	}
}

// chooseSizes gives each instance that was placed its size.
func (pl *Placement) chooseSizes(m *Mix) {
	clear(pl.taken[:len(pl.Added)])
	for _, round := range pl.Rounds {
		for range round.Times {
			for zone := range round.Zones.All() {
				size := m.choose(zone, &pl.taken[zone])
				pl.taken[zone][size]++
				pl.Sizes = append(pl.Sizes, size)
			}
		}
	}
}
