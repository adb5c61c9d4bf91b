package study

import (
	"context"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// planAssumptions finds out which switches matter, and adds the cases that check them.
func (p *plan) planAssumptions() {
	p.flipped = make([][]int, len(scenarios.Switches))
	for i, s := range scenarios.Switches {
		first := p.Variants[0].Assume
		a := Assumption{Key: s.Key, Value: s.Value(first), Meaning: s.Doc, Status: Unchecked}
		switch {
		case !slices.ContainsFunc(p.Variants, s.Reaches):
			a.Status = Unreachable
		case slices.ContainsFunc(p.Variants, func(v *scenarios.Variant) bool { return s.Value(v.Assume) != a.Value }):
			a.Status = Varied
		case p.options.CheckAssumptions:
			s.Flip(&first)
			a.FlippedTo, p.flipped[i] = s.Value(first), p.addFlipped(s)
		}
		p.assumptions = append(p.assumptions, a)
	}
}

// addFlipped returns the case of each variant under a flipped switch. A variant
// that the switch cannot reach is its own case, and is not run again.
func (p *plan) addFlipped(s scenarios.Switch) (cases []int) {
	for c, v := range p.Variants {
		if s.Reaches(v) {
			flipped := *v
			s.Flip(&flipped.Assume)
			c, p.cases = len(p.cases), append(p.cases, &flipped)
		}
		cases = append(cases, c)
	}
	return cases
}

// checkAssumptions compares the verdicts of s with those under each flipped switch.
func (p *plan) checkAssumptions(ctx context.Context, s *Scenario, cases []*Variant) ([]Assumption, error) {
	assumptions := slices.Clone(p.assumptions)
	for i, flipped := range p.flipped {
		if flipped == nil {
			continue
		}
		other := &Scenario{}
		for _, c := range flipped {
			other.Variants = append(other.Variants, cases[c])
		}
		var err error
		if other.Comparisons, err = p.compare(ctx, other.Variants); err != nil {
			return nil, err
		}
		assumptions[i].contrast(s, other)
	}
	return assumptions, nil
}

func (a *Assumption) contrast(s, flipped *Scenario) {
	after := map[VerdictChange]Verdict{}
	for _, v := range flipped.verdicts() {
		after[VerdictChange{Variant: v.Variant, Metric: v.Metric, Bound: v.Bound}] = v.From
	}
	a.Status = Holds
	for _, v := range s.verdicts() {
		a.Verdicts++
		if v.To = after[VerdictChange{Variant: v.Variant, Metric: v.Metric, Bound: v.Bound}]; v.To != v.From && v.To != "" {
			a.Status, a.Changes = Flips, append(a.Changes, v)
		}
	}
	for i, v := range s.Variants {
		for _, id := range []metric.ID{metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare} {
			from, had := v.Metric(id)
			to, has := flipped.Variants[i].Metric(id)
			if had && has && !engine.Equal(from.Mean, to.Mean) && (a.Effect == nil || math.Abs(to.Mean-from.Mean) > math.Abs(a.Effect.To-a.Effect.From)) {
				a.Effect = &Effect{v.Name, id.String(), from.Mean, to.Mean}
			}
		}
	}
}

// verdicts lists those of the expectations and then of the comparisons, each as From.
func (s *Scenario) verdicts() (all []VerdictChange) {
	for _, v := range s.Variants {
		for _, e := range v.Expectations {
			all = append(all, VerdictChange{Variant: v.Name, Metric: e.Metric, Bound: e.Bound, From: e.Verdict})
		}
	}
	for _, c := range s.Comparisons {
		all = append(all, VerdictChange{Variant: c.Variant, Metric: c.Metric, From: c.Verdict})
	}
	return all
}
