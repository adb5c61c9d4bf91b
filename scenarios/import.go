package scenarios

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/azure"
)

// An Export is JSON that Azure or one of its tools wrote.
type Export = azure.File

// MaxExportBytes is the limit on one Export.
const MaxExportBytes = azure.MaxBytes

// Import returns a commented scenario that loads. It recognises each export by
// its content. If they are at fault, the error is a [Problems].
func Import(exports ...Export) ([]byte, error) {
	text, err := azure.Import(exports...)
	if err != nil {
		return nil, err
	}
	// Loading applies the one list of what Azure refuses.
	_, err = Source{Text: text}.Load(Options{})
	problems, refused := errors.AsType[Problems](err)
	if !refused {
		return text, err
	}
	var names []string
	for _, e := range exports {
		names = append(names, e.Name)
	}
	for i, p := range problems {
		problems[i] = Problem{File: strings.Join(names, ", "), Help: "correct the settings and export them again; in a scenario's terms, " + p.Help,
			Message: fmt.Sprintf("these settings are refused: %s (%s)", p.Message, strings.TrimSpace(p.Source))}
	}
	return nil, problems
}
