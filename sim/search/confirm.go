package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/study"
)

// confirm studies the best leader, and then safer designs while those fail, or cheaper ones while those
// pass. It returns the study of the cheapest that passes, or else of the last that failed.
func (x *contest) confirm() (result *study.Scenario, err error) {
	var failed *study.Candidate
	c, err := x.favourite(evenOdds)
	for nth := caution(1); c != nil && nth <= finalists && err == nil; nth++ {
		var studied *study.Scenario
		var judged *study.Candidate
		studied, judged, err = x.judge(c, x.confirming(c))
		switch {
		case err != nil:
		case x.found.Best != nil && (!studied.Passed() || judged.Cost >= x.found.Best.Cost):
			failed, c = judged, nil
		case !studied.Passed():
			result, failed = studied, judged
			c, err = x.safer(evenOdds + nth)
		case failed != nil && failed.Cost < judged.Cost:
			result, x.found.Best, c = studied, judged, x.halfway(failed, judged)
		default:
			result, x.found.Best, c = studied, judged, x.nextCheaper(c)
		}
	}
	if err != nil {
		return nil, err
	}
	if x.found.Best == nil {
		x.found.Closest = failed
		x.chartTrials(failed)
		return result, nil
	}
	if failed != nil && failed.Cost < x.found.Best.Cost {
		x.found.Cheaper = failed
	} else if c != nil {
		// This one cannot win any more. It only shows what lies beyond the winner.
		if _, x.found.Cheaper, err = x.judge(c, x.usual); err != nil {
			return nil, err
		}
	}
	x.chartTrials(cmp.Or(x.found.Cheaper, x.found.Best))
	result.Recommended, result.Cheapest = study.DesignName(result.Designs[0].Name), result.Designs[0].Name
	return result, nil
}

// safer returns the finalist to try after one has failed, or nil if none has a chance.
func (x *contest) safer(aim caution) (*candidate, error) {
	if aim > safe {
		return nil, nil
	}
	for _, r := range x.races {
		r.left += x.retrying(aim)
		if err := r.resume(aim, 1.0/8); err != nil {
			return nil, err
		}
	}
	c, err := x.favourite(aim)
	if c == nil || !c.forecast().passes(noCaution) {
		return nil, err
	}
	return c, nil
}

// judge studies a candidate on the scenario's own seed.
func (x *contest) judge(c *candidate, runs int) (*study.Scenario, *study.Candidate, error) {
	c.judged = true
	judged := &study.Candidate{Variant: c.race.base, Set: x.overrides(c.cell), Values: map[string]any{}}
	for i, axis := range x.axes {
		judged.Values[axis.Key] = axis.Value(c.cell[i])
	}
	s := x.instantiate(judged.Variant, judged.Set...) // it was valid in the race
	s.Runs = min(runs, scenarios.MaxRuns/len(c.worlds))
	options := x.options
	options.Confidence = confidence
	result, err := x.study(s, options)
	if err != nil {
		return nil, nil, err
	}
	judged.Cost = result.Designs[0].Cost
	worst := math.Inf(-1)
	for w, v := range result.Variants {
		for i, e := range v.Expectations {
			// Whatever does not pass is closer than whatever does.
			strain := 2 * float64(branchless.OneIf(e.Verdict != study.Pass))
			if e.Found != nil {
				strain += math.Tanh(strainOf(&s.Variants[w].Expect[i], e.Found.Mean))
			}
			if strain > worst {
				judged.Closest, worst = e, strain
			}
		}
	}
	return result, judged, nil
}

// halfway returns the safest design that saves at least a third of what lies between two finalists, if that is worth it.
func (x *contest) halfway(failed, passed *study.Candidate) (safest *candidate) {
	gap := passed.Cost - failed.Cost
	if gap < 5*worthwhile*passed.Cost {
		return nil
	}
	for _, c := range x.field() {
		l := c.forecast()
		if !c.isOut() && c.runs() > x.levels[0] && l.cost > failed.Cost && l.cost < passed.Cost-gap/3 &&
			(safest == nil || l.strain(evenOdds) < safest.forecast().strain(evenOdds)) {
			safest = c
		}
	}
	return safest
}

// nextCheaper returns the design that saves least on the winner, and is next to it if any is, or nil.
func (x *contest) nextCheaper(winner *candidate) (next *candidate) {
	distance := func(c *candidate) (steps int) {
		for i, at := range c.cell {
			steps += max(at-winner.cell[i], winner.cell[i]-at)
		}
		return min(2, steps+2*branchless.OneIf(c.race != winner.race))
	}
	for _, c := range x.field() {
		if c.isOut() || !engine.Below.Holds(c.forecast().cost, winner.forecast().cost*(1-x.leastSaving())) {
			continue
		}
		if next == nil || cmp.Or(distance(c)-distance(next), cmp.Compare(next.forecast().cost, c.forecast().cost)) < 0 {
			next = c
		}
	}
	return next
}

// chartTrials keeps what each design gave in the expectation that decided, in its worst world.
func (x *contest) chartTrials(judged *study.Candidate) {
	for _, c := range x.field() {
		l := c.lookAt(c.runs())
		deciding := &look{bounds: slices.DeleteFunc(slices.Clone(l.bounds), func(m margin) bool {
			return m.Bound != judged.Closest.Bound || m.Metric.In(m.Service) != judged.Closest.Subject()
		})}
		if len(deciding.bounds) > 0 {
			found := deciding.tightest(noCaution).found
			x.found.Tried = append(x.found.Tried, study.Trial{Variant: c.race.base, Cost: l.cost, Found: found, Promising: l.passes(evenOdds)})
		}
	}
}

// field returns the candidates of all races.
func (x *contest) field() (all []*candidate) {
	for _, r := range x.races {
		all = append(all, r.candidates...)
	}
	return all
}
