package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/zonesim/zonesim/engine"
)

// A Distribution is the runs that measured something, from the lowest value to the highest.
type Distribution struct {
	values []float64
	// weights is nil if all count alike.
	weights []float64
	total   float64
	sample  *Sample
}

// Distribution returns that of s, which must have measured something.
func (s *Sample) Distribution() *Distribution {
	d := &Distribution{values: slices.DeleteFunc(slices.Clone(s.Values), math.IsNaN), sample: s}
	if s.Weights == nil {
		slices.Sort(d.values)
		d.total = float64(len(d.values))
		return d
	}
	type run struct{ value, weight float64 }
	runs := make([]run, 0, len(d.values))
	for i, v := range s.Values {
		if !math.IsNaN(v) {
			runs = append(runs, run{v, s.Weights[i]})
			d.total += s.Weights[i]
		}
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.value, b.value) })
	d.weights = make([]float64, len(runs))
	for i, r := range runs {
		d.values[i], d.weights[i] = r.value, r.weight
	}
	return d
}

// Percentile returns the least value that p percent of the weight does not exceed.
func (d *Distribution) Percentile(p float64) float64 {
	return d.values[Rank(p, len(d.values), d.total, d.weight)]
}

// TailError returns the standard error, with so many runs, of the share that lies beyond a percentile.
// Runs that were forced into the tail weigh little, and so make it smaller.
func (d *Distribution) TailError(p float64, runs int) float64 {
	from, to := Rank(p, len(d.values), d.total, d.weight), len(d.values)-1
	if p < 50 {
		from, to = 0, from
	}
	var sum, squares float64
	for i := from; i <= to; i++ {
		sum, squares = sum+d.weight(i), squares+d.weight(i)*d.weight(i)
	}
	return math.Sqrt(squares / sum * p / 100 * (1 - p/100) / float64(runs))
}

// SharesAround returns a function that gives the shares of the weight that lie below a value, and above it.
func (d *Distribution) SharesAround() func(value float64) (below, above float64) {
	sums := make([]float64, len(d.values)+1)
	for i := range d.values {
		sums[i+1] = sums[i] + d.weight(i)/d.total
	}
	return func(value float64) (below, above float64) {
		first := sort.SearchFloat64s(d.values, value)
		after := sort.SearchFloat64s(d.values, math.Nextafter(value, math.Inf(1)))
		return sums[first], 1 - sums[after]
	}
}

func (d *Distribution) weight(i int) float64 {
	if d.weights == nil {
		return 1
	}
	return d.weights[i]
}

// Rank returns the first of n ordered items by which p percent of their total weight is reached.
func Rank(p float64, n int, total float64, weight func(i int) float64) int {
	left := p / 100 * total * (1 - engine.Tolerance)
	for i := range n {
		left -= weight(i)
		if left <= 0 {
			return i
		}
	}
	return n - 1
}

// PercentileInterval returns a percentile, between the nearest values that few
// enough runs lie beyond for certain. It assumes nothing of the distribution.
func (d *Distribution) PercentileInterval(p float64) Interval {
	i, last := Exactly(d.Percentile(p)), len(d.values)-1
	i.High = max(i.High, d.end(1-p/100, func(k int) int { return k }))
	i.Low = min(i.Low, d.end(p/100, func(k int) int { return last - k }))
	return i
}

// end returns the first value, in the order that index gives, after which no more than a share of runs can lie.
func (d *Distribution) end(share float64, index func(k int) int) Bound {
	ordinary := d.sample.ordinaryRuns()
	after := func(k int) *tally {
		t := &tally{ordinary: ordinary, Confidence: d.sample.Confidence}
		for j := range d.values {
			t.add(d.weight(index(j)), j > k && d.values[index(j)] != d.values[index(k)])
		}
		return t
	}
	k := sort.Search(len(d.values)-1, func(k int) bool { return after(k).seenShare().High <= Bound(share) })
	if after(k).share().High <= Bound(share) {
		return Bound(d.values[index(k)])
	}
	return Unknown
}
