package scenarios

import "github.com/zonesim/zonesim/engine"

// Limits on a scenario. Input past one is refused on loading. Together they
// keep a study within about 2 GB.
const (
	MaxBytes     = 5_000_000
	MaxSets      = 256
	MaxInstances = 100_000   // in one set
	MaxVariants  = 10_000    // after sweeping
	MaxRuns      = 3_000_000 // over all variants

	maxDuration = 10*year + 3*engine.Day // with leap days
	maxTicks    = 50_000_000
	maxFailures = 10_000
	maxSizes    = 1000
	maxNesting  = 32
	// maxUpdates is for one set, and maxUpdateOrders for the ways in which they can overtake each other.
	maxUpdates, maxUpdateOrders = 5000, 1000

	// These bound the parts of a Size.
	maxPoints      = 50_000_000
	maxWindowTicks = 5_000_000
	maxVMs         = 2_000_000
	maxOccurrences = 10_000_000
)

// withinLimits refuses what would take time or memory without bound.
func (r *reader) withinLimits() bool {
	d, before := r.doc, r.badValues
	if d.Duration > maxDuration {
		r.fail(d.root.get("duration"), "shorten it, and use more runs instead", "duration is more than the limit of 10 years")
		return false
	}
	if ticks := d.ticksIn(d.Duration); ticks > maxTicks {
		r.fail(d.root.near("tick"), "lengthen tick or shorten duration", "%d ticks are more than the limit of 50 million", ticks)
		return false
	}
	size := d.Size()
	if size.Occurrences > maxOccurrences {
		r.fail(d.mostFrequent(size.VMs), "make this one rarer, or shorten duration",
			"events and failures would happen about %.3g times in one run, and the limit is 10 million", size.Occurrences)
		return false
	}
	for i, set := range d.Sets {
		if d.peak(i, MaxInstances) > MaxInstances {
			r.fail(d.root.near("scale_set", set.Name), "lower its instances, or what its events add", "this set can grow past the limit of 100,000 VMs")
		}
	}
	if size.VMs > maxVMs && r.badValues == before {
		r.fail(d.root.get("scale_set"), "split the scenario, or scale it down", "together the sets can grow to %d VMs, and the limit is 2 million", size.VMs)
	}
	if size.Points > maxPoints {
		r.fail(d.root.near("tick"), "lengthen tick, shorten duration, or use a trace with fewer points",
			"the demand and the capacities would change %d times in one run, and the limit is 50 million", size.Points)
	}
	if size.WindowTicks > maxWindowTicks {
		r.fail(d.root.near("tick"), "lengthen tick, or shorten the rules' windows",
			"the sets' longest windows add up to %d ticks, and the limit is 5 million", size.WindowTicks)
	}
	return r.badValues == before
}

// mostFrequent returns the key of the event or failure that happens most often.
func (d *document) mostFrequent(vms int) (at *node) {
	most := -1.0
	consider := func(n *node, times float64) {
		if times > most {
			at, most = n, times
		}
	}
	for i := range d.Events {
		consider(d.root.get("event").list()[i].near("every"), d.timesOf(&d.Events[i]))
	}
	for i, f := range d.Failures {
		consider(d.root.near("failure", f.Name, "mtbf"), d.strikesOf(i, vms))
	}
	return at
}
