package stress

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/drills"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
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
	courses []*course
	// played remembers runs by the fragments and overrides that they were played with.
	played map[string]*trials.Growing
}

func newBench(ctx context.Context, options Options, s *scenarios.Scenario) (b *bench, err error) {
	if slices.ContainsFunc(s.Variants, func(v *scenarios.Variant) bool { return v.Services == nil }) {
		return nil, lacksDemand(s)
	}
	b = &bench{Options: options, ctx: ctx, player: options.Player(s), original: s, frame: s.DesignsFragment(), played: map[string]*trials.Growing{}}
	if s.Sweep != nil {
		b.changes = append(b.changes, "The sweep is set aside.")
	}
	loading := s.Options
	loading.Sweep, loading.Compare, loading.Runs = nil, false, cmp.Or(loading.Runs, usualRuns)
	if b.designs, err = s.With(b.frame, loading); err != nil {
		return nil, err
	}
	if err := b.shorten(); err != nil {
		return nil, err
	}
	share, regular, err := b.zoneShare()
	if err != nil {
		return nil, err
	}
	for _, d := range drills.All {
		if slices.ContainsFunc(b.designs.Variants, d.AppliesTo) {
			b.courses = append(b.courses, &course{bench: b, Drill: d.ForFleet(share, regular)})
		}
	}
	b.noteRepeats()
	return b, nil
}

// noteRepeats says if some drill needs more of a trace than the scenario plays.
func (b *bench) noteRepeats() {
	v := b.today()
	isLonger := func(c *course) bool { return c.Duration(v.Duration) > v.Duration }
	if slices.ContainsFunc(b.courses, isLonger) && slices.ContainsFunc(v.Signals(), func(s *scenarios.Signal) bool { return s.Trace != nil }) {
		b.changes = append(b.changes, "Runs are made longer for drills that do not fit, and traces repeat where they end.")
	}
}

func lacksDemand(s *scenarios.Scenario) error {
	return scenarios.Problems{{File: s.Source.Path, Message: "stress measures harm to demand, and this scenario has none",
		Help: "import az monitor metrics list with your set, or add [demand] with a level, and serves to the set"}}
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

// today returns the design that changes nothing, or else the first.
func (b *bench) today() *scenarios.Variant {
	return b.designs.Variants[max(0, slices.IndexFunc(b.designs.Variants, func(v *scenarios.Variant) bool { return v.IsToday }))]
}

// standard returns, drill by drill, the runs of each design at the standard severity.
func (b *bench) standard() (all [][]*trials.Growing) {
	for _, c := range b.courses {
		all = append(all, c.atStandard)
	}
	return all
}

// written returns a design with its sets as the scenario has them, which is how overrides name them.
func (b *bench) written(design, fragment string) (*scenarios.Variant, error) {
	g, err := b.prepare(setup{design, fragment, []string{"design=today"}})
	if err != nil {
		return nil, err
	}
	return g.Variant, nil
}

// tell returns one calm run of a design.
func (b *bench) tell(v *scenarios.Variant) (*sim.Story, error) {
	return sim.Tell(b.ctx, new(sim.Compiler).Compile(v), b.designs.Seed, 1, sim.Telling{})
}

// zoneShare returns a zone's even share of today's fleet at its peak, and of its regular VMs.
func (b *bench) zoneShare() (share, regular int, err error) {
	story, err := b.tell(b.today())
	switch {
	case err != nil:
		return 0, 0, err
	case math.IsNaN(story.Result.Metrics[metric.DemandServed]):
		return 0, 0, lacksDemand(b.original)
	case slices.Max(story.Peaks) == 0:
		return 0, 0, scenarios.Problems{{File: b.original.Source.Path, Message: "this fleet never has a VM, so no drill can harm it",
			Help: "import az vmss show or az aks show too, or give a set some instances"}}
	}
	for i, peak := range story.Peaks {
		share += peak
		if spot := b.today().Sets[i].Configs[0].Spot; spot.Enabled {
			peak = spot.Wanted(peak)
		}
		regular += peak
	}
	// Sets need not peak at the same time.
	if len(story.Peaks) > 1 {
		together := min(share, peakOfAll(story.Timeline.Zones))
		share, regular = together, regular*together/max(1, share)
	}
	zones := 1
	for _, design := range b.designs.Variants {
		zones = max(zones, design.UsableZones().Len())
	}
	return scenarios.EvenShare(share, zones, 0), scenarios.EvenShare(regular, zones, 0), nil
}

// peakOfAll returns the most VMs that some zones held at once.
func peakOfAll(zones []sim.ZoneTimeline) (peak int) {
	for _, changed := range zones {
		for _, at := range changed.Instances.At {
			vms := 0
			for _, z := range zones {
				if after, _ := slices.BinarySearch(z.Instances.At, at+1); after > 0 {
					vms += int(z.Instances.Values[after-1])
				}
			}
			peak = max(peak, vms)
		}
	}
	return peak
}

// A setup is a design with something on top.
type setup struct {
	design   string
	fragment string
	set      []string
}

// prepare returns the runs that a setup has had so far.
func (b *bench) prepare(t setup) (*trials.Growing, error) {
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

// play returns at least so many runs of a setup.
func (b *bench) play(t setup, runs int) (*trials.Growing, error) {
	g, err := b.prepare(t)
	if err == nil {
		_, err = b.player.Grow(b.ctx, runs, g)
	}
	return g, err
}
