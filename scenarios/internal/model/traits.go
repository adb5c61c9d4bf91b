package model

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// IsRare reports whether f comes at random, and less than once in an average run.
func (v *Variant) IsRare(f Failure) bool { return f.MTBF > v.Duration && !f.Kind.Traits().PerVM }

// HasRareFailure reports whether the runs of v differ in weight.
func (v *Variant) HasRareFailure() bool { return slices.ContainsFunc(v.Failures, v.IsRare) }

// Redraw returns how often the noise of s is drawn.
func (v *Variant) Redraw(s *Signal) engine.Seconds { return max(v.Tick, (s.NoiseLasts+5)/10) }

// FirstFleet returns the instances that the set has, or asks for, at time 0.
func (s *Set) FirstFleet() int {
	n := s.Request
	for _, existing := range s.Existing {
		n += existing
	}
	return n
}

// AnyConfig reports whether some set of v has, at some time, settings that pass test.
func (v *Variant) AnyConfig(test func(*Config) bool) bool {
	return slices.ContainsFunc(v.Sets, func(s Set) bool { return slices.ContainsFunc(s.Configs, test) })
}

// HasFailure reports whether v has a failure of the given kind.
func (v *Variant) HasFailure(kind FailureKind) bool {
	return slices.ContainsFunc(v.Failures, func(f Failure) bool { return f.Kind == kind })
}

// CanRunShort reports whether a zone of v can ever lack room.
func (v *Variant) CanRunShort() bool {
	limited := func(z Zone) bool { return z.Pools[0].Capacity != nil || z.SpotCapacity != nil && v.HasSpot() }
	return slices.ContainsFunc(v.Zones, limited) || slices.ContainsFunc(v.Failures, func(f Failure) bool { return f.Kind.Traits().Zonal })
}

// CanMeasure reports whether a run of v can give a value for a metric.
func (v *Variant) CanMeasure(id metric.ID) bool {
	switch metric.Table[id].Needs {
	case metric.NeedsDemand:
		return v.Services != nil
	case metric.NeedsObserved:
		return slices.ContainsFunc(v.Sets, func(s Set) bool { return s.Observed != nil })
	case metric.NeedsPrice:
		return v.AnyConfig(func(c *Config) bool { return c.AnySize(func(s VMSize) bool { return s.Priced }) })
	case metric.NeedsVCPUs:
		return v.AnyConfig(func(c *Config) bool { return c.AnySize(func(s VMSize) bool { return s.VCPUs > 0 }) })
	case metric.NeedsRequests:
		return slices.ContainsFunc(v.Sets, func(s Set) bool { return s.Request > 0 }) ||
			v.AnyConfig((*Config).ScalesItself) ||
			slices.ContainsFunc(v.Events, func(e Event) bool { return e.Verb == ScaleTo || e.Verb == ScaleBy || e.Verb == Start })
	default:
		return true
	}
}

// LacksPrice reports whether some VM of v may have none.
func (v *Variant) LacksPrice() bool {
	return v.AnyConfig(func(c *Config) bool { return c.AnySize(func(s VMSize) bool { return !s.Priced }) })
}

// HasPlaceholder reports whether some demand is made up.
func (v *Variant) HasPlaceholder() bool {
	return slices.ContainsFunc(v.Services, func(s Service) bool { return s.Demand.Placeholder })
}

// HasPlaceholderEvictions reports whether some rate of evictions is made up.
func (v *Variant) HasPlaceholderEvictions() bool {
	return v.AnyConfig(func(c *Config) bool { return c.Spot.Placeholder })
}

// HasSpot reports whether some set has Spot VMs.
func (v *Variant) HasSpot() bool { return v.AnyConfig(func(c *Config) bool { return c.Spot.Enabled }) }

// HasMixOrSpot reports whether the size or the kind of a VM is worth telling.
func (v *Variant) HasMixOrSpot() bool {
	return v.AnyConfig(func(c *Config) bool { return c.Mix != nil || c.Spot.Enabled })
}

// HasPools reports whether the cluster autoscaler looks after some set.
func (v *Variant) HasPools() bool {
	return v.AnyConfig(func(c *Config) bool { return c.Nodes.Enabled })
}

// Signals lists those of v.
func (v *Variant) Signals() (all []*Signal) {
	for _, s := range v.WrittenSignals {
		all = append(all, s)
	}
	return all
}

// WrittenSignals yields each with the keys that lead to it in a scenario.
func (v *Variant) WrittenSignals(yield func([]string, *Signal) bool) {
	more := true
	offer := func(s *Signal, path ...string) { more = more && (s == nil || yield(path, s)) }
	for _, s := range v.Services {
		if s.Name == DefaultService {
			offer(s.Demand, "demand")
		} else {
			offer(s.Demand, "service", s.Name, "demand")
		}
	}
	for _, s := range v.Sets {
		offer(s.Observed, "scale_set", s.Name, "observed")
	}
	for _, z := range v.Zones {
		for _, p := range z.Pools {
			if p.Size == "" {
				offer(p.Capacity, "zone", z.Name, "capacity")
			} else {
				offer(p.Capacity, "zone", z.Name, "sizes", p.Size)
			}
		}
		offer(z.SpotCapacity, "zone", z.Name, "spot_capacity")
	}
}

// Offering returns the zones that offer a VM size.
func (v *Variant) Offering(size string) engine.ZoneSet {
	var zones engine.ZoneSet
	for z := range v.Zones {
		if v.Zones[z].PoolFor(size) >= 0 {
			zones |= engine.Only(z)
		}
	}
	return zones
}

// ZoneNames returns the names of zones, in order.
func (v *Variant) ZoneNames(zones engine.ZoneSet) []string {
	var names []string
	for z := range (zones & v.AllZones()).All() {
		names = append(names, v.Zones[z].Name)
	}
	return names
}

// AllZones returns the set of all of v's zones.
func (v *Variant) AllZones() engine.ZoneSet { return engine.FirstZones(len(v.Zones)) }

// Span returns the earliest and the latest that t can be.
func (t RandomTime) Span() (earliest, latest engine.Seconds) {
	switch t.Law {
	case Constant:
		return t.A, t.A
	case Uniform:
		return t.A, t.B
	default:
		return 0, engine.Forever
	}
}

// Recurs reports whether a failure can start more than once in a run.
func (v *Variant) Recurs(failure int) bool {
	return v.Failures[failure].MTBF > 0 || v.Failures[failure].After != NoFailure && v.Recurs(v.Failures[failure].After)
}

// Median returns the time that half of the draws of t are below.
func (t RandomTime) Median() engine.Seconds {
	switch t.Law {
	case Uniform:
		return (t.A + t.B) / 2
	case Exponential:
		return engine.Seconds(float64(t.A) * math.Ln2)
	default:
		return t.A
	}
}

// UsableZones returns those in which some set may have VMs.
func (v *Variant) UsableZones() (zones engine.ZoneSet) {
	for _, set := range v.Sets {
		for _, c := range set.Configs {
			zones |= c.Policy.Eligible()
		}
	}
	return zones
}

// HasTimetable reports whether anything in v is tied to a time since the start, or to a date.
func (v *Variant) HasTimetable() bool {
	dated := func(p engine.Profile) bool { return !p.To.IsZero() }
	return slices.ContainsFunc(v.Events, func(e Event) bool { return e.After == NoFailure && e.Every == 0 && e.At != RandomTime{} }) ||
		slices.ContainsFunc(v.Failures, func(f Failure) bool { return f.After == NoFailure && f.At != RandomTime{} }) ||
		slices.ContainsFunc(v.Signals(), func(s *Signal) bool { return len(s.Points) > 1 }) ||
		v.AnyConfig(func(c *Config) bool { return slices.ContainsFunc(c.Autoscale, dated) })
}
