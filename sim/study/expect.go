package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// judge holds a series, with its summary and sorted values, to an expectation.
func (x *series) judge(e *scenarios.Expectation, s Summary, sorted []float64) Expectation {
	judged := Expectation{Metric: e.Metric.String(), Bound: e.Bound, Verdict: Unresolved, Limit: e.Limit, Percentile: e.Percentile}
	if len(sorted) == 0 {
		return judged
	}
	found := s.Interval
	if e.Percentile > 0 {
		found = x.percentile(sorted, e.Percentile)
	}
	judged.Found = &found
	holdsAtHigh := e.Operator.Upward()
	if found.High.Known() {
		holdsAtHigh = e.Operator.Holds(float64(found.High), e.Limit)
	}
	switch holdsAtLow := e.Operator.Holds(float64(found.Low), e.Limit); {
	case holdsAtLow && holdsAtHigh:
		judged.Verdict = Pass
	case !holdsAtLow && !holdsAtHigh:
		judged.Verdict = Fail
	default:
		found.RunsNeeded = runsToSettle(e, &found, sorted, len(x.values))
	}
	return judged
}

// runsToSettle returns about how many runs would put the whole interval on one
// side of the bound, if the estimate stays where it is; or 0 if none would.
func runsToSettle(e *scenarios.Expectation, found *Interval, sorted []float64, runs int) int {
	// A margin, since with just enough runs the interval would reach the bound half the time.
	const margin = 2
	n, needed := float64(runs), 0.0
	reach := float64(found.High) - found.Mean
	if e.Limit < found.Mean {
		reach = found.Mean - float64(found.Low)
	}
	switch ratio := reach / math.Abs(e.Limit-found.Mean); {
	case e.Percentile > 0:
		// The share of runs that miss the bound must be told from the share that may.
		allowed, missed := min(e.Percentile, 100-e.Percentile)/100, 0.0
		for _, v := range sorted {
			if !e.Operator.Holds(v, e.Limit) {
				missed += 1 / float64(len(sorted))
			}
		}
		z := 1.96 / (missed - allowed)
		needed = margin * allowed * (1 - allowed) * z * z
	case runs < enoughRuns:
		needed = enoughRuns
	case engine.Equal(sorted[0], sorted[len(sorted)-1]):
		needed = n * ratio * 1.01 // the rule of three narrows with n, not with its root
	default:
		needed = margin * n * ratio * ratio
	}
	return roundUp(max(needed, 1.5*n))
}

// checkMeasured refuses an expectation that no run of any variant could test.
func (p *plan) checkMeasured(variants []*Variant) error {
	for _, v := range variants {
		for _, e := range v.Expectations {
			if e.Found != nil || slices.ContainsFunc(variants, func(v *Variant) bool { _, ok := v.Metrics[e.Metric]; return ok }) {
				continue
			}
			id, _ := metric.Named(e.Metric)
			return scenarios.Problems{{File: p.Source.Path, Help: "remove the expectation, or change the scenario so that it applies",
				Message: fmt.Sprintf("[expect] names %s, but no run had %s to measure it by", id, metric.Table[id].Needs)}}
		}
	}
	return nil
}

// findCheapest names the cheapest variant of a sweep that meets its expectations.
func (s *Scenario) findCheapest() {
	lowest, price := math.MaxFloat64, s.PriceMetric()
	for _, v := range s.Variants {
		cost, _ := v.Metric(price)
		if s.Sweep != nil && len(v.Expectations) > 0 && v.Verdict() == Pass && engine.Below.Holds(cost.Mean, lowest) {
			s.Cheapest, lowest = v.Name, cost.Mean
		}
	}
}
