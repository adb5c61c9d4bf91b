package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"sync"

	"github.com/zonesim/zonesim/report/internal/chart"
	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const htmlMark = `<meta name="generator" content="zonesim">`

var (
	//go:embed page/page.html
	pageText string
	//go:embed page/style.css
	pageStyle string
	//go:embed page/download.js
	pageScript string
)

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{"plain": scenarios.Printable, "prose": prose}).Parse(pageText))
})

type pageSection struct {
	*outline.Section
	// ID starts the anchors of the section's parts.
	ID                     string
	Lead                   *pageChart
	Paired, Main, Appendix []*pageChart
}

// A pageChart has no drawings if the page has no room for them, and then only links to its files.
type pageChart struct {
	Title, Reading, File string
	Wide, Narrow         template.HTML
}

// roomForCharts keeps a page, with its tables, under 3 MB.
const roomForCharts = 2_300_000

// writePage writes one self-contained page, with the pictures of each scenario inline.
func writePage(w io.Writer, results *study.Results, pictures [][]*picture) error {
	digest := sha256.Sum256([]byte(pageScript))
	data := struct {
		*outline.Outline
		Pages      []*pageSection
		Style      template.CSS
		Script     template.JS
		ScriptHash string
	}{outline.New(results, pageRows), nil, template.CSS(pageStyle), template.JS(pageScript), base64.StdEncoding.EncodeToString(digest[:])}
	for i, s := range data.Sections {
		p := &pageSection{Section: s}
		if len(data.Sections) > 1 {
			p.ID = fmt.Sprintf("s%d-", i+1)
		}
		p.place(pictures[i], roomForCharts/len(data.Sections))
		data.Pages = append(data.Pages, p)
	}
	return page().Execute(w, data)
}

// place puts the pictures on the page, the most telling first, as far as they fit in so many bytes.
func (p *pageSection) place(pictures []*picture, room int) {
	for i, picture := range pictures {
		c, wide := &pageChart{Title: picture.Title, Reading: picture.Reading, File: picture.file}, picture.svg
		if picture.half != nil {
			wide = picture.half
		}
		if size := len(wide) + len(picture.phone); size <= room {
			c.Wide, c.Narrow, room = inline(wide), inline(picture.phone), room-size
		}
		switch {
		case i == 0:
			p.Lead = c
		case picture.Place == chart.Paired:
			p.Paired = append(p.Paired, c)
		case picture.Place == chart.Main:
			p.Main = append(p.Main, c)
		default:
			p.Appendix = append(p.Appendix, c)
		}
	}
}

// inline returns an SVG file from its first element on. The chart package has escaped all text in it.
func inline(file []byte) template.HTML {
	_, element, _ := bytes.Cut(file, []byte("-->"))
	return template.HTML(element)
}

var unbroken = regexp.MustCompile(`--[a-z][a-z-]*|\b\d[\d.]* (?:h|min|s)\b`)

// prose escapes a sentence, and keeps each flag, and each time with its unit, on one line.
func prose(text string) template.HTML {
	return template.HTML(unbroken.ReplaceAllString(template.HTMLEscapeString(scenarios.Printable(text)), `<span class="whole">$0</span>`))
}
