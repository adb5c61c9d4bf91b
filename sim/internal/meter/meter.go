// Package meter measures a run. Between changes everything holds still, so its
// means over time are exact integrals.
package meter

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/signal"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// A Reading is what a meter has measured.
type Reading struct {
	Metrics metric.Values
	// Services holds the metrics of demand for each service, or NaN if it had none.
	Services []DemandValues
	// Failed counts the requested instances that failed, by reason.
	Failed [engine.NumReasons]int
	// FirstFleetFailed counts those of them that were to be there from time 0.
	FirstFleetFailed int
	// Waited is how long the balancer left sets unbalanced, by reason.
	Waited [engine.NumWaits]engine.Seconds
	// BackedOff is how long the cluster autoscaler left each set alone after growth that failed.
	BackedOff []engine.Seconds
	Usage     region.Usage
	// Constrained is set if some placement fell short or met a full zone.
	Constrained bool
	// Skew holds the highest skew in each of some equal periods.
	Skew []int32
}

// A Set is what the meter needs to see of a scale set.
type Set interface {
	Skew() int
	BelowTarget() bool
	Count() int
}

// A Meter is told of what happens, and looks for itself at what holds.
type Meter struct {
	clock   *clock.Clock
	board   *changes.Board
	region  *region.Region
	reading Reading

	requested, filledLate int
	// stuckSets are held at autoscale's max by Failed VMs. That number has held since stuckSince.
	stuckSets         int
	stuckSince, stuck engine.Seconds

	layout   layoutMeter
	services []demandMeter
	observed []observedMeter
}

// Reset starts a run. The highest skew is kept for each of so many periods.
func (m *Meter) Reset(c *clock.Clock, board *changes.Board, r *region.Region, sets, skewPeriods int) {
	*m = Meter{
		clock: c, board: board, region: r, layout: m.layout, services: reuse.Emptied(m.services), observed: reuse.Emptied(m.observed),
		reading: Reading{Skew: reuse.Zeroed(m.reading.Skew, skewPeriods), Services: reuse.Emptied(m.reading.Services), BackedOff: reuse.Zeroed(m.reading.BackedOff, sets)},
	}
	m.layout.reset(sets)
}

// Watch gives the meter a set to look at, with its service, and the count that the real set had if that is known.
func (m *Meter) Watch(index int, s Set, service int, observed signal.Cursor) {
	m.layout.sets[index] = watchedSet{Set: s, service: service, observed: -1}
	if observed.Values != nil {
		m.layout.sets[index].observed, m.observed = len(m.observed), append(m.observed, observedMeter{Cursor: observed})
	}
}

// Serve gives the meter the demand of the next service. Overloads go to a timeline, unless it is nil.
func (m *Meter) Serve(demand *signal.Curve, draws *signal.Draws, timeline *story.Timeline) {
	m.services = append(m.services, demandMeter{Cursor: draws.Cursor(demand), curve: demand, draws: draws, worst: 1, timeline: timeline, service: len(m.services)})
}

// Count adds one to a metric that counts something.
func (m *Meter) Count(id metric.ID) { m.Add(id, 1) }

// Add is Count, n times.
func (m *Meter) Add(id metric.ID, n int) { m.reading.Metrics[id] += float64(n) }

// Counted returns how far such a metric has got.
func (m *Meter) Counted(id metric.ID) float64 { return m.reading.Metrics[id] }

// CountBackoff enters that a pool backs off from now on.
func (m *Meter) CountBackoff(set int, length engine.Seconds) {
	m.reading.BackedOff[set] += min(length, m.clock.Duration-m.clock.Now())
}

// CountRequests enters how a request for instances went.
func (m *Meter) CountRequests(o *engine.Outcome) {
	m.requested += o.Requested
	m.filledLate += o.FilledLate
	for reason := 0; reason < len(o.Failed) && o.Requested > 0; reason++ {
		m.reading.Failed[reason] += o.Failed[reason]
	}
}

// CountFirstFleetFailed enters instances that were to be there from time 0.
func (m *Meter) CountFirstFleetFailed(n int) { m.reading.FirstFleetFailed += n }

// NoteConstrained says that a placement fell short or met a full zone.
func (m *Meter) NoteConstrained() { m.reading.Constrained = true }

// IsConstrained reports whether that has been said.
func (m *Meter) IsConstrained() bool { return m.reading.Constrained }

// CountWait enters a time for which the balancer left a set unbalanced.
func (m *Meter) CountWait(reason engine.Wait, t engine.Seconds) { m.reading.Waited[reason] += t }

// CountStuck changes the number of sets that Failed VMs hold at their max.
func (m *Meter) CountStuck(step int) {
	if m.stuckSets > 0 {
		m.stuck += m.clock.Now() - m.stuckSince
	}
	m.stuckSets, m.stuckSince = m.stuckSets+step, m.clock.Now()
}

// Look takes in whatever has changed. It must be called before the clock moves on.
func (m *Meter) Look() {
	if m.board.Any(changes.Meter) {
		m.takeChanges()
	}
}

func (m *Meter) takeChanges() {
	moved := m.board.TakeAll(changes.Meter)&changes.Layout != 0
	if moved {
		m.layout.addUp(m.clock, m.reading.Skew)
	}
	served := scenarios.NoService // the latest that was brought up to date
	for set, changed := range m.board.BySet(changes.Meter) {
		s := &m.layout.sets[set]
		if changed&changes.Layout != 0 {
			m.layout.surveySet(set)
			if s.observed >= 0 {
				m.observed[s.observed].setCount(m.clock.Now(), s.Count())
			}
		}
		if changed&changes.Serving != 0 && s.service != scenarios.NoService && s.service != served {
			served = s.service
			d := &m.services[s.service]
			d.addUp(m.clock)
			d.supply, d.supplyWithoutLargest = m.region.Supply(s.service)
		}
	}
	if moved {
		m.layout.surveyRegion(m.region)
	}
}

// Read closes the integrals at the end of the run. Only the metrics that are measurable get a value.
func (m *Meter) Read(measurable *[metric.Count]bool) *Reading {
	m.CountStuck(0)
	values, failed := &m.reading.Metrics, 0
	for _, n := range m.reading.Failed {
		failed += n
	}
	values[metric.AllocationSuccess] = float64(m.requested-failed) / float64(m.requested)
	values[metric.EventualSuccess] = float64(m.requested-failed+m.filledLate) / float64(m.requested)
	values[metric.Requested], values[metric.Failed] = float64(m.requested), float64(failed)
	values[metric.HoursStuckAtMax] = m.stuck.Hours()
	m.reading.Usage = m.region.Usage()
	for _, idle := range m.reading.Usage.Idle {
		values[metric.ReservedIdleHours] += idle.Hours()
	}
	m.layout.addUp(m.clock, m.reading.Skew)
	m.layout.read(values, m.clock.Duration)
	for i := range m.observed {
		values[metric.ObservedError] = max(values[metric.ObservedError], m.observed[i].read(m.clock.Duration))
	}
	m.readServices()
	for id := range metric.Count {
		needs := metric.Table[id].Needs
		if !measurable[id] || needs == metric.NeedsVMs && m.layout.populated == 0 {
			values[id] = math.NaN()
		}
	}
	return &m.reading
}

// readServices gives the run the value of its worst service, in each metric of demand.
func (m *Meter) readServices() {
	for _, id := range metric.OfDemand {
		m.reading.Metrics[id] = math.NaN()
	}
	for i := range m.services {
		own := m.services[i].read(m.clock)
		m.reading.Services = append(m.reading.Services, own)
		for k, id := range metric.OfDemand {
			if worst := &m.reading.Metrics[id]; math.IsNaN(*worst) || id.IsWorse(own[k], *worst) {
				*worst = own[k]
			}
		}
	}
}

// stretches adds up periods of time, and finds the longest unbroken one.
type stretches struct {
	total, longest engine.Seconds
	start, end     engine.Seconds // of the latest
}

func (s *stretches) add(from, to engine.Seconds) {
	if from != s.end {
		s.start = from
	}
	s.end, s.total, s.longest = to, s.total+to-from, max(s.longest, to-s.start)
}
