package meter

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/roster"
)

// A layoutMeter measures how the VMs stand.
type layoutMeter struct {
	sets  []watchedSet
	skews roster.Ranking // negated, so that the highest comes first

	// These have held from since on.
	since                                    engine.Seconds
	skew, zonesUsed, billed, setsBelowTarget int
	largestShare, costRate                   float64

	// These cover the time before that. Each sum is of a value times seconds.
	belowTarget, populated  engine.Seconds
	unbalanced              stretches
	skewSum, zoneSum, vmSum int
	shareSum, cost          float64
	skewMax, vcpusPeak      int
	shareMax                float64
	// periods is how many of those for the highest skew have begun, and periodEnd when the last of them ends.
	periods   int
	periodEnd engine.Seconds
}

type watchedSet struct {
	Set
	belowTarget bool // when last seen
	// These are indexes into the Meter's, or negative.
	service, observed int
}

func (l *layoutMeter) reset(sets int) {
	*l = layoutMeter{sets: reuse.Resized(l.sets, sets), skews: l.skews}
	l.skews.Reset(sets)
}

func (l *layoutMeter) surveySet(i int) {
	s := &l.sets[i]
	l.skews.Put(i, -s.Skew())
	below := s.BelowTarget()
	l.setsBelowTarget += branchless.OneIf(below) - branchless.OneIf(s.belowTarget)
	s.belowTarget = below
}

// surveyRegion follows surveySet for each set that has changed.
func (l *layoutMeter) surveyRegion(r *region.Region) {
	negatedSkew, _ := l.skews.First()
	l.skew, l.zonesUsed, l.largestShare, l.billed, l.costRate = -negatedSkew, 0, 0, 0, r.CostRate()
	all, largest := 0, 0
	for zone, n := range r.Active() {
		l.billed += r.Billed(zone)
		all, largest, l.zonesUsed = all+n, max(largest, n), l.zonesUsed+branchless.OneIf(n > 0)
	}
	if all > 0 {
		l.largestShare = float64(largest) / float64(all)
	}
	if l.largestShare > l.shareMax {
		l.shareMax = l.largestShare
	}
	l.skewMax, l.vcpusPeak = max(l.skewMax, l.skew), max(l.vcpusPeak, r.VCPUs())
}

// addUp integrates what has held until now, and enters its skew in each of the periods that it touched.
func (l *layoutMeter) addUp(c *clock.Clock, peaks []int32) {
	now := c.Now()
	elapsed := now - l.since
	if elapsed == 0 {
		return
	}
	l.skewSum += l.skew * int(elapsed)
	l.zoneSum += l.zonesUsed * int(elapsed)
	l.vmSum += l.billed * int(elapsed)
	l.shareSum += l.largestShare * float64(elapsed)
	l.cost += l.costRate * float64(elapsed)
	if l.setsBelowTarget > 0 {
		l.belowTarget += elapsed
	}
	if l.zonesUsed > 0 {
		l.populated += elapsed
	}
	if !engine.Balanced(l.skew) {
		l.unbalanced.add(l.since, now)
	}
	if l.since < l.periodEnd {
		peaks[l.periods-1] = max(peaks[l.periods-1], int32(l.skew))
	}
	for len(peaks) > 0 && l.periodEnd < now {
		peaks[l.periods] = int32(l.skew)
		l.periods++
		l.periodEnd = c.Duration * engine.Seconds(l.periods) / engine.Seconds(len(peaks))
	}
	l.since = now
}

func (l *layoutMeter) read(values *metric.Values, run engine.Seconds) {
	duration, hour := float64(run), float64(engine.Hour)
	values[metric.HoursBelowTarget] = l.belowTarget.Hours()
	values[metric.SkewMean] = float64(l.skewSum) / duration
	values[metric.SkewMax] = float64(l.skewMax)
	values[metric.TimeBalanced] = 1 - float64(l.unbalanced.total)/duration
	values[metric.LongestImbalance] = l.unbalanced.longest.Hours()
	values[metric.LargestZoneShare] = l.shareSum / float64(l.populated)
	values[metric.LargestZoneShareMax] = l.shareMax
	values[metric.ZonesUsed] = float64(l.zoneSum) / duration
	values[metric.InstanceHours] = float64(l.vmSum) / hour
	values[metric.Cost] = max(0, l.cost/hour)
	values[metric.VCPUsPeak] = float64(l.vcpusPeak)
}
