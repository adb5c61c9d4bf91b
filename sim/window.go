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

// A window aggregates the last few samples, in constant time for each. It
// stores everything by position in rings, so samples that were taken too far
// ahead are simply taken again.
//
// An average is the difference of two running sums. For the other aggregates,
// time is cut into blocks as long as the window, which then always covers the
// tail of one block and the head of the next (van Herk's method).
type window struct {
	windowSpec
	sums   []float64
	blocks []cell
	// A sample is min(demand, ceiling) × gain, unless it is missing.
	ceiling, gain float64
	missing       bool
	// above and below wake the autoscaler when the aggregate passes them.
	above, below tripwire
}

// A cell holds one sample, and the aggregates of its block up to it and after it.
// They are kept as keys, of which the highest wins and 0 stands for no sample.
type cell struct{ sample, head, tail uint64 }

// A tripwire is a level, and the tick from which it is live.
type tripwire struct {
	level float64
	from  int
}

// maxFeed is the most samples that a window takes at once.
const maxFeed = 32

func (w *window) reset(spec windowSpec) {
	size := 1 << bits.Len(uint(2*spec.ticks+maxFeed))
	*w = window{windowSpec: spec, sums: w.sums, blocks: w.blocks, ceiling: math.Inf(1), gain: 1}
	if w.disarm(); spec.aggregate == engine.Average {
		w.sums = zeroed(w.sums, size)
	} else {
		w.blocks = zeroed(w.blocks, size)
	}
}

func (w *window) disarm() {
	w.above, w.below = tripwire{math.Inf(1), math.MaxInt}, tripwire{math.Inf(-1), math.MaxInt}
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

func (w *window) trips(value float64, tick int) bool {
	return value > w.above.level && tick >= w.above.from || value < w.below.level && tick >= w.below.from
}

func sample(demand, ceiling, gain float64) float64 {
	if demand > ceiling {
		demand = ceiling
	}
	return demand * gain
}

// feed takes a sample of each demand, the first on tick and at position. It stops
// at the first that trips a wire and returns its index, or else len(demand).
func (w *window) feed(tick, position int, demand []float64) int {
	if w.aggregate == engine.Average {
		return w.feedSums(tick, position, demand)
	}
	return w.feedBlocks(tick, position, demand)
}

func (w *window) feedSums(tick, position int, demand []float64) int {
	// Sums start again before they dwarf the window and round its digits away.
	const dwarfs = 1 << 14
	sums, mask, ticks := w.sums, len(w.sums)-1, w.ticks
	sum := sums[(position-1)&mask]
	if before := sums[(position-1-ticks)&mask]; before > dwarfs*(sum-before) {
		for p := position - 1 - ticks; p < position; p++ {
			sums[p&mask] -= before
		}
		sum -= before
	}
	ceiling, gain, above, below := w.ceiling, w.gain, w.above.level, w.below.level
	_ = sums[mask]
	for i, d := range demand {
		sum += sample(d, ceiling, gain)
		p := position + i
		sums[p&mask] = sum
		if value := sum - sums[(p-ticks)&mask]; (value > above || value < below) && w.trips(value, tick+i) {
			return i
		}
	}
	return len(demand)
}

func (w *window) feedBlocks(tick, position int, demand []float64) int {
	cells, mask, ticks := w.blocks, len(w.blocks)-1, w.ticks
	flip, present := w.flip(), -uint64(count(!w.missing))
	head := cells[(position-1)&mask].head
	nextBlock := position + ticks - 1 - int(uint32(position+ticks-1)%uint32(ticks))
	for i, d := range demand {
		p := position + i
		if p == nextBlock {
			var tail uint64
			for q := p - 1; q >= p-ticks; q-- {
				c := &cells[q&mask]
				c.tail, tail = tail, w.combine(c.sample, tail)
			}
			head, nextBlock = 0, p+ticks
		}
		c, key := &cells[p&mask], (math.Float64bits(sample(d, w.ceiling, w.gain))^flip)&present
		head = w.combine(head, key)
		c.sample, c.head = key, head
		if w.trips(math.Float64frombits(w.combine(cells[(p-ticks)&mask].tail, head)^flip), tick+i) {
			return i
		}
	}
	return len(demand)
}

// flip turns a sample's bits into its key and back. Samples are not negative,
// so their bits sort as they do, and for a minimum the order is reversed.
func (w *window) flip() uint64 {
	if w.aggregate == engine.Minimum {
		return math.MaxUint64
	}
	return 1 << 63
}

// reading returns the aggregate of the window that ends at position and holds
// so many samples, or NaN if it holds none.
func (w *window) reading(position, samples int) float64 {
	if samples == 0 {
		return math.NaN()
	}
	if w.aggregate == engine.Average {
		mask := len(w.sums) - 1
		return (w.sums[position&mask] - w.sums[(position-w.ticks)&mask]) / float64(samples)
	}
	mask := len(w.blocks) - 1
	return math.Float64frombits(w.combine(w.blocks[(position-w.ticks)&mask].tail, w.blocks[position&mask].head) ^ w.flip())
}

// combine returns the key of two runs of samples together.
func (w *window) combine(older, newer uint64) uint64 {
	if w.aggregate == engine.Last && newer != 0 {
		return newer
	}
	return max(older, newer)
}
