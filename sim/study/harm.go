package study

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/stats"
)

// Harm is how a variant falls short, as its users feel it.
type Harm struct {
	// Runs is the share that fall short at all.
	Runs Interval `json:"runs"`
	// Depth is the share of demand unserved at the worst moment, and Hours the longest overload, in those runs.
	Depth Severity `json:"depth"`
	Hours Severity `json:"hours"`
	// When, if set, is the date on which the worst run's worst shortfall begins.
	When string `json:"when,omitempty"`
}

// A Severity is a mean, and the bad case that 19 in 20 stay within.
type Severity struct {
	Mean float64 `json:"mean"`
	Bad  float64 `json:"bad"`
}

// harmOf returns that of a variant with its runs, or nil.
func harmOf(v *Variant) *Harm {
	if _, measured := v.Metric(metric.DemandServed); !measured || v.Values[metric.LongestOverload] == nil || v.Values[metric.DemandServedMin] == nil {
		return nil
	}
	h := &Harm{Runs: v.sample(metric.LongestOverload).Share(func(hours float64) bool { return hours > 0 })}
	if v.Exact {
		h.Runs = stats.Exactly(h.Runs.Mean)
	}
	depths, hours := &stats.Sample{}, &stats.Sample{}
	for run, longest := range v.Values[metric.LongestOverload] {
		if longest > 0 {
			depths.Values, hours.Values = append(depths.Values, 1-v.Values[metric.DemandServedMin][run]), append(hours.Values, longest)
			depths.Weights = append(depths.Weights, (&stats.Sample{Weights: v.Weights}).Weight(run))
		}
	}
	hours.Weights = depths.Weights
	for severity, sample := range map[*Severity]*stats.Sample{&h.Depth: depths, &h.Hours: hours} {
		if mean, fellShort := sample.Mean(); fellShort {
			*severity = Severity{mean.Value, sample.Distribution().Percentile(95)}
		}
	}
	return h
}

// An Incident is the worst hours of one run, as each of some variants lives through them.
type Incident struct {
	Run int `json:"run"`
	// Drill is the one that the run is of, if any, and Service the one that suffers most.
	Drill   string `json:"drill,omitempty"`
	Service string `json:"service,omitempty"`
	// Start is the date on which the timelines' window begins.
	Start  string          `json:"start"`
	Panels []IncidentPanel `json:"panels"`
}

// MostPanels is how many variants an incident shows.
const MostPanels = 4

// An IncidentPanel is one variant's part in an incident.
type IncidentPanel struct {
	Variant  string       `json:"variant"`
	Timeline sim.Timeline `json:"timeline"`
	// Shortfall is its worst in the window, or nil.
	Shortfall *sim.Shortfall `json:"shortfall,omitempty"`
}

// dateOf returns that of a time in a run.
func dateOf(v *scenarios.Variant, at engine.Seconds) string {
	return v.Start.Add(time.Duration(at) * time.Second).Format(time.RFC3339)
}

// worstShortfall returns the largest of a service within the timeline's window, or nil.
func worstShortfall(told *sim.Story, service int) (worst *sim.Shortfall) {
	window, all := told.Timeline.Window, told.Timeline.Services[service].Shortfalls
	for i, s := range all {
		if s.Span[0] < window[1] && s.Span[1] > window[0] && (worst == nil || s.Unserved > worst.Unserved) {
			worst = &all[i]
		}
	}
	return worst
}

// leastServed returns the service of which a run serves the least share. There must be one.
func leastServed(told *sim.Story) (least int) {
	for i, values := range told.Result.Services {
		if values[0] < told.Result.Services[least][0] || math.IsNaN(told.Result.Services[least][0]) {
			least = i
		}
	}
	return least
}

// dateHarm fills in when the worst run of a variant falls short, if it does.
func dateHarm(ctx context.Context, seed int64, of *scenarios.Variant, v *Variant) error {
	if v.Harm == nil || v.Harm.Runs.Mean == 0 {
		return nil
	}
	told, err := sim.Tell(ctx, new(sim.Compiler).Compile(of), seed, v.WorstRun, sim.Telling{})
	if err != nil {
		return err
	}
	if worst := worstShortfall(told, leastServed(told)); worst != nil {
		v.Harm.When = dateOf(of, worst.Span[0])
	}
	return nil
}

// IncidentOf returns that of the worst run of one of some variants, or nil if nothing goes wrong in it.
func IncidentOf(ctx context.Context, seed int64, all []*scenarios.Variant, of *scenarios.Variant, run int) (*Incident, error) {
	var compiler sim.Compiler
	told, err := sim.Tell(ctx, compiler.Compile(of), seed, run, sim.Telling{})
	if err != nil {
		return nil, err
	}
	incident := &Incident{Run: run}
	var worst sim.Span
	for _, t := range told.Timeline.Troubles {
		if t.Span[1]-t.Span[0] > worst[1]-worst[0] {
			worst = t.Span
		}
	}
	if of.Services != nil {
		incident.Service = of.Services[leastServed(told)].Name
		if s := worstShortfall(told, leastServed(told)); s != nil {
			worst = s.Span
		}
	}
	if worst == (sim.Span{}) {
		return nil, nil
	}
	window := around(worst, of.Duration)
	incident.Start = dateOf(of, window[0])
	for _, v := range all {
		if told, err = sim.Tell(ctx, compiler.Compile(v), seed, run, sim.Telling{Zoom: window}); err != nil {
			return nil, err
		}
		panel := IncidentPanel{Variant: v.Name, Timeline: told.Timeline}
		panel.Timeline.Services, panel.Timeline.Observed = nil, nil
		if at := slices.IndexFunc(v.Services, func(s scenarios.Service) bool { return s.Name == incident.Service }); at >= 0 {
			panel.Timeline.Services, panel.Shortfall = told.Timeline.Services[at:at+1], worstShortfall(told, at)
		}
		incident.Panels = append(incident.Panels, panel)
	}
	return incident, nil
}

// around returns a window that shows a span with what leads up to it, of at most three days.
func around(s sim.Span, duration engine.Seconds) sim.Span {
	length := min(s[1]-s[0], 2*engine.Day)
	margin := min(max(length/3, engine.Hour), engine.Day/2)
	return sim.Span{max(0, s[0]-margin), min(duration, s[0]+length+margin)}
}

// addIncident zooms in on the worst run of whichever of the first few designs fares worst.
func addIncident(ctx context.Context, p *plan, s *Scenario) (err error) {
	reference := slices.IndexFunc(s.Variants, func(v *Variant) bool { return v.Name == s.Reference().Variants[0] })
	worst := reference
	lowest := func(c int) float64 { return s.Variants[c].Metrics[metric.DemandServed.String()].Min }
	for c := range s.Variants {
		if lowest(c) < lowest(worst) {
			worst = c
		}
	}
	// The two are shown in the same world.
	for _, d := range s.Designs {
		if world := slices.Index(d.Variants, s.Variants[worst].Name); world >= 0 && d != s.Reference() && len(d.Variants) == len(s.Reference().Variants) {
			reference = slices.Index(s.Variants, s.Variant(s.Reference().Variants[world]))
		}
	}
	shown := []int{reference, worst}
	for c := 0; c < len(s.Variants) && s.Sweep == nil; c++ {
		if !slices.Contains(shown, c) && len(shown) < MostPanels+branchless.OneIf(reference == worst) {
			shown = append(shown, c)
		}
	}
	slices.Sort(shown)
	shown = slices.Compact(shown)
	for i := 0; i < len(shown) && err == nil; i++ {
		err = dateHarm(ctx, p.Seed, p.Variants[shown[i]], s.Variants[shown[i]])
	}
	if err == nil && p.options.Timelines {
		s.Incident, err = IncidentOf(ctx, p.Seed, pick(p.Variants, shown), p.Variants[worst], s.Variants[worst].WorstRun)
	}
	return err
}
