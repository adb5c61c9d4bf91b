package search

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
)

const (
	// finalists is how many designs may be confirmed. Each is held to its share of a 5% doubt,
	// and so its interval reaches so many standardErrors.
	finalists      = 3
	confidence     = 1 - 0.05/finalists
	standardErrors = 2.39
)

// An effort is the runs that each part of a search gets, in each world. It keeps
// a search of 4,000 designs to what 40 of them would take in a sweep.
type effort struct {
	// usual is what a study would give a design, and mostConfirming what a finalist may get.
	usual, mostConfirming int
	// scouting is what each design gets before there is a pilot.
	scouting, pilot int
	// levels are the numbers of runs after which a candidate may drop out. It takes the last, top, to lead.
	levels []int
	top    int
	// racing is the most that the race of one variant may take.
	racing int
}

func effortFor(sp *space) effort {
	s := sp.scenario
	n := runsFor(s)
	for _, axis := range sp.axes {
		// A value may make random a scenario that is not.
		if probe, err := s.With("", s.Options.Only(s.Variants[0].Base, axis.Set(axis.Len-1))); err == nil {
			n = max(n, runsFor(probe))
		}
	}
	if n == 1 {
		return effort{usual: 1, mostConfirming: 1, scouting: 1, pilot: 1, levels: []int{1}, top: 1, racing: int(min(max(500, sp.cells()/100), 4000))}
	}
	// Long runs, and many worlds, get fewer.
	quick := runsInASecond(s.Variants[0]) / len(s.Variants)
	e := effort{usual: n, mostConfirming: min(3*n, max(n*3/2, 4*quick)), pilot: min(2*n, max(1000, min(quick, 10_000)))}
	e.top = min(e.pilot, max(48, e.pilot/4), 600)
	e.scouting, e.levels = min(e.top, 16), slices.Compact([]int{min(e.top, 12), min(e.top, 48), e.top})
	allowed := int(min(max(40, sp.cells()/100), 60)-2)*n - finalists*e.mostConfirming - e.retrying(likely) - e.retrying(safe)
	const fewestRacing = 1000
	e.racing = max(fewestRacing, min(allowed, 10*quick+4*e.pilot+1000*len(sp.axes)))
	return e
}

func runsInASecond(v *scenarios.Variant) int {
	const pointsPerSecond = 100_000_000
	return pointsPerSecond / max(1, v.Size().Points)
}

// retrying returns the further runs that a race gets to find a design for a higher aim.
func (e *effort) retrying(aim caution) int { return e.pilot * int(aim) * 2 / 3 }

// reaches returns how many times the reach of a confirmation's interval a caution leaves room for.
func (e *effort) reaches(c caution) float64 {
	// The pilot's luck and the confirmation's both come between a forecast and its outcome.
	surprise := math.Sqrt(1+float64(e.mostConfirming)/float64(e.pilot)) / standardErrors
	return [cautions]float64{evenOdds: 1, likely: 1 + 1.3*surprise, safe: 1 + 3.5*surprise}[c]
}

// confirming returns enough runs for the interval to take up a third of the distance from the bound.
func (e *effort) confirming(c *candidate) int {
	runs := 1.0
	for _, m := range c.forecast().bounds {
		if reach := m.strains[evenOdds] - m.strains[noCaution]; reach != 0 {
			tooWide := 3 * reach / m.strains[noCaution]
			runs = max(runs, float64(e.mostConfirming)*tooWide*tooWide)
		}
		runs = max(runs, m.RunsToPass(c.worlds[m.world].Variant))
	}
	return min(e.mostConfirming, max(e.usual, scenarios.RoundRuns(min(runs, float64(e.mostConfirming)))))
}
