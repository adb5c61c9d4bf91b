package outline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

const costsListed = 4

// costOf words what the recommended design costs, and sets that against the others if they are few, or else against the first and the last.
func costOf(v *view) string {
	chosen, subject := v.Reference(), ""
	if chosen.Cost == 0 || v.Search != nil && v.Search.Range != nil {
		return ""
	}
	if v.Recommended == "" && len(v.Designs) > 1 {
		subject = v.quoted(chosen.Name) + ": "
	}
	text := phrase.Price(v.Scenario, chosen.Cost)
	if len(chosen.Variants) > 1 {
		text = "up to " + text
	}
	if v.PriceMetric() == metric.Cost {
		text += " at the scenario's prices"
		if month := engine.Year / 12; engine.Day <= v.Duration && v.Duration < month/2 {
			text += ", or " + phrase.Number(chosen.Cost*float64(month)/float64(v.Duration)) + " a month"
		}
	} else {
		text += " (" + phrase.Fixed(chosen.Cost/v.Duration.Hours(), 0) + " VMs)"
	}
	others := v.Designs
	if len(others) > costsListed {
		others = []*study.Design{others[0], others[len(others)-1]}
	}
	others = slices.DeleteFunc(slices.Clone(others), func(d *study.Design) bool { return d == chosen || d.Cost == 0 })
	difference := func(d *study.Design) string { return phrase.More(chosen.Cost/d.Cost - 1) }
	var against []string
	for _, g := range groupBy(others, difference) {
		word := " than "
		if math.Abs(chosen.Cost/g[0].Cost-1) < phrase.AboutTheSame {
			word = " as "
		}
		against = append(against, difference(g[0])+word+namesOf(v, g))
	}
	return subject + phrase.Capital(strings.TrimSuffix(text+": "+strings.Join(against, ", "), ": ")) + "."
}

// badCaseOf words how bad it gets for the recommended design: how deep, how long, when and how often.
func badCaseOf(v *view) string {
	if v.Search != nil && v.Search.Range != nil {
		return "" // the worst of a range says only where the range was made to end
	}
	x := v.featured
	subject := "it"
	if v.Recommended == "" && len(v.Designs) > 1 {
		subject = v.quoted(v.Reference().Name)
	}
	failed, _ := x.Metric(metric.Failed)
	switch {
	case fallsShort(x):
		return joined(phrase.Capital(subject)+" "+badShortfall(v, x), frequency(v, x))
	case x.Harm != nil && x.Exact:
		return joined("None: "+subject+" never falls short.", cmp.Or(unplayedOutage(v, x), worstRival(v)))
	case x.Harm != nil:
		return joined(fmt.Sprintf("No shortfall seen, so the risk is under %s a run.", phrase.Percent(float64(x.Harm.Runs.High))), cmp.Or(unplayedOutage(v, x), worstRival(v)))
	case failed.Max == 0:
		return "No VM is ever refused. Demand is not simulated."
	case x.Exact:
		return phrase.Capital(subject) + " is refused " + phrase.Count(int(failed.Max), "VM") + ". Demand is not simulated."
	}
	return fmt.Sprintf("In the worst run, %s is refused %s, of about %s asked for. Demand is not simulated.",
		subject, phrase.Count(int(failed.Max), "VM"), phrase.Number(mean(x, metric.Requested)))
}

// badShortfall words the one that only 1 in 20 exceed.
func badShortfall(v *view, x *study.Variant) string {
	text, when := "falls "+phrase.Short(x.Harm.Depth.Bad, x.Harm.Hours.Bad), ", from "
	if !x.Exact {
		text, when = "falls short in "+phrase.Rough(x.Harm.Runs.Mean)+" of runs. A bad one, 1 in 20 of those, is "+phrase.Short(x.Harm.Depth.Bad, x.Harm.Hours.Bad), "; the worst starts on "
	}
	if x.Harm.When != "" {
		text += when + phrase.Date(x.Harm.When, v.World.Demand == "measured")
	}
	return text + "."
}

// unplayedOutage keeps a clean record from passing for safety where no zone was ever lost.
func unplayedOutage(v *view, x *study.Variant) string {
	resilient, measured := x.Metric(metric.TimeResilient)
	if !measured || resilient.Mean == 1 || v.World.Failures[scenarios.ZoneOutage] > 0 || v.World.Demand == "" {
		return ""
	}
	return "But no zone is lost in this scenario: that would overload it " + phrase.Rough(1-resilient.Mean) + " of the time."
}

func worstRival(v *view) string {
	if x, _ := v.extremes(metric.DemandServed); v.question == study.HowDoTheyFare && x != nil && fallsShort(x) {
		return phrase.Leading(x.Name) + " " + badShortfall(v, x)
	}
	return ""
}

// addsUpToYears reports whether a run is like any other stretch of time, so that a rate can be had from it.
func (v *view) addsUpToYears() bool {
	return v.Duration == engine.Year || !v.World.Scripted && v.Duration >= engine.Day
}

func perYear(v *view, x *study.Variant) float64 {
	return mean(x, metric.Shortfalls) * float64(engine.Year) / float64(v.Duration)
}

func frequency(v *view, x *study.Variant) string {
	switch _, counted := x.Metric(metric.Shortfalls); {
	case !counted:
		return ""
	case mean(x, metric.HoursOverloaded) > v.Duration.Hours()/2:
		return "It is overloaded most of the time."
	case v.addsUpToYears():
		return "A shortfall comes about " + phrase.Often(perYear(v, x)) + "."
	}
	return "The scenario forces its trouble, and so cannot say how often a year."
}

var failureNames = map[scenarios.FailureKind]string{
	scenarios.ZoneOutage: "zone outages", scenarios.Stockout: "sold-out zones", scenarios.BadImage: "bad images", scenarios.VMFailure: "failing VMs",
}

// inputsOf lists what the answer takes as given.
func inputsOf(v *view) string {
	var stated []string
	if v.World.Demand != "" {
		stated = append(stated, v.World.Demand+" demand")
	}
	if v.anyVariant(func(x *study.Variant) bool { return x.Placeholder }) {
		stated = []string{"a placeholder for demand"}
	}
	if v.anyVariant(func(x *study.Variant) bool { return x.PlaceholderEvictions }) {
		stated = append(stated, "a placeholder for evictions")
	} else if v.anyVariant(func(x *study.Variant) bool { return x.Build.Spot }) {
		stated = append(stated, "a rate of evictions")
	}
	if n := len(v.World.LimitedZones); n > 0 {
		stated = append(stated, "the capacity of "+phrase.Count(n, "zone"))
	}
	for _, kind := range slices.Sorted(maps.Keys(v.World.Failures)) {
		stated = append(stated, cmp.Or(failureNames[kind], string(kind)))
	}
	source := v.Source
	files := slices.DeleteFunc(slices.Concat(source.Given(), source.Options.Include), func(name string) bool { return slices.Contains(source.Presets, name) })
	for i := range files {
		files[i] = path.Base(files[i])
	}
	text := phrase.List(files)
	if strings.HasPrefix(source.Path, scenarios.ExamplePrefix) {
		text += " (not your fleet)"
	}
	if stated != nil {
		text = phrase.Capital(phrase.List(stated)) + ", from " + text
	}
	sentences := []string{text + "."}
	if source.Presets != nil {
		sentences = append(sentences, "Failure rates are the built-in "+phrase.List(source.Presets)+", which are partly judgement.")
	}
	if source.Options.Set != nil {
		sentences = append(sentences, "Overridden: "+strings.Join(source.Options.Set, "; ")+".")
	}
	if v.Stress != nil {
		sentences = append(sentences, "The drills need no capacity or outage rate.")
	}
	if v.Caveats != nil {
		sentences = append(sentences, "Import dropped, approximated or assumed "+phrase.Count(len(v.Caveats), "setting")+".")
	}
	return joined(sentences...)
}
