package chart

import (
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
	return rows(names), max(32*vg.Length(len(names)), min(48*vg.Length(len(names)), 160))
}

// successChart uses dots and not bars, since its axis need not start at 0.
func successChart(s *scene) *Figure {
	const id = metric.AllocationSuccess
	variants := measuring(s.listed, id)
	if len(variants) == 0 {
		return nil
	}
	style, extent := phrase.StyleOver(id, variants...), []float64{1}
	var values []string
	for _, v := range variants {
		low, _ := ends(summary(v, id).Interval)
		extent, values = append(extent, low), append(values, style.Estimate(summary(v, id).Interval))
	}
	y, height := rowsOf(s, variants)
	x := shares(0.02, 5, extent...).titled("Requested instances placed at the first asking")
	omitted := ""
	if len(variants) < len(s.listed) {
		omitted = " Variants that requested nothing are left out."
	}
	return &Figure{
		Name: "allocation-success", Title: "Allocation success by variant", rowHeight: height, gutter: gutterFor(values),
		subtitle: s.subtitle("Marks are means, and bars their 95% intervals.") + s.some(s.listed) + omitted,
		Reading:  "Further right is better. The axis may not start at 0%. Intervals that overlap can still hide a clear run-by-run difference, which the table above gives.",
		panels: [][]*panel{{{x: x, y: y, paint: func(e *canvas) {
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
}

func failuresChart(s *scene) *Figure {
	return byReason(s, &Figure{
		Name: "failures", Title: "Why instances failed",
		Reading: "Reasons that begin with \"room, but\" are the policy's doing: those instances would have fitted.",
	}, "Failed instances per run", phrase.Failures, s.listed, func(v *study.Variant) map[string]float64 { return v.FailedByReason })
}

func waitsChart(s *scene) *Figure {
	balanced := slices.DeleteFunc(slices.Clone(s.listed), func(v *study.Variant) bool { return !v.Rebalance })
	return byReason(s, &Figure{
		Name: "balancer-waits", Title: "Why the balancer waited",
		Reading: "The time for which a set was unbalanced and no move could start, by the first reason that applied.",
	}, "Hours per run", phrase.Waits, balanced, func(v *study.Variant) map[string]float64 { return v.BalancerWait })
}

// byReason fills a figure with a stacked bar for each variant, or returns nil if all are empty.
func byReason(s *scene, f *Figure, unit string, reasons []phrase.Reason, variants []*study.Variant, amounts func(*study.Variant) map[string]float64) *Figure {
	totals, values := make([]float64, len(variants)), make([]string, len(variants))
	for r, reason := range reasons {
		occurs := false
		for i, v := range variants {
			totals[i] += amounts(v)[reason.Name]
			values[i], occurs = phrase.Number(totals[i]), occurs || amounts(v)[reason.Name] > 0
		}
		if occurs {
			f.legend = append(f.legend, legendEntry{label: reason.Label, area: reasonColours[r]})
		}
	}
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
	for _, id := range []metric.ID{metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare} {
		variants := measuring(s.listed, id)
		if !slices.ContainsFunc(variants, func(v *study.Variant) bool { return summary(v, id).Max-summary(v, id).Min > 1e-9 }) {
			continue
		}
		var extent []float64
		for _, v := range variants {
			extent = append(extent, summary(v, id).Min, summary(v, id).Max)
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
	return &Figure{
		Name: "spread", Title: "How much one run differs from another", rowHeight: height, panels: grid(1, panels),
		subtitle: s.subtitle("This is spread, not confidence; the tick is the median run.") + s.some(s.listed),
		Reading:  "You will live through one run, not the mean. A long thin tail is a rare bad run that the mean hides.",
		legend:   []legendEntry{{label: "middle half of runs", area: tint(muted, 0.75)}, {label: "5% to 95% of runs", area: tint(muted, 0.3)}, {label: "all runs", line: muted}},
	}
}
