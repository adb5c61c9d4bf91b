package sim

import (
	"context"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/signal"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// A Story is one run in full.
type Story struct {
	Variant *scenarios.Variant
	Result  Result
	// Log holds every decision in order of time, if it was asked for.
	Log      []Entry
	Timeline Timeline
}

// The parts of a Story, which internal/story describes.
//
//nolint:revive // each is documented where it is declared
type (
	Timeline         = story.Timeline
	ZoneTimeline     = story.ZoneTimeline
	ServiceTimeline  = story.ServiceTimeline
	ObservedTimeline = story.ObservedTimeline
	Series           = story.Series
	Span             = story.Span
	Entry            = story.Entry
	ExistingFleet    = story.ExistingFleet
	ScaledOut        = story.ScaledOut
	ScaledIn         = story.ScaledIn
	Decided          = story.Decided
	Moved            = story.Moved
	Waited           = story.Waited
	Repaired         = story.Repaired
	FailureStarted   = story.FailureStarted
	FailureEnded     = story.FailureEnded
	VMFailed         = story.VMFailed
	Scripted         = story.Scripted
	LogFull          = story.LogFull
)

const (
	// NoSet is the Set of an Entry that concerns the whole region.
	NoSet = story.NoSet
	// MaxLog is the most entries that a log takes.
	MaxLog = story.MaxLog
)

// Tell plays one run of m and returns its timeline, and with log its decisions.
func Tell(ctx context.Context, m *Model, seed int64, run int, log bool) (*Story, error) {
	told := &Story{Variant: m.Variant}
	for _, zone := range m.Zones {
		told.Timeline.Zones = append(told.Timeline.Zones, ZoneTimeline{Name: zone.Name})
	}
	for _, service := range m.Services {
		told.Timeline.Services = append(told.Timeline.Services, ServiceTimeline{Name: service.Name})
	}
	for _, set := range m.Sets {
		if set.Observed != nil {
			told.Timeline.Observed = append(told.Timeline.Observed, ObservedTimeline{Name: set.Name})
		}
	}
	r := &Runner{timeline: &told.Timeline}
	if log {
		r.shared.Log = story.NewLog(&r.clock)
	}
	result, err := r.Run(ctx, m, seed, run)
	if err != nil {
		return nil, err
	}
	told.Result = *result
	r.recordSignals()
	if log {
		told.Log = r.shared.Log.Entries()
	}
	return told, nil
}

// recordTimeline enters the state that is about to last.
func (r *Runner) recordTimeline() {
	now, duration := r.clock.Now(), r.clock.Duration
	for zone := range r.timeline.Zones {
		r.timeline.Zones[zone].Instances.Add(now, float64(r.region.Billed(zone)), duration)
	}
	for i := range r.timeline.Services {
		supply, _ := r.region.Supply(i)
		r.timeline.Services[i].Serves.Add(now, supply, duration)
	}
	for set, line := range r.observedSets {
		line.Simulated.Add(now, float64(r.sets[set].Count()), duration)
	}
}

// observedSets yields those whose real count is known, each with its timeline.
func (r *Runner) observedSets(yield func(int, *ObservedTimeline) bool) {
	lines := r.timeline.Observed
	for set := 0; len(lines) > 0; set++ {
		if r.model.observed[set] == nil {
			continue
		}
		if !yield(set, &lines[0]) {
			return
		}
		lines = lines[1:]
	}
}

// recordSignals adds the signals, which do not depend on what happened.
func (r *Runner) recordSignals() {
	m := r.model
	asItIs := func(v float64) float64 { return v }
	for i := range m.demands {
		r.timeline.Services[i].Demand = r.sum(m.demands[i:i+1], asItIs)
	}
	for set, line := range r.observedSets {
		line.Real = r.sum(m.observed[set:set+1], asItIs)
	}
	for zone := range m.Zones {
		if curves := m.capacitiesIn(zone); !slices.Contains(curves, nil) {
			r.timeline.Zones[zone].Capacity = r.sum(curves, math.Floor)
		}
	}
}

// capacitiesIn returns those of a zone's pools that some set can use.
func (m *Model) capacitiesIn(zone int) (curves []*signal.Curve) {
	seen := map[int]bool{region.NoPool: true}
	for _, set := range m.sets {
		for _, vmType := range set.Types {
			if pool := vmType.Pools[zone]; !seen[pool] {
				curves, seen[pool] = append(curves, m.region.Capacities[pool]), true
			}
		}
	}
	return curves
}

// sum adds up this run's values of some curves, each rounded by round.
func (r *Runner) sum(curves []*signal.Curve, round func(float64) float64) (sum Series) {
	var cursors []signal.Cursor
	for _, c := range curves {
		cursors = append(cursors, r.draws.Cursor(c))
	}
	for now := engine.Seconds(0); now < r.model.Duration; {
		total, next := 0.0, r.model.Duration
		for i := range cursors {
			c := &cursors[i]
			c.Seek(now)
			total, next = total+round(c.Value()), min(next, c.Until())
		}
		sum.Add(now, total, r.model.Duration)
		now = next
	}
	return sum
}
