package window

import (
	"math"

	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/signal"
)

// A quantity is what the sampler takes on every tick.
type quantity int

const (
	// loadQuantity is the CPU of a ready VM, in percent. It is the same for all (A1).
	loadQuantity quantity = iota
	demandQuantity
	numQuantities
)

// A Sampler takes the samples tick by tick, once for all sets.
type Sampler struct {
	plan    *Plan
	board   *changes.Board
	demand  signal.Cursor
	readers []Reader
	// cpuReaders is how many of them have a rule on CPU.
	cpuReaders int

	histories [numQuantities]history
	wires     []tripwire
	buffer    [maxStride]float64
	// taken is the number of ticks sampled. Those skipped while nothing changed
	// never reached the histories.
	taken, skipped int
	trippedAt      int
	// supply is what the ready VMs could carry since tick suppliedAt. A unit of
	// demand is percentPerUnit of load, which has loadFactor in it.
	supply, percentPerUnit, loadFactor float64
	suppliedAt                         int
}

// Reset starts a run.
func (s *Sampler) Reset(p *Plan, board *changes.Board, demand signal.Cursor) {
	*s = Sampler{
		plan: p, board: board, demand: demand, histories: s.histories, loadFactor: 1,
		readers: reuse.Resized(s.readers, len(p.readers)), wires: reuse.Resized(s.wires, len(p.wires)),
	}
	for q := range s.histories {
		s.histories[q].reset(p.reaches[q])
	}
	for i := range s.wires {
		s.wires[i].reset(&p.wires[i])
	}
	for set := range s.readers {
		s.readers[set].reset(s, set)
		s.cpuReaders += branchless.OneIf(p.readers[set].readsCPU())
	}
}

// Reader returns that of a set.
func (s *Sampler) Reader(set int) *Reader { return &s.readers[set] }

// NextTick returns the first that has not been sampled.
func (s *Sampler) NextTick() int { return s.taken }

// IsRead reports whether any set has a rule.
func (s *Sampler) IsRead() bool { return s.plan.longestWindow() > 0 }

// SetSupply says how much demand the ready VMs can carry, from the next sample on.
func (s *Sampler) SetSupply(supply float64) {
	if supply == 0 {
		supply = 1e-100 // any demand at all saturates the VMs
	}
	s.supply, s.suppliedAt, s.percentPerUnit = supply, s.taken, 100*s.loadFactor/supply
}

// position returns where in the histories the next sample goes.
func (s *Sampler) position() int { return s.taken - s.skipped }

// arrived returns the position after the latest sample that autoscale can see.
func (s *Sampler) arrived() int { return max(1, s.position()-s.plan.delay) }

// Advance samples the ticks before end. It stops after one on which an armed
// rule may fire, and reports whether it did.
func (s *Sampler) Advance(end int) (tripped bool) {
	for s.IsRead() && s.taken < end {
		// What is sampled past a trip is wasted, and trips come in bursts, so the
		// stride grows with the time since the last.
		if s.sample(s.demandOnTicks(min(end-s.taken, maxStride, 16+2*(s.taken-s.trippedAt)))) {
			s.trippedAt = s.taken
			return true
		}
		if s.demand.Spacing != s.plan.frame.Tick {
			s.skipSteadyTicks(end - 1)
		}
	}
	s.taken = end
	return false
}

// sample takes the demand of the next ticks until one trips a wire, and reports whether one did.
func (s *Sampler) sample(demand []float64) (tripped bool) {
	if h := &s.histories[loadQuantity]; h.longest > 0 {
		h.take(s.position(), demand, s.supply, s.percentPerUnit)
	}
	if h := &s.histories[demandQuantity]; h.longest > 0 {
		h.take(s.position(), demand, math.Inf(1), 1)
	}
	end := s.taken + len(demand)
	for i := range s.wires {
		w := &s.wires[i]
		w.tripsOn = w.firstTrip(s, s.taken, end)
		if w.tripsOn < end {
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
func (s *Sampler) demandOnTicks(n int) []float64 {
	frame := &s.plan.frame
	if s.demand.Spacing == frame.Tick {
		return s.demand.Values[s.taken : s.taken+n]
	}
	now := frame.TimeOf(s.taken)
	s.demand.Seek(now)
	ahead := s.demand
	for i := range n {
		ahead.Seek(now)
		s.buffer[i], now = ahead.Value(), now+frame.Tick
	}
	return s.buffer[:n]
}

// skipSteadyTicks jumps toward tick limit while every window is full of one
// repeated sample, since then no reading can change.
func (s *Sampler) skipSteadyTicks(limit int) {
	frame := &s.plan.frame
	if s.demand.Until()-frame.TimeOf(s.taken) <= frame.Tick {
		return
	}
	steadySince := max(s.suppliedAt, frame.TicksBefore(s.demand.Since()))
	if s.taken-steadySince < s.plan.longestWindow() {
		return
	}
	limit = min(limit, frame.TicksBefore(s.demand.Until()))
	for i := range s.wires {
		w := &s.wires[i]
		limit = min(limit, w.review)
		if w.nearest.from >= s.taken {
			limit = min(limit, w.nearest.from)
		}
	}
	if limit > s.taken {
		s.taken, s.skipped = limit, s.skipped+limit-s.taken
	}
}
