package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

var heat = rgb(0x0072b2)

func heatMap(s *scene, part *slice) *Figure {
	x, _ := sweepAxis(s.Sweep[0], false)
	y, _ := sweepAxis(s.Sweep[1], false)
	height := min(max(24*vg.Length(len(y.ticks)), mutedText.Width(y.label)), 320)
	y = y.thinned(height, func(string) vg.Length { return 10 })
	f := &Figure{
		Name: "sweep", Title: sweepFinding(s, part.variants), rowHeight: height, subtitle: s.subtitle("One cell for each combination."),
		Reading: "Darker is higher, on the scale that each panel's title gives.",
	}
	if len(s.Variants[0].Expectations) > 0 {
		f.legend = []legendEntry{{label: "fails", area: verdictColours[study.Fail]}, {label: "unresolved", area: verdictColours[study.Unresolved]}}
		f.subtitle += " Flagged cells do not pass."
	}
	f.addLegend(slices.ContainsFunc(part.variants, s.IsCheapest), legendEntry{label: "outlined, the cheapest that passes", line: ink})
	var panels []*panel
	for _, q := range quantities(s) {
		low, high := math.Inf(1), math.Inf(-1)
		var values []study.Interval
		for _, v := range s.Variants {
			if found, _ := q.in(v); found != nil {
				low, high, values = min(low, found.Mean), max(high, found.Mean), append(values, study.Interval{Mean: found.Mean})
			}
		}
		style := phrase.StyleFor(q.id, values...)
		if style.Unit == metric.Share {
			style.Decimals = min(style.Decimals, 3)
		}
		title := q.title(s) + ": " + style.Value(low) + " to " + style.Value(high)
		panels = append(panels, &panel{title: title, x: x, y: y, paint: func(e *canvas) {
			for _, v := range part.variants {
				if found, verdict := q.in(v); found != nil {
					e.cell(cellOf(s, v), 0.08+0.92*(found.Mean-low)/max(high-low, 1e-9), style.Value(found.Mean), verdict)
				}
			}
			for _, v := range part.variants {
				if s.IsCheapest(v) {
					outline := e.cellCorners(cellOf(s, v), 0)
					e.StrokeLines(pen(ink, 2.5, false), append(outline, outline[:2]...))
				}
			}
		}})
	}
	f.panels = grid(s.layout.columns(min(2, len(panels))), panels)
	return f
}

func cellOf(s *scene, v *study.Variant) xy {
	at := s.Coordinates(v)
	return xy{float64(at[0]), float64(at[1])}
}

var verdictColours = map[study.Verdict]color.Color{study.Fail: alarm, study.Unresolved: rgb(0xf0e442)}

func (e *canvas) cellCorners(at xy, inset vg.Length) []vg.Point {
	return corners(e.toX(at.x-0.5)+inset, e.toY(at.y-0.5)+inset, e.toX(at.x+0.5)-inset, e.toY(at.y+0.5)-inset)
}

// cell paints one cell of a heat map, with its value if there is room.
func (e *canvas) cell(at xy, strength float64, value string, verdict study.Verdict) {
	c := e.cellCorners(at, 0.4)
	size := c[2].Sub(c[0])
	e.FillPolygon(tint(heat, strength), c)
	if colour := verdictColours[verdict]; colour != nil {
		flag := min(10, size.X*0.7, size.Y*0.7)
		e.FillPolygon(colour, []vg.Point{c[3], {X: c[3].X + flag, Y: c[3].Y}, {X: c[3].X, Y: c[3].Y - flag}})
	}
	style := bodyText
	if strength > 0.7 {
		style.Color = white
	}
	if style.Width(value)+4 <= size.X && size.Y >= 12 {
		e.centred(style, at, value)
	}
}
