package outline

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// A group is designs of which the same can be said.
type group []*study.Design

func groupBy(designs []*study.Design, key func(*study.Design) string) (groups []group) {
	positions := map[string]int{}
	for _, d := range designs {
		k := key(d)
		if _, known := positions[k]; !known {
			positions[k], groups = len(groups), append(groups, nil)
		}
		groups[positions[k]] = append(groups[positions[k]], d)
	}
	return groups
}

func namesOf(v *view, g group) string {
	var names []string
	for _, d := range g {
		names = append(names, v.quoted(d.Name))
	}
	return phrase.Names(names)
}

// rivals accounts for every design that is not recommended: one by one if they
// are few, and else by what sets them apart most.
func rivals(v *view) string {
	const most = 4
	others := slices.DeleteFunc(slices.Clone(v.Designs), func(d *study.Design) bool { return d.Name == string(v.Recommended) })
	describe, summarize := func(v *view, g group) string { return contrastWords(v, g[0]) }, summarizeContrasts
	key := func(d *study.Design) string { return fmt.Sprint(leadOf(d).Metric, leadOf(d).Verdict, d.Alike) }
	if v.hasExpectations() {
		describe, summarize = standingOf, summarizeVerdicts
		key = func(d *study.Design) string { return fmt.Sprint(d.Verdict, d.Verdict == study.Pass && d.Starved) }
	}
	groups := groupBy(others, func(d *study.Design) string { return describe(v, group{d}) })
	if len(groups) > most {
		groups, describe = groupBy(others, key), summarize
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Compare(mean(v.weakest(a[0]), metric.DemandServed), mean(v.weakest(b[0]), metric.DemandServed))
	})
	var sentences []string
	for _, g := range groups {
		text := describe(v, g) // which may put the group in order
		sentences = append(sentences, phrase.Leading(namesOf(v, g))+" "+text+".")
	}
	return joined(sentences...)
}

// standingOf words how some designs fare against their expectations, and against the recommended one.
func standingOf(v *view, g group) string {
	text := verdictWords(v, g[0], len(g) > 1)
	if v.Recommended != "" && (v.question == study.HowDoTheyFare || g[0].Verdict == study.Pass) {
		text += ", and " + contrastWords(v, g[0])
	}
	return text
}

func summarizeVerdicts(v *view, g group) string {
	switch d := g[0]; {
	case d.Verdict == study.Pass && d.Starved:
		return "would pass too, but allocate less, which is no saving"
	case d.Verdict == study.Pass:
		return "would pass too, but save nothing that counts"
	case d.Verdict == study.Fail:
		return "would fail"
	case d.Verdict == study.Unresolved:
		return "would be unresolved, which is no pass"
	}
	return verdictWords(v, g[0], len(g) > 1)
}

// summarizeContrasts words the difference that some designs share, and puts the one that shows it most first.
func summarizeContrasts(v *view, g group) string {
	gap := func(d *study.Design) float64 { return math.Abs(leadOf(d).To - leadOf(d).From) }
	slices.SortStableFunc(g, func(a, b *study.Design) int { return cmp.Compare(gap(b), gap(a)) })
	lead := leadOf(g[0])
	if len(g) == 1 || lead.Metric == "" {
		return contrastWords(v, g[0])
	}
	id, _ := metric.Named(lead.Metric)
	if id == metric.DemandServed && lead.Verdict == study.Worse && fallsShort(v.weakest(g[0])) {
		return "would serve less: the first of them falls " + shortfallWords(v.weakest(g[0]))
	}
	return fmt.Sprintf("would %s %s, the first of them %s", verbOf(&lead), theMetric(id), fromTo(id, lead.From, lead.To))
}

// voiced returns the contrasts that belong in a sentence: those that matter and
// any in what the sets deliver. Where none matters, the price does too, or else all.
func voiced(d *study.Design) []study.Contrast {
	always := []string{metric.DemandServed.String(), metric.AllocationSuccess.String()}
	if !slices.ContainsFunc(d.Contrasts, func(c study.Contrast) bool { return c.Matters }) {
		always = append(always, metric.Cost.String(), metric.InstanceHours.String())
	}
	kept := slices.DeleteFunc(slices.Clone(d.Contrasts), func(c study.Contrast) bool { return !c.Matters && !slices.Contains(always, c.Metric) })
	if len(kept) == 0 {
		return d.Contrasts
	}
	return kept
}

// leadOf returns the contrast that says most of a design: its first loss that matters, or else its first.
func leadOf(d *study.Design) study.Contrast {
	all := voiced(d)
	if len(all) == 0 {
		return study.Contrast{}
	}
	return all[max(0, slices.IndexFunc(all, func(c study.Contrast) bool { return c.Matters && c.Verdict == study.Worse }))]
}

// contrastWords words the most that a design would lose against the recommended one, and the most that it would gain.
func contrastWords(v *view, d *study.Design) string {
	var loss, gain, falseSaving string
	for _, c := range voiced(d) {
		isPrice := c.Metric == v.PriceMetric().String()
		switch {
		case c.Verdict != study.Better:
			loss = cmp.Or(loss, changeWords(v, d, &c))
		case d.Starved && isPrice:
			falseSaving = ", and cost less only because Azure refuses it VMs"
		case d.Starved && c.Metric == metric.LargestZoneShare.String(): // a set that lacks VMs looks even
		case c.Matters || loss == "":
			gain = cmp.Or(gain, changeWords(v, d, &c))
		}
	}
	switch {
	case loss != "" && gain != "":
		return "would " + loss + ", but " + gain + falseSaving
	case gain != "" && !v.hasExpectations():
		return "would only " + gain + falseSaving
	case loss != "" || gain != "":
		return "would " + loss + gain + falseSaving
	case d.Contrasts != nil:
		return "would " + changeWords(v, d, &d.Contrasts[0])
	case d.Alike && v.Exact():
		return "would change nothing"
	case d.Alike:
		return "changed nothing in " + phrase.Count(v.Runs, "run")
	}
	return "differed in some runs, but " + phrase.Count(v.Runs, "run") + " cannot say which way"
}

func changeWords(v *view, d *study.Design, c *study.Contrast) string {
	id, _ := metric.Named(c.Metric)
	x, where := v.weakest(&study.Design{Variants: c.In}), worldWords(v, c.In, d)
	switch {
	case id == metric.DemandServed && c.Verdict == study.Worse && fallsShort(x) && len(c.In) > 1:
		return "serve less " + where + ", and at worst fall " + shortfallWords(x)
	case id == metric.DemandServed && c.Verdict == study.Worse && fallsShort(x) && fallsShort(v.featured):
		worse, better := distinct(id, c.To, c.From) // two shortfalls alone may not show which loses more
		return joined(fmt.Sprintf("serve %s of demand against %s, and fall %s", worse, better, shortfallWords(x)), where)
	case id == metric.DemandServed && c.Verdict == study.Worse && fallsShort(x):
		return strings.TrimSuffix("fall "+shortfallWords(x)+", "+where, ", ")
	case id == metric.DemandServed && c.Verdict == study.Better:
		return joined("serve more of the demand", where)
	case id == v.PriceMetric() && len(v.Designs) <= costsListed && c.To > c.From:
		return joined("cost more", where) // the facts say how much
	case id == v.PriceMetric() && len(v.Designs) <= costsListed:
		return joined("cost less", where)
	case id == v.PriceMetric() && c.From > 0:
		return joined("cost "+phrase.More(c.To/c.From-1), where)
	case len(c.In) > 1:
		return fmt.Sprintf("%s %s %s (at most %s)", verbOf(c), theMetric(id), where, fromTo(id, c.From, c.To))
	}
	return joined(verbOf(c), theMetric(id), fromTo(id, c.From, c.To), where)
}

func verbOf(c *study.Contrast) string {
	if c.To > c.From {
		return "raise"
	}
	return "lower"
}

// plainNames words the metrics whose labels do not speak for themselves in a sentence.
var plainNames = map[metric.ID]string{
	metric.TimeResilient:    "the time that it would survive losing a zone",
	metric.LargestZoneShare: "the share of VMs in the largest zone", metric.LargestZoneShareMax: "the largest zone's peak share",
	metric.ScaleReversals: "the times that autoscale undoes its own step", metric.SkewMean: "the gap in VMs between its zones",
	metric.LongestOverload: "the longest overload", metric.LongestImbalance: "the longest imbalance",
}

func theMetric(id metric.ID) string { return cmp.Or(plainNames[id], phrase.Metric(id)) }

// distinct writes two values with just enough digits to tell them apart.
func distinct(id metric.ID, a, b float64) (string, string) {
	if first, second := phrase.Number(a), phrase.Number(b); first != second && metric.Table[id].Unit == metric.Number {
		return first, second
	}
	if first, second := phrase.Figure(id, a), phrase.Figure(id, b); first != second && id != metric.DemandServed {
		return first, second
	}
	style := phrase.StyleFor(id, study.Interval{Mean: a}, study.Interval{Mean: b})
	for style.Value(a) == style.Value(b) && style.Decimals < 8 {
		style.Decimals++
	}
	return style.Value(a), style.Value(b)
}

func fromTo(id metric.ID, from, to float64) string {
	a, b := distinct(id, from, to)
	return "from " + a + " to " + b
}
