package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// A quantity is what a sweep's chart shows: a metric's mean, or what an expectation bounds.
type quantity struct {
	id          metric.ID
	expectation *study.Expectation
}

// quantities returns what the expectations bound, or else the headline metrics, and then the price.
func quantities(s *scene) (all []quantity) {
	const most = 4
	for i, e := range s.Variants[0].Expectations {
		if id, _ := metric.Named(e.Metric); i < most {
			all = append(all, quantity{id, &e})
		}
	}
	if all == nil {
		all = []quantity{{id: s.service()}, {id: metric.LargestZoneShare}}
	}
	return slices.DeleteFunc(append(all, quantity{id: s.PriceMetric()}), func(q quantity) bool { return len(measuring(s.Variants, q.id)) == 0 })
}

func (q quantity) title(s *scene) string {
	if q.id == s.PriceMetric() && q.expectation == nil {
		return phrase.PriceLabel(s.Scenario)
	}
	title := metric.Table[q.id].Label
	if q.expectation != nil && s.layout != Phone {
		title += ": target " + phrase.Limit(q.expectation)
	}
	return title
}

// in returns the quantity in a variant, or nil, and the verdict on it if there is one.
func (q quantity) in(v *study.Variant) (*study.Interval, study.Verdict) {
	for _, e := range v.Expectations {
		if q.expectation != nil && e.Subject() == q.expectation.Subject() && e.Bound == q.expectation.Bound {
			if e.Found == nil {
				return nil, e.Verdict
			}
			return new(phrase.Shown(q.id, *e.Found)), e.Verdict
		}
	}
	if _, ok := v.Metric(q.id); ok && q.expectation == nil {
		return new(summary(v, q.id).Interval), ""
	}
	return nil, ""
}

// sweepFinding returns the title of a chart of some variants.
func sweepFinding(s *scene, shown []*study.Variant) string {
	if slices.ContainsFunc(shown, s.IsCheapest) {
		return "The cheapest design that passes is " + strings.TrimPrefix(s.Cheapest, "base, ")
	}
	if s.Cheapest != "" || s.Question() == study.WhichPass {
		passing := slices.DeleteFunc(slices.Clone(shown), func(v *study.Variant) bool { return v.Verdict() != study.Pass })
		return fmt.Sprintf("Expectations are met in %d of %s", len(passing), phrase.Count(len(shown), "combination"))
	}
	id := quantities(s)[0].id
	if len(measuring(shown, id)) == 0 {
		shown = s.Variants
	}
	return s.spanOf(id, measuring(shown, id))
}

func sweepCharts(s *scene) []*Figure {
	switch len(s.Sweep) {
	case 0:
		return nil
	case 1:
		return []*Figure{sweepLines(s)}
	}
	return heatMaps(s)
}

// sweepAxis places the values of a key: to scale if they are quantities, else evenly.
func sweepAxis(swept scenarios.Axis, toScale bool) (a axis, positions []float64) {
	positions = swept.Positions
	if positions == nil || !toScale || slices.Min(positions) == slices.Max(positions) {
		positions = nil
		for i := range swept.Labels {
			positions = append(positions, float64(i))
		}
	}
	low, high := slices.Min(positions), slices.Max(positions)
	pad := max(high-low, 1e-9) * 0.04
	if !toScale || swept.Positions == nil || len(positions) == 1 {
		pad = 0.5
	}
	a = axis{min: low - pad, max: high + pad, label: fitLine(mutedText, swept.Key, 220)}
	for i, label := range swept.Labels {
		a.ticks = append(a.ticks, plot.Tick{Value: positions[i], Label: fitLine(mutedText, label, 110)})
	}
	slices.SortFunc(a.ticks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	return a, positions
}

func sweepLines(s *scene) *Figure {
	x, positions := sweepAxis(s.Sweep[0], true)
	position := func(v *study.Variant) float64 { return positions[s.Coordinates(v)[0]] }
	variants := slices.SortedStableFunc(slices.Values(s.Variants), func(a, b *study.Variant) int { return cmp.Compare(position(a), position(b)) })
	f := &Figure{
		Name: "sweep", Title: sweepFinding(s, s.Variants), Place: Main, rowHeight: 105, subtitle: s.subtitle("Marks have their intervals, and rings are marks on the same spot."),
	}
	if len(s.Variants[0].Expectations) > 0 {
		f.Reading = "To pass, a mark's whole interval must clear the dashed line."
	}
	if len(s.bases) > 1 {
		f.legend = baseLegend(s)
	}
	f.addLegend(len(s.Variants[0].Expectations) > 0, legendEntry{label: "target", line: ink, dashed: true})
	chosen := s.Cheapest != "" && s.Choices()[0]
	f.addLegend(chosen, legendEntry{label: "cheapest that passes", area: cheapestShade})
	var panels []*panel
	for _, q := range quantities(s) {
		var extent []float64
		means, lows, highs := map[string][]xy{}, map[string][]xy{}, map[string][]xy{}
		for _, v := range variants {
			if found, _ := q.in(v); found != nil {
				low, high := ends(*found)
				extent, means[v.Base] = append(extent, low, high), append(means[v.Base], xy{position(v), found.Mean})
				lows[v.Base], highs[v.Base] = append(lows[v.Base], xy{position(v), low}), append(highs[v.Base], xy{position(v), high})
			}
		}
		if q.expectation != nil {
			extent = append(extent, q.expectation.Limit)
		}
		if q.expectation == nil && metric.Table[q.id].Better == metric.Lower {
			extent = append(extent, 0) // so that a trifle does not fill the panel
		}
		y := scale(metric.Table[q.id].Unit, 5, extent...)
		panels = append(panels, &panel{title: q.title(s), x: x, y: y, paint: func(e *canvas) {
			if v := s.Variant(s.Cheapest); v != nil && chosen {
				at := e.toX(position(v))
				e.FillPolygon(cheapestShade, corners(at-8, e.Min.Y, at+8, e.Max.Y))
			}
			if q.expectation != nil {
				e.level(q.expectation.Limit)
			}
			for i, base := range s.bases {
				e.series(markOf(i), means[base], lows[base], highs[base], s.Sweep[0].Positions != nil)
			}
		}})
	}
	f.panels = grid(1, panels)
	return f
}

var cheapestShade = translucent(rgb(0xf0e442), 0.45)

// series draws estimates with their intervals, joined if the values between them mean something.
func (e *canvas) series(m mark, means, lows, highs []xy, joined bool) {
	const mostMarks = 30
	if joined && len(means) > 1 {
		e.band(translucent(m.colour, 0.2), lows, highs)
		e.line(pen(m.colour, 1.6, false), means...)
	}
	for i := 0; i < len(means) && (len(means) <= mostMarks || !joined); i++ {
		e.line(pen(m.colour, 1.2, false), lows[i], highs[i])
		e.markOverOthers(m, means[i])
	}
}

// A slice is the variants of one heat map: those that differ only in the first two keys.
type slice struct {
	name     string
	variants []*study.Variant
}

func slicesOf(s *scene) (all []*slice) {
	byName := map[string]*slice{}
	for _, v := range s.Variants {
		var parts []string
		if len(s.bases) > 1 {
			parts = append(parts, v.Base)
		}
		for a, i := range s.Coordinates(v)[2:] {
			parts = append(parts, s.Sweep[a+2].Key+"="+s.Sweep[a+2].Labels[i])
		}
		name := strings.Join(parts, ", ")
		if byName[name] == nil {
			byName[name] = &slice{name: name}
			all = append(all, byName[name])
		}
		byName[name].variants = append(byName[name].variants, v)
	}
	return all
}

func heatMaps(s *scene) (figures []*Figure) {
	const most = 6
	all := slicesOf(s)
	for i, part := range all {
		if i < most || slices.ContainsFunc(part.variants, s.IsCheapest) {
			f := heatMap(s, part)
			if len(all) == 1 || slices.ContainsFunc(part.variants, s.IsCheapest) || i == 0 && s.Cheapest == "" {
				f.Place = Main
			}
			if len(all) > 1 {
				f.Name, f.subtitle = Slug(fmt.Sprint("sweep ", i+1, " ", part.name)), "For "+part.name+". All maps share their scales. "+f.subtitle
			}
			if len(all) > most {
				f.subtitle += fmt.Sprintf(" This is slice %d of %s.", i+1, phrase.Fixed(float64(len(all)), 0))
			}
			figures = append(figures, f)
		}
	}
	slices.SortStableFunc(figures, func(a, b *Figure) int { return int(b.Place) - int(a.Place) })
	return figures
}
