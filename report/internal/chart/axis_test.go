package chart

import (
	"strings"
	"testing"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

func TestAxesReadWellAtEveryScale(t *testing.T) {
	for want, a := range map[string]axis{
		"0% 20% 40% 60% 80% 100%":                          scale(metric.Share, 5, 0, 1),
		"99.990% 99.992% 99.994% 99.996% 99.998% 100.000%": scale(metric.Share, 5, 0.9999, 1),
		"98.0% 98.5% 99.0% 99.5% 100.0%":                   shares(0.02, 5, 1, 1),
		"0 1 2 3":                                          counts(1),
		"0 10 20 30 40 50 60 Minutes from the start":       timeAxis(engine.Hour, 8),
		"0 1 2 3 4 5 6 7 Days from the start":              timeAxis(engine.Week, 8),
		"0 60 120 180 240 300 360 Days from the start":     timeAxis(365*engine.Day, 8),
	} {
		var labels []string
		for _, tick := range a.ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.TrimSpace(strings.Join(labels, " ") + " " + a.label); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
