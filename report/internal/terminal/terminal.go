package terminal

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/scenarios"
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

func wrap(text string, width int) []string {
	return scenarios.Wrap(text, float64(width), func(text string) float64 { return float64(cells.StringWidth(text)) })
}

// Paragraph writes wrapped text, with lead before its first line and as much space before the rest.
func (t *Writer) Paragraph(lead, text string, attributes ...color.Attribute) {
	indent := cells.StringWidth(lead)
	for _, line := range wrap(text, Width-indent) {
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

// Terms writes each with its text beside it, after an empty line.
func (t *Writer) Terms(terms []outline.Term) {
	var names, texts []string
	for _, term := range terms {
		names, texts = append(names, term.Name), append(texts, term.Text)
	}
	if terms != nil {
		t.WriteString("\n")
		t.Definitions("", columnGap, names, texts)
	}
}

// Lead writes a paragraph whose first sentence stands out.
func (t *Writer) Lead(first, rest string) {
	left := len(strings.Join(strings.Fields(scenarios.Printable(first)), " "))
	for _, line := range wrap(first+" "+rest, Width) {
		bold := min(max(0, left), len(line))
		for bold < len(line) && !utf8.RuneStart(line[bold]) {
			bold++
		}
		t.WriteString(t.Paint(line[:bold], color.Bold) + line[bold:] + "\n")
		left -= len(line) + 1
	}
}
