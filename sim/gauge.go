package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
)

// A windowSpec is what the rules that share a window have in common.
type windowSpec struct {
	aggregate engine.Aggregate
	ticks     int
}

// A gauge holds a set's recent samples of one quantity, and the windows that
// aggregate them in constant time for each. It stores samples by position, so
// those that were taken too far ahead are simply taken again.
type gauge struct {
	probe
	sums    runningSums // for all its averages
	windows []window
}

// The gauges of a set.
const (
	cpuGauge = iota
	demandGauge
	numGauges
)

type window struct {
	windowSpec
	extremes extremes // unless it is an average
	// above and below wake the autoscaler when the aggregate passes them.
	above, below tripwire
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

// A tripwire is a level, and the tick from which it is live.
type tripwire struct {
	level float64
	from  int
}

// maxFeed is the most samples that a gauge takes at once.
const maxFeed = 64

func (g *gauge) reset(specs []windowSpec) {
	g.probe, g.windows = probe{ceiling: math.Inf(1), gain: 1}, resized(g.windows, len(specs))
	longest := 0
	for i, spec := range specs {
		w := &g.windows[i]
		if w.windowSpec = spec; spec.aggregate == engine.Average {
			longest = max(longest, spec.ticks)
		} else {
			w.extremes.reset(spec.ticks, spec.aggregate)
		}
	}
	g.sums.reset(longest)
	g.disarm()
}

func (g *gauge) disarm() {
	for i := range g.windows {
		w := &g.windows[i]
		w.above.level, w.above.from, w.below.level, w.below.from = math.MaxFloat64, math.MaxInt, -math.MaxFloat64, math.MaxInt
	}
}

// arm makes the window trip once a full window's reading passes level.
func (w *window) arm(upward bool, level float64, from int) {
	if w.aggregate == engine.Average {
		level *= float64(w.ticks)
	}
	wire := &w.below
	if upward {
		wire = &w.above
	}
	if wire.from = min(wire.from, from); upward == (level < wire.level) {
		wire.level = level
	}
}

// nextLiveWire returns the first tick from the given one on at which a wire goes live.
func (g *gauge) nextLiveWire(tick int) int {
	next := math.MaxInt
	for i := range g.windows {
		for _, from := range [...]int{g.windows[i].above.from, g.windows[i].below.from} {
			if from >= tick {
				next = min(next, from)
			}
		}
	}
	return next
}

// feed takes a sample of each demand, the first on tick and at position. It
// returns the index of the first that trips a wire, or else len(demand).
func (g *gauge) feed(tick, position int, demand []float64) int {
	if g.sums.longest > 0 {
		g.sums.feed(position, demand, g.probe)
	}
	quiet := len(demand)
	for i := range g.windows {
		w := &g.windows[i]
		if w.aggregate != engine.Average {
			w.extremes.feed(position, demand[:min(quiet+1, len(demand))], g.probe)
		}
		if from := max(0, w.above.from-tick); from < quiet {
			quiet = from + g.firstBeyond(w, position+from, quiet-from, w.above.level, +1)
		}
		if from := max(0, w.below.from-tick); from < quiet {
			quiet = from + g.firstBeyond(w, position+from, quiet-from, w.below.level, -1)
		}
	}
	return quiet
}

// firstBeyond returns the first of n positions at which a window is above a
// level, or with a direction of -1 below it; or else n.
func (g *gauge) firstBeyond(w *window, position, n int, level, direction float64) int {
	if w.aggregate != engine.Average {
		for i := range n {
			if direction*w.extremes.at(position+i) > direction*level {
				return i
			}
		}
		return n
	}
	at := position - g.sums.origin
	plus, minus := g.sums.sums[at:at+n], g.sums.sums[at-w.ticks:at-w.ticks+n]
	if direction < 0 {
		plus, minus, level = minus, plus, -level
	}
	minus = minus[:len(plus)]
	for i, sum := range plus {
		if sum-minus[i] > level {
			return i
		}
	}
	return n
}

// reading returns the aggregate of the window that ends at position and holds
// so many samples, or NaN if it holds none.
func (g *gauge) reading(w *window, position, samples int) float64 {
	switch {
	case samples == 0:
		return math.NaN()
	case w.aggregate == engine.Average:
		return (g.sums.from(position)[0] - g.sums.from(position - w.ticks)[0]) / float64(samples)
	}
	return w.extremes.at(position)
}
