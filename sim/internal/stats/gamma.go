package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// An errorShape sums up the influences of the runs on an estimate. Its error is
// about their sum, so they give its variance and its skew.
type errorShape struct {
	runs            int
	squares, cubes  float64
	lowest, highest float64
}

func (e *errorShape) add(influence float64) {
	square := influence * influence
	e.runs++
	e.squares += square
	e.cubes += square * influence
	e.lowest, e.highest = min(e.lowest, influence), max(e.highest, influence)
}

// interval returns the one around an estimate. Each end allows for one more
// run, with the given influence, and is the quantile of a gamma distribution.
// For rare losses of one size this is Fay and Feuer's interval (1997), and for
// data without skew it is Student's.
func (e *errorShape) interval(c Confidence, estimate, oneMoreBelow, oneMoreAbove float64) Interval {
	if e.runs < 2 {
		return Interval{Mean: estimate, Low: Unknown, High: Unknown}
	}
	t := studentsT(e.runs, c)
	return Interval{Mean: estimate, Low: Bound(estimate + e.reach(oneMoreBelow, -t)), High: Bound(estimate + e.reach(oneMoreAbove, t))}
}

// reach returns how far from the estimate the end at t standard errors lies.
func (e *errorShape) reach(oneMore, t float64) float64 {
	all := *e
	all.add(oneMore)
	if all.squares == 0 {
		return 0
	}
	spread := math.Sqrt(all.squares)
	// The range of plausible truths is twice as skewed as the estimate is.
	skew := 2 * all.cubes / all.squares / spread
	return oneMore + spread*math.Sqrt(float64(e.runs)/float64(e.runs-1))*gammaQuantile(skew, t)
}

// gammaQuantile returns what corresponds to a normal z in a gamma distribution
// of mean 0, variance 1 and the given skew, by Wilson and Hilferty's cube.
func gammaQuantile(skew, z float64) float64 {
	u := skew*z/6 - skew*skew/36
	return (z/3 - skew/18) * (3 + 3*u + u*u)
}

var studentsTs sync.Map

// studentsT returns the t of an interval from so many runs.
func studentsT(runs int, c Confidence) float64 {
	key := [2]float64{float64(runs), c.doubt()}
	t, ok := studentsTs.Load(key)
	if !ok {
		t = distuv.StudentsT{Sigma: 1, Nu: float64(runs - 1)}.Quantile(1 - c.doubt()/2)
		studentsTs.Store(key, t)
	}
	return t.(float64)
}
