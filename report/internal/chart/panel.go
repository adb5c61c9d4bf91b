package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A panel is one pair of axes, and what is painted on them.
type panel struct {
	title    string
	x, y     axis
	paint    func(*canvas)
	headroom vg.Length
}

// plot returns p for a column of some width, with the labels that fit.
func (p *panel) plot(f *Figure, width vg.Length) *plot.Plot {
	if p == nil {
		return nil
	}
	fitted := *p
	fitted.x, fitted.headroom = p.x.thinned(width, mutedText.Width), f.headroom
	fitted.x.label, fitted.y.label = fitLine(mutedText, p.x.label, width+panelGap), fitLine(mutedText, p.y.label, f.rowHeight+lineHeight)
	if p.y.grid {
		fitted.y = fitted.y.thinned(f.rowHeight, func(string) vg.Length { return 9 })
	}
	p = &fitted
	out := plot.New()
	out.BackgroundColor = nil
	out.Add(p)
	p.x.applyTo(&out.X)
	p.y.applyTo(&out.Y)
	return out
}

// Plot implements [plot.Plotter].
func (p *panel) Plot(c draw.Canvas, out *plot.Plot) {
	e := &canvas{Canvas: c, panel: p}
	e.toX, e.toY = out.Transforms(&c)
	c.FillText(panelText, vg.Point{X: c.Min.X, Y: c.Max.Y + p.headroom + panelTitleHeight/2 + 2}, fitLine(panelText, p.title, c.Max.X-c.Min.X))
	for _, t := range p.x.ticks {
		if x := e.toX(t.Value); p.x.grid {
			c.StrokeLine2(pen(faint, 0.75, false), x, c.Min.Y, x, c.Max.Y)
		} else {
			c.StrokeLine2(pen(rule, 0.75, false), x, c.Min.Y, x, c.Min.Y-3)
		}
	}
	for _, t := range p.y.ticks {
		if y := e.toY(t.Value); p.y.grid {
			c.StrokeLine2(pen(faint, 0.75, false), c.Min.X, y, c.Max.X, y)
		}
	}
	c.StrokeLine2(pen(rule, 0.75, false), c.Min.X, c.Min.Y, c.Max.X, c.Min.Y)
	p.paint(e)
}

// grid arranges panels in rows of so many. Only the lowest panel of each column
// keeps the title of its x axis.
func grid(columns int, panels []*panel) (rows [][]*panel) {
	for i, p := range panels {
		if i%columns == 0 {
			rows = append(rows, make([]*panel, columns))
		}
		rows[i/columns][i%columns] = p
		if i/columns < (len(panels)-1)/columns {
			p.x.label = ""
		}
	}
	return rows
}
