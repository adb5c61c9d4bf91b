package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// answer returns the choice that a report is for, and what backs it.
func answer(v *view) (choice, why string) {
	if v.Search != nil {
		return searchAnswer(v)
	} else if len(v.Designs) == 1 {
		choice, why = loneAnswer(v)
		return choice, joined(why, turns(v), unguarded(v))
	}
	choice, why = choiceWords(v)
	return choice, joined(why, turns(v), unevenContest(v), rivals(v), gateWords(v), unguarded(v))
}

func unguarded(v *view) string {
	if v.Unguarded {
		return "Expectations were written, but every variant here unsets them, so nothing has passed."
	}
	return ""
}

func placeholders(v *view) (text string) {
	if v.anyVariant(func(x *study.Variant) bool { return x.Placeholder }) {
		text = "The demand is a placeholder, so none of this is about your load yet."
	}
	if v.anyVariant(func(x *study.Variant) bool { return x.PlaceholderEvictions }) {
		text = joined(text, "The rate of Spot evictions is a placeholder: the Azure portal gives yours.")
	}
	return text
}

// choiceWords names the design to choose and says how it fares, or says that none passes.
func choiceWords(v *view) (choice, why string) {
	chosen := v.Reference()
	switch {
	case v.Recommended == "":
		return "No design meets every expectation" + inEveryWorld(v) + ".", ""
	case v.Cheapest == "" && v.WorldsDiffer:
		return "Of these situations, " + v.quoted(chosen.Name) + " fares best.", unequal
	case v.Cheapest == "":
		return choose(v), "It " + outcomeOf(v, v.weakest(chosen)) + "."
	}
	rank := "the cheapest design that meets"
	if slices.ContainsFunc(v.Designs, func(d *study.Design) bool { return d.Verdict == study.Pass && !d.Starved && d.Cost < chosen.Cost }) {
		rank = "the simplest of the cheapest designs that meet"
	}
	return choose(v), fmt.Sprintf("It is %s %s%s.", rank, demandsOn(v.weakest(chosen)), inEveryWorld(v))
}

// choose names the recommended design: by its settings if it is one of a sweep, and with its description if that is short.
func choose(v *view) string {
	const short = 45
	x := v.featured
	var settings []string
	for a, isChoice := range v.Choices() {
		if isChoice {
			settings = append(settings, v.Sweep[a].Key+"="+v.Sweep[a].Labels[v.Coordinates(x)[a]])
		}
	}
	switch {
	case settings != nil && phrase.SeveralBases(v.Scenario):
		return "Choose " + x.Base + " with " + phrase.Settings(settings) + "."
	case settings != nil:
		return "Choose " + phrase.Settings(settings) + "."
	case x.Today && x.Base != "today":
		return "Choose " + x.Base + ", as you have today."
	case x.Description != "" && len(x.Description) <= short:
		return "Choose " + x.Base + ": " + strings.TrimSuffix(x.Description, ".") + "."
	}
	return "Choose " + x.Base + "."
}

// demandsOn words the only expectation of a variant, or stands for them all.
func demandsOn(x *study.Variant) string {
	if len(x.Expectations) == 1 {
		return "the expectation, " + phrase.Bound(&x.Expectations[0])
	}
	return "every expectation"
}

// outcomeOf words how a variant fares in what its users feel, or without demand in what it is given.
func outcomeOf(v *view, x *study.Variant) string {
	success, asked := x.Metric(metric.AllocationSuccess)
	switch {
	case fallsShort(x):
		return "falls " + shortfallWords(x)
	case x.Harm != nil:
		return "serves all demand" + inAllRuns(v, x)
	case asked && success.Mean == 1:
		return "gets every VM that it asks for" + inAllRuns(v, x)
	case asked:
		return "gets " + phrase.Figure(metric.AllocationSuccess, success.Mean) + " of the VMs that it asks for"
	case mean(x, metric.LargestZoneShare) > 0:
		return "has " + phrase.Figure(metric.LargestZoneShare, mean(x, metric.LargestZoneShare)) + " of its VMs in the largest zone"
	}
	return "has no VM at any time"
}

func inAllRuns(v *view, x *study.Variant) string {
	if x.Exact {
		return ""
	}
	return " in all " + phrase.Count(v.Runs, "run")
}

func fallsShort(x *study.Variant) bool { return x.Harm != nil && x.Harm.Runs.Mean > 0 }

// shortfallWords words a variant's mean shortfall, over the runs that have one.
func shortfallWords(x *study.Variant) string {
	onAverage := fmt.Sprintf("on average by %s for %s", phrase.Rough(x.Harm.Depth.Mean), phrase.Hours(x.Harm.Hours.Mean))
	switch {
	case x.Exact:
		return phrase.Short(x.Harm.Depth.Mean, x.Harm.Hours.Mean)
	case x.Harm.Runs.Mean > 1-engine.Tolerance:
		return "short in every run, " + onAverage
	}
	return "short in " + phrase.Rough(x.Harm.Runs.Mean) + " of runs, " + onAverage
}

// loneAnswer says how the only design fares, and over a sweep, how far that ranges.
func loneAnswer(v *view) (choice, why string) {
	d, outcome := v.Designs[0], ""
	if len(v.Variants) == 1 {
		outcome = "It " + outcomeOf(v, v.Variants[0]) + "."
	} else {
		outcome = sweptOutcome(v)
	}
	switch d.Verdict {
	case "":
		return outcome, ""
	case study.Pass:
		return "It passes.", "It meets " + demandsOn(v.weakest(d)) + inEveryWorld(v) + ". " + outcome
	default:
		return "It does not pass.", "It " + verdictWords(v, d, false) + ". " + outcome
	}
}

// sweptOutcome words how the only design fares in its worst world, or what differs between them.
func sweptOutcome(v *view) string {
	if worst := v.weakest(v.Designs[0]); fallsShort(worst) {
		return fmt.Sprintf("At worst, with %s, it %s.", phrase.Label(v.Scenario, worst), outcomeOf(v, worst))
	}
	ids := []metric.ID{metric.AllocationSuccess, metric.ScaleReversals, metric.TimeResilient, metric.LargestZoneShare, v.PriceMetric()}
	for id := range metric.Count {
		ids = append(ids, id)
	}
	var ranges []string
	for _, id := range v.measured(ids...) {
		if len(ranges) < 2 && v.differs(id) {
			lowest, highest := v.extremes(id)
			from, to := distinct(id, mean(lowest, id), mean(highest, id))
			ranges = append(ranges, fmt.Sprintf("%s from %s (%s) to %s (%s)", theMetric(id), from, phrase.Label(v.Scenario, lowest), to, phrase.Label(v.Scenario, highest)))
		}
	}
	if ranges == nil {
		return "No combination can be told from the first, which " + outcomeOf(v, v.Variants[0]) + "."
	}
	return "The sweep takes " + strings.Join(ranges, ", and ") + "."
}

func isResolved(c *study.Comparison) bool {
	return c != nil && c.Verdict != study.Same && c.Verdict != study.Unresolved
}
