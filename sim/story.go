package sim

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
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
	// Peaks holds the highest count of each set.
	Peaks []int
}

// The parts of a Story, which internal/story describes.
//
//nolint:revive // each is documented where it is declared
type (
	Timeline         = story.Timeline
	ZoneTimeline     = story.ZoneTimeline
	ServiceTimeline  = story.ServiceTimeline
	ObservedTimeline = story.ObservedTimeline
	ProductTimeline  = story.ProductTimeline
	PoolTimeline     = story.PoolTimeline
	Series           = story.Series
	Shortfall        = story.Shortfall
	Trouble          = story.Trouble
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
	Growth           = story.Growth
	NodeRemoved      = story.NodeRemoved
	ClusterHalted    = story.ClusterHalted
	Evicted          = story.Evicted
	Upgraded         = story.Upgraded
	LogFull          = story.LogFull
)

const (
	// NoSet is the Set of an Entry that concerns the whole region.
	NoSet = story.NoSet
	// MaxLog is the most entries that a log takes.
	MaxLog = story.MaxLog
)

// A Telling says what to keep of a run, besides its timeline.
type Telling struct {
	Log bool
	// Zoom, if set, is the only part of the run that the timeline covers, in more detail.
	Zoom Span
}

// Tell plays one run of m in full.
func Tell(ctx context.Context, m *Model, seed int64, run int, keep Telling) (*Story, error) {
	told := &Story{Variant: m.Variant, Timeline: Timeline{Window: cmp.Or(keep.Zoom, Span{0, m.Duration})}}
	for _, zone := range m.Zones {
		told.Timeline.Zones = append(told.Timeline.Zones, ZoneTimeline{Name: zone.Name})
	}
	for _, service := range m.Services {
		told.Timeline.Services = append(told.Timeline.Services, ServiceTimeline{Name: service.Name})
		if keep.Zoom != (Span{}) {
			told.Timeline.Services[len(told.Timeline.Services)-1].ByZone = make([]Series, len(m.Zones))
		}
	}
	for _, set := range m.Sets {
		if set.Observed != nil {
			told.Timeline.Observed = append(told.Timeline.Observed, ObservedTimeline{Name: set.Name})
		}
	}
	for _, set := range m.pools {
		told.Timeline.Pools = append(told.Timeline.Pools, PoolTimeline{Name: m.Sets[set].Name})
	}
	if m.HasMixOrSpot() {
		for _, p := range m.region.Products {
			told.Timeline.Products = append(told.Timeline.Products, ProductTimeline{Size: p.Size, Spot: p.Kind == engine.Spot})
		}
	}
	r := &Runner{timeline: &told.Timeline, peaks: make([]int, len(m.Sets))}
	if keep.Log {
		r.shared.Log = story.NewLog(&r.clock)
	}
	result, err := r.Run(ctx, m, seed, run)
	if err != nil {
		return nil, err
	}
	told.Result, told.Peaks = *result, r.peaks
	r.recordSignals()
	if keep.Log {
		told.Log = r.shared.Log.Entries()
	}
	return told, nil
}

// recordTimeline enters the state that is about to last.
func (r *Runner) recordTimeline() {
	now, window := r.clock.Now(), r.timeline.Window
	for zone := range r.timeline.Zones {
		line, free := &r.timeline.Zones[zone], r.region.FreeSlots(zone)
		window.Add(&line.Instances, now, float64(r.region.Billed(zone)-free))
		if r.model.region.Reserved != nil {
			window.Add(&line.FreeSlots, now, float64(free))
		}
	}
	for i := range r.timeline.Products {
		window.Add(&r.timeline.Products[i].VMs, now, float64(r.region.Holders(i)))
	}
	if r.model.script.HasSpot() {
		window.Add(&r.timeline.Evictions, now, r.meter.Counted(metric.Evictions))
	}
	for i, set := range r.model.pools {
		line := &r.timeline.Pools[i]
		window.Add(&line.Nodes, now, float64(r.sets[set].Count()))
		window.AddSpan(&line.BackedOff, now, r.sets[set].Backoff.End())
	}
	for i := range r.timeline.Services {
		supply, _ := r.region.Supply(i)
		line := &r.timeline.Services[i]
		window.Add(&line.Serves, now, supply)
		for zone := range line.ByZone {
			window.Add(&line.ByZone[zone], now, max(0, r.region.SupplyByZone(i)[zone]))
		}
	}
	for i := range r.sets {
		r.peaks[i] = max(r.peaks[i], r.sets[i].Count())
	}
	for set, line := range r.observedSets {
		window.Add(&line.Simulated, now, float64(r.sets[set].Count()))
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
	for now := r.timeline.Window[0]; now < r.timeline.Window[1]; {
		total, next := 0.0, r.model.Duration
		for i := range cursors {
			c := &cursors[i]
			c.Seek(now)
			total, next = total+round(c.Value()), min(next, c.Until())
		}
		r.timeline.Window.Add(&sum, now, total)
		now = next
	}
	return sum
}
