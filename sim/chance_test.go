package sim

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/zonesim/zonesim/scenarios/metric"
)

// meanOf returns a metric's mean over many runs, and its standard error.
func meanOf(t *testing.T, m *Model, id metric.ID, runs int) (mean, standardError float64) {
	t.Helper()
	var r Runner
	values := make([]float64, runs)
	for run := range values {
		result, err := r.Run(t.Context(), m, 7, run)
		if err != nil {
			t.Fatal(err)
		}
		values[run] = result.Metrics[id]
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, deviation / math.Sqrt(float64(runs))
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// Outages that start at rate λ and last μ on average overlap as an M/M/∞ queue
// does, so at time t the zone is down with probability 1 − exp(−λμ(1 − e^(−t/μ))).
func TestOutageTimeMatchesItsClosedForm(t *testing.T) {
	m := compile(t, `duration = "1000h"`+threeZones, "zones=[1]", "instances=1", "boot=1s", "serves=1", "demand=1",
		`failure.cut={kind="zone-outage",zone=1,mtbf="20h",lasts={mean="10h"}}`)
	want := 0.0
	for hour := 0.5; hour < 1000; hour++ {
		want += 1 - math.Exp(-0.5*(1-math.Exp(-hour/10)))
	}
	got, standardError := meanOf(t, m, metric.HoursOverloaded, 2000)
	near(t, "hours down", got, want, 4*standardError)
}

func TestVMFailuresMatchTheirRate(t *testing.T) {
	const failing = `failure.wear={kind="vm-failure",mtbf="30d"}`
	got, standardError := meanOf(t, compile(t, `duration = "30d"`+threeZones, "instances=50", "repairs=true", "boot=1s", failing), metric.Repairs, 2000)
	near(t, "failures with repairs", got, 50, 4*standardError)

	// Without repairs, a VM survives the mtbf with probability 1/e.
	got, standardError = meanOf(t, compile(t, `duration = "30d"`+threeZones, "instances=50", "serves=1", "demand=50", failing), metric.DemandServedMin, 2000)
	near(t, "survivors", got, 1/math.E, 4*standardError)
}

func TestABadImageSpoilsItsShare(t *testing.T) {
	got, standardError := meanOf(t, compile(t, `duration = "1h"`+threeZones, "serves=1", "demand.steps={0m=0,30m=100}",
		`event=[{at="1m",scale_to=100}]`, `failure.bad={kind="bad-image",at="0s",share=0.3}`), metric.DemandServed, 500)
	near(t, "healthy", got, 0.7, 4*standardError)
}

func TestNoiseHasItsVarianceAndCorrelation(t *testing.T) {
	m := compile(t, `duration = "3000d"`+threeZones, "serves=1", `demand={level=100,noise="10%",noise_lasts="1h"}`)
	values := begun(m).draws.Values(m.demands[0])
	mean, deviation := stat.MeanStdDev(values, nil)
	near(t, "mean", mean, 100, 0.2)
	near(t, "deviation", deviation, 10, 0.1)
	const drawsPerHour = 10
	near(t, "correlation after an hour", stat.Correlation(values[drawsPerHour:], values[:len(values)-drawsPerHour], nil), 1/math.E, 0.015)
}

func TestAddingAFailureChangesNoOthersDraws(t *testing.T) {
	set := []string{"instances=3", "serves=1", "demand=3", `failure.cut={kind="zone-outage",zone="any",mtbf="2d",lasts={mean="3h"}}`}
	alone := play(t, `duration = "30d"`+threeZones, set...).Metrics[metric.HoursOverloaded]
	play(t, `duration = "30d"`+threeZones, append(set, `failure.another={kind="stockout",zone="any",mtbf="1d",lasts={mean="1h"}}`)...).has(metric.HoursOverloaded, alone)
}
