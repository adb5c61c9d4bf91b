package story

import (
	"cmp"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/engine"
)

func TestThinningKeepsEachSpikeAndDip(t *testing.T) {
	window := Span{0, 100 * timelinePeriods}
	var s Series
	for at := range window[1] {
		window.Add(&s, at, cmp.Or(map[engine.Seconds]float64{1234: 99, 5678: 1}[at], float64(10+at%2)))
	}
	if slices.Max(s.Values) != 99 || slices.Min(s.Values) != 1 || len(s.Values) > 3*timelinePeriods {
		t.Errorf("%d values, from %v to %v", len(s.Values), slices.Min(s.Values), slices.Max(s.Values))
	}
}
