package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// findings returns what a reader should know besides the tables.
func (v *view) findings(c commands) (all []finding) {
	for _, text := range slices.Concat(
		[]string{v.unconstrained(), v.neverFailed(), v.mainCause(), v.firstFleet(), v.refusalsAreNotShortfall(), v.skewMisleads()},
		v.balancers(), []string{v.quota(), v.unmet(), v.neverPassing()},
	) {
		if text != "" {
			all = append(all, finding{Text: text})
		}
	}
	return append(all, v.worstRun(c))
}

// in introduces a sentence about one variant, unless it is the only one.
func (v *view) in(x *study.Variant, sentence string) string {
	if len(v.Variants) == 1 {
		return strings.ToUpper(sentence[:1]) + sentence[1:]
	}
	return fmt.Sprintf("In %s, %s", v.quoted(x.Name), sentence)
}

// quoted sets off the names of a sweep, which have commas in them.
func (v *view) quoted(name string) string {
	if v.Sweep != nil {
		return `"` + name + `"`
	}
	return name
}

func (v *view) unconstrained() string {
	if len(v.Variants) == 1 || v.any(func(x *study.Variant) bool { return x.Constrained }) {
		return ""
	}
	return "Nothing ever constrained placement: no request met a full zone or a limit, so this shows nothing of how " +
		"the variants cope with a shortage. To see that, make a zone short, by capacity or a stockout, at a time when a set grows."
}

func (v *view) neverFailed() string {
	names := v.names(func(x *study.Variant) bool {
		return !x.Exact && x.RunsWithFailures == 0 && mean(x, metric.Requested) > 0
	})
	if len(names) == 0 || v.Runs <= 3 {
		return ""
	}
	where := ""
	if len(names) < len(v.Variants) && v.Sweep != nil {
		where = " of " + phrase.Count(len(names), "combination")
	} else if len(names) < len(v.Variants) {
		where = " of " + phrase.List(names)
	}
	return fmt.Sprintf("No instance failed in %s%s. That puts the chance of a run with a failure below %s%%, not at zero.",
		phrase.Count(v.Runs, "run"), where, phrase.Number(300/float64(v.Runs)))
}

// largest returns the reason that accounts for most of amounts, its percentage, and their total.
func largest(reasons []phrase.Reason, amounts map[string]float64) (main phrase.Reason, percent string, total float64) {
	for _, r := range reasons {
		total += amounts[r.Name]
	}
	main = slices.MaxFunc(reasons, func(a, b phrase.Reason) int { return cmp.Compare(amounts[a.Name], amounts[b.Name]) })
	if percent = "all"; amounts[main.Name] < total {
		percent = phrase.Fixed(min(99, 100*amounts[main.Name]/total), 0) + "%"
	}
	return main, percent, total
}

func (v *view) mainCause() string {
	failing := slices.DeleteFunc(slices.Clone(v.Variants), func(x *study.Variant) bool { return mean(x, metric.Failed) == 0 })
	if len(failing) == 0 {
		return ""
	}
	x := slices.MinFunc(failing, func(a, b *study.Variant) int {
		return cmp.Or(cmp.Compare(mean(a, metric.DemandServed), mean(b, metric.DemandServed)), cmp.Compare(mean(b, metric.Failed), mean(a, metric.Failed)))
	})
	reason, percent, _ := largest(phrase.Failures, x.FailedByReason)
	return v.in(x, fmt.Sprintf("%s of the failures are %s (%s); %s.", percent, reason.Name, reason.Label, reason.Remedy))
}

func (v *view) firstFleet() string {
	x := slices.MaxFunc(v.Variants, func(a, b *study.Variant) int { return cmp.Compare(a.FirstFleetFailed, b.FirstFleetFailed) })
	if x.FirstFleetFailed < 1 || x.FirstFleetFailed < mean(x, metric.Requested)/4 {
		return ""
	}
	return v.in(x, fmt.Sprintf("the first fleet itself came up %s VMs short, and a set with few VMs looks balanced. A number of instances is "+
		"a scale-out from nothing; for VMs that run already, write a table such as instances = { 1 = 20, 2 = 20, 3 = 20 }.", phrase.Number(x.FirstFleetFailed)))
}

func (v *view) refusalsAreNotShortfall() string {
	if v.measured(metric.DemandServed) == nil || !v.any(func(x *study.Variant) bool { return x.Autoscale && x.RunsWithFailures > 0 }) {
		return ""
	}
	return "Autoscale asks only for its next step, so allocation success shows how often it was refused; demand served shows how far it fell short."
}

func (v *view) skewMisleads() string {
	for _, x := range v.Variants {
		skew, share := v.comparison(x, metric.SkewMean), v.comparison(x, metric.LargestZoneShare)
		if skew != nil && share != nil && skew.Verdict == study.Better && skew.Difference.Mean <= -1 && (share.Verdict == study.Worse || share.Verdict == study.Same) {
			return v.in(x, "the skew is lower but the largest zone is no smaller: skew measures a set only against its own zones.")
		}
	}
	return ""
}

// balancers reports on the variants whose balancer made the fewest moves and the most.
func (v *view) balancers() (texts []string) {
	balanced := slices.DeleteFunc(slices.Clone(v.Variants), func(x *study.Variant) bool { return !x.Rebalance })
	if len(balanced) == 0 {
		return nil
	}
	byMoves := func(a, b *study.Variant) int {
		return cmp.Compare(mean(a, metric.Rebalances), mean(b, metric.Rebalances))
	}
	for _, x := range slices.Compact([]*study.Variant{slices.MinFunc(balanced, byMoves), slices.MaxFunc(balanced, byMoves)}) {
		texts = append(texts, v.balancer(x))
	}
	return texts
}

func (v *view) balancer(x *study.Variant) string {
	moves := "the balancer never completed a move"
	if n := mean(x, metric.Rebalances); n > 0 {
		moves = "the balancer completed " + phrase.Number(n) + " moves a run"
	}
	reason, percent, hours := largest(phrase.Waits, x.BalancerWait)
	switch {
	case hours == 0 && mean(x, metric.TimeBalanced) == 1:
		return v.in(x, "the balancer had nothing to do: by Azure's measure the zones were never unbalanced.")
	case hours == 0:
		return v.in(x, moves+", and it never had to wait.")
	}
	return v.in(x, fmt.Sprintf("%s. It waited %s h, %s of that for one reason: %s; %s.", moves, phrase.Number(hours), percent, reason.Label, reason.Remedy))
}

func (v *view) quota() string {
	_, x := v.extremes(metric.VCPUsPeak)
	if x == nil || v.Sweep != nil {
		return ""
	}
	peak, _ := x.Metric(metric.VCPUsPeak)
	text := fmt.Sprintf("quota use peaks at %s vCPUs", phrase.Number(peak.Max))
	if peak.P95 < peak.Max {
		text += fmt.Sprintf(" in the highest run, and at %s or less in 95%% of runs", phrase.Number(peak.P95))
	}
	if x.FailedByReason["quota"] > 0 || x.BalancerWait["quota"] > 0 {
		text += "; the quota held it back, so unset quota_vcpus to see the need"
	} else if mean(x, metric.Failed) >= 0.05*mean(x, metric.Requested) && x.RunsWithFailures > 0 {
		text += "; it would be higher if the instances that failed had been placed"
	}
	return v.in(x, text+".")
}

func (v *view) unmet() string {
	if !v.hasExpectations() || v.Sweep != nil {
		return ""
	}
	var parts []string
	for _, outcome := range []struct {
		verdict study.Verdict
		words   string
	}{{study.Pass, "met by "}, {study.Fail, "not met by "}, {study.Unresolved, "unresolved, which is no pass, for "}} {
		if names := v.names(func(x *study.Variant) bool { return x.Verdict() == outcome.verdict }); names != nil {
			parts = append(parts, outcome.words+phrase.List(names))
		}
	}
	return "The expectations are " + strings.Join(parts, "; ") + "."
}

// neverPassing names the variants that no combination of a sweep could save, though others pass.
func (v *view) neverPassing() string {
	passes := map[string]bool{}
	for _, x := range v.Variants {
		passes[x.Base] = passes[x.Base] || x.Verdict() == study.Pass
	}
	maps.DeleteFunc(passes, func(_ string, passed bool) bool { return passed })
	if v.Cheapest == "" || len(passes) == 0 {
		return ""
	}
	return "No combination meets the expectations for " + phrase.List(slices.Sorted(maps.Keys(passes))) + "."
}

func (v *view) worstRun(c commands) finding {
	lowest := func(x *study.Variant, id metric.ID) float64 { s, _ := x.Metric(id); return s.Min }
	highest := func(x *study.Variant, id metric.ID) float64 { s, _ := x.Metric(id); return s.Max }
	x := slices.MinFunc(v.Variants, func(a, b *study.Variant) int {
		return cmp.Or(cmp.Compare(lowest(a, metric.DemandServed), lowest(b, metric.DemandServed)),
			cmp.Compare(highest(b, metric.Failed), highest(a, metric.Failed)))
	})
	x = cmp.Or(v.Variant(v.Cheapest), x)
	text := "To follow the worst run"
	if x.Exact {
		text = "To follow the run"
	}
	if len(v.Variants) > 1 {
		text += " of " + v.quoted(x.Name)
	}
	return finding{text + ", decision by decision:", c.explain(x)}
}
