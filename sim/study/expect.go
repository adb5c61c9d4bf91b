package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/stats"
)

// judge holds v to an expectation, given the spread of its metric.
func (v *Variant) judge(e *scenarios.Expectation, spread *stats.Distribution) Expectation {
	judged := Expectation{Metric: e.Metric.String(), Service: e.Service, Bound: e.Bound, Verdict: Unresolved, Limit: e.Limit, Percentile: e.Percentile, Reason: e.Doubt}
	if spread == nil {
		judged.Reason = fmt.Sprintf("no run had %s to measure it by", metric.Table[e.Metric].Needs)
		return judged
	}
	summary, _ := v.Metric(e.Metric)
	found := summary.Interval
	if e.Percentile > 0 {
		found = spread.PercentileInterval(e.Percentile).Within(0, most(e.Metric))
	}
	missed := v.sample(e.Metric).Share(func(value float64) bool { return !e.Operator.Holds(value, e.Limit) })
	if v.Exact {
		found, missed = stats.Exactly(found.Mean), stats.Exactly(missed.Mean)
	}
	judged.Found, judged.Missed = &found, &missed
	if e.Doubt != "" {
		return judged
	}
	holdsAtLow, holdsAtHigh := e.Operator.Holds(float64(found.Low), e.Limit), e.Operator.Upward()
	if found.High.Known() {
		holdsAtHigh = e.Operator.Holds(float64(found.High), e.Limit)
	}
	switch {
	case holdsAtLow && holdsAtHigh:
		judged.Verdict = Pass
	case !holdsAtLow && !holdsAtHigh:
		judged.Verdict = Fail
	case e.Percentile == 0 && engine.Equal(found.Mean, e.Limit):
		judged.Reason = "the mean is on the bound, and no number of runs rules out one beyond it; leave some room, or bound a percentile"
	default:
		found.RunsNeeded = runsToSettle(e, &judged, summary, len(v.Values[e.Metric]))
	}
	return judged
}

// runsToSettle returns about how many runs would put the whole interval on one
// side of the bound, if the estimate stays where it is; or 0 if that is past the limit.
func runsToSettle(e *scenarios.Expectation, judged *Expectation, s Summary, runs int) int {
	// A margin, since with just enough runs the interval would reach the bound half the time.
	const margin = 2
	n, found := float64(runs), judged.Found
	reach := float64(found.High) - found.Mean
	if e.Limit < found.Mean {
		reach = found.Mean - float64(found.Low)
	}
	var needed float64
	switch ratio := reach / math.Abs(e.Limit-found.Mean); {
	case e.Percentile > 0:
		// The share of runs that miss the bound must be told from the share that may.
		allowed := e.ShareThatMayMiss()
		z := 1.96 / (judged.Missed.Mean - allowed)
		needed = margin * allowed * (1 - allowed) * z * z
	case math.IsNaN(ratio):
		needed = stats.EnoughRuns
	case engine.Equal(s.Min, s.Max):
		needed = margin * n * ratio // the room for unseen runs narrows with n, not with its root
	default:
		needed = margin * n * ratio * ratio
	}
	return scenarios.RoundRuns(max(needed, 1.5*n))
}

// passTheNoWorse passes each unresolved expectation that another variant passes,
// if that one is no better in any run. Few losses leave a wider interval than
// many, so a flawless variant would otherwise lose to a flawed one.
func passTheNoWorse(cases []*scenarios.Variant, variants []*Variant) {
	type passer struct {
		*Variant
		found *Interval
	}
	// Expectations are keyed by what they ask, whatever the spelling.
	key := func(c, i int) scenarios.Expectation {
		e := cases[c].Expect[i]
		e.Bound = ""
		return e
	}
	passers := map[scenarios.Expectation][]passer{}
	for c, v := range variants {
		for i, e := range v.Expectations {
			if e.Verdict == Pass {
				passers[key(c, i)] = append(passers[key(c, i)], passer{v.within(e.Service), e.Found})
			}
		}
	}
	for c, v := range variants {
		for i := range v.Expectations {
			e, asked := &v.Expectations[i], key(c, i)
			if e.Verdict != Unresolved || e.Found == nil {
				continue
			}
			own := v.within(e.Service)
			// Where runs differ in weight, each may be no worse and yet the whole be worse.
			at := slices.IndexFunc(passers[asked], func(p passer) bool {
				return !p.Exact && noWorse(asked.Operator, []float64{e.Found.Mean}, []float64{p.found.Mean}) &&
					noWorse(asked.Operator, own.Values[asked.Metric], p.Values[asked.Metric])
			})
			if at < 0 {
				continue
			}
			p := passers[asked][at]
			e.Verdict, e.Reason, e.Found.RunsNeeded = Pass, "it is no worse in any run than "+p.Name+", which passes", 0
			if asked.Operator.Upward() {
				e.Found.Low = p.found.Low
			} else {
				e.Found.High = p.found.High
			}
			if summary := own.Metrics[e.Metric]; e.Percentile == 0 {
				summary.Interval = *e.Found
				own.Metrics[e.Metric] = summary
			}
		}
	}
}

// noWorse reports whether each value is as far on the side that op wants as the other of its run.
func noWorse(op engine.Operator, values, others []float64) bool {
	return slices.EqualFunc(values, others, func(value, other float64) bool {
		return math.IsNaN(value) || value == other || op.Holds(value, other) || engine.Equal(value, other)
	})
}

// checkMeasured refuses an expectation that no run of any variant could test.
func checkMeasured(p *plan, variants []*Variant) error {
	for _, v := range variants {
		for _, e := range v.Expectations {
			if e.Found != nil || slices.ContainsFunc(variants, func(v *Variant) bool { _, ok := v.within(e.Service).Metrics[e.Metric]; return ok }) {
				continue
			}
			return scenarios.Problems{{File: p.Source.Path, Help: "remove the expectation, or change the scenario so that it applies",
				Message: fmt.Sprintf("[expect] names %s, but %s", e.Subject(), e.Reason)}}
		}
	}
	return nil
}
