// Package chart draws the results of a scenario, in one theme, as SVG and PNG.
package chart

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// All returns each chart for which the scenario has something to show, the most telling first.
// Which they are does not depend on the layout.
func All(result *study.Scenario, layout Layout) []*Figure {
	s := newScene(result, layout)
	var figures []*Figure
	if s.Stress != nil {
		figures = append(drillCharts(s), incidentChart(s), observedChart(s))
	} else {
		harmful, harmless := incidentChart(s), (*Figure)(nil)
		if harmful != nil && !slices.ContainsFunc(s.Incident.Panels, func(p study.IncidentPanel) bool { return p.Shortfall != nil }) {
			harmful, harmless = nil, harmful
		}
		first := append(sweepCharts(s), harmful)
		if s.Question() == study.WhatDoesItChange && s.Sweep[0].Positions == nil {
			first = append([]*Figure{harmful}, first[:len(first)-1]...) // a sweep of words has no trend to show
		}
		figures = slices.Concat(
			[]*Figure{searchChart(s)}, first,
			[]*Figure{decidingChart(s), observedChart(s), productsChart(s), reservationsChart(s), poolsChart(s), successChart(s), imbalanceChart(s), harmless, tradeOffChart(s)},
			demandCharts(s), zoneCharts(s),
			[]*Figure{failuresChart(s), waitsChart(s), spreadChart(s)},
		)
	}
	figures = slices.DeleteFunc(figures, func(f *Figure) bool { return f == nil })
	for _, f := range figures {
		f.fitTo(layout)
	}
	return figures
}

// maxRows is the most variants that a chart lists by name.
const maxRows = 24

// A scene is a scenario's result, with what all its charts agree on.
type scene struct {
	*study.Scenario
	layout           Layout
	bases, zoneNames []string
	// listed is the variants that get a row each, and timed those with timelines.
	listed, timed []*study.Variant
}

func newScene(result *study.Scenario, layout Layout) *scene {
	s := &scene{Scenario: result, layout: layout, bases: result.Bases()}
	for _, v := range s.Variants {
		if v.Timelines != nil {
			s.timed = append(s.timed, v)
		}
	}
	if s.Sweep == nil || len(s.Variants) <= maxRows {
		s.listed = s.Variants[:min(len(s.Variants), maxRows)]
	}
	return s
}

// mark returns a variant's colour and shape, which are the same in every chart.
func (s *scene) mark(v *study.Variant) mark { return markOf(slices.Index(s.bases, v.Base)) }

// subtitle names the scenario and its runs, and then what the marks mean.
func (s *scene) subtitle(marks string) string {
	if s.Exact() {
		return s.Name + ". Nothing is random, so the values are exact."
	}
	return strings.TrimSpace(fmt.Sprintf("%s, %s. %s", s.Name, phrase.Count(s.Runs, "run"), marks))
}

// some says if there are more variants than those shown.
func (s *scene) some(shown []*study.Variant) string {
	if len(shown) < len(s.Variants) {
		return fmt.Sprintf(" %d of %s.", len(shown), phrase.Count(len(s.Variants), "variant"))
	}
	return ""
}

// name returns that of a variant within a title.
func (s *scene) name(v *study.Variant) string {
	if len(s.Variants) == 1 {
		return "the fleet"
	}
	return phrase.Label(s.Scenario, v)
}

// extremes returns those of variants with the lowest and the highest of something.
func extremes(variants []*study.Variant, of func(*study.Variant) float64) (lowest, highest *study.Variant) {
	order := func(a, b *study.Variant) int { return cmp.Compare(of(a), of(b)) }
	return slices.MinFunc(variants, order), slices.MaxFunc(variants, order)
}

// spanOf states how far a metric ranges over variants, as a title.
func (s *scene) spanOf(id metric.ID, variants []*study.Variant) string {
	// Among equals, the recommended design is named.
	variants = slices.SortedStableFunc(slices.Values(variants), func(a, b *study.Variant) int {
		return cmp.Compare(slices.Index(s.Reference().Variants, b.Name), slices.Index(s.Reference().Variants, a.Name))
	})
	low, high := extremes(variants, func(v *study.Variant) float64 { return summary(v, id).Mean })
	style := phrase.StyleOver(id, low, high)
	style.Decimals = min(style.Decimals, phrase.StyleFor(id, study.Interval{Mean: summary(low, id).Mean}, study.Interval{Mean: summary(high, id).Mean}).Decimals)
	from, to := style.Value(summary(low, id).Mean), style.Value(summary(high, id).Mean)
	if style.Unit == metric.Number {
		from, to = phrase.Number(summary(low, id).Mean), phrase.Number(summary(high, id).Mean)
	}
	if len(variants) == 1 {
		return metric.Table[id].Label + ": " + from
	} else if from == to {
		return metric.Table[id].Label + ": " + from + " in each variant"
	}
	return fmt.Sprintf("%s: from %s in %s to %s in %s", metric.Table[id].Label, from, s.name(low), to, s.name(high))
}

// measuring returns those of variants that have a value for each of ids.
func measuring(variants []*study.Variant, ids ...metric.ID) []*study.Variant {
	return slices.DeleteFunc(slices.Clone(variants), func(v *study.Variant) bool {
		return slices.ContainsFunc(ids, func(id metric.ID) bool { _, ok := v.Metric(id); return !ok })
	})
}

// summary returns that of a metric, with the interval that is to be drawn.
func summary(v *study.Variant, id metric.ID) study.Summary {
	s, _ := v.Metric(id)
	s.Interval = phrase.Shown(id, s.Interval)
	return s
}

// ends returns the bounds of an interval, or its mean where one is unknown.
func ends(i study.Interval) (low, high float64) {
	low, high = i.Mean, i.Mean
	if i.Low.Known() {
		low = float64(i.Low)
	}
	if i.High.Known() {
		high = float64(i.High)
	}
	return low, high
}

// service returns the metric that best says what the sets delivered.
func (s *scene) service() metric.ID {
	fellShort := func(id metric.ID) bool {
		return slices.ContainsFunc(measuring(s.Variants, id), func(v *study.Variant) bool { return summary(v, id).Mean < 1 })
	}
	if fellShort(metric.DemandServed) || len(measuring(s.Variants, metric.AllocationSuccess)) == 0 {
		return metric.DemandServed
	}
	return metric.AllocationSuccess
}

var notPlain = regexp.MustCompile(`[^a-z0-9]+`)

// Slug turns text into a part of a file name that is safe on any system.
func Slug(text string) string {
	slug := notPlain.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(slug[:min(len(slug), 40)], "-")
}
