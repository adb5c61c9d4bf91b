package engine

// A Mode says who chooses a scale set's zones.
type Mode uint8

// The modes.
const (
	Regional  Mode = iota // no zones: Azure promises no spread
	Fixed                 // the customer lists them
	Automatic             // Azure picks them
)

// A Policy is the part of a scale set's settings that decides where its
// instances go.
type Policy struct {
	Mode Mode
	// Zones is the list of a Fixed set.
	Zones ZoneSet
	// Include and Exclude narrow the choice of an Automatic set. At most one
	// may be set.
	Include, Exclude ZoneSet
	// Offered is the zones that offer the set's VM size.
	Offered ZoneSet
	// MaxZoneCount limits the zones of an Automatic set. At 0, Azure aims for
	// three and may go beyond.
	MaxZoneCount int
	// MaxPercent caps one zone of an Automatic best-effort set, in percent of
	// the target. At 0, Azure's default applies.
	MaxPercent float64
	// Strict is Azure's zoneBalance: fail rather than skew.
	Strict bool
	// Rebalance turns automatic zone balance on.
	Rebalance bool
	// OldestFirst makes a scale-in take the oldest VMs, not the newest.
	OldestFirst bool
}

const defaultZoneCount = 3

// Eligible returns the zones that may receive a new instance.
func (p *Policy) Eligible() ZoneSet {
	switch {
	case p.Mode == Fixed:
		return p.Zones
	case p.Include != 0:
		return p.Offered & p.Include
	}
	return p.Offered &^ p.Exclude
}

// CanBalance reports whether Azure accepts Strict and Rebalance on the set.
func (p *Policy) CanBalance() bool {
	return p.Mode == Automatic || p.Zones.Len() > 1
}

// Stricter returns the nearest policy with strict balance that Azure accepts.
func (p *Policy) Stricter() Policy {
	strict := *p
	strict.Strict, strict.MaxPercent = true, 0
	if p.Mode == Automatic {
		strict.MaxZoneCount = p.spread()
	}
	return strict
}

// spread is the number of zones that an Automatic set works toward.
func (p *Policy) spread() int {
	if p.MaxZoneCount > 0 {
		return p.MaxZoneCount
	}
	return defaultZoneCount
}

// leastSpread is the number of zones that an Automatic strict set insists on.
func (p *Policy) leastSpread() int { return min(2, p.spread()) }

// CapPercent returns the most of the target, in percent, that one zone of an
// Automatic best-effort set may hold.
func (p *Policy) CapPercent() float64 {
	switch {
	case p.MaxPercent > 0:
		return p.MaxPercent
	case min(p.Eligible().Len(), p.spread()) == 1:
		return 100
	}
	return 50
}

// Assumptions are our choices where Azure does not say how it behaves and the
// choice can change a verdict.
type Assumptions struct {
	// PartialStrict keeps what fits of a strict scale-out on fixed zones,
	// instead of refusing it whole (P2).
	PartialStrict bool
	// MostInstances makes automatic strict placement prefer more instances to
	// more zones (P4).
	MostInstances bool
	// FullZoneFails makes best-effort on fixed zones aim at a full zone and
	// fail, instead of passing it over (P1).
	FullZoneFails bool
	// RemoveFailed has someone delete an instance that could not be placed,
	// instead of leaving it as a Failed slot (O4).
	RemoveFailed bool
	// OutageRepairs lets repairs replace VMs in a zone in outage (R2).
	OutageRepairs bool
	// RebalanceCooldown is the pause after a move (B2).
	RebalanceCooldown Seconds
	// MetricDelay is how old a sample is when autoscale first sees it (A2).
	MetricDelay Seconds
}

// Frozen reports whether outages block every addition and removal (O2).
func (p *Policy) Frozen(outage ZoneSet) bool {
	return p.Mode == Fixed && (p.Zones&outage).Len() >= 2
}

// CanAttach reports whether Azure lets an existing VM in zone join the set.
func (p *Policy) CanAttach(f *Fleet, zone int) bool {
	tooMany := p.MaxZoneCount > 0 && f.Count[zone] == 0 && f.InUse().Len() >= p.MaxZoneCount
	return p.Eligible().Has(zone) && !f.Outage.Has(zone) && !tooMany
}
