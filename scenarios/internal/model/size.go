package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// A Size is how much a variant has of each thing that takes memory in a run.
type Size struct {
	Points      int     // of all signals
	WindowTicks int     // of each set's longest rule window
	VMs         int     // of all sets at their largest
	Occurrences float64 // of all events, and of all failures in each zone that they strike
	Evictions   float64 // that are drawn for all Spot sets at their largest; these take only time
}

// Size estimates that of v.
func (v *Variant) Size() (size Size) {
	for _, s := range v.Signals() {
		size.Points += v.PointsOf(s)
	}
	for i := range v.Sets {
		peak := v.Peak(i, MaxInstances)
		size.VMs += peak
		if spot := v.Sets[i].Configs[0].Spot; spot.draws() {
			size.Evictions += engine.EvictionRate(spot.Evictions, v.Duration+v.Tick) * float64(max(32, peak))
		}
		size.WindowTicks += v.longestWindow(&v.Sets[i])
	}
	for i := range v.Events {
		size.Occurrences += v.TimesOf(&v.Events[i])
	}
	for i := range v.Failures {
		size.Occurrences += v.StrikesOf(i, size.VMs)
	}
	return size
}

// TicksIn returns the ticks in a time, or in the run if that is shorter.
func (v *Variant) TicksIn(t engine.Seconds) int {
	return int((min(t, v.Duration) + v.Tick - 1) / v.Tick)
}

// PointsOf returns the most values that a signal takes in a run.
func (v *Variant) PointsOf(s *Signal) int {
	points := len(s.Points)
	if t := s.Trace; t != nil {
		laps := 1.0
		if s.Repeat {
			laps = float64(v.Duration) / float64(t.End-t.Unix[0])
		}
		points = int(min(float64(len(t.Unix))*math.Ceil(laps), float64(v.Duration)))
	}
	everyTick := s.Ramp || s.DailySwing > 0
	if everyTick {
		points += v.TicksIn(v.Duration)
	} else if s.Weekend != 1 {
		points += int(v.Duration/engine.Day) + 2
	}
	if redraw := v.Redraw(s); s.Noise > 0 && (!everyTick || redraw%v.Tick != 0) {
		points += int(v.Duration / redraw)
	}
	return min(points+1, int(v.Duration))
}

// longestWindow returns how many ticks back the rules of a set look.
func (v *Variant) longestWindow(set *Set) (ticks int) {
	for _, c := range set.Configs {
		for _, p := range c.Autoscale {
			for _, rule := range p.Rules {
				ticks = max(ticks, v.TicksIn(rule.Window)+v.TicksIn(v.Assume.MetricDelay))
			}
		}
	}
	return ticks
}

// StrikesOf returns about how often a failure strikes a zone, or one of so many VMs, in one run.
func (v *Variant) StrikesOf(failure, vms int) float64 {
	targets := 1
	switch f := &v.Failures[failure]; {
	case f.Kind.Traits().PerVM:
		targets = max(vms, 32*len(v.Sets))
	case f.Pick == EveryZone:
		targets = max(1, f.Zones.Len())
	}
	return v.startsOf(failure) * float64(targets)
}

// startsOf returns about how often a failure starts in one run. For NoFailure it is 1.
func (v *Variant) startsOf(failure int) float64 {
	for failure != NoFailure {
		if f := v.Failures[failure]; f.MTBF > 0 {
			return float64(v.Duration) / float64(f.MTBF)
		}
		failure = v.Failures[failure].After
	}
	return 1
}

// TimesOf returns about how often an event happens in one run.
func (v *Variant) TimesOf(e *Event) float64 {
	times := max(1, v.startsOf(e.After))
	if earliest, _ := e.At.Span(); e.Every > 0 {
		times *= float64((max(0, v.Duration-earliest) + e.Every - 1) / e.Every)
	}
	return times
}

// Peak returns about the most instances that a set is asked to hold. It takes
// more care only where a quick estimate is above the given level.
func (v *Variant) Peak(set, level int) int {
	s := &v.Sets[set]
	first := s.FirstFleet()
	most, bounded := first, true
	for _, c := range s.Configs {
		bounded = bounded && c.Autoscale != nil
		most = max(most, c.Nodes.Max)
		for _, p := range c.Autoscale {
			most = max(most, p.Max)
		}
	}
	var scripted []*Event
	added, addedAtRandom := 0, 0
	for i := range v.Events {
		e := &v.Events[i]
		if e.Set != set || !slices.Contains([]Verb{ScaleTo, ScaleBy, Attach, Delete}, e.Verb) {
			continue
		}
		times := int(v.TimesOf(e))
		if bounded && e.Every > 0 && e.Verb != Attach {
			// Autoscale pulls the set back to its max on every tick.
			times = min(times, int(v.Tick/e.Every)+1)
		}
		growth := 0
		if e.Verb == ScaleTo {
			most = max(most, e.N)
		} else if e.Verb != Delete {
			growth = max(0, e.N) * times
		}
		added += growth
		if e.At.Law == Constant && e.After == NoFailure {
			scripted = append(scripted, e)
		} else {
			addedAtRandom += growth
		}
	}
	if most+added <= level || bounded && !slices.ContainsFunc(scripted, func(e *Event) bool { return e.Verb == Attach }) {
		return most + added
	}
	return max(most, v.scriptedPeak(first, scripted)) + addedAtRandom
}

// scriptedPeak follows the target through events at fixed times.
func (v *Variant) scriptedPeak(target int, events []*Event) int {
	const worthFollowing = 1_000_000
	type occurrence struct {
		at engine.Seconds
		*Event
	}
	var all []occurrence
	for _, e := range events {
		for at := e.At.A; at < v.Duration; at += cmp.Or(e.Every, engine.Forever) {
			all = append(all, occurrence{at, e})
			if len(all) > worthFollowing {
				return engine.Unlimited
			}
		}
	}
	slices.SortStableFunc(all, func(a, b occurrence) int { return cmp.Compare(a.at, b.at) })
	most := target
	for _, o := range all {
		switch o.Verb {
		case ScaleTo:
			target = o.N
		case Delete:
			target = max(0, target-o.N)
		default:
			target = max(0, target+o.N)
		}
		most = max(most, target)
	}
	return most
}

// UnseenLoss returns for how long a run unlike any that was seen is taken to lose everything:
// a day, unless few runs lose a VM to a failure or an eviction, and nothing brings it back.
func (v *Variant) UnseenLoss() engine.Seconds {
	for i, f := range v.Failures {
		if f.Kind.Traits().PerVM && v.AnyConfig(func(c *Config) bool { return !c.Repairs.Enabled }) && v.startsOf(i)*float64(v.Size().VMs) < 1 {
			return v.Duration
		}
	}
	for i, set := range v.Sets {
		c := set.Configs[0]
		if c.Spot.draws() && (!c.Spot.Deletes || !c.ScalesItself()) && c.Spot.Evictions*v.Duration.Hours()*float64(v.Peak(i, MaxInstances)) < 1 {
			return v.Duration
		}
	}
	return min(engine.Day, v.Duration)
}
