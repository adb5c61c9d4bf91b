package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/drills"
	"github.com/zonesim/zonesim/sim/study"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// drillCharts has one for each drill, the one that tells the designs apart most first.
func drillCharts(s *scene) []*Figure {
	telling := s.TellingDrill()
	figures := []*Figure{drillChart(s, telling)}
	for _, d := range s.Drills {
		if d.Mildest == d.Harshest && d != telling {
			figures = append(figures, oneSeverityChart(s, d))
		} else if d != telling {
			figures = append(figures, drillChart(s, d))
		}
	}
	return figures
}

var (
	// Harm is drawn in hours of average demand, from a second up.
	harmScale = logScale{floor: 1.0 / 3600}
	harmTicks = []float64{10.0 / 3600, 1.0 / 60, 10.0 / 60, 1, 10, 100, 1000, 10_000}
)

// severityAxis returns one on which harsher is further right, and where it places a severity.
func severityAxis(d *study.Drill) (a axis, place func(float64) float64) {
	place = func(severity float64) float64 { return severity }
	var ticks []float64
	switch drills.Unit(d.Unit) {
	case drills.Hours:
		place, ticks, a.label = math.Log10, []float64{0.25, 1, 3, 6, 12, 24, 72}, "How long it lasts"
	case drills.VMs:
		place, a.label = func(vms float64) float64 { return -vms }, "What the zone holds"
		for _, t := range slices.Backward(counts(d.Mildest).ticks) {
			ticks = append(ticks, t.Value)
		}
	default:
		ticks, a.label = []float64{0.1, 0.25, 0.5, 0.75, 1}, "How much of the zone is lost"
	}
	pad := max(0.05*(place(d.Harshest)-place(d.Mildest)), 0.01)
	a.min, a.max = place(d.Mildest)-pad, place(d.Harshest)+pad
	for _, t := range ticks {
		if a.min <= place(t) && place(t) <= a.max {
			a.ticks = append(a.ticks, plot.Tick{Value: place(t), Label: phrase.Severity(d, t)})
		}
	}
	return a, place
}

// drillFigure returns one without panels, and its axis of harm.
func drillFigure(s *scene, d *study.Drill) (f *Figure, harm axis) {
	f = &Figure{
		Name: "drill-" + Slug(d.Name), Title: drillFinding(s, d), Place: Paired, rowHeight: 190,
		subtitle: "Demand lost in the bad case of 1 in 20, as the length of a total outage that would lose as much.",
		legend:   []legendEntry{{label: "counts as coping", line: ink, dashed: true}},
	}
	if s.layout == Slide {
		f.rowHeight = 290
	}
	highest := 10 * s.Tolerance
	for _, o := range d.Outcomes {
		for _, point := range o.Curve {
			highest = max(highest, point[1])
		}
	}
	return f, harmScale.axis(highest, harmTicks, phrase.Hours).titled("Demand lost")
}

// oneSeverityChart gives each design a row, for a drill that has no range.
func oneSeverityChart(s *scene, d *study.Drill) *Figure {
	f, x := drillFigure(s, d)
	y, height := rowsOf(s, s.Variants)
	f.rowHeight, f.gutter = height, gutterFor([]string{"00 days"})
	f.panels = [][]*panel{{{x: x, y: y, paint: func(e *canvas) {
		for i, v := range s.Variants {
			e.mark(s.mark(v), xy{harmScale.place(d.Outcomes[i].Harm), float64(-i)})
			e.beside(float64(-i), phrase.Hours(d.Outcomes[i].Harm))
		}
		e.line(pen(ink, 0.9, true), xy{harmScale.place(s.Tolerance), y.min}, xy{harmScale.place(s.Tolerance), y.max})
	}}}}
	return f
}

// drillChart draws harm against severity, and rings each design's limit.
func drillChart(s *scene, d *study.Drill) *Figure {
	x, place := severityAxis(d)
	f, harm := drillFigure(s, d)
	limited := false
	for _, v := range s.Variants {
		limited = limited || d.Limits[v.Name] != nil
		f.legend = append(f.legend, legendEntry{label: v.Name, line: s.mark(v).colour})
	}
	f.addLegend(limited, legendEntry{label: "limit", mark: &mark{ink, draw.RingGlyph{}}})
	f.panels = [][]*panel{{{x: x, y: harm, paint: func(e *canvas) {
		e.level(harmScale.place(s.Tolerance))
		for i, v := range s.Variants {
			var curve []xy
			for _, point := range d.Outcomes[i].Curve {
				curve = append(curve, xy{place(point[0]), harmScale.place(point[1])})
			}
			// Earlier designs are drawn wider, so that one on the same path does not hide them.
			colour, rank := s.mark(v).colour, vg.Length(min(4, len(s.Variants)-i))
			e.line(pen(colour, 1.7*rank, false), curve...)
			at := slices.IndexFunc(d.Outcomes[i].Curve, func(point [2]float64) bool { return d.Limits[v.Name] != nil && point[0] == *d.Limits[v.Name] })
			if at >= 0 {
				e.ring(colour, e.at(curve[at]), 4+2*rank)
			}
		}
	}}}}
	return f
}

// drillFinding states the limits of the design that withstands most, and of the one that withstands least.
func drillFinding(s *scene, d *study.Drill) string {
	reach := func(v *study.Variant) float64 {
		if limit := d.Limits[v.Name]; limit != nil {
			return math.Abs(*limit - d.Mildest)
		}
		return -1
	}
	weakest, strongest := extremes(s.Variants, reach)
	if chosen := s.Variant(s.Reference().Variants[0]); reach(chosen) == reach(strongest) {
		strongest = chosen
	}
	switch lead := phrase.Drill(d) + ": "; {
	case reach(strongest) < 0 && d.Mildest == d.Harshest:
		return lead + "no design copes"
	case reach(strongest) < 0:
		return lead + "no design withstands even " + phrase.Severity(d, d.Mildest)
	case reach(weakest) == reach(strongest):
		return lead + "every design withstands " + phrase.Withstood(d, strongest.Name)
	default:
		return fmt.Sprintf("%s%s withstands %s, %s %s", lead, strongest.Name, phrase.Withstood(d, strongest.Name), weakest.Name, phrase.Withstood(d, weakest.Name))
	}
}
