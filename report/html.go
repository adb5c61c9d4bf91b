package report

import (
	"github.com/zonesim/zonesim/report/internal/outline"

	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const htmlMark = `<meta name="generator" content="zonesim">`

//go:embed page.html
var pageText string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{"plain": scenarios.Printable}).Parse(pageText))
})

type pageSection struct {
	*outline.Section
	Charts []pageChart
}

type pageChart struct {
	Title, Reading string
	SVG            template.HTML
}

// writePage writes one self-contained page, with the pictures of each scenario inline.
func writePage(w io.Writer, results *study.Results, pictures [][]*picture) error {
	data := struct {
		*outline.Outline
		Pages []pageSection
	}{Outline: outline.New(results, pageRows)}
	for i, s := range data.Sections {
		p := pageSection{Section: s}
		for _, picture := range pictures[i] {
			_, svg, _ := strings.Cut(string(picture.svg), "-->") // after the XML declaration and the mark
			// The chart package has escaped all text in the picture.
			p.Charts = append(p.Charts, pageChart{picture.Title, picture.Reading, template.HTML(svg)})
		}
		data.Pages = append(data.Pages, p)
	}
	return page().Execute(w, data)
}
