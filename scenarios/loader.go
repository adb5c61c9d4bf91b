package scenarios

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/zonesim/zonesim/scenarios/trace"
)

// A loader holds what the variants of one scenario share while they are read.
type loader struct {
	source  *Source
	options Options
	locator locator

	locations map[string]*time.Location
	signals   map[signalKey]*tracedSignal
	traces    map[traceKey]loadedTrace

	changes []string
	found   []*tally
	tallies map[Problem]*tally
}

// A tally is a problem, and the variants that have it.
type tally struct {
	Problem
	variants    int
	first, last string
}

func newLoader(source *Source, text string, options Options) *loader {
	return &loader{
		source: source, options: options, locator: locator{text: text},
		locations: map[string]*time.Location{}, signals: map[signalKey]*tracedSignal{},
		traces: map[traceKey]loadedTrace{}, tallies: map[Problem]*tally{},
	}
}

func (l *loader) newReader() *reader { return &reader{loader: l, removed: map[string]bool{}} }

// collect takes over what a reader found in a variant.
func (l *loader) collect(r *reader, variant string) {
	const most = 200 // past this, finding their places would only keep the user waiting
	for _, f := range r.findings[:min(len(r.findings), most)] {
		p := Problem{File: l.source.Path, Flag: f.at.flag}
		if f.at.flag == "" {
			p = l.problemAt(l.locator.find(f.at.path()))
		}
		p.Message, p.Help, p.Warning = f.message, f.help, f.warning
		t := l.tallies[p]
		if t == nil {
			t = &tally{Problem: p, variants: 1, first: variant, last: variant}
			l.tallies[p], l.found = t, append(l.found, t)
		}
		if t.last != variant {
			t.variants, t.last = t.variants+1, variant
		}
	}
}

func (l *loader) problemAt(offset int) Problem {
	p := Problem{File: l.source.Path}
	p.Line, p.Column, p.Source = l.locator.position(offset)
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
func (l *loader) parse() (*node, error) {
	if tooDeep(l.locator.text) {
		return nil, Problems{{File: l.source.Path, Message: "keys or brackets are nested deeper than the limit of 32", Help: "is this a scenario file?"}}
	}
	root, err := decode(l.locator.text, &origin{})
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		p := l.problemAt(syntax.Position.Start)
		p.Message, p.Help = syntax.Message, syntaxHelp(l.locator.text, p.Source, syntax.Message)
		return nil, Problems{p}
	}
	return root, err
}

var (
	stringsAndComments = regexp.MustCompile(`(?s)` + tomlStrings + `|#[^\n]*`)
	unquotedValue      = regexp.MustCompile(`([\w-]+)\s*=\s*([0-9.]+\s*[A-Za-z%][^#,}"]*|[A-Za-z][^#,}"]*)`)
)

// tooDeep reports nesting that no scenario needs, and on which the TOML
// library takes quadratic time.
func tooDeep(text string) bool {
	if strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ".") <= maxNesting {
		return false
	}
	depth, dots := 0, 0
	for _, c := range []byte(stringsAndComments.ReplaceAllLiteralString(text, "")) {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		case '.':
			dots++
		case '=', ',', '\n':
			dots = 0
		}
		if depth+dots > maxNesting {
			return true
		}
	}
	return false
}

func syntaxHelp(file, line, message string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(file), "{"):
		return "this looks like JSON; zonesim import turns Azure's JSON into a scenario"
	case strings.ContainsAny(line, "“”‘’"):
		return `replace the curly quotes by straight ones: "`
	case strings.Contains(line, "\u00a0"):
		return "this line has a no-break space, as text copied from a page does; type a plain space instead"
	case strings.HasPrefix(line, "```"):
		return "remove the lines of backticks, which are Markdown"
	case strings.Contains(line, "\r"):
		return "save the file with LF or CRLF line endings"
	case strings.Contains(message, "already"):
		return "a key or [table] can be written only once; a list such as [[event]] takes two brackets"
	case strings.Contains(line, `\`):
		return `write a path with / or in single quotes, as in 'data\load.csv'`
	}
	for _, m := range unquotedValue.FindAllStringSubmatch(stringsAndComments.ReplaceAllLiteralString(line, `""`), -1) {
		switch value := strings.TrimSpace(m[2]); {
		case value == "true" || value == "false":
		case strings.EqualFold(value, "true") || strings.EqualFold(value, "false"):
			return "write " + m[1] + " = " + strings.ToLower(value)
		default:
			return "text, times and percentages go in quotes: " + m[1] + ` = "` + value + `"`
		}
	}
	return `a line is a [table] or key = value, with text in "quotes", plain numbers such as 1000.5, and commas between list entries`
}

type traceKey struct {
	path    string
	options trace.Options
}

type loadedTrace struct {
	series *trace.Series
	err    error
}

// trace reads a trace once, however many signals and variants use it.
func (l *loader) trace(path string, options trace.Options) (*trace.Series, error) {
	key := traceKey{path, options}
	loaded, ok := l.traces[key]
	if !ok {
		var data []byte
		if data, loaded.err = l.source.readTrace(path); loaded.err == nil {
			loaded.series, loaded.err = trace.Parse(data, options)
		}
		l.traces[key] = loaded
	}
	return loaded.series, loaded.err
}
