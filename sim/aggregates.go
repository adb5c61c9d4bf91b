package sim

import (
	"math"
	"math/bits"

	"github.com/zonesim/zonesim/engine"
)

// runningSums gives the sum over any window as the difference of two of them.
type runningSums struct {
	// sums[i] is the sum up to position origin + i.
	sums            []float64
	origin, longest int
}

func (r *runningSums) reset(longest int) {
	r.sums, r.origin, r.longest = resized(r.sums, 4*longest+3*maxFeed), -longest-1, longest
	clear(r.sums[:longest+1])
}

func (r *runningSums) at(position int) float64 { return r.sums[position-r.origin] }

func (r *runningSums) feed(position int, demand []float64, p probe) {
	if position-r.origin+len(demand) > len(r.sums) {
		r.slide(position)
	}
	sum, sums := r.at(position-1), r.sums[position-r.origin:][:len(demand)]
	for i, d := range demand {
		sum += p.sample(d)
		sums[i] = sum
	}
}

// slide drops what no window from position on can reach. The sums start over,
// so rounding cannot build up.
func (r *runningSums) slide(position int) {
	kept := r.sums[position-r.origin-r.longest-1 : position-r.origin]
	dropped := kept[0]
	for i, sum := range kept {
		r.sums[i] = sum - dropped
	}
	r.origin = position - r.longest - 1
}

// extremes gives the highest, the lowest or the latest sample of a window. Time
// is cut into blocks as long as the window, which then always covers the tail
// of one block and the head of the next (van Herk's method).
type extremes struct {
	cells []cell // a ring, by position
	ticks int
	// flip turns a sample's bits into its key, and back. Samples are not negative,
	// so their bits sort as they do; for a minimum the order is reversed.
	flip       uint64
	latestWins bool
}

// A cell holds the keys of one sample, and of its block up to it and after it.
// The highest key wins, and 0 stands for no sample.
type cell struct{ sample, head, tail uint64 }

func (e *extremes) reset(ticks int, aggregate engine.Aggregate) {
	*e = extremes{zeroed(e.cells, 1<<bits.Len(uint(2*ticks+maxFeed))), ticks, 1 << 63, aggregate == engine.Last}
	if aggregate == engine.Minimum {
		e.flip = math.MaxUint64
	}
}

// combine returns the key of two runs of samples together.
func (e *extremes) combine(older, newer uint64) uint64 {
	if e.latestWins && newer != 0 {
		return newer
	}
	return max(older, newer)
}

func (e *extremes) feed(position int, demand []float64, p probe) {
	cells, mask, ticks, present := e.cells, len(e.cells)-1, e.ticks, -uint64(count(!p.missing))
	head := cells[(position-1)&mask].head
	nextBlock := position + ticks - 1 - int(uint32(position+ticks-1)%uint32(ticks))
	for i, d := range demand {
		at := position + i
		if at == nextBlock {
			var tail uint64
			for before := at - 1; before >= at-ticks; before-- {
				c := &cells[before&mask]
				c.tail, tail = tail, e.combine(c.sample, tail)
			}
			head, nextBlock = 0, at+ticks
		}
		c, key := &cells[at&mask], (math.Float64bits(p.sample(d))^e.flip)&present
		head = e.combine(head, key)
		c.sample, c.head = key, head
	}
}

func (e *extremes) at(position int) float64 {
	mask := len(e.cells) - 1
	return math.Float64frombits(e.combine(e.cells[(position-e.ticks)&mask].tail, e.cells[position&mask].head) ^ e.flip)
}
