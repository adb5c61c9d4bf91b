package window

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A side is toward high values or toward low ones.
type side int

const (
	high side = iota
	low
	numSides
)

func sideOf(a engine.Aggregate) side { return side(branchless.OneIf(a == engine.Minimum)) }

func (s side) sign() float64 { return float64(1 - 2*s) }

// extreme returns the value that lies furthest to the side.
func (s side) extreme(first float64, rest ...float64) float64 {
	flip := -int64(s)
	best := rank(first) ^ flip
	for _, value := range rest {
		best = max(best, rank(value)^flip)
	}
	return math.Float64frombits(uint64(best ^ flip))
}

// rank orders values that are not negative, and integers compare without a branch.
func rank(value float64) int64 { return int64(math.Float64bits(value)) }

// peaks finds the extreme of a long range of samples without scanning it. Its
// first level is the samples, and each further one has the extreme of every
// block of the level below.
type peaks [][]float64

const blockSize = 32

// reset adds as many levels as ranges of the longest length can use.
func (p *peaks) reset(samples []float64, longest int) {
	*p = append((*p)[:0], samples)
	for n := len(samples) / blockSize; longest >= blockSize; longest, n = longest/blockSize, n/blockSize {
		top := len(*p)
		*p = reuse.Resized(*p, top+1)
		(*p)[top] = reuse.Resized((*p)[top], n)
	}
}

// update takes in the samples in [from, to), which are the latest.
func (p peaks) update(s side, from, to int) {
	for ; len(p) > 1; p = p[1:] {
		from, to = from/blockSize, to/blockSize
		for i := from; i < to; i++ {
			block := p[0][i*blockSize:][:blockSize]
			p[1][i] = s.extreme(block[0], block...)
		}
	}
}

// extreme returns the extreme of the samples in [from, to), of which there must be one.
func (p peaks) extreme(s side, from, to int) float64 {
	best := p[0][from]
	for first, last := firstBlock(from), to/blockSize; first < last; first, last = firstBlock(from), to/blockSize {
		best = s.extreme(s.extreme(best, p[0][from:first*blockSize]...), p[0][last*blockSize:to]...)
		p, from, to = p[1:], first, last
	}
	return s.extreme(best, p[0][from:to]...)
}

// lastPast returns the last index in [from, to) at which s.sign() × the sample
// is above level, or else from - 1.
func (p peaks) lastPast(s side, level float64, from, to int) int {
	values, sign, i := p[0], s.sign(), to-1
	for ; i >= from && sign*values[i] <= level; i-- {
		if i-blockSize >= from && i%blockSize == 0 {
			i = (p[1:].lastPast(s, level, firstBlock(from), i/blockSize) + 1) * blockSize
		}
	}
	return i
}

func firstBlock(from int) int { return (from + blockSize - 1) / blockSize }
