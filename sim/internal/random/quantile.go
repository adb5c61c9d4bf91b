package random

import (
	"math"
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

// FillAR1 fills values with a stationary standard Gaussian AR(1) process: z' = ρz + √(1-ρ²)ε.
// One number yields five steps, which wait for the last five only in their final sum.
func (s Stream) FillAR1(values []float64, rho float64) {
	middles, spread := normalMiddles(), math.Sqrt(1-rho*rho)
	rho2 := rho * rho
	rho3, rho4, rho5 := rho2*rho, rho2*rho2, rho2*rho2*rho
	z := normal.at(s.source.Uint64())
	var spare [5]float64
	for from := 0; from < len(values); from += len(spare) {
		five, bits := &spare, s.source.Uint64()
		if from+len(spare) <= len(values) {
			five = (*[5]float64)(values[from : from+len(spare)])
		}
		a, b, c := middles[binOf(bits, 0)], middles[binOf(bits, 1)], middles[binOf(bits, 2)]
		d, e := middles[binOf(bits, 3)], middles[binOf(bits, 4)]
		if math.IsNaN(a + b + c + d + e) {
			a, b, c, d, e = s.normalIn(bits, 0), s.normalIn(bits, 1), s.normalIn(bits, 2), s.normalIn(bits, 3), s.normalIn(bits, 4)
		}
		b += rho * a
		c += rho * b
		d += rho * c
		e += rho * d
		five[0], five[1], five[2], five[3] = rho*z+spread*a, rho2*z+spread*b, rho3*z+spread*c, rho4*z+spread*d
		z = rho5*z + spread*e
		five[4] = z
	}
	copy(values[len(values)-len(values)%len(spare):], spare[:])
}

// binOf returns one of the five bins that some uniform bits stand for.
func binOf(bits uint64, i int) uint64 { return bits >> (i * tableBits) % numBins }

// normalIn returns the middle of such a bin of the normal distribution, or in the tails a draw from within it.
func (s *Stream) normalIn(bits uint64, i int) float64 {
	bin := binOf(bits, i)
	if !inTail(bin) {
		return normalMiddles()[bin]
	}
	return normal.at(bin<<(64-tableBits) | s.source.Uint64()>>tableBits)
}
