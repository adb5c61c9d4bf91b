package sim

import (
	"context"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/control"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/meter"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/script"
	"github.com/zonesim/zonesim/sim/internal/signal"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// A Result is what one run measured.
type Result struct {
	meter.Reading
	// Weight is how much the run counts among others. It is 1 unless a failure is rare.
	Weight float64
	// Final holds, set by set, the count in each zone and then of regional VMs.
	Final []int
	// EndsEmpty holds 1 for each set that should have VMs at the end and has none running, else 0.
	EndsEmpty []int
}

// A Runner plays runs, one at a time, and reuses its memory from one to the
// next. The zero value is ready to use, and must not be copied once it has been.
type Runner struct {
	// SkewPeriods, if set, is the number of equal periods in Result.Skew.
	SkewPeriods int

	model   *Model
	clock   clock.Clock
	draws   signal.Draws
	board   changes.Board
	region  region.Region
	meter   meter.Meter
	sampler window.Samplers
	demands []signal.Cursor
	shared  scaleset.Shared
	sets    []scaleset.Set
	script  script.Script
	agenda  control.Agenda

	result Result
	// These, like shared.Log, are nil unless the run is being told.
	timeline *Timeline
	peaks    []int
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
	return r.finish(), nil
}

// step is the main loop. It goes to the next tick on which a controller has work,
// or else to the next timer, and reports false at the end of the run.
func (r *Runner) step() bool {
	next := r.clock.Next()
	tick, busy := r.sample(next)
	switch {
	case busy:
		r.measureUntil(r.clock.TimeOf(tick))
		r.agenda.Look(tick)
	case next < r.clock.Duration:
		r.measureUntil(next)
		r.fire(r.clock.Pop())
	default:
		r.measureUntil(next)
		return false
	}
	return true
}

// sample takes the ticks before until, and stops at the first on which a controller has work.
func (r *Runner) sample(until engine.Seconds) (tick int, busy bool) {
	if r.clock.TimeOf(r.sampler.NextTick()) >= until {
		return 0, false
	}
	if r.board.Any(changes.Windows) {
		r.updateSupply()
	}
	tick = r.agenda.NextBusyTick(r.sampler.NextTick())
	end := tick + 1
	if r.clock.TimeOf(tick) >= until {
		end = r.clock.TicksBefore(until)
	}
	if r.sampler.Advance(end) {
		return r.sampler.NextTick() - 1, true
	}
	return tick, tick < end
}

// updateSupply tells the sampler which VMs serve from now on.
func (r *Runner) updateSupply() {
	r.board.TakeAll(changes.Windows)
	served := scenarios.NoService // the latest that was brought up to date
	for set, changed := range r.board.BySet(changes.Windows) {
		s := &r.sets[set]
		if changed&changes.Serving != 0 && s.Plan().Service != scenarios.NoService && s.Plan().Service != served {
			served = s.Plan().Service
			supply, _ := r.region.Supply(served)
			r.sampler.SetSupply(served, supply)
		}
		if reader := r.sampler.Reader(set); reader != nil {
			reader.SetVMs(s.Fleet.Totals().Ready, s.Fleet.Totals().Idle)
		}
	}
}

// measureUntil moves the clock. What holds now is about to last at least a
// second, so this is when the meter looks at it.
func (r *Runner) measureUntil(t engine.Seconds) {
	if t == r.clock.Now() {
		return
	}
	r.meter.Look()
	if r.timeline != nil {
		r.recordTimeline()
	}
	r.clock.MoveTo(t)
}

// fire does what a timer stands for: steps 1 to 3 of T2, and evictions.
func (r *Runner) fire(t clock.Timer) {
	switch subject := t.Subject(); t.Phase() {
	case clock.FailureEnds:
		r.script.EndFailure(subject)
	case clock.FailureStarts:
		r.script.StartFailure(subject)
	case clock.VMFails:
		r.script.Strike(subject)
	case clock.FirstFleet:
		r.sets[subject].RequestFirstFleet()
	case clock.BootsEnd:
		for list := fleet.BootList(subject); list != fleet.NoBoots; {
			list = r.sets[r.shared.SetAtHead(list)].EndBoots(list)
		}
	case clock.MoveEnds:
		r.sets[subject].JudgeMove()
	case clock.BatchEnds:
		r.sets[subject].Upgrade.Continue()
	case clock.ScriptedEvent:
		r.script.PlayEvent(subject)
	case clock.CertainEvictions:
		r.script.Evictor.EvictCertain(subject)
	case clock.ChanceEviction:
		r.script.Evictor.Strike(subject)
	}
}

// begin wires the parts together, and sets up time 0.
func (r *Runner) begin(m *Model, seed int64, run int) {
	r.model, r.sets = m, reuse.Resized(r.sets, len(m.sets))
	key := random.RunKey(seed, run)
	r.clock.Reset(m.frame)
	r.draws.Reset(key)
	r.board.Reset(len(m.sets), m.absent)
	r.region.Reset(&m.region, &r.clock, &r.board, &r.draws)
	r.meter.Reset(&r.clock, &r.board, &r.region, len(m.sets), r.SkewPeriods)
	r.demands = reuse.Emptied(r.demands)
	for _, demand := range m.demands {
		r.demands = append(r.demands, r.draws.Cursor(demand))
		r.meter.Serve(demand, &r.draws, r.timeline)
	}
	r.sampler.Reset(m.windows, m.demands, &r.draws, &r.board, len(m.sets))
	shared := &r.shared
	shared.Clock, shared.Region, shared.Board, shared.Failures = &r.clock, &r.region, &r.board, &r.script
	shared.Assume, shared.Meter, shared.HasClusters = &m.Assume, &r.meter, len(m.clusters) > 0
	shared.Reset()
	r.script.Reset(m.script, shared, r.sets, r.timeline, seed, run)
	for i := range r.sets {
		r.sets[i].Reset(shared, &m.sets[i], i, len(m.Zones), key)
		r.meter.Watch(i, &r.sets[i], m.sets[i].Service, r.draws.Cursor(m.observed[i]))
	}
	r.agenda.Reset(shared, r.sets, &r.sampler, m.clusters, r.demands, key)
}

func (r *Runner) finish() *Result {
	r.agenda.Finish()
	result := &r.result
	result.Reading, result.Weight = *r.meter.Read(&r.model.measurable), r.script.Weight()
	result.Final, result.EndsEmpty = reuse.Emptied(result.Final), reuse.Emptied(result.EndsEmpty)
	for i := range r.sets {
		s, vms := &r.sets[i], r.sets[i].Fleet.Totals()
		wanted := !s.Deleted() && (s.Target() > 0 || s.Plan().FirstFleet() > 0)
		result.Final = append(result.Final, vms.Members...)
		result.EndsEmpty = append(result.EndsEmpty, branchless.OneIf(wanted && vms.Running == 0))
	}
	return result
}
