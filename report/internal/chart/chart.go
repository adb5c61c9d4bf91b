// Package chart draws the results of a scenario, in one theme, as SVG and PNG.
package chart

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// All returns each chart for which the scenario has something to show.
func All(result *study.Scenario) []*Figure {
	s := newScene(result)
	figures := slices.Concat(
		sweepCharts(s),
		[]*Figure{successChart(s), tradeOffChart(s), imbalanceChart(s)},
		zoneCharts(s),
		demandCharts(s),
		[]*Figure{observedChart(s), failuresChart(s), waitsChart(s), spreadChart(s)},
	)
	return slices.DeleteFunc(figures, func(f *Figure) bool { return f == nil })
}

// maxRows is the most variants that a chart lists by name.
const maxRows = 24

// A scene is a scenario's result, with what all its charts agree on.
type scene struct {
	*study.Scenario
	bases, zoneNames []string
	// listed is the variants that get a row each, and timed those with timelines.
	listed, timed []*study.Variant
}

func newScene(result *study.Scenario) *scene {
	s := &scene{Scenario: result, bases: result.Bases()}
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
	return fmt.Sprintf("%s, %s. %s", s.Name, phrase.Count(s.Runs, "run"), marks)
}

// some says how to read the labels of the variants shown, and if there are more.
func (s *scene) some(shown []*study.Variant) string {
	note := " " + phrase.LabelNote(s.Scenario)
	if len(shown) < len(s.Variants) {
		note += fmt.Sprintf(" The first %d of %s.", len(shown), phrase.Count(len(s.Variants), "variant"))
	}
	return note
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
