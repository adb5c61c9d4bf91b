package sim

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/zonesim/zonesim/engine"
)

func TestWindowsAgreeWithScanningTheSamples(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for aggregate, scan := range map[engine.Aggregate]func([]float64) float64{
		engine.Average: func(s []float64) float64 { return floats.Sum(s) / float64(len(s)) },
		engine.Minimum: slices.Min[[]float64],
		engine.Maximum: slices.Max[[]float64],
		engine.Last:    func(s []float64) float64 { return s[len(s)-1] },
	} {
		for _, ticks := range []int{1, 2, 7, 32, 100} {
			var g gauge
			var samples []float64
			var spec gaugeSpec
			w := spec.add(windowSpec{aggregate, ticks})
			g.reset(&spec)
			for len(samples) < 1000 {
				// Feed ahead, and keep only some: the rest must leave no trace.
				ahead := make([]float64, 1+dice.IntN(maxFeed))
				for i := range ahead {
					ahead[i] = dice.Float64()
				}
				g.feed(len(samples), len(samples), ahead)
				samples = append(samples, ahead[:1+dice.IntN(len(ahead))]...)
				recent := samples[max(0, len(samples)-ticks):]
				if got, want := g.reading(&w, len(samples)-1, len(recent)), scan(recent); !engine.Equal(got, want) {
					t.Fatalf("aggregate %d over %d ticks reads %v after %d samples, want %v", aggregate, ticks, got, len(samples), want)
				}
			}
		}
	}
}
