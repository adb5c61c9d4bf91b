package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// The methods in this file word the answer of a sweep.

// sweptTradeOff says in which combinations each variant differs from the baseline.
func (v *view) sweptTradeOff() string {
	const most = 3
	var clauses []string
	others := v.Bases()[1:]
	for _, base := range others[:min(len(others), most)] {
		var parts []string
		for _, d := range []struct {
			words   string
			verdict study.Verdict
			ids     []metric.ID
		}{
			{"delivers less", study.Worse, service}, {"delivers more", study.Better, service},
			{"is less concentrated", study.Better, headline[2:3]}, {"is more concentrated", study.Worse, headline[2:3]},
		} {
			if where := v.combinationsWhere(base, d.verdict, d.ids); where != "" {
				parts = append(parts, d.words+" "+where)
			}
		}
		clauses = append(clauses, base+" "+cmp.Or(strings.Join(parts, ", and "), "makes little or no difference"))
	}
	return "Against " + v.Variants[0].Base + ", " + strings.Join(clauses, "; ") + "."
}

// combinationsWhere words those in which a variant has a verdict on one of some metrics, or returns "".
func (v *view) combinationsWhere(base string, verdict study.Verdict, ids []metric.ID) string {
	var values []string
	all := 0
	for _, x := range v.Variants {
		if x.Base != base {
			continue
		}
		if all++; slices.ContainsFunc(ids, func(id metric.ID) bool {
			c := v.comparison(x, id)
			return c != nil && c.Verdict == verdict && v.worthSaying(c, id, 0)
		}) {
			values = append(values, v.Sweep[0].Labels[v.Coordinates(x)[0]])
		}
	}
	switch {
	case values == nil:
		return ""
	case len(values) == all:
		return "throughout"
	case len(v.Sweep) == 1:
		return "with " + v.Sweep[0].Key + " at " + phrase.List(values)
	}
	return fmt.Sprintf("in %d of %d combinations", len(values), all)
}

func (v *view) searchAnswer() string {
	price := v.PriceMetric()
	cheapest := v.Variant(v.Cheapest)
	open := v.names(func(x *study.Variant) bool {
		return x.Verdict() == study.Unresolved && (cheapest == nil || mean(x, price) < mean(cheapest, price))
	})
	text := "No combination meets every expectation"
	if cheapest != nil {
		text = fmt.Sprintf("The cheapest combination that meets every expectation is %q, with %s at %s",
			cheapest.Name, phrase.Metric(price), phrase.StyleOver(price, cheapest).Value(mean(cheapest, price)))
	}
	switch {
	case len(open) > 0 && cheapest != nil:
		return fmt.Sprintf("%s; more runs might clear %s.", text, phrase.Count(len(open), "cheaper one"))
	case len(open) > 0:
		return fmt.Sprintf("%s for certain; more runs might clear %d of them.", text, len(open))
	}
	return text + "."
}

func (v *view) sweepAnswer() string {
	for _, id := range v.measured(metric.DemandServed, metric.AllocationSuccess, metric.LargestZoneShare, metric.InstanceHours) {
		worst, best := v.extremes(id)
		if mean(worst, id) == mean(best, id) {
			continue
		}
		if metric.Table[id].Better == metric.Lower {
			worst, best = best, worst
		}
		return fmt.Sprintf("By %s, the sweep runs from %q, with %s, to %q, with %s.",
			phrase.Metric(id), worst.Name, v.standing(worst), best.Name, v.standing(best))
	}
	return "Every combination gives " + v.standing(v.Variants[0]) + "."
}
