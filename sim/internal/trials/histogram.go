package trials

import (
	"math/bits"

	"github.com/zonesim/zonesim/sim/internal/stats"
)

// A Histogram sums the weight of runs by their skew: exactly up to 255, and within 1% above.
type Histogram []uint64

const exactBits = 8

func binOf(skew int) int {
	shift := max(0, bits.Len(uint(skew))-exactBits)
	return shift<<(exactBits-1) + skew>>shift
}

func skewOf(bin int) int {
	shift := max(0, bin>>(exactBits-1)-1)
	return (bin - shift<<(exactBits-1)) << shift
}

func (h *Histogram) add(bin int, weight uint64) {
	if bin >= len(*h) {
		*h = atLeast(*h, bin+1)
	}
	(*h)[bin] += weight
}

// SkewPercentiles returns, for each period, the least skew that p percent of the runs do not exceed.
func (t *Totals) SkewPercentiles(p float64) (skews []int) {
	for _, h := range t.Skew {
		skews = append(skews, skewOf(stats.Rank(p, len(h), float64(t.Weight), func(bin int) float64 { return float64(h[bin]) })))
	}
	return skews
}
