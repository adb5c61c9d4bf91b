package chart

import (
	"image/color"
	"strings"
	"sync"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/zonesim/zonesim/scenarios"
)

func lettering(size vg.Length, c color.Color, weight xfont.Weight) text.Style {
	return text.Style{
		Color: c, Handler: plot.DefaultTextHandler, YAlign: draw.YCenter,
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
	}
}

var (
	titleText = lettering(15, ink, xfont.WeightBold)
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

// A letter is a character in a font.
type letter struct {
	font.Font
	rune
}

// letterWidths remembers them, since fitting a long name measures each many times.
var letterWidths sync.Map

// widthOf allows a full square for East Asian letters, which the font lacks
// but a browser showing the SVG will find.
func widthOf(style text.Style, content string) (width float64) {
	const firstWide = 0x2e80
	for _, r := range content {
		own, known := letterWidths.Load(letter{style.Font, r})
		if !known {
			own = style.Font.Size
			if r < firstWide {
				own = style.Width(string(r))
			}
			letterWidths.Store(letter{style.Font, r}, own)
		}
		width += float64(own.(vg.Length))
	}
	return width
}
