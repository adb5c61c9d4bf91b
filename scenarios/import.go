package scenarios

import (
	"errors"
	"fmt"
	"path/filepath"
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
	text, problems := importText(exports)
	if problems != nil {
		return nil, problems
	}
	return text, nil
}

func importText(exports []Export) ([]byte, Problems) {
	text, problems := azure.Import(exports...)
	if problems != nil {
		return nil, problems
	}
	var names []string
	for _, e := range exports {
		names = append(names, e.Name)
	}
	files := strings.Join(names, ", ")
	if len(text) > maxBytes {
		return nil, Problems{{File: files, Message: "the scenario would be larger than the limit of 5 MB", Help: "export the metrics with a longer --interval, or import fewer sets"}}
	}
	// Loading applies the one list of what Azure refuses.
	_, err := Source{Text: text}.Load(Options{})
	problems, _ = errors.AsType[Problems](err)
	for i, p := range problems {
		problems[i] = Problem{File: files, Help: "correct the settings and export them again; in a scenario's terms, " + p.Help,
			Message: fmt.Sprintf("these settings are refused: %s (%.100s)", p.Message, strings.TrimSpace(p.Source))}
	}
	return text, problems
}

func isExport(name string) bool { return strings.EqualFold(filepath.Ext(name), ".json") }

// loadExports imports files as one scenario.
func loadExports(names []string, options Options) (*Scenario, error) {
	var exports []Export
	for _, name := range names {
		data, err := ReadAtMost(name, MaxExportBytes)
		if err != nil {
			return nil, Problems{{File: name, Message: err.Error(), Help: "give JSON files that the az CLI or Terraform wrote"}}
		}
		exports = append(exports, Export{Name: name, Data: data})
	}
	text, err := Import(exports...)
	if err != nil {
		return nil, err
	}
	return Source{Path: names[0], Text: text, Exports: names}.Load(options)
}
