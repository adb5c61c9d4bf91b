package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// runAxis returns the x axis for panels in so many columns.
func runAxis(s *scene, columns int) axis {
	return timeAxis(s.Duration, engine.Seconds(6+6/columns-1))
}

// timelineHeight returns the height of each of so many rows of panels.
func timelineHeight(rows int) vg.Length { return max(78, 170/vg.Length(rows)) }

func imbalanceChart(s *scene) *Figure {
	highest, columns := 0, s.layout.columns((len(s.timed)+3)/4)
	for _, v := range s.timed {
		highest = max(highest, slices.Max(v.Timelines.Skew.P95))
	}
	if highest == 0 || s.timed[0].Misleads(metric.SkewMean) {
		return nil
	}
	var panels []*panel
	for _, v := range s.timed {
		skew, colour := v.Timelines.Skew, s.mark(v).colour
		panels = append(panels, &panel{title: phrase.Label(s.Scenario, v), x: runAxis(s, columns), y: counts(float64(highest)).titled("VMs"), paint: func(e *canvas) {
			e.band(translucent(colour, 0.22), periods(s, skew.P5), periods(s, skew.P95))
			e.level(1)
			e.line(pen(colour, 1.6, false), periods(s, skew.P50)...)
		}})
	}
	f := &Figure{
		Name: "imbalance", Title: imbalanceFinding(s), Place: Main, panels: grid(columns, panels),
		rowHeight: timelineHeight(len(panels)),
		subtitle:  s.subtitle("") + " Imbalance over time: VMs in the fullest zone less the emptiest, at each period's peak." + s.some(s.timed),
		Reading:   "Lower is more even. A set is measured against its own zones only, so one that uses fewer zones can look even.",
		legend:    []legendEntry{{label: "imbalance", line: muted}, {label: "limit of \"balanced\" (1)", line: ink, dashed: true}},
	}
	if !s.Exact() {
		f.legend[0].label = "median run"
		f.legend = slices.Insert(f.legend, 1, legendEntry{label: "5% to 95% of runs", area: tint(muted, 0.25)})
	}
	return f
}

func imbalanceFinding(s *scene) string {
	widest := func(v *study.Variant) float64 { return float64(slices.Max(v.Timelines.Skew.P50)) }
	zonal := slices.DeleteFunc(slices.Clone(s.timed), func(v *study.Variant) bool { return v.Build.Sets > 0 && !v.Build.Balanced })
	if len(zonal) == 0 {
		zonal = s.timed
	}
	even, uneven := extremes(zonal, widest)
	gap := func(v *study.Variant) string { return phrase.Count(int(widest(v)), "VM") }
	lead := "Zones typically get up to "
	if s.Exact() {
		lead = "Zones get up to "
	}
	if widest(even) == widest(uneven) {
		return lead + gap(even) + " apart"
	}
	return fmt.Sprintf("%s%s apart in %s, and %s in %s", lead, gap(uneven), s.name(uneven), gap(even), s.name(even))
}

// periods returns the corners of values that each hold for an equal share of the run.
func periods(s *scene, values []int) []xy {
	var series sim.Series
	for i, value := range values {
		if i == 0 || value != values[i-1] {
			series.At = append(series.At, s.Duration*engine.Seconds(i)/engine.Seconds(len(values)))
			series.Values = append(series.Values, float32(value))
		}
	}
	return steps(series, s.Duration)
}
