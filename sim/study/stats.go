package study

import (
	"math"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// The run is the unit throughout, since the requests of one run fail together.
// Sums are plain loops in run order, which keeps results identical to the bit.

const (
	// tail is the chance left on each side of a 95% interval.
	tail = 0.025
	// enoughRuns is how many runs must differ from the rest before an interval
	// covers as often as it claims.
	enoughRuns = 30
)

var unknown = Bound(math.NaN())

// A series is one metric of one case, run by run.
type series struct {
	id     metric.ID
	values []float64
	// weights holds the requests of each run if the metric is a rate, else nil.
	weights []float64
	exact   bool
}

func (v *Variant) series(id metric.ID) *series {
	x := &series{id: id, values: v.Values[id], exact: v.Exact}
	if id.PerRequest() {
		x.weights = v.Values[metric.Requested]
	}
	return x
}

func (x *series) weight(run int) float64 {
	switch {
	case x.weights != nil:
		return x.weights[run]
	case math.IsNaN(x.values[run]):
		return 0
	}
	return 1
}

// A ratio is R = Σ weight × value / Σ weight, which is the plain mean where all weights are 1.
type ratio struct {
	*series
	mean, meanWeight float64
}

func (x *series) ratio() (r ratio, measured bool) {
	// Summing offsets from the first value keeps a constant series exactly constant.
	first := slices.IndexFunc(x.values, func(v float64) bool { return !math.IsNaN(v) })
	if first < 0 {
		return r, false
	}
	var sum, weights float64
	for run, v := range x.values {
		if w := x.weight(run); w > 0 {
			sum, weights = sum+w*(v-x.values[first]), weights+w
		}
	}
	return ratio{x, x.values[first] + sum/weights, weights / float64(len(x.values))}, true
}

// influence is a run's z = weight × (value − R) / mean weight. By the delta
// method, R varies as the mean of z does.
func (r *ratio) influence(run int) float64 {
	if w := r.weight(run); w > 0 {
		return w * (r.values[run] - r.mean) / r.meanWeight
	}
	return 0
}

// around returns mean ± t × sd(z) / √n, for z of mean zero.
func around(mean float64, n int, z func(run int) float64) Interval {
	if n < 2 {
		return Interval{Mean: mean, Low: unknown, High: unknown}
	}
	squares := 0.0
	for run := range n {
		deviation := z(run)
		squares += deviation * deviation
	}
	half := critical(n) * math.Sqrt(squares/float64(n-1)/float64(n))
	return Interval{Mean: mean, Low: Bound(mean - half), High: Bound(mean + half)}
}

var criticals sync.Map

// critical returns Student's t for a 95% interval from n runs.
func critical(n int) float64 {
	t, ok := criticals.Load(n)
	if !ok {
		t = distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(1 - tail)
		criticals.Store(n, t)
	}
	return t.(float64)
}

func exactly(v float64) Interval { return Interval{Mean: v, Low: Bound(v), High: Bound(v)} }

// within keeps an interval inside what is possible. An unknown limit is none.
func (i Interval) within(least, most Bound) Interval {
	if least.Known() && (!i.Low.Known() || i.Low < least) {
		i.Low = least
	}
	if most.Known() && (!i.High.Known() || i.High > most) {
		i.High = most
	}
	return i
}

// most returns the highest value of a metric, if it has one. The lowest is always 0.
func most(id metric.ID) Bound {
	if metric.Table[id].Unit == metric.Share {
		return 1
	}
	return unknown
}

// summarize returns the summary of x, and its values in order in the given buffer.
func (x *series) summarize(buffer []float64) (s Summary, sorted []float64, measured bool) {
	r, measured := x.ratio()
	if !measured {
		return s, buffer[:0], false
	}
	sorted = slices.DeleteFunc(append(buffer[:0], x.values...), math.IsNaN)
	slices.Sort(sorted)
	n := len(sorted)
	at := func(p float64) float64 { return sorted[rank(p, n)-1] }
	s = Summary{Min: sorted[0], P5: at(5), P25: at(25), P50: at(50), P75: at(75), P95: at(95), Max: sorted[n-1]}

	differing := 0
	for _, v := range sorted {
		if !engine.Equal(v, s.P50) {
			differing++
		}
	}
	switch {
	case x.exact:
		s.Interval = exactly(r.mean)
	case differing == 0 && most(x.id).Known():
		// The rule of three: a run that differs may still have a chance of 3/n, and be anything.
		chance := min(1, 3/float64(n))
		s.Interval = Interval{Mean: r.mean, Low: Bound(r.mean * (1 - chance)), High: Bound(r.mean + (1-r.mean)*chance)}
	default:
		s.Interval = around(r.mean, len(x.values), r.influence).within(0, most(x.id))
	}
	if !x.exact {
		s.RunsNeeded = runsToFirmUp(differing, len(x.values))
	}
	return s, sorted, true
}

// runsToFirmUp returns about how many runs would give enough that differ, or 0 if no more are needed.
func runsToFirmUp(differing, runs int) int {
	switch {
	case differing >= enoughRuns || differing == 0 && runs >= enoughRuns:
		return 0
	case differing == 0:
		return enoughRuns
	}
	return roundUp(float64(enoughRuns) * float64(runs) / float64(differing))
}

// roundUp rounds a number of runs up to two digits, or gives 0 if it is out of reach.
func roundUp(runs float64) int {
	if !(runs <= scenarios.MaxRuns) {
		return 0
	}
	unit := math.Pow(10, max(0, math.Floor(math.Log10(runs))-1))
	return int(math.Ceil(runs/unit) * unit)
}

// rank returns which of n sorted values, from 1, is the p-th percentile.
func rank(p float64, n int) int { return min(max(1, engine.Ceil(p/100*float64(n))), n) }

// percentile returns a percentile over runs, between the two order statistics
// that hold it with 95% confidence whatever the distribution.
func (x *series) percentile(sorted []float64, p float64) Interval {
	n := len(sorted)
	i := exactly(sorted[rank(p, n)-1])
	if x.exact {
		return i
	}
	below := distuv.Binomial{N: float64(n), P: p / 100}
	quantile := func(q float64) int { return sort.Search(n, func(k int) bool { return below.CDF(float64(k)) >= q }) }
	i.Low, i.High = unknown, unknown
	if k := quantile(tail); k >= 1 {
		i.Low = Bound(sorted[k-1])
	}
	if k := quantile(1 - tail); k < n {
		i.High = Bound(sorted[k])
	}
	return i.within(0, most(x.id))
}

// difference compares x with a baseline, run by run.
func (x *series) difference(baseline *series) (d Interval, verdict Verdict, measured bool) {
	a, measuredA := x.ratio()
	b, measuredB := baseline.ratio()
	if !measuredA || !measuredB {
		return d, verdict, false
	}
	differing, reweighted := 0, 0
	for run, v := range x.values {
		if other := baseline.values[run]; !engine.Equal(v, other) && !math.IsNaN(v+other) {
			differing++
		} else if x.weight(run) != baseline.weight(run) {
			reweighted++
		}
	}
	// Equal rates can still add up differently, if the runs asked for different numbers.
	if differing == 0 && !engine.Equal(a.mean, b.mean) {
		differing = reweighted
	}
	exact := x.exact && baseline.exact
	switch {
	case differing == 0 || exact && engine.Equal(a.mean, b.mean):
		return exactly(0), Same, true
	case exact:
		d = exactly(a.mean - b.mean)
	default:
		d = around(a.mean-b.mean, len(x.values), func(run int) float64 { return a.influence(run) - b.influence(run) })
		d = d.within(-most(x.id), most(x.id))
		d.RunsNeeded = runsToFirmUp(differing, len(x.values))
	}
	return d, judgeDifference(d, metric.Table[x.id].Better), true
}

func judgeDifference(d Interval, better metric.Side) Verdict {
	higher, lower := d.Low > 0, d.High < 0
	switch {
	case !higher && !lower:
		return Unresolved
	case better == metric.Neither && higher:
		return Higher
	case better == metric.Neither:
		return Lower
	case higher == (better == metric.Higher):
		return Better
	}
	return Worse
}
