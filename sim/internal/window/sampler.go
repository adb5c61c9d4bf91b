package window

import (
	"math"

	"github.com/zonesim/zonesim/engine"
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

// A sampler takes the samples of one service, once for all its sets.
type sampler struct {
	group   *Samplers
	service int
	plan    *Plan
	board   *changes.Board
	demand  signal.Cursor
	// onTicks holds its value on each tick, unless it changes seldom.
	onTicks []float64
	readers []Reader
	// cpuReaders is how many of them have a rule on CPU.
	cpuReaders int

	histories [numQuantities]history
	wires     []*tripwire
	// Each wire is either a side of its quantity's fence, or scanned once the samples are taken.
	fences  [numQuantities]fence
	scanned []*tripwire
	// review is the first tick on which any wire is up for one.
	review int
	buffer [maxStride]float64

	// taken is the number of ticks sampled, of which only the latest stretch can be ahead
	// of the group's. Those skipped while nothing changed never reached the histories.
	taken, skipped int
	latest         stretch
	// tripsNext is set if the next tick is sampled too, and trips a wire.
	tripsNext bool
	// trippedAt is the tick after the latest trip, and gap how long after the one before that came.
	trippedAt, gap int
	// The gains have held since tick suppliedAt. That of the load has what the ready VMs can
	// carry for its ceiling, and for its factor the percentPerUnit of demand, times loadFactor.
	gains                      [numQuantities]gain
	percentPerUnit, loadFactor float64
	suppliedAt                 int
}

// A stretch says how some ticks were taken.
type stretch uint8

const (
	// settled ones are past, and what follows may differ from them.
	settled stretch = iota
	sampled
	skipped
)

func (s *sampler) reset(group *Samplers, service int, p *Plan, board *changes.Board, demand *signal.Curve, draws *signal.Draws) {
	*s = sampler{
		group: group, service: service, plan: p, board: board, demand: draws.Cursor(demand),
		histories: s.histories, loadFactor: 1, gap: 1, review: never,
		readers: reuse.Resized(s.readers, len(p.readers)), wires: reuse.Resized(s.wires, len(p.wires)), scanned: reuse.Emptied(s.scanned),
	}
	if p.HasRules() {
		s.onTicks = draws.OnTicks(demand, &p.frame)
	}
	s.gains[demandQuantity] = gain{math.Inf(1), 1}
	for q := range s.histories {
		s.histories[q].reset(p.reaches[q])
		s.fences[q] = fence{[numSides]*tripwire{noWire, noWire}, p.delay}
	}
	for i := range s.wires {
		if s.wires[i] == nil {
			s.wires[i] = new(tripwire)
		}
		w := s.wires[i]
		w.reset(&p.wires[i], &s.histories[p.wires[i].quantity])
		if side := &s.fences[w.quantity].wires[w.toward]; w.aggregate == engine.Average && *side == noWire {
			*side = w
		} else {
			s.scanned = append(s.scanned, w)
		}
	}
	for i := range s.readers {
		s.readers[i].reset(s, &p.readers[i])
		s.cpuReaders += branchless.OneIf(p.readers[i].readsCPU())
	}
}

// rewind takes back what was looked at ahead of time. It comes before any reading or change.
func (s *sampler) rewind() {
	if ahead := s.taken - s.group.taken; ahead > 0 {
		s.skipped -= ahead * branchless.OneIf(s.latest == skipped)
		s.taken -= ahead
		s.group.looked.Put(s.service, s.taken)
	}
	s.latest, s.tripsNext = settled, false
}

func (s *sampler) setSupply(supply float64) {
	if supply == 0 {
		supply = 1e-100 // any demand at all saturates the VMs
	}
	s.gains[loadQuantity].ceiling, s.percentPerUnit, s.suppliedAt = supply, 100/supply, s.taken
	s.setLoadFactor(s.loadFactor)
}

func (s *sampler) setLoadFactor(factor float64) {
	s.loadFactor, s.gains[loadQuantity].factor = factor, s.percentPerUnit*factor
}

// position returns where in the histories the next sample goes.
func (s *sampler) position() int { return s.taken - s.skipped }

// arrived returns the position after the latest sample that autoscale can see.
func (s *sampler) arrived() int { return max(1, s.position()-s.plan.delay) }

// lookAhead takes a stretch of ticks: those in which nothing can change, or else
// some of those before end, as far as the first that trips a wire.
func (s *sampler) lookAhead(end int) {
	if s.onTicks == nil && s.latest == sampled && s.skipSteadyTicks() {
		s.latest = skipped
		return
	}
	stride := min(end-s.taken, maxStride)
	if s.onTicks == nil || len(s.scanned) > 0 {
		// What these prepare past a trip is wasted, and trips come in bursts, so the
		// stride starts at the gap between the last two, and grows with the time since.
		stride = min(stride, min(16, s.gap)+2*(s.taken-s.trippedAt))
	}
	demand, quiet := s.demandOnTicks(stride), min(stride, s.review-s.taken)
	for q := range s.histories {
		h := &s.histories[q]
		if h.longest == 0 {
			continue
		}
		at := h.makeRoom(s.position(), stride)
		if h.readsSums {
			quiet = min(quiet, s.fences[q].takeSums(h, at, s.taken, demand, s.gains[q]))
		}
		if h.readsSamples {
			h.takeSamples(at, demand[:min(quiet+1, stride)], s.gains[q])
		}
	}
	end = s.taken + quiet
	for _, w := range s.scanned {
		end = w.firstTrip(s.taken, end, s.skipped+s.plan.delay)
	}
	s.taken, s.tripsNext, s.latest = end, end < s.taken+stride, sampled
}

// trip takes the next tick, and wakes the sets whose rules may fire on it.
func (s *sampler) trip() {
	s.review = never
	for _, w := range s.wires {
		w.check(s.board, s.taken, s.skipped+s.plan.delay)
		s.review = min(s.review, w.review)
	}
	s.taken++
	s.trippedAt, s.gap, s.tripsNext, s.latest = s.taken, s.taken-s.trippedAt, false, settled
}

// demandOnTicks returns the demand on each of the next n ticks.
func (s *sampler) demandOnTicks(n int) []float64 {
	if s.onTicks != nil {
		return s.onTicks[s.taken : s.taken+n]
	}
	return s.resample(n)
}

func (s *sampler) resample(n int) []float64 {
	s.demand.Seek(s.plan.frame.TimeOf(s.taken))
	ahead := s.demand // since some of these ticks may be taken back
	ahead.Sample(&s.plan.frame, s.taken, s.buffer[:n])
	return s.buffer[:n]
}

// skipSteadyTicks jumps ahead while every window is full of one repeated
// sample, since then no reading can change. It reports whether it did.
func (s *sampler) skipSteadyTicks() bool {
	frame := &s.plan.frame
	if s.demand.Until()-frame.TimeOf(s.taken) <= frame.Tick {
		return false
	}
	steadySince := max(s.suppliedAt, frame.TicksBefore(s.demand.Since()))
	if s.taken-steadySince < s.plan.longestWindow() {
		return false
	}
	limit := min(s.review, frame.TicksBefore(s.demand.Until()))
	for _, w := range s.wires {
		if w.nearest.from >= s.taken {
			limit = min(limit, w.nearest.from)
		}
	}
	if limit <= s.taken {
		return false
	}
	s.taken, s.skipped = limit, s.skipped+limit-s.taken
	return true
}
