package scenarios

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// maxBytes is the limit on a scenario's file.
const maxBytes = 5_000_000

// Options change a scenario as it is loaded. They mirror the command's flags.
type Options struct {
	// Runs, unless 0, and Seed, unless nil, replace the scenario's own.
	Runs int    `json:"runs,omitempty"`
	Seed *int64 `json:"seed,omitempty"`
	// Set holds overrides as KEY=VALUE, and Sweep holds axes as KEY=A,B,C.
	Set   []string `json:"set,omitempty"`
	Sweep []string `json:"sweep,omitempty"`
	// Variants, unless empty, names the variants to keep.
	Variants []string `json:"variants,omitempty"`
	// Compare replaces the variants by BestEffort, Strict and Rebalance.
	Compare bool `json:"compare,omitempty"`
}

// A Source is a scenario's file and the traces that it names, so that it can
// be loaded again where those files are not.
type Source struct {
	Path string
	Text []byte
	// Traces holds files by the path that the scenario gives. Those that are
	// missing are read from the folder of Path.
	Traces map[string][]byte
}

// Load reads the scenario in a file, or the built-in one called example:NAME.
// If the scenario is at fault, the error is a [Problems].
func Load(name string, options Options) (*Scenario, error) {
	var text []byte
	var err error
	if example, ok := strings.CutPrefix(name, ExamplePrefix); ok {
		text, err = ExampleText(example)
	} else if text, err = ReadAtMost(name, maxBytes); err != nil {
		err = Problems{{File: name, Message: err.Error(), Help: openHelp(name, err)}}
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

// LoadAll reads files, folders of .toml files and examples, or with no names
// the default example. It reports the problems of all of them at once.
func LoadAll(names []string, options Options) ([]*Scenario, error) {
	if len(names) == 0 {
		names = []string{ExamplePrefix + DefaultExample}
	}
	var all []*Scenario
	var problems Problems
	for _, name := range names {
		files := filesIn(name)
		if len(files) == 0 {
			problems = append(problems, Problem{File: name, Message: "the folder has no .toml file", Help: "zonesim examples NAME prints a scenario to start from"})
		}
		for _, file := range files {
			s, err := Load(file, options)
			if found, ok := errors.AsType[Problems](err); ok {
				problems = append(problems, found...)
			} else if err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	if problems != nil {
		return nil, problems
	}
	return all, nil
}

// filesIn returns the scenarios in a folder, or just name if it is none.
func filesIn(name string) (files []string) {
	entries, err := os.ReadDir(name)
	if err != nil {
		return []string{name}
	}
	for _, e := range entries {
		if strings.EqualFold(filepath.Ext(e.Name()), ".toml") && !e.IsDir() && !strings.HasPrefix(e.Name(), ".") {
			files = append(files, filepath.Join(name, e.Name()))
		}
	}
	return files
}

// Load reads the scenario in s.
func (s Source) Load(options Options) (*Scenario, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), s.Text)
	if err != nil {
		return nil, fmt.Errorf("decoding %s: %w", s.Path, err)
	}
	traces := map[string][]byte{}
	maps.Copy(traces, s.Traces)
	l := newLoader(&Source{s.Path, text, traces}, string(text), options)
	root, err := l.parse()
	if err != nil {
		return nil, err
	}
	return l.expand(root)
}

// title is the name of a scenario that gives itself none.
func (s *Source) title() string {
	base := filepath.Base(strings.TrimPrefix(s.Path, ExamplePrefix))
	return strings.TrimSuffix(base, filepath.Ext(base))
}

func (s *Source) readTrace(path string) ([]byte, error) {
	if data, ok := s.Traces[path]; ok {
		return data, nil
	}
	file := filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if !filepath.IsAbs(file) {
		file = filepath.Join(filepath.Dir(s.Path), file)
	}
	data, err := ReadAtMost(file, trace.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	total := len(data)
	for _, other := range s.Traces {
		total += len(other)
	}
	if total > trace.MaxBytes {
		return nil, fmt.Errorf("%s: together the traces are larger than the limit of %d MB", file, int(trace.MaxBytes/1e6))
	}
	s.Traces[path] = data
	return data, nil
}

// ReadAtMost reads a file, but refuses one past limit without reading it. Its
// errors leave the path to the caller.
func ReadAtMost(path string, limit int64) (data []byte, err error) {
	defer func() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
	}()
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MB", limit/1e6)
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	if data, err = io.ReadAll(io.LimitReader(f, limit+1)); int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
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
	// Changes says what Options.Compare did to the scenario.
	Changes []string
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
