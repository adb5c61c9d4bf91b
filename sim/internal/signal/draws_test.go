package signal

import (
	"testing"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/random"
)

func TestTheValuesOnTicksAreThoseOfTheCurveInEachRun(t *testing.T) {
	v := &scenarios.Variant{Duration: engine.Day, Tick: engine.Minute}
	frame := clock.NewFrame(v.Duration, v.Tick)
	noisy := &scenarios.Signal{Points: []scenarios.Point{{Value: 100}}, Weekend: 1, Noise: 0.6, NoiseLasts: 25 * engine.Minute}
	curve := NewCurve(noisy, random.KeyOf("demand"), v)
	var d Draws
	for run := range 3 {
		d.Reset(random.RunKey(1, run))
		onTicks, cursor := d.OnTicks(curve, &frame), d.Cursor(curve)
		for tick := range frame.TicksBefore(v.Duration) {
			if cursor.Seek(frame.TimeOf(tick)); onTicks[tick] != cursor.Value() {
				t.Fatalf("run %d has %v on tick %d, want %v", run, onTicks[tick], tick, cursor.Value())
			}
		}
	}
}
