package story

import (
	"encoding/json"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// A Timeline is one run over time, thinned to what a chart can show.
type Timeline struct {
	Zones    []ZoneTimeline    `json:"zones"`
	Services []ServiceTimeline `json:"services,omitempty"`
	// Observed has the sets whose real count is known.
	Observed []ObservedTimeline `json:"observed,omitempty"`
}

// UnmarshalJSON also reads format 1, which has the series of its only service at the top.
func (t *Timeline) UnmarshalJSON(data []byte) error {
	type plain Timeline
	only := ServiceTimeline{Name: scenarios.DefaultService}
	err := json.Unmarshal(data, &struct {
		*plain
		*ServiceTimeline
	}{(*plain)(t), &only})
	if only.Demand.At != nil {
		t.Services = []ServiceTimeline{only}
	}
	return err
}

// Service returns that of a service, or nil if t is.
func (t *Timeline) Service(i int) *ServiceTimeline {
	if t == nil {
		return nil
	}
	return &t.Services[i]
}

// A ServiceTimeline is one service over time.
type ServiceTimeline struct {
	Name   string `json:"name"`
	Demand Series `json:"demand"`
	Serves Series `json:"serves"`
	// Overloads is when the demand was above what was served.
	Overloads []Span `json:"overloads,omitempty"`
}

// An ObservedTimeline is a set's count over time, beside the one that the real set had.
type ObservedTimeline struct {
	Name      string `json:"name"`
	Simulated Series `json:"simulated"`
	Real      Series `json:"real"`
}

// A ZoneTimeline is one zone over time.
type ZoneTimeline struct {
	Name string `json:"name"`
	// Instances counts the VMs of all sets that hold hardware in the zone.
	Instances Series `json:"instances"`
	// Capacity sums the pools that the sets use. It is empty if unlimited.
	Capacity  Series `json:"capacity,omitzero"`
	Outages   []Span `json:"outages,omitempty"`
	Stockouts []Span `json:"stockouts,omitempty"`
}

// A Span is a stretch of time.
type Span [2]engine.Seconds

// A Series is values that each hold until the next.
type Series struct {
	At     []engine.Seconds `json:"at"`
	Values []float32        `json:"values"`
}

// timelinePeriods is about the width of a chart in pixels.
const timelinePeriods = 300

// Add appends a value. Of those in one period of a run that lasts duration, it
// keeps the lowest, the highest and the last, so no spike is lost.
func (s *Series) Add(at engine.Seconds, exact float64, duration engine.Seconds) {
	value, n := float32(exact), len(s.At)
	if n > 0 && s.Values[n-1] == value {
		return
	}
	s.At, s.Values = append(s.At, at), append(s.Values, value)
	if n < 3 || s.At[n-3]*timelinePeriods/duration != at*timelinePeriods/duration {
		return
	}
	four := s.Values[n-3:]
	low, high := slices.Index(four, slices.Min(four)), slices.Index(four, slices.Max(four))
	for drop := 2; ; drop-- {
		if drop != low && drop != high {
			s.At, s.Values = slices.Delete(s.At, n-3+drop, n-2+drop), slices.Delete(s.Values, n-3+drop, n-2+drop)
			return
		}
	}
}

// AddSpan appends a span, and joins it to the last if no chart could show the gap.
func AddSpan(spans *[]Span, from, to, duration engine.Seconds) {
	to = min(to, duration)
	if n := len(*spans); n > 0 && from-(*spans)[n-1][1] <= duration/(4*timelinePeriods) {
		(*spans)[n-1][1] = max((*spans)[n-1][1], to)
	} else {
		*spans = append(*spans, Span{from, to})
	}
}
