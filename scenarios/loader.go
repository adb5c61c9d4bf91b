package scenarios

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// A loader holds what the variants of one scenario share while they are read.
type loader struct {
	source  *Source
	options Options
	// locators has one for each file, by its name among the source's, which is empty for the scenario itself.
	locators         map[string]*tree.Locator
	caveats, presets []string

	shared *keys.Shared
	// root is the merged files, before any option.
	root      *tree.Node
	expansion expansion
	// fragments go on top of all options.
	fragments []*tree.Node

	found     []*sighting
	sightings map[Problem]*sighting
}

// A sighting is a problem, and the variants that have it.
type sighting struct {
	Problem
	variants    int
	first, last string
}

func newLoader(source *Source, options Options) *loader {
	readTrace := func(name string) ([]byte, error) { return source.read(name, trace.MaxBytes) }
	return &loader{source: source, options: options, locators: map[string]*tree.Locator{}, shared: keys.NewShared(readTrace), sightings: map[Problem]*sighting{}}
}

// collect takes over what a reader found in a variant.
func (l *loader) collect(r *form.Reader, variant string) {
	const most = 200 // past this, finding their places would only keep the user waiting
	for _, f := range r.Findings[:min(len(r.Findings), most)] {
		p := Problem{File: l.source.Path, Flag: f.At.Flag}
		if f.At.Flag == "" {
			p = l.problemAt(f.At.File, l.locators[f.At.File].Find(f.At.Path()))
		}
		p.Message, p.Help, p.Warning = f.Message, f.Help, f.Warning
		t := l.sightings[p]
		if t == nil {
			t = &sighting{Problem: p, variants: 1, first: variant, last: variant}
			l.sightings[p], l.found = t, append(l.found, t)
		}
		if t.last != variant {
			t.variants, t.last = t.variants+1, variant
		}
	}
}

func (l *loader) problemAt(file string, offset int) Problem {
	p := Problem{File: l.source.Path}
	if strings.HasPrefix(file, fragmentPrefix) {
		return p
	} else if file != "" {
		p.File = l.source.Locate(file)
	}
	// The lines of what was imported on the way are in no file.
	if !isExport(p.File) {
		p.Line, p.Column, p.Source = l.locators[file].Position(offset)
	}
	return p
}

// problems returns all that was collected from so many variants, in file order.
func (l *loader) problems(variants int) Problems {
	var all Problems
	for _, t := range l.found {
		if t.variants < variants {
			t.Variant = t.first
		}
		all = append(all, t.Problem)
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column) })
	return all
}

// parse decodes one of the scenario's files.
func (l *loader) parse(file, text string) (*tree.Node, Problems) {
	l.locators[file] = &tree.Locator{Text: text}
	if tree.TooDeep(text) {
		return nil, Problems{{File: l.problemAt(file, 0).File, Message: "keys or brackets are nested deeper than the limit of 32", Help: "is this a scenario file?"}}
	}
	root, err := tree.Decode(text, &tree.Origin{File: file})
	if err == nil {
		return root, nil
	}
	syntax, isSyntax := errors.AsType[toml.ParseError](err)
	if !isSyntax {
		syntax.Message = err.Error()
	}
	p := l.problemAt(file, syntax.Position.Start)
	p.Message, p.Help = syntax.Message, tree.SyntaxHelp(text, p.Source, syntax.Message)
	return nil, Problems{p}
}
