package study

import (
	"encoding/json"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
)

// A Decision is what a study says of the designs: which pass, and which to choose.
type Decision struct {
	Designs []*Design `json:"designs"`
	// Recommended is empty if there is nothing to choose among, or if nothing passes.
	Recommended DesignName `json:"recommended"`
	// Cheapest is the recommended design, if that was chosen by expectations.
	Cheapest string `json:"cheapest,omitempty"`
	// Criteria lists what a recommendation without expectations goes by, in order.
	Criteria []Criterion `json:"criteria,omitempty"`
	// WorldsDiffer is set if the designs themselves meet different worlds.
	WorldsDiffer bool `json:"worlds_differ,omitempty"`
	// Unguarded is set if expectations were written, but no variant is held to any.
	Unguarded bool `json:"unguarded,omitempty"`
}

// A DesignName is null in JSON if it is empty.
type DesignName string

// MarshalJSON implements [json.Marshaler].
func (n DesignName) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

// A Design is a variant with one value for each swept choice, in every world.
type Design struct {
	Name string `json:"name"`
	Base string `json:"base"`
	// Variants names the design in each world of the sweep.
	Variants []string `json:"variants"`
	// Verdict is the worst of any world, and empty without expectations.
	Verdict Verdict `json:"verdict,omitempty"`
	// UnmetIf lists the flipped assumptions that keep the design from passing.
	UnmetIf []string `json:"unmet_if,omitempty"`
	// Cost is the highest mean of the scenario's PriceMetric in any world.
	Cost float64 `json:"cost"`
	// Starved is set if the design asks for the same VMs as another and gets fewer, which is no saving.
	Starved bool `json:"starved,omitempty"`
	// Contrasts says how the design differs for certain from the scenario's Reference.
	Contrasts []Contrast `json:"contrasts,omitempty"`
	// Alike is set if no run differs from the Reference's.
	Alike bool `json:"alike,omitempty"`
}

// A Contrast is a resolved difference between two designs, in the world where it is largest.
type Contrast struct {
	Metric  string  `json:"metric"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
	Verdict Verdict `json:"verdict"`
	// Matters is set if the difference is large enough to decide by.
	Matters bool `json:"matters"`
	// In names the design's variants that differ in this way.
	In []string `json:"in"`
}

// A Criterion is a metric, and the least difference in it that decides.
type Criterion struct {
	Metric string  `json:"metric"`
	Margin float64 `json:"margin"`
	// Relative is set if the margin is a share of the better value.
	Relative bool `json:"relative,omitempty"`
}

// Reference returns the design that the others are contrasted with: the recommended one, or else the first.
func (d *Decision) Reference() *Design {
	return d.Designs[max(0, slices.IndexFunc(d.Designs, func(x *Design) bool { return x.Name == string(d.Recommended) }))]
}

// IsCheapest reports whether v is the Cheapest design, in one of its worlds.
func (d *Decision) IsCheapest(v *Variant) bool {
	return d.Cheapest != "" && slices.Contains(d.Reference().Variants, v.Name)
}

// Unmet returns the variants, by their names before any sweep, that have
// expectations and no design that passes them.
func (d *Decision) Unmet() (bases []string) {
	settled := map[string]bool{}
	for _, design := range d.Designs {
		settled[design.Base] = settled[design.Base] || design.Verdict == Pass
	}
	for _, design := range d.Designs {
		if design.Verdict != "" && !settled[design.Base] {
			bases, settled[design.Base] = append(bases, design.Base), true
		}
	}
	return bases
}

// Passed reports whether each variant that has expectations has a design that
// passes in every world, and whether some variant has any, if any were written.
func (d *Decision) Passed() bool { return !d.Unguarded && d.Unmet() == nil }

// Choices reports, for each axis of the sweep, whether the user decides it. The other axes describe the world.
func (s *Scenario) Choices() []bool {
	choices := make([]bool, len(s.Sweep))
	for a, axis := range s.Sweep {
		choices[a] = !slices.ContainsFunc(s.Variants, func(v *Variant) bool { return !scenarios.IsChoice(axis.Key, v.Sweep[axis.Key]) })
	}
	return choices
}

// A Question is what a study asks, which decides what a report shows of it.
type Question uint8

// The questions.
const (
	// HowDoTheyFare sets a few variants side by side.
	HowDoTheyFare Question = iota
	// WhatDoesItChange sweeps some keys.
	WhatDoesItChange
	// WhichPass holds a sweep to expectations.
	WhichPass
)

// Question returns what s asks.
func (s *Scenario) Question() Question {
	switch {
	case s.Sweep == nil:
		return HowDoTheyFare
	case slices.ContainsFunc(s.Variants, func(v *Variant) bool { return len(v.Expectations) > 0 }):
		return WhichPass
	}
	return WhatDoesItChange
}
