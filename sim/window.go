package sim

import (
	"math"
	"math/bits"

	"github.com/zonesim/zonesim/engine"
)

// A windowSpec is what the rules that share a window have in common.
type windowSpec struct {
	cpu       bool // else it watches the demand
	aggregate engine.Aggregate
	ticks     int
}

// A window aggregates the last few samples in constant time, for any aggregate.
//
// Time is cut into blocks as long as the window, so the window always covers
// the tail of one block and the head of the next, and both are kept ready (van
// Herk's method). Nothing is subtracted, so no error builds up. All of it is
// stored by position, so samples taken too far ahead are simply taken again.
type window struct {
	windowSpec
	cells []cell // a ring, by position
	// A sample is min(demand, ceiling) × gain + offset.
	ceiling, gain, offset float64
	// above and below wake the autoscaler when the aggregate passes them.
	above, below tripwire
}

// A cell holds one sample, and the aggregates of its block up to it and after it.
type cell struct{ sample, head, tail float64 }

// A tripwire is a level, and the tick from which it is live.
type tripwire struct {
	level float64
	from  int
}

// maxFeed is the most samples that a window takes at once.
const maxFeed = 32

func (w *window) reset(spec windowSpec) {
	size := 1 << bits.Len(uint(2*spec.ticks+maxFeed))
	*w = window{windowSpec: spec, cells: resized(w.cells, size), ceiling: math.Inf(1), gain: 1}
	w.disarm()
	for i := range spec.ticks {
		w.cells[size-1-i].sample = w.nothing()
	}
}

func (w *window) disarm() {
	w.above, w.below = tripwire{math.Inf(1), math.MaxInt}, tripwire{math.Inf(-1), math.MaxInt}
}

// nothing returns the sample that leaves every aggregate as it is.
func (w *window) nothing() float64 {
	switch w.aggregate {
	case engine.Average:
		return 0
	case engine.Minimum:
		return math.Inf(1)
	default:
		return math.Inf(-1)
	}
}

// combine aggregates two runs of samples. For an average it gives the sum.
func combine(aggregate engine.Aggregate, older, newer float64) float64 {
	switch {
	case aggregate == engine.Average:
		return older + newer
	case aggregate == engine.Minimum:
		return min(older, newer)
	case aggregate == engine.Maximum:
		return max(older, newer)
	case newer < 0:
		return older
	}
	return newer
}

// feed takes a sample of each demand, the first on tick and at position. It stops
// at the first that trips a wire and returns its index, or else len(demand).
func (w *window) feed(tick, position int, demand []float64) int {
	cells, aggregate := w.cells, w.aggregate
	mask := len(cells) - 1
	head := cells[(position-1)&mask].head
	nextBlock := position + w.ticks - 1 - int(uint32(position+w.ticks-1)%uint32(w.ticks))
	for i, d := range demand {
		p := position + i
		if p == nextBlock {
			head, nextBlock = w.startBlock(p), p+w.ticks
		}
		if d > w.ceiling {
			d = w.ceiling
		}
		c, sample := &cells[p&mask], d*w.gain+w.offset
		head = combine(aggregate, head, sample)
		c.sample, c.head = sample, head
		value := combine(aggregate, cells[(p-w.ticks)&mask].tail, head)
		if value > w.above.level && tick+i >= w.above.from || value < w.below.level && tick+i >= w.below.from {
			return i
		}
	}
	return len(demand)
}

// startBlock works out the tails of the block before position, and returns an empty head.
func (w *window) startBlock(position int) float64 {
	cells, aggregate, nothing := w.cells, w.aggregate, w.nothing()
	mask, tail := len(cells)-1, nothing
	for p := position - 1; p >= position-w.ticks; p-- {
		c := &cells[p&mask]
		c.tail, tail = tail, combine(aggregate, c.sample, tail)
	}
	return nothing
}

// reading returns the aggregate of the window that ends at position and holds
// so many samples, or NaN if it holds none.
func (w *window) reading(position, samples int) float64 {
	mask := len(w.cells) - 1
	value := combine(w.aggregate, w.cells[(position-w.ticks)&mask].tail, w.cells[position&mask].head)
	switch {
	case samples == 0:
		return math.NaN()
	case w.aggregate == engine.Average:
		return value / float64(samples)
	}
	return value
}

// arm makes the window trip once a full window's reading passes level.
func (w *window) arm(upward bool, level float64, from int) {
	if w.aggregate == engine.Average {
		level *= float64(w.ticks)
	}
	if upward {
		w.above = tripwire{min(w.above.level, level), min(w.above.from, from)}
	} else {
		w.below = tripwire{max(w.below.level, level), min(w.below.from, from)}
	}
}
