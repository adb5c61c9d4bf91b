package trials

import (
	"math"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/internal/meter"
)

func TestHistogramBinsAreExactThenWithinOnePercent(t *testing.T) {
	for skew := range 100_000 {
		if got := skewOf(binOf(skew)); got > skew || skew < 256 && got != skew || math.Abs(float64(got-skew)) > 0.01*float64(skew) {
			t.Fatalf("%d comes back as %d", skew, got)
		}
	}
}

func TestTotalsAreWeighted(t *testing.T) {
	var totals Totals
	totals.count(&sim.Result{Weight: 1.5, Final: []int{1 << 40}, Reading: meter.Reading{Skew: []int32{1}}})
	totals.count(&sim.Result{Weight: 0.5, Final: []int{0}, Reading: meter.Reading{Skew: []int32{9}}})
	if mean := totals.Mean(totals.Final[0]); mean != 0.75*(1<<40) {
		t.Errorf("the mean is %v", mean)
	}
	if p70, p80 := totals.SkewPercentiles(70), totals.SkewPercentiles(80); p70[0] != 1 || p80[0] != 9 {
		t.Errorf("p70 is %v and p80 is %v", p70, p80)
	}
}

func TestManyJobsOnALongRunStayWithinTheBudget(t *testing.T) {
	s, err := scenarios.Source{Text: []byte(`duration = "1y"
tick = "1s"
zone.1 = {}
demand = { level = 5, daily_swing = 0.3, noise = 0.1 }
scale_set.web = { zones = [1], serves = 1 }`)}.Load(scenarios.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const ticks = 365 * 86_400
	footprint, player := sim.FootprintOf(s.Variants[0]), Player{Jobs: 256}
	if workers := player.Workers(footprint.Model, footprint.Runner); footprint.Model < 12*ticks || footprint.Runner < 8*ticks || workers != 2 {
		t.Errorf("%+v allows %d workers", footprint, workers)
	}
}

func TestRunsMayBePlayedInAnotherOrderOrCopied(t *testing.T) {
	s, err := scenarios.Source{Text: []byte(`duration = "1h"
zone.1 = {}
scale_set.web = { zones = [1], instances = 2 }
event = [{ at = "30m", scale_to = 0 }]
variant = { exact = {}, random = { "event.1.at" = { between = ["0s", "1h"] } } }`)}.Load(scenarios.Options{})
	if err != nil {
		t.Fatal(err)
	}
	hours := func(player Player, variant, from, to int) []float64 {
		samples, err := player.Play(t.Context(), []Request{{Variant: s.Variants[variant], From: from, To: to}})
		if err != nil || samples[0].Totals.Weight != uint64(to-from)*weightUnits {
			t.Fatalf("got %v", err)
		}
		return samples[0].Columns[metric.InstanceHours]
	}
	if got := hours(Player{Jobs: 2}, 0, 2, 5); !slices.Equal(got, []float64{1, 1, 1}) {
		t.Errorf("the exact variant has %v", got)
	}
	plain, ordered := hours(Player{Jobs: 2}, 1, 0, 5), hours(Player{Jobs: 2, Order: []int{4, 0, 2}}, 1, 1, 3)
	if plain[0] == plain[2] || !slices.Equal(ordered, []float64{plain[0], plain[2]}) {
		t.Errorf("of %v, got %v", plain, ordered)
	}
}
