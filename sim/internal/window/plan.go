// Package window keeps the samples that autoscale rules read (A1, A2). Load is
// sampled once for all sets of a service, and a set hears of it only when one of its rules
// may fire. [Samplers.Advance] takes samples, and a set's [Reader] reads and arms.
package window

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/clock"
)

// A window is what a rule aggregates: the latest ticks of a quantity.
type window struct {
	quantity  quantity
	aggregate engine.Aggregate
	ticks     int
}

// A reach is the most ticks of a quantity that rules look back, delay included,
// and the longest windows that take a maximum or a minimum.
type reach struct {
	longest        int
	longestExtreme [numSides]int
	// Averages read the sums of samples, and the other aggregates the samples themselves.
	readsSums, readsSamples bool
}

type reaches [numQuantities]reach

func (all *reaches) reachBack(w window, delay int) {
	r := &all[w.quantity]
	r.longest = max(r.longest, w.ticks+delay)
	r.readsSums, r.readsSamples = r.readsSums || w.aggregate == engine.Average, r.readsSamples || w.aggregate != engine.Average
	if w.aggregate == engine.Minimum || w.aggregate == engine.Maximum {
		r.longestExtreme[sideOf(w.aggregate)] = max(r.longestExtreme[sideOf(w.aggregate)], w.ticks)
	}
}

func (all *reaches) longestWindow() int {
	return max(all[loadQuantity].longest, all[demandQuantity].longest)
}

func (all *reaches) readsCPU() bool { return all[loadQuantity].longest > 0 }

// A wireSpec is what the rules that share a tripwire have in common.
type wireSpec struct {
	window
	toward side
}

// A Rule is the window that an autoscale rule reads, and its place on a tripwire.
type Rule struct {
	window
	wire, watch int
}

// A Plan is what the rules of one service's sets read, worked out once for all runs.
type Plan struct {
	frame clock.Frame
	ticks int // of the run
	delay int // the ticks that a sample takes to reach autoscale
	reaches
	wires   []wirePlan
	readers []readerPlan
}

type wirePlan struct {
	wireSpec
	watches int
}

type readerPlan struct {
	set int
	reaches
	// watches lists the set's places on each tripwire. Its profiles take turns, so they share them.
	watches map[int][]int
}

// NewPlan returns one as yet without rules.
func NewPlan(frame clock.Frame, delay engine.Seconds) *Plan {
	return &Plan{frame: frame, ticks: frame.TicksBefore(frame.Duration), delay: frame.TicksBefore(delay)}
}

// HasRules reports whether anything is to be sampled.
func (p *Plan) HasRules() bool { return p.readers != nil }

// AddProfile gives each rule of one of a set's profiles its window and its watch. Sets are added one after another.
func (p *Plan) AddProfile(set int, rules []engine.Rule) (windows []Rule) {
	if len(p.readers) == 0 || p.readers[len(p.readers)-1].set != set {
		p.readers = append(p.readers, readerPlan{set: set, watches: map[int][]int{}})
	}
	reader, taken := &p.readers[len(p.readers)-1], map[int]int{}
	for _, rule := range rules {
		w := window{demandQuantity, rule.Aggregate, p.frame.TicksBefore(rule.Window)}
		if rule.Metric == engine.CPU {
			w.quantity = loadQuantity
		}
		p.reachBack(w, p.delay)
		reader.reachBack(w, p.delay)
		wire := p.wireFor(w, side(branchless.OneIf(!rule.Operator.Upward())))
		if taken[wire] == len(reader.watches[wire]) {
			reader.watches[wire] = append(reader.watches[wire], p.wires[wire].watches)
			p.wires[wire].watches++
		}
		windows = append(windows, Rule{w, wire, reader.watches[wire][taken[wire]]})
		taken[wire]++
	}
	return windows
}

func (p *Plan) wireFor(w window, toward side) int {
	if w.aggregate == engine.Last {
		// While no sample is missing, the last is the extreme of one tick.
		w.aggregate, w.ticks = [numSides]engine.Aggregate{high: engine.Maximum, low: engine.Minimum}[toward], 1
	}
	spec := wireSpec{w, toward}
	i := slices.IndexFunc(p.wires, func(wire wirePlan) bool { return wire.wireSpec == spec })
	if i < 0 {
		i, p.wires = len(p.wires), append(p.wires, wirePlan{wireSpec: spec})
	}
	return i
}
