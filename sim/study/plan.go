package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A plan is all the runs of one scenario.
type plan struct {
	*scenarios.Scenario
	options Options
	player  trials.Player
	// cases holds the variants, and then those with an assumption flipped, which get checkRuns each.
	cases       []*scenarios.Variant
	checkRuns   int
	assumptions []Assumption
	// flipped gives, for each assumption that is checked, the case of each variant.
	flipped [][]int
}

func newPlans(all []*scenarios.Scenario, options Options) (plans []*plan, err error) {
	kept := 0
	for _, s := range all {
		p := newPlan(s, options)
		if err := s.CheckSize(len(p.cases)); err != nil && options.CheckAssumptions {
			return nil, err
		}
		if p.size() > scenarios.MaxRuns {
			options.QuickCheck = false // nobody asked for it
			p = newPlan(s, options)
		}
		if err := s.CheckSize(len(s.Variants)); err != nil {
			return nil, err
		}
		kept += p.size()
		if kept > scenarios.MaxRuns && options.KeepRuns {
			return nil, scenarios.Problems{{File: s.Source.Path, Help: "run fewer scenarios at once, or use fewer --runs",
				Message: fmt.Sprintf("with this scenario there are %d runs to keep, and the limit is 3 million", kept)}}
		}
		plans = append(plans, p)
	}
	return plans, nil
}

func newPlan(s *scenarios.Scenario, options Options) *plan {
	options.QuickCheck = options.QuickCheck && !options.CheckAssumptions && s.Sweep == nil
	p := &plan{Scenario: s, options: options, player: options.Player(s), cases: slices.Clone(s.Variants), checkRuns: s.Runs}
	p.planAssumptions()
	return p
}

func (p *plan) size() int { return p.Runs*len(p.Variants) + p.checkRuns*(len(p.cases)-len(p.Variants)) }

// runsOf returns the runs of one case that fall to a part. Runs are dealt out
// in the order of run and then case, so that a run's cases mostly stay together
// and a sweep with a single run still splits.
func (p *plan) runsOf(part Part, c int) (from, to int) {
	runs, cases := p.Runs, len(p.cases)
	if c >= len(p.Variants) {
		runs = p.checkRuns
	}
	boundary := func(i int) int { return (runs*cases*i/part.Count - c + cases - 1) / cases }
	return boundary(part.Index - 1), boundary(part.Index)
}

// play runs a part of the plan, and returns a sample for each case.
func (p *plan) play(ctx context.Context, part Part) ([]*trials.Sample, error) {
	requests := make([]trials.Request, len(p.cases))
	for c, v := range p.cases {
		from, to := p.runsOf(part, c)
		requests[c] = trials.Request{Variant: v, From: from, To: to, SkewPeriods: skewPeriods(p, c)}
	}
	return p.player.Play(ctx, requests)
}
