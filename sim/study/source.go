package study

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
)

// A Source is what it takes to run a scenario again.
type Source struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Exports names the files that Text was imported from, Files the others that it needs, and Presets those that it includes.
	Exports          []string          `json:"exports,omitempty"`
	Files            []string          `json:"files,omitempty"`
	Presets          []string          `json:"presets,omitempty"`
	Options          scenarios.Options `json:"options"`
	CheckAssumptions bool              `json:"check_assumptions,omitempty"`
	QuickCheck       bool              `json:"quick_check,omitempty"`
}

// SourceOf returns what it takes to load s again.
func SourceOf(s *scenarios.Scenario) *Source {
	source := &Source{Path: s.Source.Path, Text: string(s.Source.Text), Exports: s.Source.Exports, Presets: s.Presets, Options: s.Options}
	for _, name := range slices.Sorted(maps.Keys(s.Source.Files)) {
		source.Files = append(source.Files, s.Source.Locate(name))
	}
	return source
}

// A World sums up what a scenario states and the user does not choose, over all its variants.
type World struct {
	// Demand is "measured" if some of it is a trace, "stated" if none is, and empty without any.
	Demand string `json:"demand,omitempty"`
	// LimitedZones names those that have a capacity.
	LimitedZones []string `json:"limited_zones,omitempty"`
	// Failures counts those of each kind.
	Failures map[scenarios.FailureKind]int `json:"failures,omitempty"`
	// Scripted is set if something happens at a set time, so that runs do not add up to a year.
	Scripted bool `json:"scripted,omitempty"`
}

func worldOf(variants []*scenarios.Variant) World {
	w := World{Failures: map[scenarios.FailureKind]int{}}
	limited := map[string]bool{}
	for _, v := range variants {
		w.Scripted = w.Scripted || v.HasTimetable()
		for _, s := range v.Services {
			w.Demand = cmp.Or(w.Demand, "stated")
			if s.Demand.Trace != nil {
				w.Demand = "measured"
			}
		}
		for _, z := range v.Zones {
			if z.Pools[0].Capacity != nil {
				limited[z.Name] = true
			}
		}
		own := map[scenarios.FailureKind]int{}
		for _, f := range v.Failures {
			own[f.Kind]++
			w.Failures[f.Kind] = max(w.Failures[f.Kind], own[f.Kind])
		}
	}
	w.LimitedZones = slices.Sorted(maps.Keys(limited))
	return w
}

// Given returns the files, or the example, that the scenario was loaded from.
func (s *Source) Given() []string {
	if s.Exports != nil {
		return slices.Clone(s.Exports)
	}
	return []string{s.Path}
}
