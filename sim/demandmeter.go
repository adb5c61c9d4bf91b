package sim

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// A demandMeter compares the demand with what ready VMs can serve.
type demandMeter struct {
	cursor
	serves, servesWithoutLargest float64
	since                        engine.Seconds

	unserved, worst float64
	exposed         engine.Seconds // time when losing one zone would overload
	overloaded      stretches
	story           *Story
}

// addUp integrates the demand up to now, against the VMs that have served until then.
func (d *demandMeter) addUp(now engine.Seconds) {
	if now == d.since || now <= d.until() && d.values[d.i] <= d.servesWithoutLargest {
		d.since = now // nothing to add
		return
	}
	first := d.i
	d.seek(now - 1)
	full, safe := d.serves*(1+engine.Tolerance), d.servesWithoutLargest*(1+engine.Tolerance)
	exposed, overloaded := timeAbove(d.values[first:d.i+1], d.at[first:], safe, full)
	// The first point and the last count only as far as they lie within the stretch.
	exposed -= (d.since - engine.Seconds(d.at[first])) * engine.Seconds(count(d.values[first] > safe))
	exposed -= (d.until() - now) * engine.Seconds(count(d.values[d.i] > safe))
	for i := first; i <= d.i && overloaded; i++ {
		if from, to := max(d.since, engine.Seconds(d.at[i])), min(now, engine.Seconds(d.at[i+1])); d.values[i] > full && from < to {
			d.addOverload(d.values[i], from, to)
		}
	}
	d.since, d.exposed = now, d.exposed+exposed
}

// timeAbove returns for how long some points are above safe, and whether any is above full.
func timeAbove(values []float64, at []int32, safe, full float64) (total engine.Seconds, overloaded bool) {
	starts, ends := at[:len(values)], at[1:][:len(values)]
	overloads := 0
	for i, demand := range values {
		// These count, since no branch on noisy demand could be predicted.
		total += engine.Seconds(int(ends[i]-starts[i]) * count(demand > safe))
		overloads += count(demand > full)
	}
	return total, overloads > 0
}

// demandServed returns the share of all demand that was served, or NaN if there was none.
func (r *Runner) demandServed() float64 {
	d := &r.meter.demand
	if !slices.ContainsFunc(d.values, func(demand float64) bool { return demand > 0 }) {
		return math.NaN()
	}
	if d.unserved == 0 {
		return 1 // whatever the total is
	}
	return max(0, 1-d.unserved/r.luck.integral(r.model.demand))
}

func (d *demandMeter) addOverload(demand float64, from, to engine.Seconds) {
	d.unserved += (demand - d.serves) * float64(to-from)
	d.worst = min(d.worst, d.serves/demand)
	d.overloaded.add(from, to)
	if d.story != nil {
		addSpan(&d.story.Timeline.Overloads, from, to, d.story.Variant.Duration)
	}
}
