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
	samples, sums []float64
	origin        int
	peaks         [numSides]peaks
}

// maxStride is the most samples that a history takes at once.
const maxStride = 64

func (h *history) reset(r reach) {
	size := 2*r.longest + 8*maxStride
	h.reach, h.samples, h.sums = r, reuse.Resized(h.samples, size), reuse.Resized(h.sums, size)
	for s := range h.peaks {
		h.peaks[s].reset(h.samples, r.longestExtreme[s])
	}
	h.restart(0)
}

// restart forgets all samples, and expects the next at position.
func (h *history) restart(position int) { h.origin, h.sums[0] = position-1, 0 }

// copy takes the samples of another history in [from, to), times a factor.
func (h *history) copy(other *history, from, to int, factor float64) {
	for ; from < to; from += maxStride {
		h.take(from, other.samples[from-other.origin:min(from+maxStride, to)-other.origin], math.Inf(1), factor)
	}
}

// take stores min(demand, ceiling) × gain for each demand, from position on.
func (h *history) take(position int, demand []float64, ceiling, gain float64) {
	if position-h.origin+len(demand) > len(h.sums) {
		h.slide(position)
	}
	at, saturated := position-h.origin, ceiling*gain
	sum, sums, samples := h.sums[at-1], h.sums[at:][:len(demand)], h.samples[at:][:len(demand)]
	for i, d := range demand {
		sample := saturated
		if d < ceiling {
			sample = d * gain
		}
		sum += sample
		samples[i], sums[i] = sample, sum
	}
	if max(h.longestExtreme[high], h.longestExtreme[low]) >= blockSize {
		h.updatePeaks(at, at+len(demand))
	}
}

func (h *history) updatePeaks(from, to int) {
	h.peaks[high].update(high, from, to)
	h.peaks[low].update(low, from, to)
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

// firstGapAbove takes four at a time, since it runs for every tick and rule.
func firstGapAbove(plus, minus []float64, level float64) int {
	minus = minus[:len(plus)]
	i := 0
	for ; i < len(plus)-3; i += 4 {
		p, m := (*[4]float64)(plus[i:i+4]), (*[4]float64)(minus[i:i+4])
		if p[0]-m[0] > level || p[1]-m[1] > level || p[2]-m[2] > level || p[3]-m[3] > level {
			break
		}
	}
	for i < len(plus) && plus[i]-minus[i] <= level {
		i++
	}
	return i
}
