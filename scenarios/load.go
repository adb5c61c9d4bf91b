package scenarios

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// maxBytes is the limit on a scenario's file.
const maxBytes = 5_000_000

// Options change a scenario as it is loaded. They mirror the command's flags.
type Options struct {
	// Runs, unless 0, and Seed, unless nil, replace the scenario's own.
	Runs int    `json:"runs,omitempty"`
	Seed *int64 `json:"seed,omitempty"`
	// Include names files, or presets, to merge on top of the scenario.
	Include []string `json:"include,omitempty"`
	// Set holds overrides as KEY=VALUE, and Sweep holds axes as KEY=A,B,C.
	Set   []string `json:"set,omitempty"`
	Sweep []string `json:"sweep,omitempty"`
	// Vary holds, for a search, ranges as KEY=A..B or KEY=A,B,C.
	Vary []string `json:"vary,omitempty"`
	// Variants, unless empty, names the variants to keep.
	Variants []string `json:"variants,omitempty"`
	// Compare replaces the variants by BestEffort, Strict and Rebalance.
	Compare bool `json:"compare,omitempty"`
}

// Load reads the scenario in a file, or the built-in one called example:NAME. It
// imports a file of Azure's JSON. If the scenario is at fault, the error is a [Problems].
func Load(name string, options Options) (*Scenario, error) {
	if isExport(name) {
		return loadExports([]string{name}, options)
	}
	text, err := builtIn(name)
	if text == nil && err == nil {
		if text, err = ReadAtMost(name, maxBytes); err != nil {
			err = Problems{{File: name, Message: err.Error(), Help: openHelp(name, err)}}
		}
	}
	if err != nil {
		return nil, err
	}
	return Source{Path: name, Text: text}.Load(options)
}

func openHelp(name string, err error) string {
	if !errors.Is(err, fs.ErrNotExist) {
		return "a scenario is a TOML file of at most 5 MB; long series belong in a trace"
	}
	if example := spelling.Closest(name, ExampleNames()); example != "" {
		return "for the built-in scenario, write " + ExamplePrefix + example
	}
	return "give a file, a folder of them, or example:NAME; zonesim examples lists the names"
}

// LoadAll reads files, folders of them and examples, or with no names the default
// example. All of Azure's JSON makes one scenario. It reports every problem at once.
func LoadAll(names []string, options Options) (all []*Scenario, err error) {
	if len(names) == 0 {
		names = []string{ExamplePrefix + DefaultExample}
	}
	var problems Problems
	var exports []string
	keep := func(s *Scenario, failure error) {
		found, isBadInput := errors.AsType[Problems](failure)
		all, problems = append(all, s), append(problems, found...)
		if !isBadInput {
			err = cmp.Or(err, failure)
		}
	}
	for _, name := range names {
		files := filesIn(name)
		if len(files) == 0 {
			problems = append(problems, Problem{File: name, Message: "the folder has no .toml or .json file", Help: "zonesim examples NAME prints a scenario to start from"})
		}
		for _, file := range files {
			if isExport(file) {
				exports = append(exports, file)
			} else {
				keep(Load(file, options))
			}
		}
	}
	if exports != nil {
		keep(loadExports(exports, options))
	}
	if err == nil && problems != nil {
		err = problems
	}
	if err != nil {
		return nil, err
	}
	return all, nil
}

// filesIn returns the scenarios in a folder, or if it has none its JSON, or just name if it is no folder.
func filesIn(name string) (files []string) {
	entries, err := os.ReadDir(name)
	if err != nil {
		return []string{name}
	}
	for _, extension := range []string{".toml", ".json"} {
		for _, e := range entries {
			if strings.EqualFold(filepath.Ext(e.Name()), extension) && !e.IsDir() && !strings.HasPrefix(e.Name(), ".") {
				files = append(files, filepath.Join(name, e.Name()))
			}
		}
		if files != nil {
			break
		}
	}
	return files
}

// WithoutComments returns options that mean the same, without any comment in the value of a flag.
func (o Options) WithoutComments() Options {
	o.Set = slices.Clone(o.Set)
	for i, argument := range o.Set {
		// Where the value is no TOML, it is text, and so is a # in it.
		key, value, _ := strings.Cut(argument, "=")
		if tree.FlagValue(value, &tree.Origin{}).Value != strings.TrimSpace(value) {
			o.Set[i] = key + "=" + tree.WithoutComments(value)
		}
	}
	return o
}

// A Scenario is one file, with its variants and sweep expanded.
type Scenario struct {
	Name, Description string
	Runs              int
	Seed              int64
	// Variants holds every variant of the first sweep combination, baseline
	// first, then those of the next.
	Variants []*Variant
	Sweep    []Axis
	// Vary is the keys that a search may vary.
	Vary []Range
	// Changes says what compare's designs did to the scenario.
	Changes []string
	// Caveats lists the settings that import dropped or approximated.
	Caveats []string
	// Presets names those that are included.
	Presets []string
	// Warnings lists what is legal but surely unmeant.
	Warnings Problems
	// HadExpectations is set if any were written, even if no variant has kept them.
	HadExpectations bool

	// Source and Options are what the scenario was made from.
	Source  Source
	Options Options
	loader  *loader
}

// An Axis is one key of a sweep.
type Axis struct {
	Key    string   `json:"key"`
	Labels []string `json:"labels"`
	// Positions places the values on a scale, if they are all quantities.
	Positions []float64 `json:"positions,omitempty"`
}
