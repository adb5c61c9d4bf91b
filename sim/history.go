package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
)

// A history holds the recent samples of one quantity, and aggregates any range
// of them. It stores samples by position, so those that were taken too far
// ahead are simply taken again.
type history struct {
	reach
	// samples[i] is the one at position origin + i, and sums[i] the sum up to it.
	samples, sums []float64
	origin        int
	// peaks holds, for each side, the extreme of every whole block of samples.
	peaks [numSides][]float64
}

// blockSize is also the most samples that a history takes at once.
const blockSize = 64

// A side is toward high values or toward low ones.
type side int

const (
	high side = iota
	low
	numSides
)

func sideOf(a engine.Aggregate) side { return side(count(a == engine.Minimum)) }

func (s side) sign() float64 { return float64(1 - 2*s) }

// extreme returns the value that lies furthest to the side, among first and rest.
func (s side) extreme(first float64, rest []float64) float64 {
	// Samples are not negative, so their bits sort as they do, without a branch.
	flip := -int64(s)
	best := int64(math.Float64bits(first)) ^ flip
	for _, value := range rest {
		best = max(best, int64(math.Float64bits(value))^flip)
	}
	return math.Float64frombits(uint64(best ^ flip))
}

func (h *history) reset(r reach) {
	blocks := 2*(r.longest/blockSize) + 8
	h.reach, h.samples, h.sums = r, resized(h.samples, blocks*blockSize), resized(h.sums, blocks*blockSize)
	for s := range h.peaks {
		h.peaks[s] = resized(h.peaks[s], blocks)
	}
	h.restart(0)
}

// restart forgets all samples, and expects the next at position.
func (h *history) restart(position int) { h.origin, h.sums[0] = position-1, 0 }

// copy takes the samples of another history in [from, to), times a factor.
func (h *history) copy(other *history, from, to int, factor float64) {
	for ; from < to; from += blockSize {
		h.take(from, other.samples[from-other.origin:min(from+blockSize, to)-other.origin], math.Inf(1), factor)
	}
}

// take stores min(demand, ceiling) × gain for each demand, from position on.
func (h *history) take(position int, demand []float64, ceiling, gain float64) {
	if position-h.origin+len(demand) > len(h.sums) {
		h.slide(position)
	}
	at := position - h.origin
	sum, sums, samples := h.sums[at-1], h.sums[at:][:len(demand)], h.samples[at:][:len(demand)]
	for i, d := range demand {
		if d > ceiling {
			d = ceiling
		}
		sum += d * gain
		samples[i], sums[i] = d*gain, sum
	}
	if block := at / blockSize; h.longestExtreme > blockSize && (at+len(demand))/blockSize > block {
		whole := h.samples[block*blockSize:][:blockSize]
		for s := range numSides {
			h.peaks[s][block] = s.extreme(whole[0], whole)
		}
	}
}

// slide drops the blocks that no window from position on can reach. The sums
// start over, so rounding cannot build up.
func (h *history) slide(position int) {
	end := position - h.origin
	blocks := (end - h.longest - 1) / blockSize
	start := blocks * blockSize
	dropped := h.sums[start]
	for i, sum := range h.sums[start:end] {
		h.sums[i] = sum - dropped
	}
	copy(h.samples, h.samples[start:end])
	for _, peaks := range &h.peaks {
		copy(peaks, peaks[blocks:])
	}
	h.origin += start
}

// over aggregates the samples in [from, to), of which there must be one. For
// an average it returns their sum.
func (h *history) over(a engine.Aggregate, from, to int) float64 {
	from, to = from-h.origin, to-h.origin
	switch a {
	case engine.Average:
		return h.sums[to-1] - h.sums[from-1]
	case engine.Last:
		return h.samples[to-1]
	}
	s, best := sideOf(a), h.samples[from]
	if first, last := from/blockSize+1, to/blockSize; first < last {
		best = s.extreme(s.extreme(best, h.samples[from:first*blockSize]), h.peaks[s][first:last])
		from = last * blockSize
	}
	return s.extreme(best, h.samples[from:to])
}

// firstPast returns the first position in [from, to) at which toward.sign() ×
// the aggregate of the window that ends there is above level, or else to.
func (h *history) firstPast(w window, toward side, level float64, from, to int) int {
	from, to = from-h.origin, to-h.origin
	switch {
	case w.aggregate == engine.Average:
		newest, oldest := h.sums[from:to], h.sums[from-w.ticks:to-w.ticks]
		if toward == low {
			newest, oldest = oldest, newest
		}
		from += firstGapAbove(newest, oldest, level*float64(w.ticks))
	case toward == sideOf(w.aggregate):
		// One sample that is past the level is enough.
		if oldest := from + 1 - w.ticks; h.lastPast(toward, level, oldest, from) < oldest {
			from += firstAbove(h.samples[from:to], toward.sign(), level)
		}
	default:
		// Every sample must be past it, so the latest that is not rules out each window that holds it.
		for bar := math.Nextafter(-level, math.Inf(-1)); from < to; {
			next := h.lastPast(sideOf(w.aggregate), bar, from+1-w.ticks, from+1) + w.ticks
			if next == from {
				break
			}
			from = min(next, to)
		}
	}
	return from + h.origin
}

// lastPast returns the last index in [from, to) whose sample is past level, or else from - 1.
func (h *history) lastPast(toward side, level float64, from, to int) int {
	sign, i := toward.sign(), to-1
	for ; i >= from && sign*h.samples[i] <= level; i-- {
		for i-blockSize >= from && i%blockSize == 0 && sign*h.peaks[toward][i/blockSize-1] <= level {
			i -= blockSize
		}
	}
	return i
}

func firstAbove(values []float64, sign, level float64) int {
	for i, value := range values {
		if sign*value > level {
			return i
		}
	}
	return len(values)
}

func firstGapAbove(plus, minus []float64, level float64) int {
	minus = minus[:len(plus)]
	for i := range plus {
		if plus[i]-minus[i] > level {
			return i
		}
	}
	return len(plus)
}
