package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Figure is one chart: a heading, a legend, and a grid of panels.
type Figure struct {
	// Name is fit for a file. Reading is a line on how to read the chart.
	Name, Title, Reading string
	Place                Place
	layout               Layout

	subtitle string
	legend   []legendEntry
	panels   [][]*panel // nil leaves a place empty
	// rowHeight is that of a row of panels, without titles and axis labels.
	rowHeight vg.Length
	// gutter is kept free on the right, for values beside a panel, and headroom between each panel and its title.
	gutter, headroom vg.Length
}

// A Place is where a report shows a chart.
type Place uint8

// The places.
const (
	Appendix Place = iota
	Main
	// Paired charts are small, and stand two abreast.
	Paired
)

// A legendEntry is a label and its sample: a line, an area or a mark.
type legendEntry struct {
	label      string
	line, area color.Color
	dashed     bool
	mark       *mark
}

func (f *Figure) addLegend(needed bool, entry legendEntry) {
	if needed {
		f.legend = append(f.legend, entry)
	}
}

const (
	panelTitleHeight vg.Length = 20
	panelGap         vg.Length = 16
	sampleWidth      vg.Length = 22
)

// header lays out the title, subtitle and legend from the top down, and returns
// their height. It draws them if it has a canvas.
func (f *Figure) header(c *draw.Canvas) (height vg.Length) {
	margin, innerWidth := f.layout.margin, f.layout.inner()
	height = margin
	write := func(style text.Style, content string, most int) {
		for _, line := range fit(style, content, innerWidth, most) {
			if c != nil {
				c.FillText(style, vg.Point{X: margin, Y: c.Max.Y - height - style.Font.Size/2}, line)
			}
			height += style.Font.Size * 1.35
		}
	}
	write(titleText, f.Title, int(1600/f.layout.width))
	write(mutedText, f.subtitle, int(1800/f.layout.width))
	x := innerWidth
	for _, entry := range f.legend {
		label := fitLine(bodyText, entry.label, innerWidth-sampleWidth)
		width := sampleWidth + bodyText.Width(label)
		if x+width > innerWidth {
			x, height = 0, height+lineHeight+3
		}
		if c != nil {
			entry.draw(c, vg.Point{X: margin + x, Y: c.Max.Y - height + 5}, label)
		}
		x += width + 16
	}
	return height + 13
}

func (l legendEntry) draw(c *draw.Canvas, at vg.Point, label string) {
	end := at.X + sampleWidth - 6
	if l.area != nil {
		c.FillPolygon(l.area, corners(at.X, at.Y-5, end, at.Y+5))
	}
	if l.line != nil {
		c.StrokeLine2(pen(l.line, 1.6, l.dashed), at.X, at.Y, end, at.Y)
	}
	if l.mark != nil {
		l.mark.draw(c, vg.Point{X: (at.X + end) / 2, Y: at.Y})
	}
	c.FillText(bodyText, vg.Point{X: at.X + sampleWidth, Y: at.Y}, label)
}

func (f *Figure) titleHeight() vg.Length {
	if f.panels[0][0].title == "" {
		return 0
	}
	return panelTitleHeight + f.headroom
}

func (f *Figure) height() vg.Length {
	height := f.header(nil) + f.layout.margin - panelGap/2
	for _, row := range f.panels {
		height += f.titleHeight() + f.rowHeight + panelGap/2 + lineHeight
		if row[0].x.label != "" {
			height += lineHeight + 4
		}
	}
	return height
}

// fitTo lays f out. If it is too tall, its rows shrink, and past that it is drawn wider, and so shown smaller.
func (f *Figure) fitTo(l Layout) {
	const shortestRow = 44
	f.layout = l
	if excess := f.height() - l.tallest; l.tallest > 0 && excess > 0 {
		f.rowHeight = max(shortestRow, f.rowHeight-excess/vg.Length(len(f.panels)))
		f.layout.width = max(l.width, f.height()*l.width/l.tallest)
	}
}

func (f *Figure) draw(c draw.Canvas) {
	c.FillPolygon(white, corners(c.Min.X, c.Min.Y, c.Max.X, c.Max.Y))
	top := f.header(&c)
	plots := make([][]*plot.Plot, len(f.panels))
	for r, row := range f.panels {
		room := f.layout.inner() - f.gutter
		for _, p := range row {
			if p != nil {
				room -= p.y.thickness() + panelGap
			}
		}
		for _, p := range row {
			plots[r] = append(plots[r], p.plot(f, room/vg.Length(len(row))))
		}
	}
	tiles := draw.Tiles{
		Rows: len(plots), Cols: len(plots[0]), PadX: panelGap, PadY: f.titleHeight() + panelGap/2,
		PadTop: top + f.titleHeight(), PadBottom: f.layout.margin, PadLeft: f.layout.margin, PadRight: f.layout.margin + f.gutter,
	}
	for r, canvases := range plot.Align(plots, tiles, c) {
		for i, canvas := range canvases {
			if p := plots[r][i]; p != nil {
				p.Draw(canvas)
			}
		}
	}
}
