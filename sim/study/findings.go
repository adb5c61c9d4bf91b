package study

import (
	"maps"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
)

// The types in this file are what packages search and stress add to a Scenario.

// A Search is what came of varying some keys.
type Search struct {
	Keys []string `json:"keys"`
	// Best is the cheapest design that passes. It is nil if none does, or if the key describes the world.
	Best *Candidate `json:"best"`
	// Passes gives, for a key of the world, each variant's widest range, or nil if it passes nowhere.
	Passes map[string]*Range `json:"passes,omitempty"`
	// Range is the one that was searched for a key of the world.
	Range *Range `json:"range,omitempty"`
	// Closest is the design that came nearest, if none passes.
	Closest *Candidate `json:"closest,omitempty"`
	// Cheaper is the next cheaper design than the best.
	Cheaper *Candidate `json:"cheaper,omitempty"`
	// Tried holds the search's own estimates, which are rough and give no verdict.
	Tried []Trial `json:"tried,omitempty"`
	// Skipped counts the values that made a design invalid, and SkippedFor gives the first reason.
	Skipped    int    `json:"skipped"`
	SkippedFor string `json:"skipped_for,omitempty"`
	RunsPlayed int    `json:"runs_played"`
}

// Found reports whether anything passes.
func (s *Search) Found() bool {
	return s.Best != nil || slices.ContainsFunc(slices.Collect(maps.Values(s.Passes)), func(r *Range) bool { return r != nil })
}

// A Candidate is a design, and how it fared on runs that the search never saw.
type Candidate struct {
	Variant string         `json:"variant"`
	Values  map[string]any `json:"values"`
	// Set has the values as overrides.
	Set  []string `json:"set"`
	Cost float64  `json:"cost"`
	// Closest is the expectation that it misses most, or comes nearest to missing.
	Closest Expectation `json:"closest"`
}

// A Trial is the cost of a design, and what it gives in the expectation that decides the search.
type Trial struct {
	Variant   string  `json:"variant"`
	Cost      float64 `json:"cost"`
	Found     float64 `json:"found"`
	Promising bool    `json:"promising"`
}

// A Range is two values of a key, both included.
type Range struct {
	From any `json:"from"`
	To   any `json:"to"`
	// Also lists further ranges, where passing is not all of a piece.
	Also []Range `json:"also,omitempty"`
}

// A Stress is how some designs fare in drills. Harm and unserved demand are shares of an average hour's demand.
type Stress struct {
	// Tolerance is the most harm, in 95% of runs, that counts as withstood.
	Tolerance float64  `json:"tolerance"`
	Drills    []*Drill `json:"drills"`
	Remedies  []Remedy `json:"remedies"`
	// CostBasis is the design that the cost of a remedy is set against: today's, or if none is known to be, the recommended one.
	CostBasis string `json:"cost_basis,omitempty"`
}

// DefaultTolerance is about 6% short for five minutes.
const DefaultTolerance = 0.005

// UnservedHours returns the length of a total outage that loses as much as serving only a share of a run's demand.
func UnservedHours(served float64, duration engine.Seconds) float64 {
	return (1 - served) * duration.Hours()
}

// A Drill is one kind of trouble.
type Drill struct {
	Name string `json:"name"`
	// Unit is that of its severities: vms, hours or share.
	Unit     string  `json:"unit"`
	Mildest  float64 `json:"mildest"`
	Standard float64 `json:"standard"`
	Harshest float64 `json:"harshest"`
	// Limits gives the harshest severity that each design withstands, or nil if not even the mildest.
	Limits map[string]*float64 `json:"limits"`
	// Variants and Outcomes have one for each design, at the standard severity.
	Variants []*Variant     `json:"variants"`
	Outcomes []Outcome      `json:"outcomes"`
	Duration engine.Seconds `json:"duration_seconds"`
}

// An Outcome is how one design fares in a drill.
type Outcome struct {
	// Zone is the one whose trouble hurts most, if the drill names one.
	Zone string `json:"zone,omitempty"`
	// Harm is that of the bad case, which 95% of runs do not exceed.
	Harm      float64 `json:"harm"`
	Withstood bool    `json:"withstood"`
	// Regret is the mean unserved demand, less that of the best design.
	Regret float64 `json:"regret"`
	// Trails names the designs that lose clearly less.
	Trails []string `json:"trails,omitempty"`
	// BreaksFirst is the service that suffers most just past the limit, if there are several.
	BreaksFirst string `json:"breaks_first,omitempty"`
	// UpgradeFails is the share of runs in which the upgrade of a drill fails. That harms no demand, so it may still be withstood.
	UpgradeFails float64 `json:"upgrade_fails,omitempty"`
	// Curve has the harm at each severity that was tried, from the mildest.
	Curve [][2]float64 `json:"curve"`
}

// A Remedy is the cheapest change of one kind with which the recommended design withstands a drill,
// and finishes its upgrade if it has one.
type Remedy struct {
	Drill string `json:"drill"`
	// Kind is more-vms, reservation, second-size, headroom, higher-maximum, higher-quota, regular-base, regular-vms or upgrade-in-place.
	Kind string `json:"kind"`
	// Change words it, and Set has it as overrides. Set is empty if no change of this kind helps.
	Change string   `json:"change"`
	Set    []string `json:"set"`
	// ExtraCost is a share of what the CostBasis costs.
	ExtraCost float64 `json:"extra_cost"`
	// Assumes, if set, is what must be so for it to work.
	Assumes string `json:"assumes,omitempty"`
}

// Drill returns the one with a name, or nil.
func (s *Scenario) Drill(name string) *Drill {
	if s.Stress == nil {
		return nil
	}
	if i := slices.IndexFunc(s.Drills, func(d *Drill) bool { return d.Name == name }); i >= 0 {
		return s.Drills[i]
	}
	return nil
}

// TellingDrill returns the one that best shows why the recommended design beats its closest rival: one that it
// withstands if there is any, and in which the rival trails it most. Without a rival, it is the one that harms it most.
func (s *Scenario) TellingDrill() *Drill {
	chosen := slices.Index(s.Designs, s.Reference())
	rival, least := chosen, math.Inf(1)
	for i := range s.Variants {
		worst, trails := 0.0, false
		for _, d := range s.Drills {
			worst, trails = max(worst, d.Outcomes[i].Regret), trails || slices.Contains(d.Outcomes[i].Trails, s.Variants[chosen].Name)
		}
		if trails && worst < least {
			rival, least = i, worst
		}
	}
	rank := func(d *Drill) []float64 {
		own := d.Outcomes[chosen]
		lead := max(0, d.Outcomes[rival].Regret-own.Regret-s.Tolerance)
		return []float64{float64(branchless.OneIf(d.Mildest != d.Harshest)), float64(branchless.OneIf(lead > 0 && own.Withstood)), lead, own.Harm}
	}
	return slices.MaxFunc(s.Drills, func(a, b *Drill) int { return slices.Compare(rank(a), rank(b)) })
}
