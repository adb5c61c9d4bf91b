package window

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/zonesim/zonesim/engine"
)

var scans = map[engine.Aggregate]func([]float64) float64{
	engine.Average: floats.Sum,
	engine.Minimum: slices.Min[[]float64],
	engine.Maximum: slices.Max[[]float64],
	engine.Last:    func(s []float64) float64 { return s[len(s)-1] },
}

func take(h *history, position int, samples []float64) {
	at, open := h.makeRoom(position, len(samples)), fence{wires: [numSides]*tripwire{noWire, noWire}}
	open.takeSums(h, at, position, samples, gain{100, 1})
	h.takeSamples(at, samples, gain{100, 1})
}

// forGrowingHistories calls test each time that a history has taken more of a random walk.
func forGrowingHistories(t *testing.T, test func(t *testing.T, h *history, samples []float64, fresh int, dice *rand.Rand)) {
	for _, ticks := range []int{1, 2, 7, 31, 32, 33, 64, 300, 1023, 1024, 2100} {
		t.Run(fmt.Sprint(ticks, " ticks"), func(t *testing.T) {
			var h history
			var samples []float64
			dice, walk := rand.New(rand.NewPCG(1, uint64(ticks))), 20
			h.reset(reach{ticks, [numSides]int{ticks, ticks}, true, true})
			for len(samples) < 8000 && !t.Failed() {
				// Take ahead, and keep only some: the rest must leave no trace.
				ahead := make([]float64, 1+dice.IntN(maxStride))
				for i := range ahead {
					walk = min(max(walk+dice.IntN(3)-1, 0), 40)
					ahead[i] = float64(walk)
				}
				take(&h, len(samples), ahead)
				fresh := 1 + dice.IntN(len(ahead))
				samples = append(samples, ahead[:fresh]...)
				test(t, &h, samples, fresh, dice)
			}
		})
	}
}

func TestRangesAgreeWithScanningTheSamples(t *testing.T) {
	forGrowingHistories(t, func(t *testing.T, h *history, samples []float64, _ int, dice *rand.Rand) {
		from := len(samples) - 1 - dice.IntN(min(len(samples), h.longest))
		to := from + 1 + dice.IntN(len(samples)-from)
		for aggregate, scan := range scans {
			if got, want := h.over(aggregate, from, to), scan(samples[from:to]); got != want {
				t.Errorf("aggregate %d over [%d, %d) is %v, want %v", aggregate, from, to, got, want)
			}
		}
	})
}

func TestALevelIsPassedWhereScanningEachWindowFindsIt(t *testing.T) {
	forGrowingHistories(t, func(t *testing.T, h *history, samples []float64, fresh int, dice *rand.Rand) {
		from, to := len(samples)-fresh, len(samples)
		if from < h.longest-1 {
			return
		}
		for _, aggregate := range []engine.Aggregate{engine.Average, engine.Minimum, engine.Maximum} {
			reading := func(end int) float64 {
				value := scans[aggregate](samples[end+1-h.longest : end+1])
				if aggregate == engine.Average {
					return value / float64(h.longest)
				}
				return value
			}
			for toward := range numSides {
				level, want := toward.sign()*float64(int(reading(from))+dice.IntN(5)-2), from
				for want < to && toward.sign()*reading(want) <= level {
					want++
				}
				if got := h.firstPast(window{aggregate: aggregate, ticks: h.longest}, toward, level, from, to); got != want {
					t.Errorf("aggregate %d passes %v on side %d at %d, want %d", aggregate, level, toward, got, want)
				}
			}
		}
	})
}
