package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// answer returns the one sentence that closes a report.
func (v *view) answer() string {
	switch {
	case v.Sweep != nil && v.hasExpectations():
		return v.searchAnswer()
	case len(v.Variants) == 1:
		return "It gives " + v.standing(v.Variants[0]) + shortfall(v.Variants[0]) + "."
	case v.Sweep != nil && len(v.Bases()) > 1:
		return v.sweptTradeOff()
	case v.Sweep != nil:
		return v.sweepAnswer()
	}
	return v.tradeOff()
}

// service lists the metrics of what a set delivers. A variant that fails to
// allocate looks cheap and balanced, so no win is named without them.
var service = []metric.ID{metric.AllocationSuccess, metric.DemandServed}

// standing words a variant's own figures.
func (v *view) standing(x *study.Variant) string {
	var parts []string
	for _, id := range []metric.ID{metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare} {
		if _, ok := x.Metric(id); !ok {
			continue
		}
		value := phrase.StyleOver(id, x).Value(mean(x, id))
		if id == metric.LargestZoneShare {
			parts = append(parts, value+" of VMs in the largest zone")
		} else {
			parts = append(parts, value+" "+phrase.Metric(id))
		}
	}
	return cmp.Or(phrase.List(parts), "no VM at any time")
}

func shortfall(x *study.Variant) string {
	if mean(x, metric.HoursOverloaded) == 0 {
		return ""
	}
	value := func(id metric.ID) string { return phrase.StyleOver(id, x).Value(mean(x, id)) }
	return fmt.Sprintf("; on average a run serves %s of demand at its worst moment, and its longest overload lasts %s",
		value(metric.DemandServedMin), value(metric.LongestOverload))
}

// tradeOff words what the variants gain and lose against the baseline. Of
// many, it takes the three that differ most.
func (v *view) tradeOff() string {
	const most = 3
	baseline, others := v.Variants[0], slices.Clone(v.Variants[1:])
	ending := "."
	if len(others) > most {
		ending = fmt.Sprintf("; the table has the other %d.", len(others)-most)
		slices.SortStableFunc(others, func(a, b *study.Variant) int { return cmp.Compare(v.distance(b), v.distance(a)) })
		others = others[:most]
	}
	var clauses []string
	for _, x := range others {
		clauses = append(clauses, x.Name+" "+v.contrast(x, baseline))
	}
	return "Against " + baseline.Name + ", " + strings.Join(clauses, "; ") + ending
}

func (v *view) distance(x *study.Variant) (sum float64) {
	for _, id := range headline[:3] {
		if c := v.comparison(x, id); c != nil {
			sum += math.Abs(c.Difference.Mean)
		}
	}
	return sum
}

// contrast judges concentration by the largest zone's share and not by skew,
// which measures each policy against its own choice of zones.
func (v *view) contrast(x, baseline *study.Variant) string {
	gains, losses := v.changes(x, baseline, metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare, metric.ScaleReversals, v.PriceMetric())
	var delivered []string
	for _, id := range service {
		if c := v.comparison(x, id); c != nil && c.Verdict != study.Better {
			delivered = append(delivered, phrase.Metric(id))
		}
	}
	differs := func(c study.Comparison) bool { return c.Variant == x.Name && c.Verdict != study.Same }
	switch {
	case gains != nil && losses != nil:
		return phrase.List(gains) + " but " + phrase.List(losses)
	case gains != nil && delivered != nil:
		return phrase.List(gains) + " with no measurable loss of " + strings.Join(delivered, " or ")
	case gains != nil:
		return phrase.List(gains)
	case losses != nil:
		return phrase.List(losses)
	case slices.ContainsFunc(v.Comparisons, differs):
		return "makes little or no difference to success or concentration"
	}
	return "makes no difference"
}

// worthSaying reports whether a difference belongs in the answer. Any loss of
// service does, but not a gain seen in only a few of many runs, a trifle, or
// hours saved where no price makes them a goal.
func (v *view) worthSaying(c *study.Comparison, id metric.ID, baseline float64) bool {
	size := math.Abs(c.Difference.Mean)
	switch {
	case c.Verdict == study.Better && (id == metric.InstanceHours || c.Difference.RunsNeeded > 0 && v.Runs >= 100):
		return false
	case c.Verdict == study.Better && slices.Contains(service, id):
		return size >= min(0.005, 0.05*(1-baseline))
	case id == metric.LargestZoneShare:
		return size >= 0.005
	case id == metric.ScaleReversals:
		return size >= manyReversals
	case id == v.PriceMetric():
		return size >= 0.01*baseline
	}
	return true
}

// changes words how some metrics differ for certain.
func (v *view) changes(x, baseline *study.Variant, ids ...metric.ID) (gains, losses []string) {
	lastVerb := map[study.Verdict]string{}
	for _, id := range ids {
		c, from, to := v.comparison(x, id), mean(baseline, id), mean(x, id)
		if c == nil || !v.worthSaying(c, id, from) {
			continue
		}
		verb, name := "lowers ", phrase.Metric(id)
		if to > from {
			verb = "raises "
		}
		if id == metric.LargestZoneShare {
			name = "the " + name
		}
		change := name + " " + fromTo(id, from, to)
		if lastVerb[c.Verdict] != verb {
			change = verb + change
		}
		switch lastVerb[c.Verdict] = verb; c.Verdict {
		case study.Worse:
			losses = append(losses, change)
		case study.Better:
			gains = append(gains, change)
		default:
		}
	}
	return gains, losses
}

// fromTo writes two values with just enough digits to tell them apart.
func fromTo(id metric.ID, from, to float64) string {
	style := phrase.StyleFor(id, study.Interval{Mean: from}, study.Interval{Mean: to})
	if style.Unit != metric.Share {
		style = phrase.StyleFor(id, study.Interval{Mean: max(from, to)})
	}
	for style.Value(from) == style.Value(to) && style.Decimals < 6 {
		style.Decimals++
	}
	return "from " + style.Value(from) + " to " + style.Value(to)
}
