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

// answer returns the sentences that a report is for.
func answer(v *view) string {
	var sentences []string
	if len(v.Designs) == 1 {
		sentences = []string{loneVerdict(v), loneOutcome(v)}
	} else {
		sentences = []string{choiceWords(v), unevenContest(v), rivals(v), gateWords(v), robustness(v)}
	}
	if v.Unguarded {
		sentences = append(sentences, "Expectations were written, but every variant here unsets them, so nothing has passed.")
	}
	if v.anyVariant(func(x *study.Variant) bool { return x.Placeholder }) {
		sentences = append(sentences, "The demand is a placeholder, so none of this is about your load yet.")
	}
	return joined(append(sentences, emptySets(v)...)...)
}

// choiceWords names the design to choose, or says that none passes.
func choiceWords(v *view) string {
	chosen, price := v.Reference(), v.PriceMetric()
	switch {
	case v.Recommended == "":
		return "No design meets every expectation" + inEveryWorld(v) + "."
	case v.Cheapest == "" && v.WorldsDiffer:
		return "The variants meet different worlds, and " + v.quoted(chosen.Name) + " fares best."
	case v.Cheapest == "":
		return "Choose " + v.quoted(chosen.Name) + "."
	}
	rank := "the cheapest design that meets"
	if slices.ContainsFunc(v.Designs, func(d *study.Design) bool { return d.Verdict == study.Pass && !d.Starved && d.Cost < chosen.Cost }) {
		rank = "the simplest of the cheapest designs that meet"
	}
	cost := phrase.Figure(price, chosen.Cost)
	if len(chosen.Variants) > 1 {
		cost = "up to " + cost
	}
	return fmt.Sprintf("Choose %s, %s every expectation%s, with %s at %s.", v.quoted(chosen.Name), rank, inEveryWorld(v), phrase.Metric(price), cost)
}

// unevenContest says in what the cheapest design had it easier than others may have.
func unevenContest(v *view) string {
	if v.Cheapest == "" {
		return ""
	}
	boundsOf := func(x *study.Variant) (bounds []string) {
		for _, e := range x.Expectations {
			bounds = append(bounds, e.Subject()+" "+e.Bound)
		}
		return bounds
	}
	var own, spared []string
	for _, name := range v.Reference().Variants {
		own = append(own, boundsOf(v.byName[name])...)
	}
	for _, x := range v.Variants {
		for _, bound := range boundsOf(x) {
			if !slices.Contains(own, bound) && !slices.Contains(spared, bound) {
				spared = append(spared, bound)
			}
		}
	}
	var sentences []string
	if spared != nil {
		sentences = append(sentences, "It is not held to "+phrase.List(spared)+", as others are.")
	}
	if v.WorldsDiffer {
		sentences = append(sentences, "The variants meet different worlds, so this is no choice between equals.")
	}
	return joined(sentences...)
}

func inEveryWorld(v *view) string {
	if v.worldAxes == nil {
		return ""
	}
	var keys []string
	for _, a := range v.worldAxes {
		keys = append(keys, v.Sweep[a].Key)
	}
	return " at every value of " + phrase.List(keys)
}

// gateWords says why run fails although some design passes.
func gateWords(v *view) string {
	if unmet := v.Unmet(); unmet != nil && v.Recommended != "" && !v.Compare {
		return "The gate still fails, since no design passes for " + phrase.List(unmet) + "."
	}
	return ""
}

// loneVerdict says how the only design fares against its expectations.
func loneVerdict(v *view) string {
	switch d := v.Designs[0]; d.Verdict {
	case "":
		return ""
	case study.Pass:
		return "It meets every expectation" + inEveryWorld(v) + "."
	default:
		return "It " + verdictWords(v, d, false) + "."
	}
}

// verdictWords words how a design, or several that are alike in this, fare against their expectations.
func verdictWords(v *view, d *study.Design, several bool) string {
	verbs := map[study.Verdict][2]string{
		"":               {"has no expectations", "have no expectations"},
		study.Pass:       {"passes too", "pass too"},
		study.Fail:       {"fails", "fail"},
		study.Unresolved: {"is unresolved", "are unresolved"},
	}[d.Verdict]
	text := verbs[0]
	if several {
		text = verbs[1]
	}
	if d.Verdict == "" || d.Verdict == study.Pass {
		return text
	}
	var bounds, where []string
	for _, name := range d.Variants {
		for _, e := range v.byName[name].Expectations {
			if bound := e.Subject() + " " + e.Bound; e.Verdict == d.Verdict && !slices.Contains(bounds, bound) {
				bounds = append(bounds, bound)
			}
		}
		if v.byName[name].Verdict() == d.Verdict {
			where = append(where, name)
		}
	}
	if where == nil {
		return text + " if Azure behaves as in " + strings.Join(d.UnmetIf, " or ")
	}
	return strings.TrimSpace(fmt.Sprintf("%s on %s %s", text, phrase.List(bounds), worldWords(v, where, d)))
}

// worldWords names those in which a design has the given variants, or is empty if there is only one world.
func worldWords(v *view, variants []string, d *study.Design) string {
	switch {
	case len(d.Variants) == 1:
		return ""
	case len(variants) == len(d.Variants):
		return "throughout"
	case len(v.worldAxes) != 1:
		return fmt.Sprintf("in %d of %d worlds", len(variants), len(d.Variants))
	}
	var values []string
	axis := v.worldAxes[0]
	for _, name := range variants {
		values = append(values, v.Sweep[axis].Labels[v.Coordinates(v.byName[name])[axis]])
	}
	return "with " + v.Sweep[axis].Key + " at " + phrase.List(values)
}

// loneOutcome words what the only design gives, and over a sweep, how far that ranges.
func loneOutcome(v *view) string {
	first := v.Variants[0]
	if len(v.Variants) == 1 {
		return "It gives " + standingWords(first) + shortfall(first) + "."
	}
	ids := []metric.ID{metric.DemandServed, metric.AllocationSuccess, metric.ScaleReversals, metric.TimeResilient, metric.LargestZoneShare, v.PriceMetric()}
	for id := range metric.Count {
		ids = append(ids, id)
	}
	var ranges []string
	for _, id := range v.measured(ids...) {
		if len(ranges) < 2 && v.anyVariant(func(x *study.Variant) bool { return isResolved(v.comparison(x, id)) }) {
			lowest, highest := v.extremes(id)
			from, to := distinct(id, mean(lowest, id), mean(highest, id))
			ranges = append(ranges, fmt.Sprintf("%s from %s (%s) to %s (%s)", theMetric(id), from, phrase.Label(v.Scenario, lowest), to, phrase.Label(v.Scenario, highest)))
		}
	}
	if ranges == nil {
		return fmt.Sprintf("No combination can be told from the first, which gives %s.", standingWords(first))
	}
	return "The sweep takes " + strings.Join(ranges, ", and ") + "."
}

func isResolved(c *study.Comparison) bool {
	return c != nil && c.Verdict != study.Same && c.Verdict != study.Unresolved
}

// standingWords words a variant's own figures.
func standingWords(x *study.Variant) string {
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
	deepest, _ := x.Metric(metric.DemandServedMin)
	longest, _ := x.Metric(metric.LongestOverload)
	lead, served, lasts := "on average a run serves", deepest.Mean, longest.Mean
	if x.Exact {
		lead = "it serves"
	} else if longest.P50 == 0 {
		lead, served, lasts = "most runs never overload, but at worst one serves", deepest.Min, longest.Max // a mean would describe no run
	}
	return fmt.Sprintf("; %s %s of demand at its worst moment, and the longest overload lasts %s",
		lead, phrase.Figure(metric.DemandServedMin, served), phrase.Figure(metric.LongestOverload, lasts))
}

// emptySets names the sets that end with no VM running, since those look balanced and fail nothing.
func emptySets(v *view) (sentences []string) {
	variants, likeliest, rarest := map[string][]string{}, map[string]float64{}, map[string]float64{}
	for _, x := range v.Variants {
		for set, share := range x.EndsEmpty {
			variants[set] = append(variants[set], v.quoted(x.Name))
			likeliest[set], rarest[set] = max(likeliest[set], share), min(cmp.Or(rarest[set], 1), share)
		}
	}
	// Sets that end alike share a sentence.
	var endings []string
	sets := map[string][]string{}
	for _, set := range slices.Sorted(maps.Keys(variants)) {
		ending := "empty, with no VM running"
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
