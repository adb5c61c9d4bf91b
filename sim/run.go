package sim

import (
	"context"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// A Result is what one run measured.
type Result struct {
	Metrics metric.Values
	// Weight is how much the run counts among others. It is 1 unless a failure is rare.
	Weight float64
	// Failed counts the requested instances that failed, by reason.
	Failed [engine.NumReasons]int
	// FirstFleetFailed counts those of them that were to be there from time 0.
	FirstFleetFailed int
	// Waited is how long the balancer left sets unbalanced, by reason.
	Waited [engine.NumWaits]engine.Seconds
	// Final holds, set by set, the count in each zone and then of regional VMs.
	Final []int
	// EndsEmpty holds 1 for each set that should have VMs at the end and has none running, else 0.
	EndsEmpty []int
	// Constrained is set if some placement fell short or met a full zone.
	Constrained bool
	// Skew holds the highest skew in each of the Runner's SkewPeriods.
	Skew []int32
}

// A Runner plays runs, one at a time, and reuses its memory from one to the
// next. The zero value is ready to use.
type Runner struct {
	// SkewPeriods, if set, is the number of equal periods in Result.Skew.
	SkewPeriods int

	model *Model
	now   engine.Seconds
	queue queue
	luck  luck

	region
	sets     []set
	failures []failure
	hazards  []hazard
	events   []eventLuck
	boots    bootLists
	sampler  sampler
	agenda   agenda
	meter    meter
	result   Result
	story    *Story // nil unless the run is being told

	placement engine.Placement
	picked    []slot
	unplaced  []kind
	unstarted engine.ZoneSet // where the current event could not start VMs
}

// Run plays one run of m. The Result is valid until the next call. The only
// error is that of ctx.
func (r *Runner) Run(ctx context.Context, m *Model, seed int64, run int) (*Result, error) {
	const stepsBetweenChecks = 256
	r.begin(m, seed, run)
	for steps := 0; r.step(); steps++ {
		if steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	r.finish()
	return &r.result, nil
}

// step moves the clock to the next timer or the next tick with work to do,
// whichever is first, and does that work. It reports false at the end.
func (r *Runner) step() bool {
	next := min(r.queue.first().at(), r.model.Duration)
	if tick, found := r.nextBusyTick(next); found {
		r.advance(engine.Seconds(tick) * r.model.Tick)
		r.control(tick)
		return true
	}
	r.advance(next)
	if next == r.model.Duration {
		return false
	}
	r.fire(r.queue.pop())
	return true
}

// fire does what a timer stands for: steps 1 to 3 of T2.
func (r *Runner) fire(t timer) {
	switch subject := t.subject(); t.phase() {
	case failureEnds:
		r.endFailure(subject/engine.MaxZones, subject%engine.MaxZones)
	case failureStarts:
		r.startFailure(subject)
	case vmFails:
		r.strike(subject)
	case firstFleet:
		r.sets[subject].requestFirstFleet()
	case bootsEnd:
		r.endBoots(int32(subject))
	case moveEnds:
		r.sets[subject].judgeMove()
	case scriptedEvent:
		r.playEvent(subject)
	}
}

// control lets each set's controllers look: step 4 of T2. Each says when it
// must look again, which is what lets idle ticks be skipped (T4).
func (r *Runner) control(tick int) {
	for due, i := r.agenda.first(); due == tick; due, i = r.agenda.first() {
		s, beforeRetry := &r.sets[i], r.revision
		s.needsRoom = false
		retried := s.retry()
		repairAt := s.repair()
		afterRepairs := r.revision
		autoscaleAt := s.autoscale(tick)
		balanceAt := s.balance()
		if r.revision != afterRepairs && len(s.patients) > 0 {
			repairAt = r.now // what came after may have cleared the way
		}
		r.wakeWaiters(tick, i)
		s.sleepUntil(min(s.nextRetry(retried && r.revision == beforeRetry), repairAt, autoscaleAt, balanceAt))
	}
}

// advance moves the clock. What holds now is about to last at least a second,
// so this is when the meter looks at it.
func (r *Runner) advance(to engine.Seconds) {
	if to > r.now {
		r.measure()
		r.now = to
	}
}

// schedule sets a timer, unless it would be due after the run.
func (r *Runner) schedule(at engine.Seconds, p phase, subject int) {
	if at < r.model.Duration {
		r.queue.push(newTimer(at, p, subject))
	}
}

// begin sets up time 0.
func (r *Runner) begin(m *Model, seed int64, run int) {
	if r.luck.noises == nil {
		r.luck = luck{noises: map[noise]*drawn{}, curves: map[*curve]*drawn{}, integrals: map[*curve]*drawn{}}
	}
	r.model, r.now, r.luck.key = m, 0, streamKey(seed).with(streamKey(run))
	r.result = Result{Final: emptied(r.result.Final), EndsEmpty: emptied(r.result.EndsEmpty), Skew: zeroed(r.result.Skew, r.SkewPeriods)}
	r.picked, r.unplaced, r.placement.Rounds = emptied(r.picked), emptied(r.unplaced), emptied(r.placement.Rounds)
	r.queue.reset()
	r.boots.reset()
	r.resetRegion()
	r.resetMeter()
	r.resetScript(m.forcedFailure(seed, run))
	r.resetSampler()
	r.resetAgenda()
	r.sets = resized(r.sets, len(m.sets))
	for i := range r.sets {
		r.sets[i].reset(r, i)
	}
}

func (r *Runner) finish() {
	for i := range r.sets {
		s := &r.sets[i]
		s.setWait(engine.NotWaiting)
		s.countExtraVM(-1)
		r.result.Final = append(append(r.result.Final, s.Count...), s.Regional)
		r.result.EndsEmpty = append(r.result.EndsEmpty, count(s.active == 0 && !s.deleted && (s.target > 0 || s.model.FirstFleet() > 0)))
	}
	r.result.Weight = r.weight()
	r.readMeter()
}
