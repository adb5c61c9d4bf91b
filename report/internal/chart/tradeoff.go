package chart

import (
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
)

func tradeOffChart(s *scene) *Figure {
	const across = metric.LargestZoneShare
	up := s.service()
	variants := measuring(s.Variants, up, across)
	if len(variants) < 2 {
		return nil
	}
	f := &Figure{
		Name: "trade-off", Title: s.spanOf(across, variants), rowHeight: 220,
		subtitle: s.subtitle("Marks are means, and lines their 95% intervals.") + s.some(s.Variants),
		Reading:  "Up and to the left is better: more delivered, and less to lose in one zone.",
	}
	// In a small sweep, shapes tell the combinations of one variant apart.
	named := len(variants) <= len(variantColours) && (s.Sweep == nil || len(variants) <= len(shapes)*len(s.bases))
	if !named && len(s.bases) == 1 {
		return nil // nameless dots would add nothing to the sweep's own chart
	}
	marks := make([]mark, len(variants))
	var xs, ys []float64
	for i, v := range variants {
		marks[i] = s.mark(v)
		if named && s.Sweep != nil {
			marks[i].shape = shapes[v.Combination%len(shapes)]
		}
		if named {
			f.legend = append(f.legend, legendEntry{label: phrase.Label(s.Scenario, v), mark: &marks[i]})
		}
		left, right := ends(summary(v, across).Interval)
		bottom, top := ends(summary(v, up).Interval)
		if !named {
			left, right, bottom, top = summary(v, across).Mean, summary(v, across).Mean, summary(v, up).Mean, summary(v, up).Mean
		}
		xs, ys = append(xs, left, right), append(ys, bottom, top)
	}
	if !named {
		f.legend, f.subtitle = baseLegend(s), s.subtitle("Each mark is the mean of one variant.")
	}
	f.panels = [][]*panel{{{
		x: shares(0.04, 6, xs...).titled("Share of VMs in the largest zone"),
		y: shares(0.01, 5, ys...).titled(metric.Table[up].Label),
		paint: func(e *canvas) {
			for i, v := range variants {
				at := xy{summary(v, across).Mean, summary(v, up).Mean}
				if style := pen(marks[i].colour, 1.2, false); named {
					e.line(style, xy{xs[2*i], at.y}, xy{xs[2*i+1], at.y})
					e.line(style, xy{at.x, ys[2*i]}, xy{at.x, ys[2*i+1]})
				}
				e.markOverOthers(marks[i], at)
			}
		},
	}}}
	return f
}

func baseLegend(s *scene) (legend []legendEntry) {
	for i, base := range s.bases[:min(len(s.bases), len(variantColours))] {
		legend = append(legend, legendEntry{label: base, mark: new(markOf(i))})
	}
	return legend
}
