package meter

import (
	"math"
	"math/bits"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/signal"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// DemandValues has one for each of metric.OfDemand.
type DemandValues = [len(metric.OfDemand)]float64

// A demandMeter compares a service's demand with what its ready VMs can serve.
type demandMeter struct {
	signal.Cursor
	curve *signal.Curve
	draws *signal.Draws
	// timeline is nil unless the run is being told.
	timeline *story.Timeline
	service  int

	// The supply has held from since on, and the rest covers the time before that.
	supply, supplyWithoutLargest float64
	since                        engine.Seconds

	unserved, worst float64
	exposed         engine.Seconds // time when losing one zone would overload
	overloaded      stretches
	shortfalls      int
}

// addUp integrates the demand up to now, against the VMs that have served until then.
func (d *demandMeter) addUp(c *clock.Clock) {
	now := c.Now()
	if now == d.since {
		return
	}
	first, firstSince := d.Point(), d.Since()
	full, safe := d.supply*(1+engine.Tolerance), d.supplyWithoutLargest*(1+engine.Tolerance)
	if now <= d.Until() && d.Value() <= full {
		d.since, d.exposed = now, d.exposed+(now-d.since)*engine.Seconds(branchless.OneIf(d.Value() > safe))
		return // as it mostly is between two boots
	}
	d.Seek(now - 1)
	exposed, overloaded := d.timeAbove(first, safe, full)
	// The first point and the last count only as far as they lie within the stretch.
	exposed -= (d.since - firstSince) * engine.Seconds(branchless.OneIf(d.Values[first] > safe))
	exposed -= (d.Until() - now) * engine.Seconds(branchless.OneIf(d.Value() > safe))
	if overloaded {
		d.findOverloads(first, full, now)
	}
	d.since, d.exposed = now, d.exposed+exposed
}

// timeAbove returns for how long the points from first to the current one are above safe, and whether any is above full.
func (d *demandMeter) timeAbove(first int, safe, full float64) (total engine.Seconds, overloaded bool) {
	if d.Spacing > 0 {
		above, overloaded := countAbove(d.Values[first:d.Point()+1], safe, full)
		// Only the run's last point can be shorter.
		shortBy := (d.Spacing - (d.Until() - d.Since())) * engine.Seconds(branchless.OneIf(d.Value() > safe))
		return engine.Seconds(above)*d.Spacing - shortBy, overloaded
	}
	for i := first; i <= d.Point(); i++ {
		total += engine.Seconds(int(d.Starts[i+1]-d.Starts[i]) * branchless.OneIf(d.Values[i] > safe))
		overloaded = overloaded || d.Values[i] > full
	}
	return total, overloaded
}

// countAbove counts in fours and without branches, as none on noisy demand could be predicted.
// Numbers that are not negative have the order of their bits, so a borrow shows which is higher.
func countAbove(values []float64, safe, full float64) (aboveSafe int, anyAboveFull bool) {
	var count, highest uint64
	safeBits, i := math.Float64bits(safe), 0
	enter := func(value float64) uint64 {
		_, borrow := bits.Sub64(safeBits, math.Float64bits(value), 0)
		count, _ = bits.Add64(count, 0, borrow)
		return math.Float64bits(value)
	}
	for values = slices.Clip(values); i < len(values)-3; i += 4 {
		four := values[i : i+4]
		highest = max(highest, max(max(enter(four[0]), enter(four[1])), max(enter(four[2]), enter(four[3]))))
	}
	for ; i < len(values); i++ {
		highest = max(highest, enter(values[i]))
	}
	return int(count), highest > math.Float64bits(full)
}

// findOverloads enters each unbroken stretch of points above full, from the first one up to now.
func (d *demandMeter) findOverloads(first int, full float64, now engine.Seconds) {
	values, supply := d.Values[:d.Point()+1], d.supply
	for i := first; i < len(values); i++ {
		from := max(d.since, engine.Seconds(d.Starts[i]))
		to, peak, unserved := from, 0.0, 0.0
		for ; i < len(values) && values[i] > full; i++ {
			end := min(now, engine.Seconds(d.Starts[i+1]))
			if values[i] > peak && end > to {
				peak = values[i]
			}
			to, unserved = end, unserved+(values[i]-supply)*float64(end-to)
		}
		if from < to {
			d.addOverload(peak, unserved, from, to)
		}
	}
}

// addOverload takes the highest demand in a stretch of time, and the integral of what went unserved.
func (d *demandMeter) addOverload(demand, unserved float64, from, to engine.Seconds) {
	isNew := d.shortfalls == 0 || from-d.overloaded.end >= engine.Hour
	d.unserved += unserved
	d.worst = min(d.worst, d.supply/demand)
	d.shortfalls += branchless.OneIf(isNew)
	d.overloaded.add(from, to)
	if d.timeline == nil {
		return
	}
	line := &d.timeline.Services[d.service]
	d.timeline.Window.AddSpan(&line.Overloads, from, to)
	if isNew {
		line.Shortfalls = append(line.Shortfalls, story.Shortfall{Span: story.Span{from}})
	}
	s := &line.Shortfalls[len(line.Shortfalls)-1]
	s.Span[1], s.Overloaded, s.Depth, s.Unserved = to, s.Overloaded+to-from, max(s.Depth, 1-d.supply/demand), s.Unserved+unserved
}

// read returns the metrics at the end of the run, which are NaN if there was no demand.
func (d *demandMeter) read(c *clock.Clock) DemandValues {
	if none := math.NaN(); !slices.ContainsFunc(d.Values, func(demand float64) bool { return demand > 0 }) {
		return DemandValues{none, none, none, none, none, none}
	}
	d.addUp(c)
	served := 1.0 // whatever the total is
	if d.unserved > 0 {
		served = max(0, 1-d.unserved/d.draws.Integral(d.curve))
	}
	return DemandValues{served, d.worst, d.overloaded.total.Hours(), d.overloaded.longest.Hours(), 1 - float64(d.exposed)/float64(c.Duration), float64(d.shortfalls)}
}
