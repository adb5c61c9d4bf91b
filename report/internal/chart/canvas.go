package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/zonesim/zonesim/sim"
)

// A canvas paints on a panel, in the units of its axes.
type canvas struct {
	draw.Canvas
	panel    *panel
	toX, toY func(float64) vg.Length
	marked   []vg.Point
}

type xy struct{ x, y float64 }

// at returns a point on the canvas. What lies above the panel is drawn along its top.
func (e *canvas) at(p xy) vg.Point {
	return vg.Point{X: e.toX(p.x), Y: e.toY(min(p.y, e.panel.y.max))}
}

func (e *canvas) path(points []xy) []vg.Point {
	path := make([]vg.Point, len(points))
	for i, p := range points {
		path[i] = e.at(p)
	}
	return slices.Compact(path)
}

func pen(c color.Color, width vg.Length, dashed bool) draw.LineStyle {
	style := draw.LineStyle{Color: c, Width: width}
	if dashed {
		style.Dashes = []vg.Length{4, 3}
	}
	return style
}

func corners(left, bottom, right, top vg.Length) []vg.Point {
	return []vg.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}
}

func (e *canvas) line(style draw.LineStyle, points ...xy) { e.StrokeLines(style, e.path(points)) }

// level draws a dashed line across the panel.
func (e *canvas) level(y float64) {
	e.line(pen(ink, 0.9, true), xy{e.panel.x.min, y}, xy{e.panel.x.max, y})
}

// band fills the area between two lines.
func (e *canvas) band(c color.Color, lower, upper []xy) {
	outline := e.path(lower)
	slices.Reverse(outline)
	e.FillPolygon(c, append(outline, e.path(upper)...))
}

// area fills from the bottom of the panel up to a line.
func (e *canvas) area(c color.Color, line []xy) {
	if len(line) == 0 {
		return
	}
	e.band(c, []xy{{line[0].x, 0}, {line[len(line)-1].x, 0}}, line)
}

// bar fills a horizontal bar around height y. It is never too short to be seen.
func (e *canvas) bar(c color.Color, from, to, y float64, thickness vg.Length) {
	left, middle := e.toX(from), e.toY(y)
	e.FillPolygon(c, corners(left, middle-thickness/2, max(e.toX(to), left+0.8), middle+thickness/2))
}

// shade marks spans of time over the panel's full height, or if they would hide it, along its top.
func (e *canvas) shade(c color.NRGBA, spans []sim.Span) {
	const most, strip = 12, 5
	middle, height := (e.panel.y.min+e.panel.y.max)/2, e.Max.Y-e.Min.Y
	if len(spans) > most {
		middle, height, c.A = e.panel.y.max, strip, 255
	}
	for _, span := range spans {
		from, to, shown := float64(span[0]), float64(span[1]), c
		if e.toX(to)-e.toX(from) < 1.5 {
			shown.A = max(shown.A, 160) // a sliver needs more ink to be seen
		}
		e.bar(shown, max(from, e.panel.x.min), min(to, e.panel.x.max), middle, height)
	}
}

func (m mark) draw(c *draw.Canvas, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: m.colour, Radius: 4, Shape: m.shape}, at)
}

func (e *canvas) mark(m mark, p xy) { m.draw(&e.Canvas, e.at(p)) }

// markOverOthers draws a mark, or, where it would hide others, a ring of its colour around them.
func (e *canvas) markOverOthers(m mark, p xy) {
	const mostRings = 3
	at, beneath := e.at(p), 0
	for _, other := range e.marked {
		if d := at.Sub(other); d.Dot(d) < 2*2 {
			beneath++
		}
	}
	e.marked = append(e.marked, at)
	if beneath == 0 {
		m.draw(&e.Canvas, at)
	} else if beneath <= mostRings {
		e.ring(m.colour, at, 4.5+2*vg.Length(beneath))
	}
}

// beside writes a value in the gutter, at height y.
func (e *canvas) beside(y float64, content string) {
	e.FillText(bodyText, vg.Point{X: e.Max.X + gutterGap, Y: e.toY(y)}, content)
}

const gutterGap vg.Length = 14

// gutterFor returns the room that it takes to write values beside a panel.
func gutterFor(values []string) (width vg.Length) {
	for _, value := range values {
		width = max(width, bodyText.Width(value))
	}
	return width + gutterGap
}

func (e *canvas) centred(style text.Style, p xy, content string) {
	style.XAlign = draw.XCenter
	e.FillText(style, e.at(p), content)
}

// tag writes a label above a point and to its right, or for a side of -1 below and to its left, as far as there is room.
func (e *canvas) tag(style text.Style, p xy, side vg.Length, content string) {
	width := style.Width(content)
	at := e.at(p).Add(vg.Point{X: side*(width/2+9) - width/2, Y: side * 13})
	e.FillText(style, vg.Point{X: min(max(at.X, e.Min.X), e.Max.X-width), Y: max(at.Y, e.Min.Y+6)}, content)
}

func (e *canvas) ring(c color.Color, at vg.Point, radius vg.Length) {
	var ring vg.Path
	ring.Move(vg.Point{X: at.X + radius, Y: at.Y})
	ring.Arc(at, radius, 0, 2*math.Pi)
	e.SetLineStyle(pen(c, 1.4, false))
	e.Stroke(ring)
}
