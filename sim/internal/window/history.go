package window

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A history holds the recent samples of one quantity, and aggregates any range
// of them. It stores samples by position, so those that were taken too far
// ahead are simply taken again.
type history struct {
	reach
	// samples[i] is the one at position origin + i, and sums[i] the sum up to it.
	// Each is kept up only if the reach says that a rule reads it.
	samples, sums []float64
	origin        int
	peaks         [numSides]peaks
}

// maxStride is the most samples that a history takes at once.
const maxStride = 128

func (h *history) reset(r reach) {
	size := 2*r.longest + 4*maxStride
	h.reach, h.samples, h.sums = r, reuse.Resized(h.samples, size), reuse.Resized(h.sums, size)
	for s := range h.peaks {
		h.peaks[s].reset(h.samples, r.longestExtreme[s])
	}
	h.restart(0)
}

// restart forgets all samples, and expects the next at position. It leaves room before that for a fence to look back into.
func (h *history) restart(position int) { h.origin, h.sums[h.longest] = position-h.longest-1, 0 }

// makeRoom returns the index of a position, from which on n samples are to be taken.
func (h *history) makeRoom(position, n int) int {
	if position-h.origin+n > len(h.sums) {
		h.slide(position)
	}
	return position - h.origin
}

// slide drops what no window from position on can reach. The sums start over,
// so rounding cannot build up.
func (h *history) slide(position int) {
	end := position - h.origin
	start := end - h.longest - 1
	dropped := h.sums[start]
	for i, sum := range h.sums[start:end] {
		h.sums[i] = sum - dropped
	}
	h.updatePeaks(0, copy(h.samples, h.samples[start:end]))
	h.origin += start
}

// A gain turns demand into samples: min(demand, ceiling) × factor.
type gain struct{ ceiling, factor float64 }

// takeSamples stores that of each demand, from an index on.
func (h *history) takeSamples(at int, demand []float64, g gain) {
	samples, saturated := h.samples[at:][:len(demand)], g.ceiling*g.factor
	for i, d := range demand {
		if d < g.ceiling {
			samples[i] = d * g.factor
		} else {
			samples[i] = saturated
		}
	}
	if max(h.longestExtreme[high], h.longestExtreme[low]) >= blockSize {
		h.updatePeaks(at, at+len(demand))
	}
}

func (h *history) updatePeaks(from, to int) {
	h.peaks[high].update(high, from, to)
	h.peaks[low].update(low, from, to)
}

// copy takes the samples of another history in [from, to), times a factor.
func (h *history) copy(other *history, from, to int, factor float64) {
	for ; from < to; from += maxStride {
		n := min(maxStride, to-from)
		at, theirs := h.makeRoom(from, n), from-other.origin
		if h.readsSamples {
			h.takeSamples(at, other.samples[theirs:theirs+n], gain{math.Inf(1), factor})
		}
		if h.readsSums {
			sums, before, theirsBefore := h.sums[at:at+n], h.sums[at-1], other.sums[theirs-1]
			for i, sum := range other.sums[theirs:][:len(sums)] {
				sums[i] = before + (sum-theirsBefore)*factor
			}
		}
	}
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
	default:
		return h.peaks[sideOf(a)].extreme(sideOf(a), from, to)
	}
}

// firstPast returns the first position in [from, to) at which toward.sign() ×
// the aggregate of the window that ends there is above level, or else to.
func (h *history) firstPast(w window, toward side, level float64, from, to int) int {
	if w.aggregate != engine.Average {
		return h.firstExtremePast(w, toward, level, from, to)
	}
	plus, minus := from-h.origin-w.ticks*int(toward), from-h.origin-w.ticks*int(low-toward)
	return from + firstGapAbove(h.sums[plus:plus+to-from], h.sums[minus:], level*float64(w.ticks))
}

func (h *history) firstExtremePast(w window, toward side, level float64, from, to int) int {
	from, to = from-h.origin, to-h.origin
	if toward == sideOf(w.aggregate) {
		// One sample that is past the level is enough.
		if oldest := from + 1 - w.ticks; h.peaks[toward].lastPast(toward, level, oldest, from) < oldest {
			from += firstAbove(h.samples[from:to], toward.sign(), level)
		}
	} else {
		// Every sample must be past it, so the latest that is not rules out each window that holds it.
		for away, bar := sideOf(w.aggregate), math.Nextafter(-level, math.Inf(-1)); from < to; {
			next := h.peaks[away].lastPast(away, bar, from+1-w.ticks, from+1) + w.ticks
			if next == from {
				break
			}
			from = min(next, to)
		}
	}
	return from + h.origin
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
