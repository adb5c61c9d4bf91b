package terminal

import (
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const (
	// Width is that of a line, in columns.
	Width     = 100
	columnGap = 3
)

// A Writer collects lines of text.
type Writer struct {
	strings.Builder
	Colour bool
}

// Flush writes all that was collected.
func (t *Writer) Flush(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}

// Paint colours text, if colour is wanted.
func (t *Writer) Paint(text string, attributes ...color.Attribute) string {
	if !t.Colour || len(attributes) == 0 || text == "" {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

// cells measures text the same way whatever the locale.
var cells = &runewidth.Condition{}

// Paragraph writes wrapped text, with lead before its first line and as much space before the rest.
func (t *Writer) Paragraph(lead, text string, attributes ...color.Attribute) {
	indent := cells.StringWidth(lead)
	for _, line := range scenarios.Wrap(text, float64(Width-indent), func(text string) float64 { return float64(cells.StringWidth(text)) }) {
		t.WriteString(lead + t.Paint(line, attributes...) + "\n")
		lead = strings.Repeat(" ", indent)
	}
}

// Command writes a command line, continued between flags so that it can still be pasted.
func (t *Writer) Command(command string) {
	line := "   "
	for i, part := range strings.Split(scenarios.Printable(command), " --") {
		if i > 0 {
			part = "--" + part
		}
		if inQuotes := strings.Count(line, "'")%2 == 1; i > 0 && !inQuotes && cells.StringWidth(line+part)+3 > Width {
			t.WriteString(line + " \\\n")
			line = "     "
		}
		line += " " + part
	}
	t.WriteString(line + "\n")
}

// A box is a cell's text as it is shown, and its width.
type box struct {
	text  string
	width int
}

// box keeps both ends of a long name, since that is where names tend to differ.
func (t *Writer) box(text string, most int, attributes ...color.Attribute) box {
	text = scenarios.Printable(text)
	if width := cells.StringWidth(text); width > most {
		text = cells.Truncate(text, most/2, "…") + cells.TruncateLeft(text, width-(most-most/2), "")
	}
	return box{t.Paint(text, attributes...), cells.StringWidth(text)}
}

func (t *Writer) cell(c outline.Cell) (joined box) {
	tone := color.FgYellow
	switch {
	case c.Good():
		tone = color.FgGreen
	case c.Bad():
		tone = color.FgRed
	case c.Verdict != study.Unresolved:
		tone = color.Faint
	}
	const most = Width/2 - columnGap
	for _, part := range []box{t.box(c.Text, most), t.box(c.Bounds, most, color.Faint), t.box(string(c.Verdict), most, tone)} {
		if joined.width > 0 && part.width > 0 {
			joined = box{joined.text + " ", joined.width + 1}
		}
		joined = box{joined.text + part.text, joined.width + part.width}
	}
	return joined
}

// Table writes a table in as many blocks of columns as it takes to fit.
func (t *Writer) Table(table *outline.Table) {
	rows := [][]box{{t.box(table.Title, Width/2-columnGap, color.Bold)}}
	for _, name := range table.Head[1:] {
		rows[0] = append(rows[0], t.box(name, 40, color.Bold))
	}
	for _, cells := range table.Rows {
		var row []box
		for _, c := range cells {
			row = append(row, t.cell(c))
		}
		rows = append(rows, row)
	}
	widths := make([]int, len(table.Head))
	for _, row := range rows {
		for i, b := range row {
			widths[i] = max(widths[i], b.width)
		}
	}
	for from := 1; from < len(widths); {
		to, used := from, widths[0]
		for ; to < len(widths) && (to == from || used+columnGap+widths[to] <= Width); to++ {
			used += columnGap + widths[to]
		}
		t.WriteString("\n")
		for _, row := range rows {
			line, padding := row[0].text, widths[0]-row[0].width
			for i := from; i < to; i++ {
				line, padding = line+strings.Repeat(" ", padding+columnGap)+row[i].text, widths[i]-row[i].width
			}
			t.WriteString(line + "\n")
		}
		from = to
	}
	t.Paragraph("", table.Note, color.Faint)
}

// Definitions writes each term with its text beside it, and the texts in line.
func (t *Writer) Definitions(lead string, gap int, terms, texts []string) {
	const longestTerm = 30
	widest := 0
	for _, term := range terms {
		widest = max(widest, t.box(term, longestTerm).width)
	}
	for i, term := range terms {
		t.Paragraph(lead+cells.FillRight(t.box(term, longestTerm).text, widest+gap), texts[i])
	}
}
