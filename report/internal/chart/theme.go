package chart

import (
	"image/color"
	"math"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/zonesim/zonesim/scenarios"
)

// Lengths are in points.
const (
	figureWidth vg.Length = 640
	margin      vg.Length = 18
	innerWidth            = figureWidth - 2*margin
	lineHeight  vg.Length = 14
	// pngDPI makes a picture 1,920 pixels wide, which fills a slide.
	pngDPI = 216
)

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
	zoneColours   = []color.NRGBA{rgb(0x332288), rgb(0x117733), rgb(0x882255), rgb(0x225555), rgb(0x666633), rgb(0xaa4499), rgb(0x004488), rgb(0x663333)}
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

func lettering(size vg.Length, c color.Color, weight xfont.Weight) text.Style {
	return text.Style{
		Color: c, Handler: plot.DefaultTextHandler, YAlign: draw.YCenter,
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
	}
}

var (
	titleText = lettering(16, ink, xfont.WeightBold)
	panelText = lettering(11, ink, xfont.WeightBold)
	bodyText  = lettering(11, ink, xfont.WeightNormal)
	mutedText = lettering(11, muted, xfont.WeightNormal)
)

// fit breaks text into at most so many lines of a width. If it does not fit,
// it loses its middle, since names tend to differ at their ends.
func fit(style text.Style, content string, width vg.Length, most int) []string {
	const longest = 400
	runes := []rune(strings.Join(strings.Fields(scenarios.Printable(content)), " "))
	for keep := min(len(runes), longest); ; keep -= max(1, keep/20) {
		shown := runes
		if keep < len(runes) {
			shown = append(append(runes[:keep/2:keep/2], '…'), runes[len(runes)-keep/2:]...)
		}
		if lines := scenarios.Wrap(string(shown), float64(width), func(part string) float64 { return widthOf(style, part) }); len(lines) <= most || keep <= 1 {
			return lines
		}
	}
}

// fitLine is fit for a single line.
func fitLine(style text.Style, content string, width vg.Length) string {
	return strings.Join(fit(style, content, width, 1), "")
}

// widthOf allows a full square for East Asian letters, which the font lacks
// but a browser showing the SVG will find.
func widthOf(style text.Style, content string) (width float64) {
	const firstWide = 0x2e80
	for _, r := range content {
		if r >= firstWide {
			width += float64(style.Font.Size)
		} else {
			width += float64(style.Width(string(r)))
		}
	}
	return width
}
