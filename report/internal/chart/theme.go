package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Layout is the room that a chart is drawn for. Lengths are in points, which a page shows as pixels or larger.
type Layout struct {
	width, margin vg.Length
	// tallest is the height that a chart shrinks to, if it can. It is 0 for no limit.
	tallest vg.Length
}

// The layouts: a 16:9 slide or the width of a page, half of that width, and a phone.
var (
	Slide = Layout{800, 18, 450}
	Half  = Layout{520, 10, 0}
	Phone = Layout{320, 8, 0}
)

func (l Layout) inner() vg.Length { return l.width - 2*l.margin }

// columns returns how many of so many panels fit side by side.
func (l Layout) columns(wanted int) int {
	if l != Slide {
		return 1
	}
	return wanted
}

const lineHeight vg.Length = 14

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// tint mixes a colour with white, keeping strength of it.
func tint(c color.NRGBA, strength float64) color.NRGBA {
	mix := func(v uint8) uint8 { return uint8(math.Round(255 - (255-float64(v))*strength)) }
	return color.NRGBA{R: mix(c.R), G: mix(c.G), B: mix(c.B), A: 255}
}

func translucent(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

var (
	ink, muted, rule, faint, white = rgb(0x1c2430), rgb(0x556070), rgb(0x9aa3ae), rgb(0xe3e7ec), rgb(0xffffff)
	alarm, caution                 = rgb(0xd55e00), rgb(0xe69f00)

	// The palettes are Okabe and Ito's and Paul Tol's, which colour-blind readers can tell apart.
	variantColours = []color.NRGBA{
		rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9),
		rgb(0x332288), rgb(0x999933), rgb(0x882255), rgb(0x44aa99), rgb(0x555555), rgb(0xaa4499),
	}
	zoneColours   = []color.NRGBA{rgb(0x332288), rgb(0x117733), rgb(0x1f88b8), rgb(0x666633), rgb(0xaa4499), rgb(0x225555), rgb(0x882255), rgb(0x663333)}
	reasonColours = []color.NRGBA{rgb(0x88ccee), rgb(0x332288), rgb(0xddcc77), rgb(0xcc6677), rgb(0x44aa99), rgb(0x882255), rgb(0x999999)}

	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, polygon{4, 45}, polygon{3, 90}, polygon{4, 0}, polygon{3, 270}}
)

// A polygon is a filled regular glyph, with its first corner at so many degrees.
type polygon struct{ corners, degrees float64 }

// DrawGlyph implements [draw.GlyphDrawer].
func (p polygon) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	var outline []vg.Point
	for i := 0.0; i < p.corners; i++ {
		sin, cos := math.Sincos(2 * math.Pi * (p.degrees/360 + i/p.corners))
		outline = append(outline, at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(1.25*style.Radius)))
	}
	c.FillPolygon(style.Color, outline)
}

// A mark is how a variant is drawn. Its shape tells it apart in grey print too.
type mark struct {
	colour color.NRGBA
	shape  draw.GlyphDrawer
}

func markOf(i int) mark { return mark{variantColours[i%len(variantColours)], shapes[i%len(shapes)]} }
