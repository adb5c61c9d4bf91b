package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/study"
)

// confirm studies the leader, and then safer designs while those fail, or cheaper ones while those
// pass. It returns the study of the cheapest that passes, or else of the one that came nearest.
func confirm(r *race, leader *candidate) (result *study.Scenario, err error) {
	var tried []*candidate
	var failed *study.Candidate
	for c := leader; c != nil; {
		tried = append(tried, c)
		studied, judged, err := judge(r, c, confirmingRuns(r, r.forecast(c, leader, leader.runs())))
		switch {
		case err != nil:
			return nil, err
		case r.found.Best != nil && (len(tried) > finalists || !studied.Passed() || judged.Cost >= r.found.Best.Cost):
			r.found.Cheaper, c = judged, nil
		case !studied.Passed():
			result, failed, c = studied, judged, nil
			if len(tried) < finalists {
				c = safer(r, leader, math.Pow(1.7, float64(len(tried))), tried)
			}
		case failed != nil && failed.Cost < judged.Cost:
			result, r.found.Best, r.found.Cheaper, c = studied, judged, failed, nil
		default:
			result, r.found.Best, c = studied, judged, nextCheaper(r, c, leader, tried)
		}
	}
	chartTrials(r, leader, cmp.Or(r.found.Cheaper, r.found.Best, failed))
	if r.found.Best == nil {
		r.found.Closest = failed
	} else {
		result.Recommended, result.Cheapest = study.DesignName(result.Designs[0].Name), result.Designs[0].Name
	}
	return result, nil
}

// safer returns the cheapest design that should pass with so many times the doubt, or failing that the safest, or nil.
func safer(r *race, leader *candidate, caution float64, tried []*candidate) (best *candidate) {
	forecast := func(c *candidate) *look { return r.forecast(c, leader, leader.runs()) }
	rank := func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(max(0, forecast(a).strain(caution)), max(0, forecast(b).strain(caution))), cmp.Compare(forecast(a).cost, forecast(b).cost))
	}
	// One that dropped out early was rarely looked at twice, so its forecast is checked.
	for range 12 {
		best = nil
		for _, c := range r.candidates {
			if !slices.Contains(tried, c) && !c.starved && forecast(c).strain(1) <= 0 && (best == nil || rank(c, best) < 0) {
				best = c
			}
		}
		level := len(r.levels) - 1
		if best == nil || best.runs() >= r.levels[max(0, level-1)] || r.grow(r.levels[max(0, level-1)], best.worlds) != nil {
			break
		}
	}
	return best
}

// confirmingRuns returns enough for the interval to take up a third of the room that the race found.
func confirmingRuns(r *race, l *look) int {
	m := l.tightest(1)
	if r.runs == 1 || m.room() <= 0 {
		return r.runs
	}
	times := min(max(1, math.Pow(3*m.doubt/m.room(), 2)), mostConfirming, max(1.5, float64(mostConfirming*mostRacingRuns)/float64(r.runs)))
	return max(r.runs, scenarios.RoundRuns(times*float64(r.runs)))
}

// judge studies a candidate on the scenario's own seed.
func judge(r *race, c *candidate, runs int) (*study.Scenario, *study.Candidate, error) {
	judged := &study.Candidate{Variant: c.base, Set: r.overrides(c.cell), Values: map[string]any{}}
	for i, axis := range r.ranges {
		judged.Values[axis.Key] = axis.Value(c.cell[i])
	}
	s := r.instantiate(c.base, min(runs, scenarios.MaxRuns/len(c.worlds)), judged.Set...)
	if s == nil {
		return nil, nil, r.invalid
	}
	options := r.options
	options.Confidence = confidence
	result, err := r.study(s, options)
	if err != nil {
		return nil, nil, err
	}
	judged.Cost = result.Designs[0].Cost
	worst := math.Inf(-1)
	for w, v := range result.Variants {
		for i, e := range v.Expectations {
			m := margin{Expectation: &s.Variants[w].Expect[i], found: e.Limit}
			if e.Found != nil {
				m.found = e.Found.Mean
			}
			// Whatever does not pass is closer than whatever does.
			if strain := math.Tanh(m.strain(0)) + 2*float64(branchless.OneIf(e.Verdict != study.Pass)); strain > worst {
				judged.Closest, worst = e, strain
			}
		}
	}
	return result, judged, nil
}

// nextCheaper returns the design that saves least on the winner, and is next to it if any is, or nil.
func nextCheaper(r *race, winner, leader *candidate, tried []*candidate) (next *candidate) {
	forecast := func(c *candidate) *look { return r.forecast(c, leader, leader.runs()) }
	distance := func(c *candidate) (steps int) {
		for i, at := range c.cell {
			steps += max(at-winner.cell[i], winner.cell[i]-at)
		}
		return min(2, steps+2*branchless.OneIf(c.base != winner.base))
	}
	for _, c := range r.candidates {
		if c.starved || slices.Contains(tried, c) || forecast(c).cost >= forecast(winner).cost*(1-worthwhile) {
			continue
		}
		if next == nil || cmp.Or(distance(c)-distance(next), cmp.Compare(forecast(next).cost, forecast(c).cost)) < 0 {
			next = c
		}
	}
	return next
}

// chartTrials keeps what each design gave in the expectation that decided, in its worst world.
func chartTrials(r *race, leader *candidate, judged *study.Candidate) {
	for _, c := range r.candidates {
		l := r.forecast(c, nil, leader.runs())
		deciding := &look{bounds: slices.DeleteFunc(slices.Clone(l.bounds), func(m margin) bool {
			return m.Bound != judged.Closest.Bound || m.Metric.In(m.Service) != judged.Closest.Subject()
		})}
		if len(deciding.bounds) > 0 {
			r.found.Tried = append(r.found.Tried, study.Trial{Variant: c.base, Cost: l.cost, Found: deciding.tightest(0).found, Promising: l.strain(1) <= 0})
		}
	}
}
