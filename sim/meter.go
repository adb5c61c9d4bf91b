package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// A meter measures a run (M). Between changes everything holds still, so its
// means over time are exact integrals.
type meter struct {
	requested, filledLate          int
	operations, reversals, repairs int
	refusedScaleOuts               int
	// stuckSets have been held at autoscale's max by Failed VMs, some of them since stuckSince.
	stuckSets         int
	stuckSince, stuck engine.Seconds
	moves             [engine.MoveCancelled + 1]int

	// layout has held since the region was at revision.
	layout   layout
	since    engine.Seconds
	revision int
	// changed lists the sets whose counts or target have changed since then.
	changed roster
	skews   ranking // negated, so that the highest comes first

	belowTarget, populated  engine.Seconds
	unbalanced              stretches
	skewSum, zoneSum, vmSum int // each times seconds
	shareSum, cost          float64
	skewMax, vcpusPeak      int
	shareMax                float64
	demand                  demandMeter
	servingRevision         int
	skewPeriod              int            // the current one
	skewPeriodEnd           engine.Seconds // and its end
}

// A layout is how the VMs stand at one time.
type layout struct {
	skew, zonesUsed, billed int
	largestShare, costRate  float64
	setsBelowTarget         int
}

// stretches adds up periods of time, and finds the longest unbroken one.
type stretches struct {
	total, longest engine.Seconds
	start, end     engine.Seconds
}

func (s *stretches) add(from, to engine.Seconds) {
	if from != s.end {
		s.start = from
	}
	s.end, s.total, s.longest = to, s.total+to-from, max(s.longest, to-s.start)
}

func (r *Runner) resetMeter() {
	r.meter = meter{revision: -1, servingRevision: -1, skewPeriod: -1, skews: r.meter.skews}
	r.meter.skews.reset(len(r.model.sets))
	if r.model.demand != nil {
		r.meter.demand = demandMeter{cursor: r.luck.cursor(r.model.demand), worst: 1, story: r.story}
	}
}

func (r *Runner) countRequests(o *engine.Outcome) {
	r.meter.requested += o.Requested
	r.meter.filledLate += o.FilledLate
	for reason, n := range &o.Failed {
		r.result.Failed[reason] += n
	}
}

// countStuck changes the number of sets that Failed VMs hold at their max.
func (m *meter) countStuck(step int, now engine.Seconds) {
	if m.stuckSets > 0 {
		m.stuck += now - m.stuckSince
	}
	m.stuckSets, m.stuckSince = m.stuckSets+step, now
}

// measure takes in whatever has changed since it was last called.
func (r *Runner) measure() {
	m := &r.meter
	if m.revision != r.revision {
		m.revision = r.revision
		r.addUpLayout()
		r.surveyLayout()
	}
	if m.servingRevision != r.servingRevision && r.model.demand != nil {
		m.servingRevision = r.servingRevision
		m.demand.addUp(r.now)
		m.demand.serves, m.demand.servesWithoutLargest = r.serving()
	}
	if r.story != nil {
		r.story.record(r)
	}
}

func (r *Runner) surveyLayout() {
	m, l := &r.meter, &r.meter.layout
	for i := range m.changed.drain {
		s := &r.sets[i]
		m.skews.put(i, -s.currentSkew())
		below := s.count() < s.target
		l.setsBelowTarget, s.belowTarget = l.setsBelowTarget+count(below)-count(s.belowTarget), below
	}
	negatedSkew, _ := m.skews.first()
	l.skew, l.zonesUsed, l.largestShare, l.billed, l.costRate = -negatedSkew, 0, 0, 0, r.costRate
	all, largest := 0, 0
	for zone, n := range r.active {
		l.billed += r.billed[zone]
		all, largest, l.zonesUsed = all+n, max(largest, n), l.zonesUsed+count(n > 0)
	}
	if all > 0 {
		l.largestShare = float64(largest) / float64(all)
	}
	if l.largestShare > m.shareMax {
		m.shareMax = l.largestShare
	}
	m.skewMax, m.vcpusPeak = max(m.skewMax, l.skew), max(m.vcpusPeak, r.vcpusUsed)
}

// addUpLayout integrates the layout that has held until now.
func (r *Runner) addUpLayout() {
	m, l := &r.meter, &r.meter.layout
	elapsed := r.now - m.since
	if elapsed == 0 {
		return
	}
	m.skewSum += l.skew * int(elapsed)
	m.zoneSum += l.zonesUsed * int(elapsed)
	m.vmSum += l.billed * int(elapsed)
	m.shareSum += l.largestShare * float64(elapsed)
	m.cost += l.costRate * float64(elapsed)
	if l.setsBelowTarget > 0 {
		m.belowTarget += elapsed
	}
	if l.zonesUsed > 0 {
		m.populated += elapsed
	}
	if !engine.Balanced(l.skew) {
		m.unbalanced.add(m.since, r.now)
	}
	if r.SkewPeriods > 0 {
		r.trackSkew()
	}
	m.since = r.now
}

// trackSkew enters the skew that has held until now in each period that it touched.
func (r *Runner) trackSkew() {
	m, skew := &r.meter, int32(r.meter.layout.skew)
	if m.since < m.skewPeriodEnd {
		r.result.Skew[m.skewPeriod] = max(r.result.Skew[m.skewPeriod], skew)
	}
	for m.skewPeriodEnd < r.now {
		m.skewPeriod++
		m.skewPeriodEnd = r.model.Duration * engine.Seconds(m.skewPeriod+1) / engine.Seconds(r.SkewPeriods)
		r.result.Skew[m.skewPeriod] = skew
	}
}

// readMeter closes the integrals at the end of the run, and fills in the metrics.
func (r *Runner) readMeter() {
	m, d := &r.meter, &r.meter.demand
	r.addUpLayout()
	m.countStuck(0, r.now)
	if r.model.demand != nil {
		d.addUp(r.now)
	}
	failed := 0
	for _, n := range r.result.Failed {
		failed += n
	}
	duration, hour := float64(r.model.Duration), float64(engine.Hour)
	r.result.Metrics = metric.Values{
		metric.AllocationSuccess:    float64(m.requested-failed) / float64(m.requested),
		metric.EventualSuccess:      float64(m.requested-failed+m.filledLate) / float64(m.requested),
		metric.Requested:            float64(m.requested),
		metric.Failed:               float64(failed),
		metric.HoursBelowTarget:     m.belowTarget.Hours(),
		metric.DemandServed:         r.demandServed(),
		metric.DemandServedMin:      d.worst,
		metric.HoursOverloaded:      d.overloaded.total.Hours(),
		metric.LongestOverload:      d.overloaded.longest.Hours(),
		metric.TimeResilient:        1 - float64(d.exposed)/duration,
		metric.SkewMean:             float64(m.skewSum) / duration,
		metric.SkewMax:              float64(m.skewMax),
		metric.TimeBalanced:         1 - float64(m.unbalanced.total)/duration,
		metric.LongestImbalance:     m.unbalanced.longest.Hours(),
		metric.LargestZoneShare:     m.shareSum / float64(m.populated),
		metric.LargestZoneShareMax:  m.shareMax,
		metric.ZonesUsed:            float64(m.zoneSum) / duration,
		metric.InstanceHours:        float64(m.vmSum) / hour,
		metric.Cost:                 max(0, m.cost/hour),
		metric.VCPUsPeak:            float64(m.vcpusPeak),
		metric.ScaleOperations:      float64(m.operations),
		metric.ScaleReversals:       float64(m.reversals),
		metric.Rebalances:           float64(m.moves[engine.MoveCompleted]),
		metric.RebalancesCancelled:  float64(m.moves[engine.MoveCancelled]),
		metric.RebalancesRolledBack: float64(m.moves[engine.MoveRolledBack]),
		metric.Repairs:              float64(m.repairs),
		metric.ScaleOutsRefused:     float64(m.refusedScaleOuts),
		metric.HoursStuckAtMax:      m.stuck.Hours(),
	}
	noDemand := math.IsNaN(r.result.Metrics[metric.DemandServed])
	for id := range metric.Count {
		needs := metric.Table[id].Needs
		if !r.model.measurable[id] || needs == metric.NeedsDemand && noDemand || needs == metric.NeedsVMs && m.populated == 0 {
			r.result.Metrics[id] = math.NaN()
		}
	}
}
