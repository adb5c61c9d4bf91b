package random

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/zonesim/zonesim/engine"
)

// A quantile is the inverse of a distribution function. It turns a uniform
// draw into a draw from that distribution.
type quantile func(p float64) float64

// at returns the draw that some uniform bits stand for.
func (q quantile) at(bits uint64) float64 { return q((float64(bits>>12) + 0.5) / (1 << 52)) }

// A Table speeds up what is drawn for every VM. It
// interpolates between points of a quantile function, which for a normal
// distribution is off by less than 0.002 standard deviations. In the tails,
// where that would not hold, the function itself is used.
type Table struct {
	exact quantile
	bins  [numBins]struct{ start, slope float32 }
}

const (
	tableBits = 12
	numBins   = 1 << tableBits
	tailBins  = 5 // at each end
)

func tabulate(q quantile) *Table {
	t := &Table{exact: q}
	from := q(tailBins / float64(len(t.bins)))
	for bin := tailBins; bin < len(t.bins)-tailBins; bin++ {
		to := q(float64(bin+1) / float64(len(t.bins)))
		t.bins[bin].start, t.bins[bin].slope, from = float32(from), float32((to-from)/(1<<32)), to
	}
	return t
}

func inTail(bin uint64) bool { return bin-tailBins >= numBins-2*tailBins }

// interpolate takes the bin from the highest bits, and the place within it from the lowest.
func (t *Table) interpolate(bits uint64) float64 {
	bin := &t.bins[bits>>(64-tableBits)]
	return float64(bin.start + bin.slope*float32(uint32(bits)))
}

func (t *Table) at(bits uint64) float64 {
	if inTail(bits >> (64 - tableBits)) {
		return t.exact.at(bits)
	}
	return t.interpolate(bits)
}

var normal quantile = distuv.UnitNormal.Quantile

// normalMiddles has that of each bin, but NaN in the tails, where the bins are too wide for that to do.
var normalMiddles = sync.OnceValue(func() *[numBins]float64 {
	var middles [numBins]float64
	for bin := range middles {
		middles[bin] = normal((float64(bin) + 0.5) / numBins)
		if inTail(uint64(bin)) {
			middles[bin] = math.NaN()
		}
	}
	return &middles
})

// DrawTime draws whole seconds from a table of times.
func (t *Table) DrawTime(s *Stream) engine.Seconds { return wholeSeconds(t.at(s.source.Uint64())) }

// FillAR1 fills values with a stationary Gaussian AR(1) process, w' = ρw + ε. Its variance is 1 / (1 - ρ²).
func (s Stream) FillAR1(values []float64, rho float64) {
	middles, w := normalMiddles(), normal.at(s.source.Uint64())/math.Sqrt(1-rho*rho)
	for len(values) > 0 {
		filled, bits := s.fillFives(values, w, rho, middles)
		if filled > 0 {
			w = values[filled-1]
		}
		five := values[filled:min(filled+5, len(values))]
		for i := range five {
			w = rho*w + s.normalIn(bits, i, middles)
			five[i] = w
		}
		values = values[filled+len(five):]
	}
}

// fillFives takes five steps from w with each number, which wait for the last five only in their final sum.
// It stops at a number that falls in a tail, or is for fewer steps, and returns it.
func (s *Stream) fillFives(values []float64, w, rho float64, middles *[numBins]float64) (filled int, bits uint64) {
	source, rho2 := s.source, rho*rho
	rho3, rho4, rho5 := rho2*rho, rho2*rho2, rho2*rho2*rho
	for values = slices.Clip(values); ; filled += 5 {
		bits = source.Uint64()
		if filled >= len(values)-4 {
			break
		}
		five, sum := values[filled:filled+5], middles[binOf(bits, 0)]
		five[0] = rho*w + sum
		sum = rho*sum + middles[binOf(bits, 1)]
		five[1] = rho2*w + sum
		sum = rho*sum + middles[binOf(bits, 2)]
		five[2] = rho3*w + sum
		sum = rho*sum + middles[binOf(bits, 3)]
		five[3] = rho4*w + sum
		w = rho5*w + (rho*sum + middles[binOf(bits, 4)])
		five[4] = w
		if math.IsNaN(w) {
			break
		}
	}
	s.source = source
	return filled, bits
}

// binOf returns one of the five bins that some uniform bits stand for.
func binOf(bits uint64, i int) uint64 { return bits >> (i * tableBits) % numBins }

// normalIn returns the middle of such a bin of the normal distribution, or in the tails a draw from within it.
func (s *Stream) normalIn(bits uint64, i int, middles *[numBins]float64) float64 {
	bin := binOf(bits, i)
	if !inTail(bin) {
		return middles[bin]
	}
	return normal.at(bin<<(64-tableBits) | s.source.Uint64()>>tableBits)
}
