package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/report/internal/terminal"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// terminalRows is the most variants that a table lists.
const terminalRows = 40

// A Display says how text is shown.
type Display struct {
	Colour bool
	// Details adds to an answer all that stands behind it.
	Details bool
}

// Text writes results for a terminal 100 columns wide.
func Text(w io.Writer, results *study.Results, d Display) error {
	o, t := outline.New(results, terminalRows), &terminal.Writer{Colour: d.Colour}
	for i, s := range o.Sections {
		if i > 0 {
			t.WriteString("\n" + strings.Repeat("─", terminal.Width) + "\n\n")
		}
		writeSection(t, s, d.Details)
	}
	if o.Overview != nil {
		t.WriteString("\n" + strings.Repeat("═", terminal.Width) + "\n")
		t.Table(o.Overview)
		t.WriteString("\n")
		t.Paragraph("", o.Summary, color.Bold)
	}
	return t.Flush(w)
}

// writeSection ends with the answer, which is what stays on the screen.
func writeSection(t *terminal.Writer, s *outline.Section, details bool) {
	t.Paragraph("", s.Title, color.Bold)
	t.Paragraph("", s.Question)
	if details {
		writeDetails(t, s)
	}
	t.Terms(s.Designs)
	for _, table := range s.Evidence {
		t.Table(table)
	}
	for _, alert := range slices.Concat(s.Alerts, s.Caveats) {
		t.Paragraph("- ", alert)
	}
	t.Terms(s.Facts)
	t.WriteString("\n")
	for _, warning := range s.Warnings {
		t.Paragraph("", warning, color.FgYellow)
	}
	t.Lead(s.Choice, s.Why+" "+s.Limit)
}

func writeDetails(t *terminal.Writer, s *outline.Section) {
	t.Paragraph("", strings.Join(s.Setup, " "), color.Faint)
	for _, table := range s.Details {
		t.Table(table)
	}
	t.WriteString("\n")
	for _, f := range s.Findings {
		t.Paragraph("- ", f.Text)
		if f.Command != "" {
			t.Command(f.Command)
		}
	}
	if s.Assumptions != nil {
		t.Sentences(s.Assumptions)
	}
}

// Announcement says how large a sweep is, before its so many runs are played.
func Announcement(s *scenarios.Scenario, runs int) string {
	return fmt.Sprintf("Sweeping %s: %s of %s each, %s in all.", scenarios.Printable(s.Name),
		phrase.Count(len(s.Variants), "variant"), phrase.Count(s.Runs, "run"), phrase.Count(runs, "run"))
}
