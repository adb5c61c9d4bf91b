package study

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// Options say how a study is run, and how much of it is kept.
type Options struct {
	// Jobs is the number of runs played at once; 0 means one for each core.
	Jobs int
	// CheckAssumptions repeats the study with each assumption flipped in turn.
	CheckAssumptions bool
	// QuickCheck does so for scenarios without a sweep, with fewer runs where no bound needs them.
	QuickCheck bool
	// KeepRuns fills Variant.Values, and Timelines fills Variant.Timelines.
	KeepRuns, Timelines bool
	// Confidence, if set, is that of the intervals, in place of 0.95.
	Confidence float64
	// Progress, if set, is told of runs as they finish, from any goroutine.
	Progress func(runs int)
}

// Player returns one for the runs of s.
func (o *Options) Player(s *scenarios.Scenario) trials.Player {
	cores := runtime.GOMAXPROCS(0)
	jobs := min(o.Jobs, 4*cores) // more would only take memory
	if jobs < 1 {
		jobs = cores
	}
	return trials.Player{Seed: s.Seed, Jobs: jobs, Progress: o.Progress}
}

// Run studies the scenarios. Its error is that of ctx, or a
// [scenarios.Problems] if a study is too large or an expectation's metric
// turns out to have nothing to measure.
func Run(ctx context.Context, options Options, all ...*scenarios.Scenario) (*Results, error) {
	plans, err := newPlans(all, options)
	if err != nil {
		return nil, err
	}
	return conclude(ctx, plans, func(i int) ([]*trials.Sample, error) { return plans[i].play(ctx, wholeStudy) })
}

// RunOne is Run for a single scenario.
func RunOne(ctx context.Context, options Options, s *scenarios.Scenario) (*Scenario, error) {
	results, err := Run(ctx, options, s)
	if err != nil {
		return nil, err
	}
	return results.Scenarios[0], nil
}

// Each returns the Results of studying some scenarios, or their plans, one at a time.
func Each[S any](all []S, study func(S) (*Scenario, error)) (*Results, error) {
	results := &Results{Format: Format, Version: Version()}
	for _, s := range all {
		result, err := study(s)
		if err != nil {
			return nil, err
		}
		results.Scenarios = append(results.Scenarios, result)
	}
	return results, nil
}

// conclude turns the samples of each plan into Results.
func conclude(ctx context.Context, plans []*plan, samplesOf func(plan int) ([]*trials.Sample, error)) (*Results, error) {
	return Each(plans, func(p *plan) (*Scenario, error) {
		samples, err := samplesOf(slices.Index(plans, p))
		if err != nil {
			return nil, err
		}
		return p.conclude(ctx, samples)
	})
}

// Size returns the number of runs that Run would play.
func Size(options Options, all ...*scenarios.Scenario) (runs int, err error) {
	plans, err := newPlans(all, options)
	for _, p := range plans {
		runs += p.size()
	}
	return runs, err
}

// version is set by the linker in a release build.
var version string

// Version returns the version of zonesim that is running.
func Version() string {
	const module = "github.com/zonesim/zonesim"
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(slices.Clone(info.Deps), &info.Main) {
			if m.Path == module && m.Version != "(devel)" {
				built = m.Version
			}
		}
	}
	return cmp.Or(version, built, "dev")
}
