package scenarios

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/azure"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// maxIncludes is the most files that make up one scenario.
const maxIncludes = 1000

// An assembly is the files of a scenario, in the order in which they merge.
type assembly struct {
	*loader
	*form.Reader
	layers []*tree.Node
	// open lists the files whose includes are being read, outermost first.
	open []string
	// problems are those that stop the reading of a whole file.
	problems Problems
}

// assemble parses the scenario with all that it includes, and merges them.
func (l *loader) assemble() (*tree.Node, error) {
	a := &assembly{loader: l, Reader: l.shared.NewReader()}
	a.add("", l.source.Text)
	var overlays []inclusion
	for _, given := range l.options.Include {
		overlays = append(overlays, inclusion{l.source.overlayName(given), &tree.Node{At: &tree.Origin{Flag: "--include " + given}}})
	}
	a.includeAll(overlays)
	if a.problems == nil && a.BadValues == 0 {
		for _, layer := range a.layers[1:] {
			a.layers[0] = a.WithoutHoles(keys.Overlay(a.Reader, a.layers[0], layer))
		}
	}
	l.collect(a.Reader, "")
	if a.problems != nil || a.BadValues > 0 {
		return nil, append(a.problems, l.problems(1)...)
	}
	return a.layers[0], nil
}

// An inclusion is the name of a file, and where it is asked for.
type inclusion struct {
	name string
	at   *tree.Node
}

// add takes in a file, after those that it includes.
func (a *assembly) add(name string, text []byte) {
	root, problems := a.parse(name, string(text))
	if problems != nil {
		a.problems = append(a.problems, problems...)
		return
	}
	a.caveats = append(a.caveats, azure.Caveats(string(text))...)
	if list := root.Get("include"); list != nil {
		if list.List() == nil && list.Table() == nil && list.Label() != "[]" {
			list = list.With([]*tree.Node{list})
		}
		var wanted []inclusion
		for i, written := range keys.IncludeKind.Read(a.Reader, list) {
			if !isBuiltIn(written) {
				written = list.At.Resolve(written)
			}
			wanted = append(wanted, inclusion{written, list.List()[i]})
		}
		a.open = append(a.open, cmp.Or(name, filepath.Base(a.source.Path)))
		a.includeAll(wanted)
		a.open = a.open[:len(a.open)-1]
		root.Table().Remove("include")
	}
	a.layers = append(a.layers, root)
}

// includeAll takes in some files. Azure's JSON is imported together, in the place of the first.
func (a *assembly) includeAll(wanted []inclusion) {
	exports := slices.DeleteFunc(slices.Clone(wanted), func(in inclusion) bool { return !isExport(in.name) })
	for _, in := range wanted {
		switch loop := slices.Index(a.open, in.name); {
		case a.BadValues > 0:
		case loop >= 0:
			a.Fail(in.at, "remove one of these includes", "the includes go in a circle: %s", strings.Join(append(slices.Clone(a.open[loop:]), in.name), " includes "))
		case a.locators[in.name] != nil: // merging it again would undo what came between
		case len(a.locators) > maxIncludes:
			a.Fail(in.at, "join some of them", "there are more included files than the limit of 1,000")
		case !isExport(in.name):
			a.include(in)
		case in == exports[0]:
			a.includeExports(exports)
		}
	}
}

func (a *assembly) include(in inclusion) {
	text, err := builtIn(in.name)
	if missing, ok := errors.AsType[Problems](err); ok {
		a.Fail(in.at, missing[0].Help, "%s", missing[0].Message)
		return
	}
	if strings.HasPrefix(in.name, presetPrefix) {
		a.presets = append(a.presets, in.name)
	}
	if text == nil {
		text = decoded(a.read(in, maxBytes))
	}
	a.add(in.name, text)
}

func (a *assembly) includeExports(all []inclusion) {
	var exports []Export
	for _, in := range all {
		exports = append(exports, Export{Name: a.source.Locate(in.name), Data: a.read(in, MaxExportBytes)})
	}
	if a.BadValues > 0 {
		return
	}
	text, problems := importText(exports)
	if problems != nil {
		a.problems = append(a.problems, problems...)
		return
	}
	a.add(all[0].name, text)
}

func (a *assembly) read(in inclusion, limit int64) []byte {
	data, err := a.source.read(in.name, limit)
	if err != nil {
		help := "the path is relative to the folder of the file that names it"
		if preset := spelling.Closest(path.Base(in.name), namesIn("presets")); preset != "" {
			help = "for the built-in failures, write " + presetPrefix + preset
		} else if in.at.At.Flag != "" {
			help = "give a file, or " + presetPrefix + "NAME"
		}
		a.Fail(in.at, help, "cannot include %v", err)
	}
	return data
}
