package chart

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A riskScale places what an expectation bounds so that up is worse.
type riskScale struct {
	axis
	place func(found float64) float64
}

// riskScaleFor draws a share that should be near 100% as its loss, by the logarithm, since that is where designs differ.
func riskScaleFor(e *study.Expectation, found []float64) riskScale {
	id, _ := metric.Named(e.Metric)
	if metric.Table[id].Unit != metric.Share || metric.Table[id].Better != metric.Higher || e.Limit < 0.9 || e.Limit >= 1 {
		return riskScale{scale(metric.Table[id].Unit, 5, append(found, e.Limit)...).titled(metric.Table[id].Label), func(v float64) float64 { return v }}
	}
	losses := logScale{floor: (1 - e.Limit) / 100}
	label := "Short of 100%"
	if id == metric.DemandServed {
		label = "Demand unserved"
	}
	ticks := []float64{1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1}
	y := losses.axis(max(1-slices.Min(found), 3*(1-e.Limit)), ticks, phrase.Percent)
	return riskScale{y.titled(label), func(v float64) float64 { return losses.place(1 - v) }}
}

// searchChart draws cost against risk for the designs that a search tried.
func searchChart(s *scene) *Figure {
	if s.Search == nil || len(s.Search.Tried) == 0 {
		return nil
	}
	best, shown := s.Search.Best, cmp.Or(s.Search.Cheaper, s.Search.Best, s.Search.Closest)
	bound := &shown.Closest
	costs, found := []float64{shown.Cost}, []float64{}
	for _, t := range s.Search.Tried {
		costs, found = append(costs, t.Cost), append(found, t.Found)
	}
	f := &Figure{
		Name: "search", Title: "No design that was tried passes", Place: Main, rowHeight: 270,
		subtitle: fmt.Sprintf("%s: %s, against %s.", s.Name, phrase.Count(len(s.Search.Tried), "design"), phrase.Bound(bound)),
		Reading:  "Small marks are the search's own rough estimates. Only the large ones were confirmed on fresh runs.",
		legend: []legendEntry{
			{label: "looks safe", mark: &mark{tint(heat, 0.55), draw.CircleGlyph{}}}, {label: "does not", mark: &mark{rule, draw.CircleGlyph{}}},
			{label: "the target", line: ink, dashed: true},
		},
	}
	runnerUp := "closest"
	if best != nil {
		f.Title, costs, runnerUp = "The cheapest design that passes: "+phrase.Settings(best.Set), append(costs, best.Cost), "next cheaper"
	}
	y := riskScaleFor(bound, found)
	f.panels = [][]*panel{{{x: scale(metric.Number, 6, costs...).titled(phrase.PriceLabel(s.Scenario)), y: y.axis, paint: func(e *canvas) {
		for _, t := range s.Search.Tried {
			style := draw.GlyphStyle{Color: rule, Radius: 2, Shape: polygon{4, 0}}
			if t.Promising {
				style.Color = tint(heat, 0.55)
			}
			e.DrawGlyphNoClip(style, e.at(xy{t.Cost, y.place(t.Found)}))
		}
		e.level(y.place(bound.Limit))
		finalist := func(m mark, cost float64, found *study.Interval, side vg.Length, label string) {
			if found != nil {
				at := xy{cost, max(y.min, y.place(found.Mean))}
				e.mark(m, at)
				e.ring(m.colour, e.at(at), 7.5)
				style := panelText
				style.Color = m.colour
				e.tag(style, at, side, label)
			}
		}
		if shown != best {
			finalist(mark{alarm, polygon{4, 45}}, shown.Cost, bound.Found, -1, runnerUp)
		}
		if best != nil {
			finalist(markOf(2), best.Cost, tightest(s, bound), 1, "chosen")
		}
	}}}}
	return f
}

// tightest returns the variants' result for an expectation, in the world where it is worst.
func tightest(s *scene, like *study.Expectation) (worst *study.Interval) {
	id, _ := metric.Named(like.Metric)
	for _, v := range s.Variants {
		if found, _ := (quantity{id, like}).in(v); found != nil && (worst == nil || id.IsWorse(found.Mean, worst.Mean)) {
			worst = found
		}
	}
	return worst
}
