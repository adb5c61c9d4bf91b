package study

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// conclude turns the samples of all cases into the scenario's result.
func (p *plan) conclude(ctx context.Context, samples []*trials.Sample) (*Scenario, error) {
	cases, err := p.summarizeAll(ctx, samples)
	if err != nil {
		return nil, err
	}
	s := &Scenario{
		Name: p.Name, Description: p.Description, Seed: p.Seed, Runs: p.Runs, Duration: p.Variants[0].Duration,
		Compare: p.Options.Compare, Changes: p.Changes, Sweep: p.Sweep, Variants: slices.Clip(cases[:len(p.Variants)]), Warnings: p.Warnings.Briefs(),
		Start: dateOf(p.Variants[0], 0), Caveats: p.Caveats, World: worldOf(p.Variants), Source: SourceOf(p.Scenario),
	}
	s.Source.CheckAssumptions, s.Source.QuickCheck = p.options.CheckAssumptions, p.options.QuickCheck
	if err := checkMeasured(p, s.Variants); err != nil {
		return nil, err
	}
	for i, v := range s.Variants {
		v.average(p.Variants[i], &samples[i].Totals)
	}
	if err := addTimelines(ctx, p, s.Variants, samples); err != nil {
		return nil, err
	}
	if s.Comparisons, err = compare(ctx, p, s.Variants); err != nil {
		return nil, err
	}
	p.decide(s, cases)
	if err := addIncident(ctx, p, s); err != nil {
		return nil, err
	}
	if s.Assumptions, err = p.checkAssumptions(ctx, s, cases, samples); err != nil {
		return nil, err
	}
	for _, v := range s.Variants {
		v.KeepRuns(p.options.KeepRuns)
	}
	return s, nil
}

// summarizeAll returns the result of each of the first so many cases as there are samples.
func (p *plan) summarizeAll(ctx context.Context, samples []*trials.Sample) ([]*Variant, error) {
	cases := make([]*Variant, len(samples))
	if err := each(ctx, p.player.Jobs, len(samples), func(c int) error {
		cases[c] = summarize(p.cases[c], samples[c], p.options.Confidence)
		return nil
	}); err != nil {
		return nil, err
	}
	passTheNoWorse(p.cases, cases)
	return cases, nil
}

func (p *plan) decide(s *Scenario, cases []*Variant) {
	var flips []flip
	if p.isGated() {
		for i, a := range p.assumptions {
			if p.flipped[i] != nil {
				flips = append(flips, flip{a.Key + " = " + a.FlippedTo, pick(cases, p.flipped[i])})
			}
		}
	}
	c := newContest(s, s.Variants, flips, p.asks)
	s.Decision = c.decide()
	s.Unguarded = p.HadExpectations && !p.isGated()
	s.WorldsDiffer = slices.ContainsFunc(c.contenders, func(x *contender) bool { return !p.Variants[x.first].SameWorld(p.Variants[0]) })
}

func (p *plan) isGated() bool {
	return slices.ContainsFunc(p.Variants, func(v *scenarios.Variant) bool { return len(v.Expect) > 0 })
}

func (p *plan) asks(variant int) string { return p.Variants[variant].Asks() }

func pick[T any](all []T, positions []int) (picked []T) {
	for _, at := range positions {
		picked = append(picked, all[at])
	}
	return picked
}

// each calls do with 0 to n-1, so many at a time.
func each(ctx context.Context, jobs, n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(jobs)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { return do(i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
