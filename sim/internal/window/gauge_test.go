package window

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
)

func TestAGaugeReadsAsIfTheSetKeptItsOwnSamples(t *testing.T) {
	for _, longest := range []int{1, 5, 40, 200} {
		var shared history
		var g gauge
		var own []float64 // NaN where the set has none
		dice, r := rand.New(rand.NewPCG(3, uint64(longest))), reach{longest, [numSides]int{longest, longest}, true, true}
		shared.reset(r)
		g.reset(&shared, r)
		for position, nextChange := 0, 0; position < 6000; position++ {
			if position == nextChange {
				blind := dice.IntN(5) == 0
				g.change(position, float64(branchless.OneIf(!blind)*dice.IntN(5))/4, blind)
				nextChange += 1 + dice.IntN(1<<dice.IntN(9))
			}
			load := float64(dice.IntN(100))
			take(&shared, position, []float64{load})
			if own = append(own, load*g.factor); g.blind {
				own[position] = math.NaN()
			}
			for aggregate := range scans {
				checkGauge(t, &g, window{aggregate: aggregate, ticks: 1 + dice.IntN(longest)}, own)
			}
		}
	}
}

func checkGauge(t *testing.T, g *gauge, w window, own []float64) {
	end, want := len(own), math.NaN()
	samples := slices.DeleteFunc(slices.Clone(own[max(0, end-w.ticks):]), math.IsNaN)
	if len(samples) > 0 {
		want = scans[w.aggregate](samples)
	}
	per := 1.0
	if w.aggregate == engine.Average {
		per = float64(len(samples))
	}
	got := g.read(&w, end)
	if got != want/per && (!math.IsNaN(got) || !math.IsNaN(want)) {
		t.Fatalf("%+v reads %v after %d samples, want %v", w, got, end, want/per)
	}
	// A level that the set has passed must be passed by the shared samples too.
	for toward := high; toward < numSides && len(samples) == w.ticks; toward++ {
		level := g.sharedLevel(got-toward.sign()/100, &wireSpec{w, toward}, end-1)
		if reading := g.shared.over(w.aggregate, end-w.ticks, end) / per; toward.sign()*reading <= toward.sign()*level {
			t.Fatalf("%+v reads %v after %d samples, but the shared %v has not passed %v on side %d", w, got, end, reading, level, toward)
		}
	}
}
