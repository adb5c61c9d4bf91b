package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func meanOf(t *testing.T, s Sample) *Mean {
	t.Helper()
	m, measured := s.Mean()
	if !measured {
		t.Fatal("nothing was measured")
	}
	return &m
}

// seen returns the interval of a mean without any room for what was not seen.
func seen(m *Mean) Interval { return m.Interval(m.Min, m.Max) }

// ones returns so many runs, of which the first few have the value 1.
func ones(few, runs int) []float64 {
	return append(slices.Repeat([]float64{1}, few), make([]float64, runs-few)...)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestRareLossesOfOneSizeGetPoissonsExactInterval(t *testing.T) {
	const runs = 100_000
	for _, losses := range []float64{3, 10, 100} {
		i := seen(meanOf(t, Sample{Values: ones(int(losses), runs)}))
		low, high := distuv.Gamma{Alpha: losses, Beta: runs}.Quantile(0.025), distuv.Gamma{Alpha: losses + 1, Beta: runs}.Quantile(0.975)
		near(t, "low", float64(i.Low), low, 0.03*low)
		near(t, "high", float64(i.High), high, 0.002*high)
	}
}

func TestDataWithoutSkewGetsAboutStudentsInterval(t *testing.T) {
	dice, values := rand.New(rand.NewPCG(1, 1)), make([]float64, 10_000)
	for i := range values {
		values[i] = 50 + dice.NormFloat64()
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	i, half := seen(meanOf(t, Sample{Values: values})), 1.96*deviation/100
	near(t, "low", float64(i.Low), mean-half, 0.03*half)
	near(t, "high", float64(i.High), mean+half, 0.03*half)
}

func TestAMeanCountsWeightsAndSizesAndSkipsWhatWasNotMeasured(t *testing.T) {
	s := Sample{Values: []float64{1, 0.5, math.NaN()}, Weights: []float64{2, 1, 2}, Sizes: []float64{10, 20, 0}}
	near(t, "mean", meanOf(t, s).Value, 30.0/40, 1e-15)
	near(t, "share", s.Share(func(v float64) bool { return v < 1 }).Mean, 1.0/5, 1e-15)
	near(t, "median", s.Distribution().Percentile(50), 1, 0)
	near(t, "p33", s.Distribution().Percentile(33), 0.5, 0)
}

func TestUnderThirtyLossesLeaveRoomForTheUnseen(t *testing.T) {
	for losses, roomy := range map[int]bool{0: true, 29: true, 30: false} {
		if high := meanOf(t, Sample{Values: ones(losses, 1000)}).Interval(0, 100).High; (high == 0.3) != roomy {
			t.Errorf("with %d losses the interval ends at %v", losses, high)
		}
	}
	near(t, "low end of a constant", float64(meanOf(t, Sample{Values: ones(1000, 1000)}).Interval(0, 1).Low), 0.997, 1e-15)
}

func TestADifferenceTakesAsManyRunsAsASignTestWould(t *testing.T) {
	none := meanOf(t, Sample{Values: ones(0, 1000)})
	for runs, resolved := range map[int]bool{1: false, 4: false, 7: true} {
		if d, differs := Difference(meanOf(t, Sample{Values: ones(runs, 1000)}), none, 1); !differs || (d.Low > 0) != resolved {
			t.Errorf("%d runs give %+v", runs, d)
		}
	}
	if d, differs := Difference(none, none, 10); differs || d != (Interval{Low: -0.03, High: 0.03}) {
		t.Errorf("where no run differs: %+v", d)
	}
}

func TestEqualRatesOfUnequalSizesDiffer(t *testing.T) {
	rate := func(sizes ...float64) *Mean { return meanOf(t, Sample{Values: []float64{0, 1, 0, 1}, Sizes: sizes}) }
	if d, differs := Difference(rate(1, 9, 1, 9), rate(1, 1, 1, 1), 1); !differs || math.Abs(d.Mean-0.4) > 1e-9 {
		t.Errorf("got %+v", d)
	}
}

// outages draws a study of a week with an outage in five years, forced into every other run.
func outages(dice *rand.Rand, length distuv.LogNormal, beyond float64) Sample {
	const runs, expected = 1000, 7.0 / (5 * 365)
	s := Sample{Values: make([]float64, runs), Weights: make([]float64, runs)}
	for run := range runs {
		n := run % 2
		for at := dice.ExpFloat64(); at < expected; at += dice.ExpFloat64() {
			n++
		}
		for range n {
			s.Values[run] += max(0, length.Quantile(dice.Float64())-beyond)
		}
		s.Weights[run] = 2 / (1 + float64(n)/expected)
	}
	return s
}

func TestIntervalsCoverLossesFarInTheTail(t *testing.T) {
	length := distuv.LogNormal{Mu: math.Log(12), Sigma: math.Log(50.0/12) / 1.645}
	for _, beyond := range []float64{1e-9, 24, 72} {
		z := (length.Mu - math.Log(beyond)) / length.Sigma
		truth := 7.0 / (5 * 365) * (length.Mean()*distuv.UnitNormal.CDF(z+length.Sigma) - beyond*distuv.UnitNormal.CDF(z))
		dice, covered := rand.New(rand.NewPCG(2, 2)), 0
		for range 1000 {
			if i := seen(meanOf(t, outages(dice, length, beyond))); float64(i.Low) <= truth && truth <= float64(i.High) {
				covered++
			}
		}
		if t.Logf("hours beyond %.0f: %d in 1,000", beyond, covered); covered < 930 {
			t.Errorf("that is too few")
		}
	}
}

func TestIntervalsCoverWithFewRuns(t *testing.T) {
	for _, runs := range []int{3, 10, 100} {
		dice := rand.New(rand.NewPCG(3, 3))
		var means, medians int
		for range 2000 {
			s := Sample{Values: make([]float64, runs)}
			for run := range s.Values {
				s.Values[run] = dice.NormFloat64()
			}
			if i := seen(meanOf(t, s)); i.Low <= 0 && 0 <= i.High {
				means++
			}
			if i := s.Distribution().PercentileInterval(50); !(i.Low > 0 || i.High < 0) {
				medians++
			}
		}
		if t.Logf("%d runs: %d means and %d medians in 2,000", runs, means, medians); min(means, medians) < 0.93*2000 {
			t.Errorf("that is too few")
		}
	}
}

func TestForcedRunsDoNotVouchForTheTailOfOrdinaryOnes(t *testing.T) {
	dice := rand.New(rand.NewPCG(4, 4))
	s := Sample{Values: make([]float64, 1000), Weights: make([]float64, 1000)}
	for run := range s.Values {
		s.Values[run], s.Weights[run] = float64(100*(run%2)), 2/(1+1e4*float64(run%2))
	}
	if high := s.Distribution().PercentileInterval(99.9).High; high != 0 {
		t.Errorf("where ordinary runs are all alike, p99.9 ends at %v", high)
	}
	for run := range s.Values {
		s.Values[run] += dice.Float64()
	}
	if high := s.Distribution().PercentileInterval(99.9).High; high.Known() {
		t.Errorf("500 ordinary runs that vary bound p99.9 at %v", high)
	}
}
