package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
)

// A quantity is what the sampler takes on every tick.
type quantity int

const (
	// loadQuantity is the CPU of a ready VM, in percent. It is the same for all (A1).
	loadQuantity quantity = iota
	demandQuantity
	numQuantities
)

// A sampler takes the metric samples tick by tick, once for all sets (A1).
type sampler struct {
	demand    cursor
	histories [numQuantities]history
	wires     []tripwire
	buffer    [maxStride]float64
	// taken is the number of ticks sampled. Those skipped while nothing changed
	// never reached the histories.
	taken, skipped int
	trippedAt      int
	// delay is how many ticks a sample takes to reach autoscale (A2).
	delay int
	// serves is what the ready VMs could carry at servingRevision tunedTo, since tick tunedAt.
	serves, percentPerUnit float64
	tunedTo, tunedAt       int
	loadFactor             float64 // by which the load is scaled
	// changed lists the sets whose ready or idle VMs have changed since then.
	changed roster
}

func (r *Runner) resetSampler() {
	s, m := &r.sampler, r.model
	for q := range s.histories {
		s.histories[q].reset(m.reaches[q])
	}
	s.wires = resized(s.wires, len(m.wires))
	for i := range s.wires {
		s.wires[i].reset(&m.wires[i])
	}
	s.changed, s.delay = roster{}, m.delay
	s.taken, s.skipped, s.trippedAt, s.tunedTo, s.loadFactor = 0, 0, 0, -1, 1
	if m.demand != nil {
		s.demand = r.luck.cursor(m.demand)
	}
}

// position returns where in the histories the next sample goes.
func (s *sampler) position() int { return s.taken - s.skipped }

// arrived returns the position after the latest sample that autoscale can see.
func (s *sampler) arrived() int { return max(1, s.position()-s.delay) }

// nextBusyTick samples the ticks before until, and stops at the first on which
// a controller has work.
func (r *Runner) nextBusyTick(until engine.Seconds) (tick int, found bool) {
	s, m := &r.sampler, r.model
	if engine.Seconds(s.taken)*m.Tick >= until {
		return 0, false
	}
	if m.longestWindow() > 0 && s.tunedTo != r.servingRevision {
		r.tuneSampler()
	}
	r.wakeWaiters(s.taken, NoSet)
	tick, _ = r.agenda.first()
	end := tick + 1
	if engine.Seconds(tick)*m.Tick >= until {
		end = m.ticksBefore(until)
	}
	for m.longestWindow() > 0 && s.taken < end {
		// What is sampled past a trip is wasted, and trips come in bursts, so the
		// stride grows with the time since the last.
		if s.sample(r.demandOnTicks(min(end-s.taken, maxStride, 16+2*(s.taken-s.trippedAt)))) {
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

// sample takes the demand of the next ticks until one trips a wire, and reports whether one did.
func (s *sampler) sample(demand []float64) (tripped bool) {
	if h := &s.histories[loadQuantity]; h.longest > 0 {
		h.take(s.position(), demand, s.serves, s.percentPerUnit)
	}
	if h := &s.histories[demandQuantity]; h.longest > 0 {
		h.take(s.position(), demand, math.Inf(1), 1)
	}
	end := s.taken + len(demand)
	for i := range s.wires {
		w := &s.wires[i]
		if w.tripsOn = w.firstTrip(s, s.taken, end); w.tripsOn < end {
			end, tripped = w.tripsOn+1, true
		}
	}
	s.taken = end
	for i := 0; i < len(s.wires) && tripped; i++ {
		if w := &s.wires[i]; w.tripsOn < end {
			w.trip(s, end-1)
		}
	}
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
	if s.taken-steadySince < m.longestWindow() {
		return
	}
	limit = min(limit, m.ticksBefore(s.demand.until()))
	for i := range s.wires {
		w := &s.wires[i]
		if limit = min(limit, w.review); w.nearest.from >= s.taken {
			limit = min(limit, w.nearest.from)
		}
	}
	if limit > s.taken {
		s.taken, s.skipped = limit, s.skipped+limit-s.taken
	}
}

// tuneSampler works out how demand now turns into load, and that into each set's CPU.
func (r *Runner) tuneSampler() {
	s := &r.sampler
	s.tunedTo, s.tunedAt = r.servingRevision, s.taken
	if s.serves, _ = r.serving(); s.serves == 0 {
		s.serves = 1e-100 // any demand at all saturates the VMs
	}
	for i := range s.changed.drain {
		if set := &r.sets[i]; set.model.readsCPU() {
			set.gaugeCPU()
		}
	}
	s.percentPerUnit = 100 * s.loadFactor / s.serves
}
