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

// A Table speeds up what is drawn on every tick or for every VM. It
// interpolates between points of a quantile function, which for a normal
// distribution is off by less than 0.002 standard deviations. In the tails,
// where that would not hold, the function itself is used.
type Table struct {
	exact quantile
	bins  [1 << tableBits]struct{ start, slope float32 }
}

const (
	tableBits = 12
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

func inTail(bits uint64) bool { return bits>>(64-tableBits)-tailBins >= 1<<tableBits-2*tailBins }

// interpolate takes the bin from the highest bits, and the place within it from the lowest.
func (t *Table) interpolate(bits uint64) float64 {
	bin := &t.bins[bits>>(64-tableBits)]
	return float64(bin.start + bin.slope*float32(uint32(bits)))
}

func (t *Table) at(bits uint64) float64 {
	if inTail(bits) {
		return t.exact.at(bits)
	}
	return t.interpolate(bits)
}

var normalTable = sync.OnceValue(func() *Table { return tabulate(distuv.UnitNormal.Quantile) })

// DrawTime draws whole seconds from a table of times.
func (t *Table) DrawTime(s *Stream) engine.Seconds { return wholeSeconds(t.at(s.source.Uint64())) }

// FillAR1 fills values with a stationary standard Gaussian AR(1) process: z' = ρz + √(1-ρ²)ε.
func (s Stream) FillAR1(values []float64, rho float64) {
	table, spread := normalTable(), math.Sqrt(1-rho*rho)
	z := table.exact.at(s.source.Uint64())
	for i := range values {
		values[i] = z
		z = rho*z + spread*table.at(s.source.Uint64())
	}
}
