package window

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A Reader is one set's view of the samples.
type Reader struct {
	sampler *sampler
	plan    *readerPlan
	gauges  [numQuantities]gauge
	// settledAt is the tick from which no window reaches back to when the set lost or regained its samples.
	settledAt int
	armed     []armedRule
}

// An armedRule is a rule that waits for its reading to pass a level.
type armedRule struct {
	*Rule
	level float64
	from  int
}

func (r *Reader) reset(s *sampler, p *readerPlan) {
	r.sampler, r.plan = s, p
	for q := range r.gauges {
		r.gauges[q].reset(&s.histories[q], r.plan.reaches[q])
	}
	r.settledAt, r.armed = 0, reuse.Emptied(r.armed)
}

// Read returns the aggregate of a rule's window on the latest tick, or NaN if it has no sample.
func (r *Reader) Read(rule *Rule) float64 {
	return r.gauges[rule.quantity].read(&rule.window, r.sampler.arrived())
}

// Settled reports whether Arm can be relied on from a tick on. Until then the set must read on every tick.
func (r *Reader) Settled(tick int) bool { return tick >= r.settledAt }

// IsFull reports whether the run is old enough on a tick to fill a rule's window, as it must be for Arm.
func (r *Reader) IsFull(rule *Rule, tick int) bool { return tick+1 >= rule.ticks+r.sampler.plan.delay }

// Arm has changes.Readings announced on each tick, from the given one on, on which the
// rule's reading has passed a level in the direction of its operator. It may also be announced in vain.
func (r *Reader) Arm(rule *Rule, level float64, from int) {
	r.armed = append(r.armed, armedRule{rule, level, from})
	r.setWire(&r.armed[len(r.armed)-1])
}

// Disarm takes back every Arm. On each tick it must come before Read and Arm.
func (r *Reader) Disarm() {
	r.sampler.rewind()
	for _, rule := range r.armed {
		r.sampler.wires[rule.wire].disarm(rule.watch)
	}
	r.armed = r.armed[:0]
}

func (r *Reader) setWire(rule *armedRule) {
	s := r.sampler
	wire := s.wires[rule.wire]
	wire.arm(rule.watch, r.plan.set, r.gauges[rule.quantity].sharedLevel(rule.level, &wire.wireSpec, s.position()-s.plan.delay), rule.from)
}

// SetVMs says how many of the set's VMs are ready, and how many booted but
// unhealthy, from the next sample on (A1).
func (r *Reader) SetVMs(ready, idle int) {
	if !r.plan.readsCPU() {
		return
	}
	s, g := r.sampler, &r.gauges[loadQuantity]
	s.rewind()
	s.suppliedAt = s.taken
	factor, blind := 0.0, ready+idle == 0
	if !blind {
		factor = engine.CPUAtFullLoad(ready, idle) * engine.Percent
	}
	if s.cpuReaders == 1 {
		s.setLoadFactor(factor) // with nobody to share them, the samples may as well be the set's
		factor = 1
	}
	if blind != g.blind {
		r.settledAt = s.taken + r.plan.longestWindow() - 1
		s.board.Announce(r.plan.set, changes.Readings)
	} else if factor == g.factor {
		return
	}
	g.change(s.position(), factor, blind)
	for i := range r.armed {
		r.setWire(&r.armed[i])
	}
}
