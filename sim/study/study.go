package study

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
)

// Options say how a study is run, and how much of it is kept.
type Options struct {
	// Jobs is the number of runs played at once; 0 means one for each core.
	Jobs int
	// CheckAssumptions repeats the study with each assumption flipped in turn.
	CheckAssumptions bool
	// KeepRuns fills Variant.Values, and Timelines fills Variant.Timelines.
	KeepRuns, Timelines bool
	// Progress, if set, is told of runs as they finish, from any goroutine.
	Progress func(runs int)
}

func (o *Options) jobs() int {
	cores := runtime.GOMAXPROCS(0)
	if o.Jobs < 1 {
		return cores
	}
	return min(o.Jobs, 4*cores) // more would only take memory
}

// Run studies the scenarios. Its error is that of ctx, or a
// [scenarios.Problems] if a study is too large or an expectation's metric
// turns out to have nothing to measure.
func Run(ctx context.Context, options Options, all ...*scenarios.Scenario) (*Results, error) {
	plans, err := newPlans(all, options)
	if err != nil {
		return nil, err
	}
	return conclude(ctx, plans, func(i int) ([]*sample, error) { return plans[i].play(ctx, wholeStudy) })
}

// conclude turns the samples of each plan into Results, one plan at a time.
func conclude(ctx context.Context, plans []*plan, samplesOf func(plan int) ([]*sample, error)) (*Results, error) {
	results := &Results{Format: Format, Version: Version()}
	for i, p := range plans {
		samples, err := samplesOf(i)
		if err != nil {
			return nil, err
		}
		result, err := p.conclude(ctx, samples)
		if err != nil {
			return nil, err
		}
		results.Scenarios = append(results.Scenarios, result)
	}
	return results, nil
}

// Size returns the number of runs that Run would play.
func Size(options Options, all ...*scenarios.Scenario) (runs int, err error) {
	plans, err := newPlans(all, options)
	for _, p := range plans {
		runs += p.Runs * len(p.cases)
	}
	return runs, err
}

// A plan is all the runs of one scenario.
type plan struct {
	*scenarios.Scenario
	options Options
	// cases holds the variants, and then those with an assumption flipped.
	cases       []*scenarios.Variant
	assumptions []Assumption
	// flipped gives, for each assumption that is checked, the case of each variant.
	flipped [][]int
}

func newPlans(all []*scenarios.Scenario, options Options) ([]*plan, error) {
	var plans []*plan
	for _, s := range all {
		p := &plan{Scenario: s, options: options, cases: slices.Clone(s.Variants)}
		p.planAssumptions()
		if err := s.CheckSize(len(p.cases)); err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	return plans, nil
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
