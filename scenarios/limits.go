package scenarios

import (
	"cmp"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// Limits on a scenario. Input past one is refused on loading.
const (
	MaxBytes     = 5_000_000
	MaxSets      = 256
	MaxInstances = 100_000    // in one set
	MaxVariants  = 10_000     // after sweeping
	MaxRuns      = 20_000_000 // over all variants

	maxDuration     = 10*year + 3*engine.Day // with leap days
	maxTicks        = 50_000_000
	maxFailures     = 10_000
	maxSizes        = 1000
	maxUpdateStages = 1000
	maxNesting      = 32
	// maxOccurrences bounds what one event, failure or trace schedules in one run.
	maxOccurrences = 10_000_000
)

// withinLimits refuses what would take time or memory without bound.
func (r *reader) withinLimits() bool {
	d, before := r.doc, r.badValues
	if d.Duration > maxDuration {
		r.fail(d.root.get("duration"), "shorten it, and use more runs instead", "duration is more than the limit of 10 years")
	} else if ticks := (d.Duration + d.Tick - 1) / d.Tick; ticks > maxTicks {
		r.fail(d.root.near("tick"), "lengthen tick or shorten duration", "%d ticks are more than the limit of 50 million", ticks)
	}
	tooOften := func(n *node, times float64, help string) {
		if times > maxOccurrences {
			r.fail(n, help, "this would happen about %.3g times in one run, and the limit is 10 million", times)
		}
	}
	for i := range d.Events {
		tooOften(d.root.get("event").list()[i].near("every"), d.timesOf(&d.Events[i]), "make every longer")
	}
	for _, s := range d.traced {
		if s.Repeat {
			period := float64(s.Trace.End() - s.Trace.Unix[0])
			tooOften(s.at, float64(len(s.Trace.Unix))*float64(d.Duration)/period, "use a trace with fewer points, or shorten duration")
		}
	}
	if r.badValues > before {
		return false
	}
	fleet := 0
	for i, set := range d.Sets {
		peak := d.peak(i, MaxInstances)
		if fleet += peak; peak > MaxInstances {
			r.fail(d.root.near("scale_set", set.Name), "lower its instances, or what its events add", "this set can grow past the limit of 100,000 VMs")
		}
	}
	for i, f := range d.Failures {
		times := d.startsOf(i)
		if f.Kind == VMFailure {
			times *= float64(max(fleet, 32*len(d.Sets)))
		}
		tooOften(d.root.near("failure", f.Name, "mtbf"), times, "make mtbf longer")
	}
	return r.badValues == before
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

// timesOf returns about how often an event happens in one run.
func (v *Variant) timesOf(e *Event) float64 {
	times := max(1, v.startsOf(e.After))
	if earliest, _ := e.At.span(); e.Every > 0 {
		times *= float64((max(0, v.Duration-earliest) + e.Every - 1) / e.Every)
	}
	return times
}

// peak returns about the most instances that a set is asked to hold. It takes
// more care only where a quick estimate is above the given level.
func (v *Variant) peak(set, level int) int {
	s := &v.Sets[set]
	first := s.Request
	for _, n := range s.Existing {
		first += n
	}
	most, bounded := first, true
	for _, c := range s.Configs {
		bounded = bounded && c.Autoscale != nil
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
		times := int(v.timesOf(e))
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
		if added += growth; e.At.Law == Constant && e.After == NoFailure {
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
	type occurrence struct {
		at engine.Seconds
		*Event
	}
	var all []occurrence
	for _, e := range events {
		for at := e.At.A; at < v.Duration; at += cmp.Or(e.Every, engine.Forever) {
			if all = append(all, occurrence{at, e}); len(all) > maxOccurrences/10 {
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
