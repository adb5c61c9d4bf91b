package keys

import (
	"fmt"
	"slices"
	"time"

	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
)

// Shared is what the variants of one scenario have in common while they are read.
type Shared struct {
	// Changes says what comparing policies did to the scenario.
	Changes []string

	readFile  func(path string) ([]byte, error)
	locations map[string]*time.Location
	signals   map[signalKey]*tracedSignal
	traces    map[traceKey]loadedTrace
}

// NewShared returns that of a scenario whose traces readFile finds.
func NewShared(readFile func(path string) ([]byte, error)) *Shared {
	return &Shared{readFile: readFile, locations: map[string]*time.Location{}, signals: map[signalKey]*tracedSignal{}, traces: map[traceKey]loadedTrace{}}
}

// NewReader returns one for a variant of the scenario.
func (s *Shared) NewReader() *form.Reader {
	return &form.Reader{Context: &Document{shared: s}, Suggest: suggestKey}
}

// docOf returns the document that a reader is filling in.
func docOf(r *form.Reader) *Document { return r.Context.(*Document) }

// NoteChange adds to Changes what is not there yet.
func (s *Shared) NoteChange(format string, args ...any) {
	if change := fmt.Sprintf(format, args...); !slices.Contains(s.Changes, change) {
		s.Changes = append(s.Changes, change)
	}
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
func (s *Shared) trace(path string, options trace.Options) (*trace.Series, error) {
	key := traceKey{path, options}
	loaded, ok := s.traces[key]
	if !ok {
		var data []byte
		data, loaded.err = s.readFile(path)
		if loaded.err == nil {
			loaded.series, loaded.err = trace.Parse(data, options)
		}
		s.traces[key] = loaded
	}
	return loaded.series, loaded.err
}
