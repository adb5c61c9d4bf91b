package report

import (
	"io"

	"github.com/zonesim/zonesim/report/internal/terminal"
	"github.com/zonesim/zonesim/scenarios"
)

// ExamplesText lists the built-in scenarios with the question that each answers.
func ExamplesText(w io.Writer, examples []scenarios.Example) error {
	var names, questions []string
	for _, e := range examples {
		names, questions = append(names, e.Name), append(questions, e.Question)
	}
	t := &terminal.Writer{}
	t.Definitions("", 3, names, questions)
	t.WriteString("\nRun one with zonesim run example:NAME, or print it with zonesim examples NAME.\n")
	return t.Flush(w)
}

// ExamplesJSON lists them for scripts.
func ExamplesJSON(w io.Writer, examples []scenarios.Example) error {
	return writeJSON(w, map[string]any{"format": listingFormat, "examples": examples})
}
