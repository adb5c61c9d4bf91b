package chart

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"html"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/zonesim/zonesim/scenarios"
)

// SVG returns the figure as SVG, with a note in a comment near its start. It
// embeds no font, and names fallbacks with the same widths.
func (f *Figure) SVG(note string) ([]byte, error) {
	canvas := vgsvg.New(f.layout.width, f.height())
	f.draw(draw.New(canvas))
	var out strings.Builder
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	_, element, _ := strings.Cut(out.String(), "<svg ")
	attributes, body, _ := strings.Cut(element, ">")
	body = strings.ReplaceAll(body, `style="font-family:Liberation Sans;font-variant:normal;`, `style="`)
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<!-- %s -->
<svg role="img" font-family="'Liberation Sans', Arial, Helvetica, sans-serif" stroke-linejoin="round" %s>
<title>%s</title>%s`, note, attributes, html.EscapeString(scenarios.Printable(f.Title)), body), nil
}

// PNG returns the figure as PNG, with a note in a text chunk near its start.
func (f *Figure) PNG(note string) ([]byte, error) {
	const pixels = 1920 // the width of a slide
	dpi := math.Floor(float64(pixels * vg.Inch / f.layout.width))
	size := image.Rect(0, 0, pixels, int(f.height().Dots(dpi)))
	canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(size)), vgimg.UseDPI(int(dpi)))
	f.draw(draw.New(canvas))
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas.Image()); err != nil {
		return nil, err
	}
	const afterHeader = 33 // the signature and the IHDR chunk
	body := []byte("tEXtComment\x00" + note)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(body)-len("tEXt")))
	return slices.Insert(out.Bytes(), afterHeader, binary.BigEndian.AppendUint32(append(length, body...), crc32.ChecksumIEEE(body))...), nil
}
