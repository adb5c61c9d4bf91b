package report

import (
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const (
	terminalWidth = 100
	terminalRows  = 40
	columnGap     = 3
)

// Text writes results for a terminal 100 columns wide.
func Text(w io.Writer, results *study.Results, colour bool) error {
	o, t := newOutline(results, terminalRows), &terminal{colour: colour}
	for i, s := range o.Sections {
		if i > 0 {
			t.WriteString("\n" + strings.Repeat("─", terminalWidth) + "\n\n")
		}
		t.section(s)
	}
	if o.Overview != nil {
		t.WriteString("\n" + strings.Repeat("═", terminalWidth) + "\n")
		t.table(o.Overview)
		t.WriteString("\n")
		t.paragraph("", o.Summary, color.Bold)
	}
	return t.flush(w)
}

// A terminal collects lines of text.
type terminal struct {
	strings.Builder
	colour bool
}

func (t *terminal) flush(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *terminal) section(s *section) {
	t.paragraph("", s.Title, color.Bold)
	t.paragraph("", s.Question)
	t.paragraph("", strings.Join(s.Setup, " "), color.Faint)
	for _, table := range s.Tables() {
		t.table(table)
	}
	t.WriteString("\n")
	for _, f := range s.Findings {
		t.paragraph("- ", f.Text)
		if f.Command != "" {
			t.command(f.Command)
		}
	}
	for _, sentence := range s.Checked {
		t.paragraph("- ", sentence)
	}
	t.WriteString("\n")
	for _, warning := range s.Warnings {
		t.paragraph("", warning, color.FgYellow)
	}
	t.paragraph("", s.Answer, color.Bold)
}

func (t *terminal) paint(text string, attributes ...color.Attribute) string {
	if !t.colour || len(attributes) == 0 || text == "" {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

// cells measures text the same way whatever the locale.
var cells = &runewidth.Condition{}

// paragraph writes wrapped text, with lead before its first line and as much space before the rest.
func (t *terminal) paragraph(lead, text string, attributes ...color.Attribute) {
	indent := cells.StringWidth(lead)
	for _, line := range wrap(text, terminalWidth-indent) {
		t.WriteString(lead + t.paint(line, attributes...) + "\n")
		lead = strings.Repeat(" ", indent)
	}
}

func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(scenarios.Printable(text)) {
		if last := len(lines) - 1; last >= 0 && cells.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, strings.Split(cells.Wrap(word, width), "\n")...)
		}
	}
	return lines
}

// command writes a command line, continued between flags so that it can still be pasted.
func (t *terminal) command(command string) {
	line := "   "
	for i, part := range strings.Split(scenarios.Printable(command), " --") {
		if i > 0 {
			part = "--" + part
		}
		if inQuotes := strings.Count(line, "'")%2 == 1; i > 0 && !inQuotes && cells.StringWidth(line+part)+3 > terminalWidth {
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
func (t *terminal) box(text string, most int, attributes ...color.Attribute) box {
	text = scenarios.Printable(text)
	if width := cells.StringWidth(text); width > most {
		text = cells.Truncate(text, most/2, "…") + cells.TruncateLeft(text, width-(most-most/2), "")
	}
	return box{t.paint(text, attributes...), cells.StringWidth(text)}
}

func (t *terminal) cell(c cell) (joined box) {
	tone := color.FgYellow
	switch {
	case c.Good():
		tone = color.FgGreen
	case c.Bad():
		tone = color.FgRed
	case c.Verdict != study.Unresolved:
		tone = color.Faint
	}
	const most = terminalWidth/2 - columnGap
	for _, part := range []box{t.box(c.Text, most), t.box(c.Bounds, most, color.Faint), t.box(string(c.Verdict), most, tone)} {
		if joined.width > 0 && part.width > 0 {
			joined = box{joined.text + " ", joined.width + 1}
		}
		joined = box{joined.text + part.text, joined.width + part.width}
	}
	return joined
}

// table writes a table in as many blocks of columns as it takes to fit.
func (t *terminal) table(table *table) {
	rows := [][]box{{t.box(table.Title, terminalWidth/2-columnGap, color.Bold)}}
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
		for ; to < len(widths) && (to == from || used+columnGap+widths[to] <= terminalWidth); to++ {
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
	t.paragraph("", table.Note, color.Faint)
}
