package outline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// alertsOf returns what would mislead a reader who saw only the answer and its tables.
func alertsOf(v *view) []string {
	if v.Stress != nil {
		return nonEmpty(firstFleet(v), cliff(v), stuckInDrills(v), idleSlots(v), lostSlots(v), deallocatedSpot(v), failedUpgrades(v))
	}
	alerts := []string{cliff(v), unconstrained(v), firstFleet(v), stuckAtMax(v), skewMisleads(v), idleSlots(v), lostSlots(v), deallocatedSpot(v), failedUpgrades(v), backoffs(v)}
	if v.metQuota() {
		alerts = append(alerts, quotaFinding(v))
	}
	if v.allRebalance() {
		alerts = append(alerts, balancers(v)...)
	}
	return nonEmpty(alerts...)
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// findingsOf returns what explains the figures.
func findingsOf(v *view, alerts []string) (all []Finding) {
	for _, text := range nonEmpty(slices.Concat([]string{mainCause(v), refusals(v)}, balancers(v), []string{quotaFinding(v), orderFinding(v)})...) {
		if !slices.Contains(alerts, text) {
			all = append(all, Finding{Text: text})
		}
	}
	return append(all, worstRunFinding(v))
}

func unconstrained(v *view) string {
	if v.Search != nil || !v.anyVariant(func(x *study.Variant) bool { return x.Complexity() != v.Variants[0].Complexity() }) && !v.Compare ||
		v.anyVariant(func(x *study.Variant) bool { return x.Constrained }) {
		return ""
	}
	return "Nothing ever constrained placement, so this shows nothing of how the variants cope with a shortage. zonesim stress does, with no capacity to invent."
}

// largest returns the reason that accounts for most of amounts, its percentage, and their total.
func largest(reasons []phrase.Reason, amounts map[string]float64) (main phrase.Reason, percent string, total float64) {
	for _, r := range reasons {
		total += amounts[r.Name]
	}
	main = slices.MaxFunc(reasons, func(a, b phrase.Reason) int { return cmp.Compare(amounts[a.Name], amounts[b.Name]) })
	percent = "all"
	if amounts[main.Name] < total {
		percent = phrase.Fixed(min(99, 100*amounts[main.Name]/total), 0) + "%"
	}
	return main, percent, total
}

func mainCause(v *view) string {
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

func firstFleet(v *view) string {
	x := v.Variants[0]
	for _, other := range v.AllVariants {
		if other.FirstFleetFailed > x.FirstFleetFailed {
			x = other
		}
	}
	if x.FirstFleetFailed < 1 || x.FirstFleetFailed < mean(x, metric.Requested)/4 {
		return ""
	}
	return v.in(x, fmt.Sprintf("the first fleet itself came up %s VMs short, and a set with few VMs looks balanced. A number of instances is "+
		"a scale-out from nothing; for VMs that run already, write a table such as instances = { 1 = 20, 2 = 20, 3 = 20 }.", phrase.Number(x.FirstFleetFailed)))
}

func refusals(v *view) string {
	_, x := v.extremes(metric.ScaleOutsRefused)
	if x == nil || mean(x, metric.ScaleOutsRefused) < 2 {
		return ""
	}
	return v.in(x, fmt.Sprintf("%s scale-outs a run are refused, in whole or in part. Allocation success does not show that: "+
		"it counts an instance once, however often it is asked for.", phrase.Number(mean(x, metric.ScaleOutsRefused))))
}

func stuckAtMax(v *view) string {
	const id = metric.HoursStuckAtMax
	_, x := v.extremes(id)
	if x == nil || mean(x, id) == 0 {
		return ""
	}
	stuck, _ := x.Metric(id)
	text := "Failed VMs hold autoscale at its max for " + phrase.StyleOver(id, x).Value(stuck.Mean)
	if !x.Exact {
		text += " a run, and for " + phrase.Figure(id, stuck.Max) + " at most"
	}
	if others := v.names(func(other *study.Variant) bool { return other != x && mean(other, id) > 0 }); others != nil {
		also := phrase.Names(others)
		if v.wide() {
			also = phrase.Count(len(others), "other variant")
		}
		text += " (also in " + also + ")"
	}
	return v.in(x, text+". Only a scale-in or deleting them clears them.")
}

// stuckInDrills explains a shortfall that outlasts its cause: the recommended design's, or else a rival's.
func stuckInDrills(v *view) string {
	for turn := range v.Variants {
		i := (v.chosen() + turn) % len(v.Variants)
		for _, d := range v.Drills {
			if stuck, _ := d.Variants[i].Metric(metric.HoursStuckAtMax); stuck.P95 > 0 && !d.Outcomes[i].Withstood {
				return v.in(v.Variants[i], fmt.Sprintf("when %s, Failed VMs can hold autoscale at its max for %s, so it adds none even once there is room. Only a scale-in or deleting them clears them.",
					phrase.Trouble(d, d.Standard), phrase.Hours(stuck.P95)))
			}
		}
	}
	return ""
}

// cliff tells of runs of the recommended design that are far worse than its bad case.
func cliff(v *view) string {
	const farWorse = 10
	for drill, x := range v.AllVariants {
		longest, _ := x.Metric(metric.LongestOverload)
		if x.Name != v.featured.Name || !fallsShort(x) || longest.Max < max(1, farWorse*x.Harm.Hours.Bad) {
			continue
		}
		text := "a few runs are far worse than the bad case: one is overloaded for " + phrase.Hours(longest.Max) + "."
		if d := v.Drill(drill); d != nil {
			text = "when " + phrase.Trouble(d, d.Standard) + ", " + text
		}
		return v.in(x, text)
	}
	return ""
}

func skewMisleads(v *view) string {
	for _, x := range v.Variants {
		skew, share := v.comparison(x, metric.SkewMean), v.comparison(x, metric.LargestZoneShare)
		if skew != nil && share != nil && !x.Misleads(metric.SkewMean) && skew.Verdict == study.Better && skew.Difference.Mean <= -1 && (share.Verdict == study.Worse || share.Verdict == study.Same) {
			return v.in(x, "the skew is lower but the largest zone is no smaller: skew measures a set only against its own zones.")
		}
	}
	return ""
}

// balancers reports on the variants whose balancer made the fewest moves and the most.
func balancers(v *view) (texts []string) {
	balanced := slices.DeleteFunc(slices.Clone(v.Variants), func(x *study.Variant) bool { return !x.Rebalance })
	if len(balanced) == 0 {
		return nil
	}
	byMoves := func(a, b *study.Variant) int {
		return cmp.Compare(mean(a, metric.Rebalances), mean(b, metric.Rebalances))
	}
	for _, x := range slices.Compact([]*study.Variant{slices.MinFunc(balanced, byMoves), slices.MaxFunc(balanced, byMoves)}) {
		texts = append(texts, balancerFinding(v, x))
	}
	return texts
}

func balancerFinding(v *view, x *study.Variant) string {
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

func quotaFinding(v *view) string {
	_, x := v.extremes(metric.VCPUsPeak)
	if x == nil || v.question != study.HowDoTheyFare {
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

// orderFinding states how the recommendation was reached.
func orderFinding(v *view) string {
	var steps []string
	for _, c := range v.Criteria {
		id, _ := metric.Named(c.Metric)
		margin := phrase.Number(100*c.Margin) + " points"
		if c.Relative {
			margin = phrase.Percent(c.Margin)
		} else if metric.Table[id].Unit != metric.Share {
			margin = phrase.Number(c.Margin) + " a run"
		}
		steps = append(steps, fmt.Sprintf("%s (%s)", phrase.Metric(id), margin))
	}
	if steps == nil {
		return ""
	}
	return "The recommendation goes by " + strings.Join(steps, ", then ") + ". A difference counts if it is resolved and at least that large; a tie goes to the simpler policy."
}

func worstRunFinding(v *view) Finding {
	lowest := func(x *study.Variant, id metric.ID) float64 { s, _ := x.Metric(id); return s.Min }
	highest := func(x *study.Variant, id metric.ID) float64 { s, _ := x.Metric(id); return s.Max }
	x := slices.MinFunc(v.Variants, func(a, b *study.Variant) int {
		return cmp.Or(cmp.Compare(lowest(a, metric.DemandServed), lowest(b, metric.DemandServed)),
			cmp.Compare(highest(b, metric.Failed), highest(a, metric.Failed)))
	})
	if v.Cheapest != "" && v.worldAxes == nil {
		x = v.byName[v.Cheapest]
	}
	text := "To follow the worst run"
	if x.Exact {
		text = "To follow the run"
	}
	if len(v.Variants) > 1 {
		text += " of " + v.quoted(x.Name)
	}
	return Finding{text + ", decision by decision:", explainCommand(v, x)}
}

// emptySets names the sets that end with no VM running, since those look balanced and fail nothing.
func emptySets(v *view) (sentences []string) {
	variants, likeliest, rarest := map[string][]string{}, map[string]float64{}, map[string]float64{}
	for _, x := range v.Variants {
		if x.Build.Pools > 1 {
			continue // a pool may well stand empty while others do the work
		}
		for set, share := range x.EndsEmpty {
			variants[set] = append(variants[set], v.quoted(x.Name))
			likeliest[set], rarest[set] = max(likeliest[set], share), min(cmp.Or(rarest[set], 1), share)
		}
	}
	// Sets that end alike share a sentence.
	var endings []string
	sets := map[string][]string{}
	for _, set := range slices.Sorted(maps.Keys(variants)) {
		ending := "the run with no VM running"
		if share := phrase.Percent(likeliest[set]); rarest[set] < likeliest[set] {
			ending += ", in up to " + share + " of runs"
		} else if likeliest[set] < 1 {
			ending += ", in " + share + " of runs"
		}
		if len(variants[set]) < len(v.Variants) {
			ending += ", in " + phrase.List(variants[set])
		}
		if sets[ending] == nil {
			endings = append(endings, ending)
		}
		sets[ending] = append(sets[ending], set)
	}
	for _, ending := range endings {
		subject := "The set %s ends %s."
		if len(sets[ending]) > 1 {
			subject = "The sets %s end %s."
		}
		sentences = append(sentences, fmt.Sprintf(subject, phrase.List(sets[ending]), ending))
	}
	return sentences
}
