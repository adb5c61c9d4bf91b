package scenarios

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/spelling"
)

const (
	// ExamplePrefix marks the name of a built-in scenario.
	ExamplePrefix = "example:"
	// DefaultExample is the scenario that runs when none is named.
	DefaultExample = "shortage"
)

//go:embed examples/*.toml
var exampleFiles embed.FS

// An Example is a built-in scenario.
type Example struct {
	Name     string `json:"name"`
	Question string `json:"question"`
}

// Examples lists the built-in scenarios by name.
func Examples() ([]Example, error) {
	var all []Example
	for _, name := range ExampleNames() {
		s, err := Load(ExamplePrefix+name, Options{})
		if err != nil {
			return nil, err
		}
		all = append(all, Example{name, s.Description})
	}
	return all, nil
}

// ExampleText returns the TOML of a built-in scenario.
func ExampleText(name string) ([]byte, error) {
	text, err := exampleFiles.ReadFile("examples/" + name + ".toml")
	if err != nil {
		return nil, Problems{{File: ExamplePrefix + name, Message: fmt.Sprintf("there is no example %q", name), Help: spelling.OneOf(name, ExampleNames())}}
	}
	return text, nil
}

// ExampleNames lists the names of the built-in scenarios.
func ExampleNames() (names []string) {
	files, _ := fs.Glob(exampleFiles, "examples/*.toml") // only a malformed pattern fails
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".toml"))
	}
	return names
}
