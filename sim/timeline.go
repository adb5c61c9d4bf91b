package sim

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// A Timeline is one run over time, thinned to what a chart can show.
type Timeline struct {
	Zones  []ZoneTimeline `json:"zones"`
	Demand Series         `json:"demand,omitzero"`
	Serves Series         `json:"serves,omitzero"`
	// Overloads is when the demand was above what was served.
	Overloads []Span `json:"overloads,omitempty"`
}

// A ZoneTimeline is one zone over time.
type ZoneTimeline struct {
	Name string `json:"name"`
	// Instances counts the VMs of all sets that hold hardware in the zone.
	Instances Series `json:"instances"`
	// Capacity sums the pools that the sets use. It is empty if unlimited.
	Capacity  Series `json:"capacity,omitzero"`
	Outages   []Span `json:"outages,omitempty"`
	Stockouts []Span `json:"stockouts,omitempty"`
}

// A Span is a stretch of time.
type Span [2]engine.Seconds

// A Series is values that each hold until the next.
type Series struct {
	At     []engine.Seconds `json:"at"`
	Values []float32        `json:"values"`
}

// timelinePeriods is about the width of a chart in pixels.
const timelinePeriods = 300

// add appends a value. Of those in one period of a run that lasts duration, it
// keeps the lowest, the highest and the last, so no spike is lost.
func (s *Series) add(at engine.Seconds, exact float64, duration engine.Seconds) {
	value, n := float32(exact), len(s.At)
	if n > 0 && s.Values[n-1] == value {
		return
	}
	s.At, s.Values = append(s.At, at), append(s.Values, value)
	if n < 3 || s.At[n-3]*timelinePeriods/duration != at*timelinePeriods/duration {
		return
	}
	four := s.Values[n-3:]
	low, high := slices.Index(four, slices.Min(four)), slices.Index(four, slices.Max(four))
	for drop := 2; ; drop-- {
		if drop != low && drop != high {
			s.At, s.Values = slices.Delete(s.At, n-3+drop, n-2+drop), slices.Delete(s.Values, n-3+drop, n-2+drop)
			return
		}
	}
}

// addSpan appends a span, and joins it to the last if no chart could show the gap.
func addSpan(spans *[]Span, from, to, duration engine.Seconds) {
	if n := len(*spans); n > 0 && from-(*spans)[n-1][1] <= duration/(4*timelinePeriods) {
		(*spans)[n-1][1] = max((*spans)[n-1][1], to)
	} else {
		*spans = append(*spans, Span{from, to})
	}
}

func (z *ZoneTimeline) closures(kind scenarios.FailureKind) *[]Span {
	if kind == scenarios.ZoneOutage {
		return &z.Outages
	}
	return &z.Stockouts
}

func newTimeline(m *Model) (t Timeline) {
	for _, zone := range m.Zones {
		t.Zones = append(t.Zones, ZoneTimeline{Name: zone.Name})
	}
	return t
}

// poolsIn returns the pools of a zone that some set can use.
func (m *Model) poolsIn(zone int) (pools []int) {
	for _, set := range m.sets {
		for _, c := range set.configs {
			if pool := c.pools[zone]; pool != noPool && !slices.Contains(pools, pool) {
				pools = append(pools, pool)
			}
		}
	}
	return pools
}

// record enters the state that is about to last.
func (s *Story) record(r *Runner) {
	if s.logging && len(s.Log) >= MaxLog {
		s.Log, s.logging = append(s.Log, Entry{At: r.now, Set: NoSet, What: LogFull{}}), false
	}
	for zone, billed := range r.billed {
		s.Timeline.Zones[zone].Instances.add(r.now, float64(billed), r.model.Duration)
	}
	if r.model.demand != nil {
		s.Timeline.Serves.add(r.now, r.meter.demand.serves, r.model.Duration)
	}
}

// finishTimeline adds the signals, which do not depend on what happened.
func (s *Story) finishTimeline(r *Runner) {
	m := r.model
	if m.demand != nil {
		s.Timeline.Demand = r.sum([]*curve{m.demand}, func(v float64) float64 { return v })
	}
	for zone := range m.Zones {
		var curves []*curve
		for _, pool := range m.poolsIn(zone) {
			curves = append(curves, m.pools[pool])
		}
		if !slices.Contains(curves, nil) {
			s.Timeline.Zones[zone].Capacity = r.sum(curves, math.Floor)
		}
	}
}

// sum adds up this run's values of some curves, each rounded by round.
func (r *Runner) sum(curves []*curve, round func(float64) float64) (sum Series) {
	var cursors []cursor
	for _, c := range curves {
		cursors = append(cursors, r.luck.cursor(c))
	}
	for now := engine.Seconds(0); now < r.model.Duration; {
		total, next := 0.0, r.model.Duration
		for i := range cursors {
			c := &cursors[i]
			c.seek(now)
			total, next = total+round(c.values[c.i]), min(next, c.until())
		}
		sum.add(now, total, r.model.Duration)
		now = next
	}
	return sum
}
