package sim

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// A windowSpec is what the rules that share a window have in common.
type windowSpec struct {
	aggregate engine.Aggregate
	ticks     int
}

// A gauge holds a set's recent samples of one quantity, and aggregates them
// over windows in constant time for each. It stores samples by position, so
// those that were taken too far ahead are simply taken again.
type gauge struct {
	probe
	sums     runningSums // for all its averages
	extremes []extremes  // one for each other window
	wires    []tripwire
}

// The gauges of a set.
const (
	cpuGauge = iota
	demandGauge
	numGauges
)

// A window is one of a gauge's.
type window struct {
	windowSpec
	extremes int // its index among the gauge's, unless it is an average
}

// A probe turns demand into a sample.
type probe struct {
	ceiling, gain float64
	missing       bool // then gain is 0
}

func (p probe) sample(demand float64) float64 {
	if demand > p.ceiling {
		return p.ceiling * p.gain
	}
	return demand * p.gain
}

// A tripwire wakes the autoscaler once sign × a window's aggregate is above level.
type tripwire struct {
	sign, level float64
	from        int       // the tick from which it is live
	extremes    *extremes // nil for an average
	// For an average, sign × the sum is the running sum that lies plus positions
	// back, less the one that lies minus positions back.
	plus, minus int
}

// maxFeed is the most samples that a gauge takes at once.
const maxFeed = 64

// A gaugeSpec lists the windows that a gauge needs.
type gaugeSpec struct {
	longestAverage int
	extremes       []windowSpec
}

// add makes room for a window, and returns it.
func (g *gaugeSpec) add(spec windowSpec) window {
	if spec.aggregate == engine.Average {
		g.longestAverage = max(g.longestAverage, spec.ticks)
	} else if !slices.Contains(g.extremes, spec) {
		g.extremes = append(g.extremes, spec)
	}
	return window{spec, slices.Index(g.extremes, spec)}
}

func (g *gauge) reset(spec *gaugeSpec) {
	g.probe, g.wires = probe{ceiling: math.Inf(1), gain: 1}, g.wires[:0]
	g.sums.reset(spec.longestAverage)
	g.extremes = resized(g.extremes, len(spec.extremes))
	for i, w := range spec.extremes {
		g.extremes[i].reset(w.ticks, w.aggregate)
	}
}

func (g *gauge) inUse() bool { return g.sums.longest > 0 || len(g.extremes) > 0 }

// arm sets a wire that trips once the reading of a full window passes level.
func (g *gauge) arm(w *window, upward bool, level float64, from int) {
	g.wires = resized(g.wires, len(g.wires)+1)
	wire := &g.wires[len(g.wires)-1]
	wire.from, wire.extremes, wire.sign, wire.plus, wire.minus = from, nil, 1, 0, w.ticks
	if !upward {
		wire.sign, wire.plus, wire.minus = -1, w.ticks, 0
	}
	if wire.level = wire.sign * level; w.aggregate == engine.Average {
		wire.level *= float64(w.ticks)
	} else {
		wire.extremes = &g.extremes[w.extremes]
	}
}

// feed takes a sample of each demand, the first on tick and at position. It
// returns the index of the first that trips a wire, or else len(demand).
func (g *gauge) feed(tick, position int, demand []float64) (quiet int) {
	if g.sums.longest > 0 {
		g.sums.feed(position, demand, g.probe)
	}
	for i := range g.extremes {
		g.extremes[i].feed(position, demand, g.probe)
	}
	sums, at, quiet := g.sums.sums, position-g.sums.origin, len(demand)
	for w := range g.wires {
		wire := &g.wires[w]
		i, level, plus, minus := max(0, wire.from-tick), wire.level, at-wire.plus, at-wire.minus
		if e := wire.extremes; e != nil {
			for i < quiet && wire.sign*e.at(position+i) <= level {
				i++
			}
		} else if i < quiet {
			i += firstAbove(sums[plus+i:plus+quiet], sums[minus+i:], level)
		}
		quiet = min(quiet, i)
	}
	return quiet
}

// firstAbove returns the first index at which plus less minus is above level, or else len(plus).
func firstAbove(plus, minus []float64, level float64) int {
	minus = minus[:len(plus)]
	for i := range plus {
		if plus[i]-minus[i] > level {
			return i
		}
	}
	return len(plus)
}

// reading returns the aggregate of the window that ends at position and holds
// so many samples, or NaN if it holds none.
func (g *gauge) reading(w *window, position, samples int) float64 {
	switch {
	case samples == 0:
		return math.NaN()
	case w.aggregate == engine.Average:
		return (g.sums.at(position) - g.sums.at(position-w.ticks)) / float64(samples)
	}
	return g.extremes[w.extremes].at(position)
}
