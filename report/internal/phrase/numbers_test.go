package phrase

import (
	"math"
	"testing"

	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

func TestFiguresShowWhatTheirIntervalJustifies(t *testing.T) {
	for want, c := range map[string]struct {
		id              metric.ID
		mean, low, high float64
	}{
		"93.1% ±1.3":       {metric.DemandServed, 0.9312, 0.919, 0.9434},
		"99.9980% ±0.0008": {metric.DemandServed, 0.99998, 0.9999725, 0.9999875},
		"100% [99.7, 100]": {metric.DemandServed, 1, 0.997, 1},
		"<100%":            {metric.DemandServed, 1 - 3e-9, 1 - 3e-9, 1 - 3e-9},
		"80%":              {metric.AllocationSuccess, 0.8, 0.8, 0.8},
		"19,638 ±13":       {metric.InstanceHours, 19637.6, 19625.1, 19650.1},
		"8.3 s ±0.4":       {metric.HoursOverloaded, 8.3 / 3600, 7.95 / 3600, 8.65 / 3600},
		"0.0000002":        {metric.Failed, 2e-7, 2e-7, 2e-7},
		"2.5 h [0, ?]":     {metric.HoursOverloaded, 2.5, 0, math.NaN()},
		"0.030 [0, 0.071]": {metric.Failed, 0.03, 0, 0.071},
	} {
		i := study.Interval{Mean: c.mean, Low: study.Bound(c.low), High: study.Bound(c.high)}
		if got := StyleFor(c.id, i).Estimate(i); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
