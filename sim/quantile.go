package sim

// A quantile is the inverse of a distribution function. It turns a uniform
// draw into a draw from that distribution.
type quantile func(p float64) float64

// at returns the draw that some uniform bits stand for.
func (q quantile) at(bits uint64) float64 { return q((float64(bits>>12) + 0.5) / (1 << 52)) }

// A quantileTable speeds up what is drawn on every tick or for every VM. It
// interpolates between points of a quantile function, which for a normal
// distribution is off by less than 0.002 standard deviations. In the tails,
// where that would not hold, the function itself is used.
type quantileTable struct {
	exact quantile
	bins  [1 << tableBits]struct{ start, slope float32 }
}

const (
	tableBits = 12
	tailBins  = 5 // at each end
)

func tabulate(q quantile) *quantileTable {
	t := &quantileTable{exact: q}
	from := q(tailBins / float64(len(t.bins)))
	for bin := tailBins; bin < len(t.bins)-tailBins; bin++ {
		to := q(float64(bin+1) / float64(len(t.bins)))
		t.bins[bin].start, t.bins[bin].slope, from = float32(from), float32((to-from)/(1<<32)), to
	}
	return t
}

func inTail(bits uint64) bool { return bits>>(64-tableBits)-tailBins >= 1<<tableBits-2*tailBins }

// interpolate takes the bin from the highest bits, and the place within it from the lowest.
func (t *quantileTable) interpolate(bits uint64) float64 {
	bin := &t.bins[bits>>(64-tableBits)]
	return float64(bin.start + bin.slope*float32(uint32(bits)))
}

func (t *quantileTable) at(bits uint64) float64 {
	if inTail(bits) {
		return t.exact.at(bits)
	}
	return t.interpolate(bits)
}
