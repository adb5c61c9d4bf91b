package window

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/zonesim/zonesim/engine"
)

func TestAFenceStopsOnTheFirstTickWithALiveWirePastItsLevel(t *testing.T) {
	const ceiling, longest = 30, 20
	dice := rand.New(rand.NewPCG(7, 8))
	var h history
	h.reset(reach{longest: longest, readsSums: true})
	samples, stops := []float64{}, 0
	for len(samples) < 20000 {
		tick, f := len(samples), fence{delay: dice.IntN(4)}
		for toward := range numSides {
			w := new(tripwire)
			w.reset(&wirePlan{wireSpec{window{aggregate: engine.Average, ticks: 1 + dice.IntN(longest-f.delay)}, toward}, 1}, &h)
			w.arm(0, 0, float64([numSides]int{high: 22, low: 12}[toward]+dice.IntN(6)), max(longest, tick+dice.IntN(20)-5))
			f.wires[toward] = w
		}
		demand := make([]float64, 1+dice.IntN(maxStride))
		for i := range demand {
			demand[i] = float64(dice.IntN(40))
		}
		want := 0
		for ; want < len(demand); want++ {
			samples = append(samples, min(demand[want], ceiling))
			if trips(f.wires[high], samples, f.delay) || trips(f.wires[low], samples, f.delay) {
				stops++
				break
			}
		}
		if got := f.takeSums(&h, h.makeRoom(tick, len(demand)), tick, demand, gain{ceiling, 1}); got != want {
			t.Fatalf("from tick %d, %d ticks were quiet, want %d", tick, got, want)
		}
	}
	if stops < 500 {
		t.Errorf("only %d stretches tripped", stops)
	}
}

// trips reports whether a wire does on the tick of the last sample.
func trips(w *tripwire, samples []float64, delay int) bool {
	end := len(samples) - delay
	return len(samples) > w.nearest.from && w.sign*floats.Sum(samples[end-w.ticks:end]) > w.nearest.level*w.samples
}
