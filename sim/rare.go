package sim

import "github.com/zonesim/zonesim/engine"

// A failure is rare if a run is expected to meet it less than once. Half of the
// runs get one more occurrence of one rare failure, and each run a weight that
// undoes this, so that few runs measure what few would otherwise show.

// forcedFailure returns the failure that a run gets one more of, or noFailure.
// It goes by the run's number, so that variants and shards agree. The seed says
// whose turn is first, which keeps the shares fair however few the runs are.
func (m *Model) forcedFailure(seed int64, run int) int {
	if len(m.rare) == 0 || run%2 == 1 {
		return noFailure
	}
	first := streamKey(seed).with(keyOf("rare")).stream()
	return m.rare[(first.below(len(m.rare))+run/2)%len(m.rare)]
}

const noFailure = -1

// weight returns how much the finished run counts: 1 / (a₀ + Σ aⱼNⱼ/mⱼ). Of all
// runs, a₀ are left alone and aⱼ get failure j, which is expected mⱼ times in a
// run and came Nⱼ times in this one.
func (r *Runner) weight() float64 {
	m := r.model
	if len(m.rare) == 0 {
		return 1
	}
	excess := 0.0
	for _, i := range m.rare {
		excess += float64(r.failures[i].occurrences) * float64(m.failures[i].MTBF) / float64(m.Duration)
	}
	return 2 / (1 + excess/float64(len(m.rare)))
}

// arrivals are the starts of a recurring failure: a Poisson process, and perhaps one more.
type arrivals struct {
	poisson
	// natural is the next start of the process, and forced the one more, or Forever.
	natural, forced engine.Seconds
}

func (a *arrivals) take() (at engine.Seconds) {
	if a.forced < a.natural {
		at, a.forced = a.forced, engine.Forever
	} else {
		at, a.natural = a.natural, a.next()
	}
	return at
}
