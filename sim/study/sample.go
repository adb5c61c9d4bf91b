package study

import (
	"math/bits"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
)

// A sample is what runs From to To of one case measured. Its fields are
// exported for the sake of shard files.
type sample struct {
	From, To int
	Columns  Columns
	Totals   totals
}

func newSample(v *scenarios.Variant, from, to int) *sample {
	s := &sample{From: from, To: to}
	for id := range metric.Count {
		if v.CanMeasure(id) {
			s.Columns[id] = make([]float64, to-from)
		}
	}
	return s
}

// totals are sums over runs. They are all whole numbers, so they come out the
// same in whatever order the runs are added.
type totals struct {
	Failed           [engine.NumReasons]int
	FirstFleetFailed int
	Waited           [engine.NumWaits]engine.Seconds
	Final            []int
	Constrained      bool
	Skew             []histogram // one for each period
}

func (t *totals) count(r *sim.Result) {
	t.add(&totals{Failed: r.Failed, FirstFleetFailed: r.FirstFleetFailed, Waited: r.Waited, Final: r.Final, Constrained: r.Constrained})
	t.Skew = atLeast(t.Skew, len(r.Skew))
	for period, skew := range r.Skew {
		h, bin := t.Skew[period], binOf(int(skew))
		if bin >= len(h) {
			h = atLeast(h, bin+1)
			t.Skew[period] = h
		}
		h[bin]++
	}
}

func (t *totals) add(other *totals) {
	addEach(t.Failed[:], other.Failed[:])
	addEach(t.Waited[:], other.Waited[:])
	t.FirstFleetFailed += other.FirstFleetFailed
	t.Final = addEach(t.Final, other.Final)
	t.Constrained = t.Constrained || other.Constrained
	t.Skew = atLeast(t.Skew, len(other.Skew))
	for period, h := range other.Skew {
		t.Skew[period] = addEach(t.Skew[period], h)
	}
}

func addEach[T ~int | ~int32](sums, terms []T) []T {
	sums = atLeast(sums, len(terms))
	for i, term := range terms {
		sums[i] += term
	}
	return sums
}

func atLeast[S ~[]T, T any](s S, n int) S {
	if len(s) < n {
		s = append(s, make(S, n-len(s))...)
	}
	return s
}

// A histogram counts runs by skew: exactly up to 255, and within 1% above.
type histogram []int32

const exactBits = 8

func binOf(skew int) int {
	shift := max(0, bits.Len(uint(skew))-exactBits)
	return shift<<(exactBits-1) + skew>>shift
}

func skewOf(bin int) int {
	shift := max(0, bin>>(exactBits-1)-1)
	return (bin - shift<<(exactBits-1)) << shift
}

// percentile returns the least skew that p percent of so many runs do not exceed.
func (h histogram) percentile(p float64, runs int) int {
	left := rank(p, runs)
	for bin, n := range h {
		if left -= int(n); left <= 0 {
			return skewOf(bin)
		}
	}
	return 0
}
