package scenarios

import (
	"cmp"
	"errors"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// A loader holds what the variants of one scenario share while they are read.
type loader struct {
	source  *Source
	options Options
	locator tree.Locator

	shared    *keys.Shared
	expansion expansion

	found     []*sighting
	sightings map[Problem]*sighting
}

// A sighting is a problem, and the variants that have it.
type sighting struct {
	Problem
	variants    int
	first, last string
}

func newLoader(source *Source, text string, options Options) *loader {
	return &loader{source: source, options: options, locator: tree.Locator{Text: text}, shared: keys.NewShared(source.readTrace), sightings: map[Problem]*sighting{}}
}

// collect takes over what a reader found in a variant.
func (l *loader) collect(r *form.Reader, variant string) {
	const most = 200 // past this, finding their places would only keep the user waiting
	for _, f := range r.Findings[:min(len(r.Findings), most)] {
		p := Problem{File: l.source.Path, Flag: f.At.Flag}
		if f.At.Flag == "" {
			p = l.problemAt(l.locator.Find(f.At.Path()))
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

func (l *loader) problemAt(offset int) Problem {
	p := Problem{File: l.source.Path}
	p.Line, p.Column, p.Source = l.locator.Position(offset)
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
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return all
}

// parse decodes the scenario's text.
func (l *loader) parse() (*tree.Node, error) {
	if tree.TooDeep(l.locator.Text) {
		return nil, Problems{{File: l.source.Path, Message: "keys or brackets are nested deeper than the limit of 32", Help: "is this a scenario file?"}}
	}
	root, err := tree.Decode(l.locator.Text, &tree.Origin{})
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		p := l.problemAt(syntax.Position.Start)
		p.Message, p.Help = syntax.Message, tree.SyntaxHelp(l.locator.Text, p.Source, syntax.Message)
		return nil, Problems{p}
	}
	return root, err
}
