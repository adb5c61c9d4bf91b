package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// headline lists the metrics that answer the main question.
var headline = []metric.ID{metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare, metric.SkewMean}

// A view looks things up in one scenario's result.
type view struct {
	*study.Scenario
	question study.Question
	// featured is the weakest variant of the reference design, which the answer is about.
	featured *study.Variant
	// shown is the variants that tables list.
	shown  []*study.Variant
	byName map[string]*study.Variant
	// worldAxes lists the axes of the sweep that are not choices.
	worldAxes   []int
	comparisons map[[2]string]*study.Comparison // by variant and metric
}

func newView(s *study.Scenario, maxRows int) *view {
	v := &view{Scenario: s, question: s.Question(), byName: map[string]*study.Variant{}, comparisons: map[[2]string]*study.Comparison{}}
	for _, variant := range s.Variants {
		v.byName[variant.Name] = variant
	}
	v.featured = v.weakest(s.Reference())
	v.shown = slices.Clone(s.Variants[:min(len(s.Variants), maxRows)])
	if chosen := v.byName[s.Reference().Variants[0]]; !slices.Contains(v.shown, chosen) {
		v.shown = append(v.shown, chosen)
	}
	for a, isChoice := range s.Choices() {
		if !isChoice {
			v.worldAxes = append(v.worldAxes, a)
		}
	}
	for i, c := range s.Comparisons {
		v.comparisons[[2]string{c.Variant, c.Metric}] = &s.Comparisons[i]
	}
	return v
}

func (v *view) comparison(variant *study.Variant, id metric.ID) *study.Comparison {
	return v.comparisons[[2]string{variant.Name, id.String()}]
}

func (v *view) anyVariant(test func(*study.Variant) bool) bool {
	return slices.ContainsFunc(v.Variants, test)
}

// names returns those of the variants that pass test.
func (v *view) names(test func(*study.Variant) bool) (names []string) {
	for _, variant := range v.Variants {
		if test(variant) {
			names = append(names, v.quoted(variant.Name))
		}
	}
	return names
}

func (v *view) hasExpectations() bool {
	return v.anyVariant(func(x *study.Variant) bool { return len(x.Expectations) > 0 })
}

// worstVerdict returns that of a scenario that did not pass.
func (v *view) worstVerdict() study.Verdict {
	for _, base := range v.Unmet() {
		if !slices.ContainsFunc(v.Designs, func(d *study.Design) bool { return d.Base == base && d.Verdict != study.Fail }) {
			return study.Fail
		}
	}
	return study.Unresolved
}

// mean returns a metric's mean in a variant, or 0 if it was not measured.
func mean(variant *study.Variant, id metric.ID) float64 {
	s, _ := variant.Metric(id)
	return s.Mean
}

// measured returns those of ids that some variant has a value for, each once.
func (v *view) measured(ids ...metric.ID) (kept []metric.ID) {
	for _, id := range ids {
		if !slices.Contains(kept, id) && v.anyVariant(func(x *study.Variant) bool { _, ok := x.Metric(id); return ok && !x.Misleads(id) }) {
			kept = append(kept, id)
		}
	}
	return kept
}

// extremes returns the variants with the lowest and highest mean of a metric, or nils.
func (v *view) extremes(id metric.ID) (lowest, highest *study.Variant) {
	for _, x := range v.Variants {
		if _, ok := x.Metric(id); !ok {
			continue
		}
		if lowest == nil || mean(x, id) < mean(lowest, id) {
			lowest = x
		}
		if highest == nil || mean(x, id) > mean(highest, id) {
			highest = x
		}
	}
	return lowest, highest
}

// peak returns the highest mean of a metric over the variants.
func (v *view) peak(id metric.ID) float64 {
	if _, highest := v.extremes(id); highest != nil {
		return mean(highest, id)
	}
	return 0
}

// span writes the range of a metric's mean over the variants.
func (v *view) span(id metric.ID) string {
	lowest, highest := v.extremes(id)
	if lowest == nil {
		return "-"
	}
	style := phrase.StyleOver(id, lowest, highest)
	low, high := style.Value(mean(lowest, id)), style.Value(mean(highest, id))
	if low == high {
		return low
	}
	return low + " to " + high
}

// wide reports whether there are too many variants to give each a column.
func (v *view) wide() bool { return v.question != study.HowDoTheyFare || len(v.Variants) > 6 }

// metrics returns those worth a place in the table of results.
func (v *view) metrics() []metric.ID {
	ids := []metric.ID{metric.AllocationSuccess, metric.DemandServed}
	when := func(condition bool, more ...metric.ID) {
		if condition {
			ids = append(ids, more...)
		}
	}
	switch {
	case v.question == study.WhichPass:
		return v.measured(append(ids, v.PriceMetric())...)
	case v.wide():
		when(true, metric.LargestZoneShare)
		return v.measured(append(ids, v.contrasted()...)...)
	}
	when(v.peak(metric.HoursOverloaded) > 0, metric.DemandServedMin, metric.LongestOverload)
	when(v.measured(metric.DemandServed) == nil && v.peak(metric.HoursBelowTarget) > 0, metric.HoursBelowTarget)
	when(true, metric.ObservedError, metric.LargestZoneShare, metric.SkewMean, metric.TimeBalanced)
	when(v.anyVariant(func(x *study.Variant) bool { return x.Rebalance }), metric.Rebalances)
	when(true, v.occurring(metric.Evictions, metric.ReservedIdleHours, metric.UpgradesFailed)...)
	when(v.peak(metric.ScaleReversals) >= float64(v.Duration)/float64(engine.Day), metric.ScaleReversals)
	return v.measured(slices.Concat(ids, v.contrasted(), []metric.ID{metric.Cost, metric.VCPUsPeak})...)
}

// contrasted returns the metrics in which some design differs enough to matter.
func (v *view) contrasted() (ids []metric.ID) {
	for _, d := range v.Designs {
		for _, c := range d.Contrasts {
			if id, _ := metric.Named(c.Metric); c.Matters && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return ids
}

// in makes a sentence about one variant, and names it unless it is the only one.
func (v *view) in(x *study.Variant, text string) string {
	if len(v.Variants) > 1 {
		text = fmt.Sprintf("In %s, %s", v.quoted(x.Name), text)
	}
	return phrase.Capital(text)
}

// quoted sets off the names of a sweep, which have commas in them. It leaves out a variant's name that they all share.
func (v *view) quoted(name string) string {
	if v.question == study.HowDoTheyFare {
		return name
	}
	if !phrase.SeveralBases(v.Scenario) {
		name = strings.TrimPrefix(name, v.Variants[0].Base+", ")
	}
	if strings.Contains(name, ",") {
		return `"` + name + `"`
	}
	return name
}

// weakest returns a design's variant in the world where it serves least, or else allocates least.
func (v *view) weakest(d *study.Design) *study.Variant {
	return v.byName[slices.MinFunc(d.Variants, func(a, b string) int {
		x, y := v.byName[a], v.byName[b]
		return cmp.Or(cmp.Compare(mean(x, metric.DemandServed), mean(y, metric.DemandServed)), cmp.Compare(mean(y, metric.Failed), mean(x, metric.Failed)))
	})]
}

// along returns the variants of a base that differ from the featured one in one axis alone, in that axis's order.
func (v *view) along(axis int, base string) []*study.Variant {
	fixed := v.Coordinates(v.featured)
	line := slices.DeleteFunc(slices.Clone(v.Variants), func(x *study.Variant) bool {
		at := v.Coordinates(x)
		at[axis] = fixed[axis]
		return x.Base != base || !slices.Equal(at, fixed)
	})
	if positions := v.Sweep[axis].Positions; positions != nil {
		slices.SortStableFunc(line, func(a, b *study.Variant) int {
			return cmp.Compare(positions[v.Coordinates(a)[axis]], positions[v.Coordinates(b)[axis]])
		})
	}
	return line
}

// differs reports whether some variant's metric is resolvedly not its baseline's.
func (v *view) differs(id metric.ID) bool {
	return v.anyVariant(func(x *study.Variant) bool { return isResolved(v.comparison(x, id)) })
}

func (v *view) metQuota() bool {
	return v.anyVariant(func(x *study.Variant) bool { return x.FailedByReason["quota"] > 0 || x.BalancerWait["quota"] > 0 })
}

// allRebalance reports whether the balancer is what the scenario is about, and not one option among others.
func (v *view) allRebalance() bool {
	return !v.anyVariant(func(x *study.Variant) bool { return !x.Rebalance })
}

// occurring returns those of ids that are above 0 in some variant.
func (v *view) occurring(ids ...metric.ID) []metric.ID {
	return slices.DeleteFunc(ids, func(id metric.ID) bool { return v.peak(id) == 0 })
}
