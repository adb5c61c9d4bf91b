package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
)

// A sampler takes the metric samples of all sets, tick by tick (A1).
type sampler struct {
	demand cursor
	gauges []liveGauge
	buffer [maxFeed]float64
	// taken is the number of ticks sampled. Those skipped while nothing changed
	// never reached the windows, whose position is therefore taken - skipped.
	taken, skipped int
	trippedAt      int
	// tunedTo is the servingRevision that the windows sample, since tick tunedAt.
	tunedTo, tunedAt int
}

// A liveGauge is a gauge that some rule reads.
type liveGauge struct {
	*gauge
	set *set
	cpu bool
	// atFullLoad is the CPU of so many ready and idle VMs when they are saturated.
	atFullLoad  float64
	ready, idle int
}

func (r *Runner) resetSampler() {
	s := &r.sampler
	s.gauges = s.gauges[:0]
	for i := range r.sets {
		for kind := range numGauges {
			if g := &r.sets[i].autoscaler.gauges[kind]; g.inUse() {
				s.gauges = append(s.gauges, liveGauge{gauge: g, set: &r.sets[i], cpu: kind == cpuGauge, ready: -1})
			}
		}
	}
	s.taken, s.skipped, s.trippedAt, s.tunedTo = 0, 0, 0, -1
	if r.model.demand != nil {
		s.demand = r.luck.cursor(r.model.demand)
	}
}

// nextBusyTick samples the ticks before until, and stops at the first on which
// a controller has work.
func (r *Runner) nextBusyTick(until engine.Seconds) (tick int, found bool) {
	s, m := &r.sampler, r.model
	if engine.Seconds(s.taken)*m.Tick >= until {
		return 0, false
	}
	if m.longestWindow > 0 && s.tunedTo != r.servingRevision {
		r.tuneGauges()
	}
	tick = math.MaxInt32
	for i := range r.sets {
		tick = min(tick, r.sets[i].nextLook())
	}
	tick = max(tick, s.taken)
	end := tick + 1
	if engine.Seconds(tick)*m.Tick >= until {
		end = m.ticksBefore(until)
	}
	for m.longestWindow > 0 && s.taken < end {
		// What is sampled past a trip is wasted, and trips come in bursts, so the
		// stride grows with the time since the last.
		if r.sample(min(end-s.taken, maxFeed, 12+2*(s.taken-s.trippedAt))) {
			s.trippedAt = s.taken
			return s.taken - 1, true
		}
		if m.demand.spacing != m.Tick {
			r.skipSteadyTicks(end - 1)
		}
	}
	s.taken = end
	return tick, tick < end
}

// sample takes up to n ticks, and reports whether the last tripped a wire.
func (r *Runner) sample(n int) (tripped bool) {
	s := &r.sampler
	demand := r.demandOnTicks(n)
	for _, g := range s.gauges {
		if at := g.feed(s.taken, s.taken-s.skipped, demand); at < len(demand) {
			demand, tripped = demand[:at+1], true
			g.set.look, g.set.autoscaler.asleepUntil = min(g.set.look, s.taken+at), 0
		}
	}
	s.taken += len(demand)
	return tripped
}

// demandOnTicks returns the demand on each of the next n ticks.
func (r *Runner) demandOnTicks(n int) []float64 {
	s := &r.sampler
	if r.model.demand.spacing == r.model.Tick {
		return s.demand.values[s.taken : s.taken+n]
	}
	now := engine.Seconds(s.taken) * r.model.Tick
	s.demand.seek(now)
	ahead := s.demand
	for i := range n {
		ahead.seek(now)
		s.buffer[i], now = ahead.values[ahead.i], now+r.model.Tick
	}
	return s.buffer[:n]
}

// skipSteadyTicks jumps toward tick limit while every window is full of one
// repeated sample, since then no reading can change.
func (r *Runner) skipSteadyTicks(limit int) {
	s, m := &r.sampler, r.model
	if s.demand.until()-engine.Seconds(s.taken)*m.Tick <= m.Tick {
		return
	}
	steadySince := max(s.tunedAt, m.ticksBefore(engine.Seconds(s.demand.at[s.demand.i])))
	if s.taken-steadySince < m.longestWindow {
		return
	}
	limit = min(limit, m.ticksBefore(s.demand.until()))
	for _, g := range s.gauges {
		for _, wire := range g.wires {
			if wire.from >= s.taken {
				limit = min(limit, wire.from)
			}
		}
	}
	if limit > s.taken {
		s.taken, s.skipped = limit, s.skipped+limit-s.taken
	}
}

// tuneGauges tells the CPU gauges how demand now turns into load.
func (r *Runner) tuneGauges() {
	s := &r.sampler
	s.tunedTo, s.tunedAt = r.servingRevision, s.taken
	serves, _ := r.serving()
	if serves == 0 {
		serves = 1e-100 // any demand at all saturates the VMs
	}
	perUnit := 1 / serves
	for i := range s.gauges {
		g := &s.gauges[i]
		if !g.cpu {
			continue
		}
		if g.ready != g.set.ready || g.idle != g.set.idle {
			g.recount(s.taken)
		}
		g.ceiling, g.gain = serves, g.atFullLoad*perUnit
	}
}

func (g *liveGauge) recount(tick int) {
	g.ready, g.idle, g.atFullLoad = g.set.ready, g.set.idle, 0
	if g.missing = g.ready+g.idle == 0; !g.missing {
		g.atFullLoad = engine.CPUAtFullLoad(g.ready, g.idle)
	}
	if g.set.autoscaler.setBlind(g.missing, tick) {
		g.set.wake()
	}
}
