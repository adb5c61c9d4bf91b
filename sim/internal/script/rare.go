package script

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/random"
)

// A failure is rare if a run is expected to meet it less than once. Half of the
// runs get one more occurrence of one rare failure, and each run a weight that
// undoes this, so that few runs measure what few would otherwise show.

// forcedFailure returns the failure that a run gets one more of, or NoFailure.
// It goes by the run's number, so that variants and shards agree. The seed says
// whose turn is first, which keeps the shares fair however few the runs are.
func (p *Plan) forcedFailure(seed int64, run int) int {
	if len(p.rare) == 0 || run%2 == 1 {
		return scenarios.NoFailure
	}
	first := random.Key(seed).With(random.KeyOf("rare")).Stream()
	return p.rare[(first.Below(len(p.rare))+run/2)%len(p.rare)]
}

// arrivals are the starts of a recurring failure: a Poisson process, and perhaps one more.
type arrivals struct {
	random.Poisson
	// natural is the next start of the process, and forced the one more, or Forever.
	natural, forced engine.Seconds
}

func (a *arrivals) take() (at engine.Seconds) {
	if a.forced < a.natural {
		at, a.forced = a.forced, engine.Forever
	} else {
		at, a.natural = a.natural, a.Next()
	}
	return at
}
