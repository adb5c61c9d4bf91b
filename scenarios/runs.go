package scenarios

import (
	"fmt"
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// Without runs, a study has usualRuns, or as many more as its bounds need.
const usualRuns, mostChosenRuns = 1000, 100_000

// enoughRuns returns the runs of a scenario that does not state them.
func (s *Scenario) enoughRuns() int {
	runs := 1
	for _, v := range s.Variants {
		if !v.Random() {
			continue
		}
		runs = max(runs, usualRuns)
		for _, e := range v.Expect {
			runs = max(runs, RoundRuns(min(e.runsToPass(v.Duration), mostChosenRuns)))
		}
	}
	return min(runs, MaxRuns/len(s.Variants))
}

// runsToPass returns how many runs let a flawless variant pass with room to
// spare, or 0 if no number would.
func (e *Expectation) runsToPass(duration engine.Seconds) float64 {
	const roomToSpare = 2
	if e.Percentile > 0 {
		return roomToSpare * metric.UnseenRuns / e.ShareThatMayMiss()
	}
	flawless := e.Metric.Flawless()
	if e.Limit == flawless || !e.Operator.Holds(flawless, e.Limit) {
		return 0
	}
	below, above := e.Metric.Unseen(flawless, flawless, duration)
	return roomToSpare * metric.UnseenRuns * (above - below) / math.Abs(e.Limit-flawless)
}

// ShareThatMayMiss returns how many of the runs may miss the bound on a percentile.
func (e *Expectation) ShareThatMayMiss() float64 { return min(e.Percentile, 100-e.Percentile) / 100 }

// RoundRuns rounds a number of runs up to two digits, or gives 0 if it is past the limit.
func RoundRuns(runs float64) int {
	if !(runs <= MaxRuns) {
		return 0
	}
	unit := math.Pow(10, max(0, math.Floor(math.Log10(runs))-1))
	return int(math.Ceil(runs/unit-1e-6) * unit)
}

// CheckSize refuses a study of s, with so many variants, that is past MaxRuns.
func (s *Scenario) CheckSize(variants int) error {
	if s.Runs < 1 || s.Runs > MaxRuns/variants {
		return Problems{{File: s.Source.Path, Help: fmt.Sprintf("use --runs from 1 to %d", MaxRuns/variants),
			Message: fmt.Sprintf("%d runs of %d variants are outside the limit of 1 to 3 million runs in all", s.Runs, variants)}}
	}
	return nil
}
