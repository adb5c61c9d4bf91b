package vet

import (
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// Limits on a scenario, beside those of package model. Input past one is refused on loading. Together they
// keep a study within about 2 GB.
const (
	maxTicks = 50_000_000
	// These bound the parts of a Size.
	maxPoints      = 50_000_000
	maxWindowTicks = 5_000_000
	maxVMs         = 2_000_000
	maxOccurrences = 10_000_000
	maxEvictions   = 50_000_000
)

// withinLimits refuses what would take time or memory without bound.
func withinLimits(d *subject) bool {
	before := d.BadValues
	if d.Duration > model.MaxDuration {
		d.Fail(d.root.Get("duration"), "shorten it, and use more runs instead", "duration is more than the limit of 10 years")
		return false
	}
	if ticks := d.TicksIn(d.Duration); ticks > maxTicks {
		d.Fail(d.root.Near("tick"), "lengthen tick or shorten duration", "%d ticks are more than the limit of 50 million", ticks)
		return false
	}
	size := d.Size()
	if size.Occurrences > maxOccurrences {
		d.Fail(d.mostFrequent(size.VMs), "make this one rarer, or shorten duration",
			"events and failures would happen about %.3g times in one run, and the limit is 10 million", size.Occurrences)
		return false
	}
	for i, set := range d.Sets {
		if d.Peak(i, model.MaxInstances) > model.MaxInstances {
			d.Fail(d.root.Near("scale_set", set.Name), "lower its instances, or what its events add", "this set can grow past the limit of 100,000 VMs")
		}
	}
	if size.VMs > maxVMs && d.BadValues == before {
		d.Fail(d.root.Get("scale_set"), "split the scenario, or scale it down", "together the sets can grow to %d VMs, and the limit is 2 million", size.VMs)
	}
	if size.Evictions > maxEvictions {
		d.Fail(d.root.Get("duration"), "shorten it, or lower the Spot sets' size or evictions",
			"about %.3g Spot VMs could be evicted in one run, and the limit is 50 million", size.Evictions)
	}
	if size.Points > maxPoints {
		d.Fail(d.root.Near("tick"), "lengthen tick, shorten duration, or use a trace with fewer points",
			"the demand and the capacities would change %d times in one run, and the limit is 50 million", size.Points)
	}
	if size.WindowTicks > maxWindowTicks {
		d.Fail(d.root.Near("tick"), "lengthen tick, or shorten the rules' windows",
			"the sets' longest windows add up to %d ticks, and the limit is 5 million", size.WindowTicks)
	}
	return d.BadValues == before
}

// mostFrequent returns the key of the event or failure that happens most often.
func (d *subject) mostFrequent(vms int) (at *tree.Node) {
	most := -1.0
	consider := func(n *tree.Node, times float64) {
		if times > most {
			at, most = n, times
		}
	}
	for i := range d.Events {
		consider(d.root.Get("event").List()[i].Near("every"), d.TimesOf(&d.Events[i]))
	}
	for i, f := range d.Failures {
		consider(d.root.Near("failure", f.Name, "mtbf"), d.StrikesOf(i, vms))
	}
	return at
}
