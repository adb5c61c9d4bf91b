package report

import (
	"fmt"
	"io"

	"github.com/fatih/color"

	"github.com/zonesim/zonesim/report/internal/narrate"
	"github.com/zonesim/zonesim/report/internal/terminal"
	"github.com/zonesim/zonesim/scenarios"
)

// CheckText says what was understood of each scenario.
func CheckText(w io.Writer, all []*scenarios.Scenario, colour bool) error {
	t := &terminal.Writer{Colour: colour}
	for i, s := range all {
		if i > 0 {
			t.WriteString("\n")
		}
		t.Paragraph("", fmt.Sprintf("%s is valid: %s", s.Source.Path, s.Name), color.Bold)
		var subjects, texts []string
		for _, f := range narrate.Describe(s).Facts {
			subjects, texts = append(subjects, f.Subject), append(texts, f.Text)
		}
		t.Definitions("  ", 2, subjects, texts)
	}
	return t.Flush(w)
}

// CheckJSON says the same for scripts.
func CheckJSON(w io.Writer, all []*scenarios.Scenario) error {
	var understood []narrate.Description
	for _, s := range all {
		understood = append(understood, narrate.Describe(s))
	}
	return writeJSON(w, map[string]any{"format": listingFormat, "scenarios": understood})
}
