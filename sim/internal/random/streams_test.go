package random

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestRandomTimesFollowTheirLaws(t *testing.T) {
	for _, c := range []struct {
		time        scenarios.RandomTime
		median, p95 float64
	}{
		{scenarios.RandomTime{Law: scenarios.Uniform, A: 1000, B: 3000}, 2000, 2900},
		{scenarios.RandomTime{Law: scenarios.Exponential, A: 1000}, 1000 * math.Ln2, 1000 * math.Log(20)},
		{scenarios.RandomTime{Law: scenarios.LogNormal, A: 1000, B: 4000}, 1000, 4000},
	} {
		source, time, draws := KeyOf("test").Stream(), CompileTime(c.time), make([]float64, 100_000)
		for i := range draws {
			draws[i] = float64(time.Draw(&source))
		}
		slices.Sort(draws)
		near(t, "median", draws[50_000], c.median, 0.02*c.median)
		near(t, "p95", draws[95_000], c.p95, 0.02*c.p95)
	}
}

func TestTheQuantileTableFollowsTheNormalQuantile(t *testing.T) {
	const steps = 1 << 16
	table := tabulate(distuv.UnitNormal.Quantile)
	for step := range uint64(steps) {
		within := step % (steps >> tableBits) << (16 + tableBits) // the same place, in the lowest bits
		bits := step<<48 | within
		near(t, "quantile", table.at(bits), table.exact.at(bits), 0.002)
	}
}

func TestWhiteNoiseIsNormalFarIntoItsTails(t *testing.T) {
	values := make([]float64, 4_000_000)
	KeyOf("test").Stream().FillAR1(values, 0)
	for _, edge := range []float64{-4, -2.5, -1, 0.3, 2, 3.2, 4} {
		beyond, want := 0.0, distuv.UnitNormal.Survival(math.Abs(edge))*float64(len(values))
		for _, z := range values {
			if z/edge > 1 {
				beyond++
			}
		}
		near(t, fmt.Sprint("draws beyond ", edge), beyond, want, 4*math.Sqrt(want)+float64(len(values))/numBins/2*float64(branchless.OneIf(math.Abs(edge) < 3)))
	}
	for lag := 1; lag <= 5; lag++ {
		near(t, "correlation", stat.Correlation(values[lag:], values[:len(values)-lag], nil), 0, 0.002)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// BenchmarkNoise draws only the noise of a busy week, which no run of it can do without.
func BenchmarkNoise(b *testing.B) {
	values := make([]float64, 7*24*60)
	for run := Key(0); b.Loop(); run++ {
		run.Stream().FillAR1(values, 0.9)
	}
}
