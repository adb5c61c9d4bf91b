package scenarios

import (
	"fmt"
	"math"
)

// Without runs, a study has usualRuns, or as many more as its bounds need.
const usualRuns, mostChosenRuns = 1000, 100_000

// EnoughRuns returns the runs of a scenario that does not state them.
func (s *Scenario) EnoughRuns() int {
	runs := 1
	for _, v := range s.Variants {
		if !v.Random() {
			continue
		}
		runs = max(runs, usualRuns)
		for _, e := range v.Expect {
			runs = max(runs, RoundRuns(min(e.RunsToPass(v), mostChosenRuns)))
		}
	}
	return min(runs, s.mostRuns(len(s.Variants)))
}

// RoundRuns rounds a number of runs up to two digits, or gives 0 if it is past the limit.
func RoundRuns(runs float64) int {
	if !(runs <= MaxRuns) {
		return 0
	}
	unit := math.Pow(10, max(0, math.Floor(math.Log10(runs))-1))
	return int(math.Ceil(runs/unit-1e-6) * unit)
}

// mostRuns returns how many fit in memory for each of so many variants. Six services take as much as a variant.
func (s *Scenario) mostRuns(variants int) int {
	services := 0
	for _, v := range s.Variants {
		services = max(services, len(v.Services))
	}
	return MaxRuns / variants / (1 + services/6)
}

// CheckSize refuses a study of s, with so many variants, that is past MaxRuns.
func (s *Scenario) CheckSize(variants int) error {
	if most := s.mostRuns(variants); s.Runs < 1 || s.Runs > most {
		return Problems{{File: s.Source.Path, Help: fmt.Sprintf("use --runs from 1 to %d", most),
			Message: fmt.Sprintf("%d runs of %d variants are outside the limit of 1 to 3 million runs in all", s.Runs, variants)}}
	}
	return nil
}
