package trials

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim"
)

// Totals are weighted sums over runs. They are kept in whole numbers, so they
// come out the same in whatever order the runs are added.
type Totals struct {
	// Weight is that of all the runs, in weightUnits. It cannot overflow within scenarios.MaxRuns.
	Weight           uint64
	Failed           [engine.NumReasons]Sum
	FirstFleetFailed Sum
	Waited           [engine.NumWaits]Sum
	Final, EndsEmpty []Sum
	Constrained      bool
	Skew             []Histogram // one for each period
}

// weightUnits is how many make a weight of 1.
const weightUnits = 1 << 40

// A Sum is one of whole values times their weights, in 128 bits.
type Sum struct{ High, Low uint64 }

func (s *Sum) add(other Sum) {
	var carry uint64
	s.Low, carry = bits.Add64(s.Low, other.Low, 0)
	s.High += other.High + carry
}

func (s *Sum) addWeighted(value int, weight uint64) {
	high, low := bits.Mul64(uint64(value), weight)
	s.add(Sum{high, low})
}

// Mean returns that of one of t's sums, rounded once.
func (t *Totals) Mean(s Sum) float64 {
	sum := new(big.Int).SetUint64(s.High)
	sum.Lsh(sum, 64).Add(sum, new(big.Int).SetUint64(s.Low))
	mean, _ := new(big.Rat).SetFrac(sum, new(big.Int).SetUint64(t.Weight)).Float64()
	return mean
}

func (t *Totals) count(r *sim.Result) {
	weight := uint64(math.Ceil(r.Weight * weightUnits))
	t.Weight += weight
	t.Constrained = t.Constrained || r.Constrained
	t.FirstFleetFailed.addWeighted(r.FirstFleetFailed, weight)
	addWeighted(t.Failed[:], r.Failed[:], weight)
	addWeighted(t.Waited[:], r.Waited[:], weight)
	t.Final = addWeighted(t.Final, r.Final, weight)
	t.EndsEmpty = addWeighted(t.EndsEmpty, r.EndsEmpty, weight)
	t.Skew = atLeast(t.Skew, len(r.Skew))
	for period, skew := range r.Skew {
		t.Skew[period].add(binOf(int(skew)), weight)
	}
}

func (t *Totals) add(other *Totals) {
	t.Weight += other.Weight
	t.Constrained = t.Constrained || other.Constrained
	t.FirstFleetFailed.add(other.FirstFleetFailed)
	addEach(t.Failed[:], other.Failed[:])
	addEach(t.Waited[:], other.Waited[:])
	t.Final = addEach(t.Final, other.Final)
	t.EndsEmpty = addEach(t.EndsEmpty, other.EndsEmpty)
	t.Skew = atLeast(t.Skew, len(other.Skew))
	for period, h := range other.Skew {
		for bin, weight := range h {
			t.Skew[period].add(bin, weight)
		}
	}
}

func addWeighted[T ~int](sums []Sum, values []T, weight uint64) []Sum {
	sums = atLeast(sums, len(values))
	for i, value := range values {
		sums[i].addWeighted(int(value), weight)
	}
	return sums
}

func addEach(sums, terms []Sum) []Sum {
	sums = atLeast(sums, len(terms))
	for i, term := range terms {
		sums[i].add(term)
	}
	return sums
}

func atLeast[S ~[]T, T any](s S, n int) S {
	if len(s) < n {
		s = append(s, make(S, n-len(s))...)
	}
	return s
}
