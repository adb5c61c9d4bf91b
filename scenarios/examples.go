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
	presetPrefix  = "preset:"
	// DefaultExample is the scenario that runs when none is named.
	DefaultExample = "shortage"
)

//go:embed examples/*.toml presets/*.toml
var builtInFiles embed.FS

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

// ExampleText returns the TOML of a built-in scenario, or of preset:NAME.
func ExampleText(name string) ([]byte, error) {
	if !isBuiltIn(name) {
		name = ExamplePrefix + name
	}
	return builtIn(name)
}

// ExampleNames lists the names of the built-in scenarios.
func ExampleNames() []string { return namesIn("examples") }

func isBuiltIn(name string) bool {
	return strings.HasPrefix(name, ExamplePrefix) || strings.HasPrefix(name, presetPrefix)
}

// builtIn returns the text of example:NAME or preset:NAME, or nil for any other kind of name.
func builtIn(name string) ([]byte, error) {
	if !isBuiltIn(name) {
		return nil, nil
	}
	kind, own, _ := strings.Cut(name, ":")
	text, err := builtInFiles.ReadFile(kind + "s/" + own + ".toml")
	if err != nil {
		return nil, Problems{{File: name, Message: fmt.Sprintf("there is no %s %q", kind, own), Help: spelling.OneOf(own, namesIn(kind+"s"))}}
	}
	return text, nil
}

func namesIn(folder string) (names []string) {
	files, _ := fs.Glob(builtInFiles, folder+"/*.toml") // only a malformed pattern fails
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".toml"))
	}
	return names
}
