package stress

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/drills"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A bench is a scenario made ready for drills.
type bench struct {
	Options
	ctx      context.Context
	player   trials.Player
	original *scenarios.Scenario
	// designs is the original with frame on top: a variant for each design, and no sweep or expectations.
	designs *scenarios.Scenario
	frame   string
	changes []string
	// peaks holds the most VMs that each set of the first design had in one calm run.
	peaks   map[string]int
	courses []*course
	// played remembers runs by the fragments and overrides that they were played with.
	played map[string]*trials.Growing
}

func newBench(ctx context.Context, options Options, s *scenarios.Scenario) (b *bench, err error) {
	if slices.ContainsFunc(s.Variants, func(v *scenarios.Variant) bool { return v.Services == nil }) {
		return nil, scenarios.Problems{{File: s.Source.Path, Message: "stress measures harm to demand, and this scenario has none",
			Help: "import az monitor metrics list with your set, or add [demand] with a level, and serves to the set"}}
	}
	b = &bench{Options: options, ctx: ctx, player: options.Player(s), original: s, frame: s.DesignsFragment(), played: map[string]*trials.Growing{}}
	if s.Sweep != nil {
		b.changes = append(b.changes, "The sweep is set aside.")
	}
	loading := s.Options
	loading.Sweep, loading.Runs = nil, cmp.Or(loading.Runs, usualRuns)
	if b.designs, err = s.With(b.frame, loading); err != nil {
		return nil, err
	}
	if err := b.shorten(); err != nil {
		return nil, err
	}
	share, err := b.measurePeaks()
	if err != nil {
		return nil, err
	}
	for _, d := range drills.All {
		if d.AppliesTo(b.designs.Variants[0]) {
			b.courses = append(b.courses, &course{bench: b, Drill: d.ForFleet(share)})
		}
	}
	return b, nil
}

// shorten cuts a long run, since a drill's harm does not depend on the run's length.
func (b *bench) shorten() (err error) {
	if b.designs.Variants[0].Duration <= longestRun || slices.ContainsFunc(b.designs.Variants, (*scenarios.Variant).HasTimetable) {
		return nil
	}
	shorter := b.designs.Stretched(longestRun)
	b.frame, b.changes = shorter+b.frame, append(b.changes, "Runs are cut to two weeks, the busiest if demand is measured.")
	b.designs, err = b.designs.With(shorter, b.designs.Options)
	return err
}

// measurePeaks fills in peaks, and returns a zone's even share of them.
func (b *bench) measurePeaks() (share int, err error) {
	v := b.designs.Variants[0]
	story, err := sim.Tell(b.ctx, new(sim.Compiler).Compile(v), b.designs.Seed, 1, sim.Telling{})
	if err != nil {
		return 0, err
	}
	total := 0
	b.peaks = map[string]int{}
	for i, set := range v.Sets {
		b.peaks[set.Name] = story.Peaks[i]
		total += story.Peaks[i]
	}
	zones := 1
	for _, design := range b.designs.Variants {
		zones = max(zones, design.UsableZones().Len())
	}
	return scenarios.EvenShare(total, zones, 0), nil
}

// A trial is a design with something on top.
type trial struct {
	design   string
	fragment string
	set      []string
}

// prepare returns the runs that a trial has had so far.
func (b *bench) prepare(t trial) (*trials.Growing, error) {
	key := fmt.Sprint(t)
	if b.played[key] == nil {
		s, err := b.designs.With(t.fragment, b.designs.Options.Only(t.design, t.set...))
		if err != nil {
			return nil, err
		}
		b.played[key] = &trials.Growing{Variant: s.Variants[0]}
	}
	return b.played[key], nil
}

// play returns at least so many runs of a trial, or the only one if nothing in it is random.
func (b *bench) play(t trial, runs int) (*trials.Growing, error) {
	g, err := b.prepare(t)
	if err != nil {
		return nil, err
	}
	if !g.Variant.Random() {
		runs = 1
	}
	_, err = b.player.Grow(b.ctx, runs, g)
	return g, err
}

// A harm is the demand that a drill leaves unserved, run by run, as a share of an average hour's.
type harm struct {
	stats.Sample
	// byService sums it over the runs.
	byService []float64
}

// harmOf returns that of the first so many runs in a drill, against the same runs without it. A run's is that of its worst service.
func harmOf(drilled, calm *trials.Growing, runs int) *harm {
	runs = min(runs, drilled.Runs())
	h := &harm{Sample: stats.Sample{Values: make([]float64, runs), Weights: drilled.First(runs).Weights}}
	for service := range drilled.Variant.Services {
		served, usual, sum := drilled.OfService(service)[metric.DemandServed], calm.OfService(service)[metric.DemandServed], 0.0
		for run := range runs {
			if lost := (usual[run%len(usual)] - served[run]) * drilled.Variant.Duration.Hours(); lost > engine.Tolerance {
				h.Values[run], sum = max(h.Values[run], lost), sum+lost
			}
		}
		h.byService = append(h.byService, sum)
	}
	return h
}

// bad returns the harm that all but a few runs stay within.
func (h *harm) bad() float64 { return h.Distribution().Percentile(100 * (1 - mayMiss)) }

func (h *harm) mean() float64 {
	m, _ := h.Mean()
	return m.Value
}
