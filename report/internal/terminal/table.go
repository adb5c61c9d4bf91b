package terminal

import (
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/sim/study"
)

// Table writes a table. To make it fit, it wraps the headings, and then splits the columns into blocks.
func (t *Writer) Table(table *outline.Table) {
	var rows [][]box
	widths := make([]int, len(table.Head))
	for _, cells := range continued(table.Rows) {
		var row []box
		for i, c := range cells {
			row = append(row, t.cell(c))
			widths[i] = max(widths[i], row[i].width)
		}
		rows = append(rows, row)
	}
	head := append([]string{table.Title}, table.Head[1:]...)
	heading, gap := t.heading(head, widths, widestCell), columnGap
	if total(widest(heading, widths), gap) > Width {
		const narrowest = 14
		heading, gap = t.heading(head, widths, narrowest), columnGap-1
	}
	widths, rows = widest(heading, widths), append(heading, rows...)
	for from := 1; from < len(widths); {
		to := from + 1
		for to < len(widths) && widths[0]+gap+total(widths[from:to+1], gap) <= Width {
			to++
		}
		t.WriteString("\n")
		for _, row := range rows {
			line, padding := row[0].text, widths[0]-row[0].width
			for i := from; i < to; i++ {
				line, padding = line+strings.Repeat(" ", padding+gap)+row[i].text, widths[i]-row[i].width
			}
			t.WriteString(strings.TrimRight(line, " ") + "\n")
		}
		from = to
	}
	t.Paragraph("", table.Note, color.Faint)
}

// continued carries sentences that are too long for a cell over into rows of their own.
func continued(rows [][]outline.Cell) (all [][]outline.Cell) {
	for _, row := range rows {
		first := len(all)
		all = append(all, slices.Clone(row))
		for i, c := range row[1:] {
			for k, line := range wrap(c.Text, widestCell) {
				if first+k == len(all) {
					all = append(all, make([]outline.Cell, len(row)))
				}
				all[first+k][i+1].Text = line
			}
		}
	}
	return all
}

const widestCell = Width/2 - columnGap

// heading returns the rows that it takes to write each name within its column, or within some room if that is more.
func (t *Writer) heading(names []string, widths []int, room int) (rows [][]box) {
	const mostRows = 3
	for i, name := range names {
		width := max(room, widths[i])
		lines := wrap(name, width)
		if len(lines) > mostRows {
			lines = wrap(t.box(name, 2*width).text, width)
		}
		for len(rows) < len(lines) {
			rows = slices.Insert(rows, 0, make([]box, len(names)))
		}
		for k, line := range lines {
			rows[len(rows)-len(lines)+k][i] = t.box(line, width, color.Bold)
		}
	}
	return rows
}

func widest(rows [][]box, atLeast []int) []int {
	widths := slices.Clone(atLeast)
	for _, row := range rows {
		for i, b := range row {
			widths[i] = max(widths[i], b.width)
		}
	}
	return widths
}

func total(widths []int, gap int) (sum int) {
	for _, width := range widths {
		sum += width + gap
	}
	return sum - gap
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
	text := t.box(c.Text, widestCell)
	if c.Harmful {
		text = t.box(c.Text, widestCell, color.FgRed)
	} else if c.Minor {
		text = t.box("  "+c.Text, widestCell)
	}
	for _, part := range []box{text, t.box(c.Bounds, widestCell, color.Faint), t.box(string(c.Verdict), widestCell, tone)} {
		if joined.width > 0 && part.width > 0 {
			joined = box{joined.text + " ", joined.width + 1}
		}
		joined = box{joined.text + part.text, joined.width + part.width}
	}
	return joined
}

// Sentences writes a table whose cells are too long for columns, each row as a paragraph.
func (t *Writer) Sentences(table *outline.Table) {
	t.WriteString("\n")
	t.Paragraph("", table.Title, color.Bold)
	for _, row := range table.Rows {
		var parts []string
		for i, c := range row[1:] {
			if c.Text != "-" {
				parts = append(parts, strings.ToLower(table.Head[i+1])+" "+c.Text)
			}
		}
		t.Paragraph("- ", row[0].Text+": "+strings.Join(parts, "; ")+".")
	}
	t.Paragraph("", table.Note, color.Faint)
}
