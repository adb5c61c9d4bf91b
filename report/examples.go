package report

import (
	"fmt"
	"io"

	"github.com/zonesim/zonesim/scenarios"
)

// ExamplesText lists the built-in scenarios with the question that each answers.
func ExamplesText(w io.Writer, examples []scenarios.Example) error {
	t, width := &terminal{}, 0
	for _, e := range examples {
		width = max(width, len(e.Name))
	}
	for _, e := range examples {
		t.paragraph(fmt.Sprintf("%-*s", width+columnGap, e.Name), e.Question)
	}
	t.WriteString("\nRun one with zonesim run example:NAME, or print it with zonesim examples NAME.\n")
	return t.flush(w)
}

// ExamplesJSON lists them for scripts.
func ExamplesJSON(w io.Writer, examples []scenarios.Example) error {
	return writeJSON(w, map[string]any{"format": listingFormat, "examples": examples})
}
