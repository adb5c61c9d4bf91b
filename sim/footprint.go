package sim

import (
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/signal"
)

// A Footprint is about the most memory, in bytes, that playing a variant takes.
type Footprint struct {
	// Model is shared by all Runners, and Runner is what each adds.
	Model, Runner int
}

// FootprintOf estimates that of v, without compiling it.
func FootprintOf(v *scenarios.Variant) Footprint {
	const (
		perPoint, perNoisyPoint, perDraw = 12, 8, 8
		perSampledTick                   = 8
		perWindowTick                    = 34 // two samples and two sums, and their peaks
		perVM, perOccurrence             = 128, 16
		perConfig                        = 40_000 // a table of boot times, and a schedule
	)
	size := v.Size()
	f := Footprint{Runner: 2*perWindowTick*size.WindowTicks + perVM*size.VMs + perOccurrence*int(size.Occurrences)}
	for _, s := range v.Signals() {
		points := v.PointsOf(s)
		f.Model += perPoint * points
		if s.Noise > 0 {
			f.Runner += perNoisyPoint*points + perDraw*int(v.Duration/v.Redraw(s))
		}
	}
	for _, s := range v.Services {
		if points, ticks := v.PointsOf(s.Demand), int(v.Duration/v.Tick); points != ticks && ticks <= signal.MostTicksPerPoint*points {
			f.Runner += perSampledTick * ticks
		}
	}
	for _, set := range v.Sets {
		f.Model += perConfig * len(set.Configs)
	}
	return f
}
