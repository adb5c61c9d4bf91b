package sim

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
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
}

type reaches [numQuantities]reach

func (all *reaches) reachBack(w window, delay int) {
	r := &all[w.quantity]
	if r.longest = max(r.longest, w.ticks+delay); w.aggregate == engine.Minimum || w.aggregate == engine.Maximum {
		r.longestExtreme[sideOf(w.aggregate)] = max(r.longestExtreme[sideOf(w.aggregate)], w.ticks)
	}
}

func (all *reaches) longestWindow() int {
	return max(all[loadQuantity].longest, all[demandQuantity].longest)
}

func (all *reaches) readsCPU() bool { return all[loadQuantity].longest > 0 }

// A ruleWindow is the window that a rule reads, and its place on a tripwire.
type ruleWindow struct {
	window
	wire, watch int
}

// A wireSpec is what the rules that share a tripwire have in common.
type wireSpec struct {
	window
	toward side
}

type wireModel struct {
	wireSpec
	watches int
}

// compileRules gives each rule of one profile its window and its watch.
func (m *Model) compileRules(set *setModel, rules []engine.Rule) (windows []ruleWindow) {
	taken := map[int]int{}
	for _, rule := range rules {
		w := window{demandQuantity, rule.Aggregate, m.ticksBefore(rule.Window)}
		if rule.Metric == engine.CPU {
			w.quantity = loadQuantity
		}
		m.reachBack(w, m.delay)
		set.reachBack(w, m.delay)
		wire := m.wireFor(w, side(count(!rule.Operator.Upward())))
		if taken[wire] == len(set.watches[wire]) {
			set.watches[wire] = append(set.watches[wire], m.wires[wire].watches)
			m.wires[wire].watches++
		}
		windows = append(windows, ruleWindow{w, wire, set.watches[wire][taken[wire]]})
		taken[wire]++
	}
	return windows
}

func (m *Model) wireFor(w window, toward side) int {
	if w.aggregate == engine.Last {
		// While no sample is missing, the last is the extreme of one tick.
		w.aggregate, w.ticks = [numSides]engine.Aggregate{high: engine.Maximum, low: engine.Minimum}[toward], 1
	}
	spec := wireSpec{w, toward}
	i := slices.IndexFunc(m.wires, func(wire wireModel) bool { return wire.wireSpec == spec })
	if i < 0 {
		i, m.wires = len(m.wires), append(m.wires, wireModel{wireSpec: spec})
	}
	return i
}
