package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// The charts in this file give each variant a row.

func rowsOf(s *scene, variants []*study.Variant) (y axis, height vg.Length) {
	var names []string
	for _, v := range variants {
		names = append(names, phrase.Label(s.Scenario, v))
	}
	const roomy = 10
	if len(names) > roomy && s.layout == Slide {
		return rows(names, 0.35*s.layout.width, 1), 18 * vg.Length(len(names))
	}
	return rows(names, 0.3*s.layout.width, 2), max(32*vg.Length(len(names)), min(44*vg.Length(len(names)), 130))
}

func successChart(s *scene) *Figure {
	f := meansChart(s, metric.AllocationSuccess)
	if f != nil {
		f.Reading = "Allocation success is the share of VMs that Azure gives at the first asking. " + f.Reading
	}
	return f
}

// decidingChart shows the metric in which the closest rival loses to the recommended design, unless another chart does.
func decidingChart(s *scene) *Figure {
	deciding, closest := metric.AllocationSuccess, -1
	for _, d := range s.Designs {
		if i := slices.IndexFunc(d.Contrasts, func(c study.Contrast) bool { return c.Matters && c.Verdict == study.Worse }); i >= 0 {
			if rank := 1 + slices.IndexFunc(s.Criteria, func(c study.Criterion) bool { return c.Metric == d.Contrasts[i].Metric }); rank > closest {
				deciding, _ = metric.Named(d.Contrasts[i].Metric)
				closest = rank
			}
		}
	}
	if s.Sweep != nil || deciding == metric.AllocationSuccess || deciding == metric.DemandServed && s.Incident != nil {
		return nil
	}
	return meansChart(s, deciding)
}

// meansChart uses dots and not bars, since its axis need not start at 0.
func meansChart(s *scene, id metric.ID) *Figure {
	variants := measuring(s.listed, id)
	if len(variants) == 0 {
		return nil
	}
	style := phrase.StyleOver(id, variants...)
	var extent []float64
	var values []string
	for _, v := range variants {
		low, high := ends(summary(v, id).Interval)
		value := style.Estimate(summary(v, id).Interval)
		if s.layout == Phone {
			value = style.Value(summary(v, id).Mean)
		}
		extent, values = append(extent, low, high), append(values, value)
	}
	y, height := rowsOf(s, variants)
	x := scale(style.Unit, 5, append(extent, 0)...)
	if id == metric.AllocationSuccess {
		x = shares(0.02, 5, append(extent, 1)...)
	}
	f := &Figure{
		Name: Slug(id.String()), Title: s.spanOf(id, variants), Place: Main, rowHeight: height, gutter: gutterFor(values),
		subtitle: s.subtitle("Marks are means, and bars their 95% intervals.") + s.some(variants),
		panels: [][]*panel{{{x: x.titled(map[metric.Side]string{metric.Higher: "Higher is better", metric.Lower: "Lower is better"}[metric.Table[id].Better]), y: y, paint: func(e *canvas) {
			for i, v := range variants {
				m, row := s.mark(v), float64(-i)
				low, high := ends(summary(v, id).Interval)
				e.line(pen(faint, 0.75, false), xy{x.min, row}, xy{x.max, row})
				e.bar(tint(m.colour, 0.45), low, high, row, 12)
				e.mark(m, xy{summary(v, id).Mean, row})
				e.beside(row, values[i])
			}
		}}}},
	}
	if x.min > 0 {
		f.Reading = "The axis does not start at 0."
	}
	return f
}

func failuresChart(s *scene) *Figure {
	return byReason(s, &Figure{Name: "failures", Title: "The main reason that VMs failed: "},
		"Failed VMs per run", phrase.Failures, s.listed, func(v *study.Variant) map[string]float64 { return v.FailedByReason })
}

func waitsChart(s *scene) *Figure {
	balanced := slices.DeleteFunc(slices.Clone(s.listed), func(v *study.Variant) bool { return !v.Rebalance })
	return byReason(s, &Figure{
		Name: "balancer-waits", Title: "The main reason that the balancer waited: ",
		Reading: "The time for which a set was unbalanced and no move could start, by the first reason that applied.",
	}, "Hours per run", phrase.Waits, balanced, func(v *study.Variant) map[string]float64 { return v.BalancerWait })
}

// byReason fills a figure with a stacked bar for each variant, or returns nil if all are empty.
func byReason(s *scene, f *Figure, unit string, reasons []phrase.Reason, variants []*study.Variant, amounts func(*study.Variant) map[string]float64) *Figure {
	totals, values := make([]float64, len(variants)), make([]string, len(variants))
	main, most := "", 0.0
	for r, reason := range reasons {
		all := 0.0
		for i, v := range variants {
			totals[i] += amounts(v)[reason.Name]
			values[i], all = phrase.Number(totals[i]), all+amounts(v)[reason.Name]
		}
		f.addLegend(all > 0, legendEntry{label: reason.Label, area: reasonColours[r]})
		if all > most {
			main, most = reason.Label, all
		}
	}
	f.Title += main
	if f.legend == nil {
		return nil
	}
	y, height := rowsOf(s, variants)
	f.subtitle, f.rowHeight, f.gutter = s.subtitle("Means over the runs.")+s.some(s.listed), height, gutterFor(values)
	f.panels = [][]*panel{{{x: scale(metric.Number, 6, 0, slices.Max(totals)).titled(unit), y: y, paint: func(e *canvas) {
		for i, v := range variants {
			from := 0.0
			for r, reason := range reasons {
				if amount := amounts(v)[reason.Name]; amount > 0 {
					e.bar(reasonColours[r], from, from+amount, float64(-i), 18)
					from += amount
				}
			}
			e.beside(float64(-i), values[i])
		}
	}}}}
	return f
}

func spreadChart(s *scene) *Figure {
	var panels []*panel
	var height vg.Length
	title, widest, telling := "", 0.0, 0
	for _, id := range []metric.ID{metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare} {
		variants := measuring(s.listed, id)
		if !slices.ContainsFunc(variants, func(v *study.Variant) bool { return summary(v, id).Max-summary(v, id).Min > 1e-9 }) {
			continue
		}
		var extent []float64
		for _, v := range variants {
			m := summary(v, id)
			extent = append(extent, m.Min, m.Max)
			if m.Max-m.Min > widest {
				title = fmt.Sprintf("Runs differ: in %s, %s goes from %s to %s", s.name(v), phrase.Metric(id), phrase.Figure(id, m.Min), phrase.Figure(id, m.Max))
				widest, telling = m.Max-m.Min, len(panels)
			}
		}
		y, rowsHeight := rowsOf(s, variants)
		height = max(height, min(rowsHeight, 30*max(1.5, vg.Length(len(variants)))))
		panels = append(panels, &panel{title: metric.Table[id].Label, x: shares(0.01, 6, extent...), y: y, paint: func(e *canvas) {
			for i, v := range variants {
				m, c, row := summary(v, id), s.mark(v).colour, float64(-i)
				e.bar(c, m.Min, m.Max, row, 1)
				e.bar(tint(c, 0.3), m.P5, m.P95, row, 8)
				e.bar(tint(c, 0.75), m.P25, m.P75, row, 14)
				median := e.at(xy{m.P50, row})
				e.StrokeLine2(pen(ink, 1.6, false), median.X, median.Y-9, median.X, median.Y+9)
			}
		}})
	}
	if panels == nil {
		return nil
	}
	if roomForAll := 4; len(s.listed) > roomForAll {
		panels = panels[telling : telling+1]
	}
	return &Figure{
		Name: "spread", Title: title, rowHeight: height, panels: grid(1, panels),
		subtitle: s.subtitle("This is spread, not confidence; the tick is the median run.") + s.some(s.listed),
		Reading:  "You will live through one run, not the mean.",
		legend:   []legendEntry{{label: "middle half of runs", area: tint(muted, 0.75)}, {label: "5% to 95% of runs", area: tint(muted, 0.3)}, {label: "all runs", line: muted}},
	}
}
