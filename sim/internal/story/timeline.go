package story

import (
	"encoding/json"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// A Timeline is one run over time, thinned to what a chart can show.
type Timeline struct {
	// Window is the part of the run that it covers.
	Window   Span              `json:"window,omitzero"`
	Zones    []ZoneTimeline    `json:"zones"`
	Services []ServiceTimeline `json:"services,omitempty"`
	// Troubles names the first few outages and stockouts in the window.
	Troubles []Trouble `json:"troubles,omitempty"`
	// Observed has the sets whose real count is known.
	Observed []ObservedTimeline `json:"observed,omitempty"`
	// Products has each size and kind of VM, if some set has a mix or Spot.
	Products []ProductTimeline `json:"products,omitempty"`
	// Evictions counts those since time 0, if some set has Spot.
	Evictions Series `json:"evictions,omitzero"`
	// Pools has the sets of the cluster autoscaler.
	Pools []PoolTimeline `json:"pools,omitempty"`
}

// A ProductTimeline is the VMs of one size and kind that hold hardware, over time.
type ProductTimeline struct {
	Size string `json:"size,omitempty"`
	Spot bool   `json:"spot,omitempty"`
	VMs  Series `json:"vms"`
}

// A PoolTimeline is a pool's count over time, and when it was backed off.
type PoolTimeline struct {
	Name      string `json:"name"`
	Nodes     Series `json:"nodes"`
	BackedOff []Span `json:"backed_off,omitempty"`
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

// A ServiceTimeline is one service over time.
type ServiceTimeline struct {
	Name   string `json:"name"`
	Demand Series `json:"demand"`
	Serves Series `json:"serves"`
	// ByZone splits Serves, in a timeline of only part of the run.
	ByZone []Series `json:"by_zone,omitempty"`
	// Overloads is when the demand was above what was served.
	Overloads []Span `json:"overloads,omitempty"`
	// Shortfalls has those of the whole run.
	Shortfalls []Shortfall `json:"-"`
}

// A Shortfall is overloads with less than an hour between one and the next.
type Shortfall struct {
	Span Span `json:"span"`
	// Overloaded is the time of them all, and Depth the share of demand that went unserved at the worst moment.
	Overloaded engine.Seconds `json:"overloaded_seconds"`
	Depth      float64        `json:"depth"`
	// Unserved is that demand, times seconds.
	Unserved float64 `json:"-"`
}

// A Trouble is one occurrence of a failure, in one zone.
type Trouble struct {
	Name   string `json:"name"`
	Zone   string `json:"zone"`
	Outage bool   `json:"outage,omitempty"`
	Span   Span   `json:"span"`
}

// AddTrouble enters an outage or a stockout.
func (t *Timeline) AddTrouble(name string, zone int, outage bool, from, to engine.Seconds) {
	const most = 100
	z := &t.Zones[zone]
	if outage {
		t.Window.AddSpan(&z.Outages, from, to)
	} else {
		t.Window.AddSpan(&z.Stockouts, from, to)
	}
	if from < t.Window[1] && to > t.Window[0] && len(t.Troubles) < most {
		t.Troubles = append(t.Troubles, Trouble{name, z.Name, outage, Span{from, min(to, t.Window[1])}})
	}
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
	// FreeSlots counts the reserved slots there that no VM fills. It is empty if no set has any slots.
	FreeSlots Series `json:"free_slots,omitzero"`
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

func (w Span) period(at engine.Seconds) engine.Seconds {
	return (at - w[0]) * timelinePeriods / (w[1] - w[0])
}

// Add appends a value to a series that covers a window. Of those in one of its
// periods, it keeps the lowest, the highest and the last, so no spike is lost.
func (w Span) Add(s *Series, at engine.Seconds, exact float64) {
	if at <= w[0] {
		at, s.At, s.Values = w[0], s.At[:0], s.Values[:0]
	}
	value, n := float32(exact), len(s.At)
	if at >= w[1] || n > 0 && s.Values[n-1] == value {
		return
	}
	s.At, s.Values = append(s.At, at), append(s.Values, value)
	if n < 3 || w.period(s.At[n-3]) != w.period(at) {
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

// AddSpan appends what lies in a window of a span, and joins it to the last if no chart could show the gap.
func (w Span) AddSpan(spans *[]Span, from, to engine.Seconds) {
	from, to = max(from, w[0]), min(to, w[1])
	if from >= to {
		return
	}
	if n := len(*spans); n > 0 && from-(*spans)[n-1][1] <= (w[1]-w[0])/(4*timelinePeriods) {
		(*spans)[n-1][1] = max((*spans)[n-1][1], to)
	} else {
		*spans = append(*spans, Span{from, to})
	}
}
