package random

import (
	"math"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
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
	for step := range uint64(steps) {
		within := step % (steps >> tableBits) << (16 + tableBits) // the same place, in the lowest bits
		bits := step<<48 | within
		near(t, "quantile", normalTable().at(bits), normalTable().exact.at(bits), 0.002)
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
