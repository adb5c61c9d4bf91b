package study

import (
	"context"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// AssumptionOf returns a switch as it stands in some variants, before it is checked.
func AssumptionOf(s scenarios.Switch, variants []*scenarios.Variant) Assumption {
	a := Assumption{Key: s.Key, Value: s.Value(variants[0].Assume), Meaning: s.Doc, Status: Unchecked}
	switch {
	case !slices.ContainsFunc(variants, s.Reaches):
		a.Status = Unreachable
	case slices.ContainsFunc(variants, func(v *scenarios.Variant) bool { return s.Value(v.Assume) != a.Value }):
		a.Status = Varied
	}
	return a
}

// planAssumptions finds out which switches matter, and adds the cases that check them.
func (p *plan) planAssumptions() {
	p.flipped = make([][]int, len(scenarios.Switches))
	for i, s := range scenarios.Switches {
		a := AssumptionOf(s, p.Variants)
		if flipped := p.Variants[0].Assume; a.Status == Unchecked && (p.options.CheckAssumptions || p.options.QuickCheck) {
			s.Flip(&flipped)
			a.FlippedTo, p.flipped[i] = s.Value(flipped), p.addFlipped(s)
		}
		p.assumptions = append(p.assumptions, a)
	}
	if flipped := len(p.cases) - len(p.Variants); p.options.QuickCheck && flipped > 0 && !p.isGated() {
		// The check takes about as long as the study. An even number keeps forced runs at half.
		const fewest = 200
		p.checkRuns = min(p.Runs, max(fewest, p.Runs*len(p.Variants)/flipped/100*100))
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
func (p *plan) checkAssumptions(ctx context.Context, s *Scenario, cases []*Variant, samples []*trials.Sample) ([]Assumption, error) {
	usual, whole := s, slices.Clone(cases)
	if p.checkRuns < p.Runs {
		// Like is compared with like, so that fewer runs do not pass for another verdict.
		var first []*trials.Sample
		for _, sample := range samples[:len(p.Variants)] {
			first = append(first, sample.First(p.checkRuns))
		}
		variants, err := p.summarizeAll(ctx, first)
		if err != nil {
			return nil, err
		}
		cases = append(variants, cases[len(variants):]...)
		if usual, err = p.retold(ctx, s, cases[:len(p.Variants)]); err != nil {
			return nil, err
		}
	}
	assumptions := slices.Clone(p.assumptions)
	for i, flipped := range p.flipped {
		if flipped == nil {
			continue
		}
		other, err := p.retold(ctx, s, pick(cases, flipped))
		if err != nil {
			return nil, err
		}
		a := &assumptions[i]
		against := usual
		a.Runs = p.checkRuns
		if a.Runs < p.Runs && inDoubt(s, usual, other) {
			if other, err = p.inFull(ctx, s, whole, flipped); err != nil {
				return nil, err
			}
			against, a.Runs = s, p.Runs
		}
		a.contrast(against, other)
		if !p.isGated() && other.Recommended != s.Recommended {
			a.Status, a.Instead = Flips, string(other.Recommended)
		}
	}
	return assumptions, nil
}

// inDoubt reports whether the first runs, as they are and flipped, leave open that all runs would flip the recommendation.
func inDoubt(s, usual, flipped *Scenario) bool {
	if usual.Recommended != s.Recommended || flipped.Recommended != s.Recommended {
		return true
	}
	chosen := slices.Index(s.Designs, s.Reference())
	for _, by := range criteriaFor(s) {
		ahead := func(in *Scenario, rival int) bool {
			return leads(in.Variants[rival], in.Variants[chosen], by.id) && by.matters(meanOf(in.Variants[rival], by.id), meanOf(in.Variants[chosen], by.id))
		}
		for rival := range s.Variants {
			if ahead(flipped, rival) && !ahead(s, rival) {
				return true
			}
		}
	}
	return false
}

// inFull retells s from all the runs of some flipped cases. Whole holds those that have had them already.
func (p *plan) inFull(ctx context.Context, s *Scenario, whole []*Variant, flipped []int) (*Scenario, error) {
	variants := pick(whole, flipped)
	for i, c := range flipped {
		if c < len(p.Variants) {
			continue
		}
		samples, err := p.player.Play(ctx, []trials.Request{{Variant: p.cases[c], To: p.Runs}})
		if err != nil {
			return nil, err
		}
		variants[i] = summarize(p.cases[c], samples[0], p.options.Confidence)
	}
	return p.retold(ctx, s, variants)
}

// retold returns the comparisons and the recommendation that s would have with other results for its variants.
func (p *plan) retold(ctx context.Context, s *Scenario, variants []*Variant) (other *Scenario, err error) {
	other = &Scenario{Variants: variants}
	if winner := newContest(s, variants, nil, p.asks).winner(); winner != nil {
		other.Recommended = DesignName(winner.Name)
	}
	other.Comparisons, err = compare(ctx, p, variants)
	return other, err
}

func (a *Assumption) contrast(s, flipped *Scenario) {
	after := map[VerdictChange]Verdict{}
	for _, v := range flipped.verdicts() {
		after[VerdictChange{Variant: v.Variant, Metric: v.Metric, Bound: v.Bound}] = v.From
	}
	a.Status = Holds
	for _, v := range s.verdicts() {
		a.Verdicts++
		v.To = after[VerdictChange{Variant: v.Variant, Metric: v.Metric, Bound: v.Bound}]
		if v.isChange() {
			a.Status, a.Changes = Flips, append(a.Changes, v)
		}
	}
	for i, v := range s.Variants {
		for _, id := range []metric.ID{metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare} {
			from, had := v.Metric(id)
			to, has := flipped.Variants[i].Metric(id)
			if had && has && !engine.Equal(from.Mean, to.Mean) && (a.Effect == nil || math.Abs(to.Mean-from.Mean) > math.Abs(a.Effect.To-a.Effect.From)) {
				a.Effect = &Effect{Variant: v.Name, Metric: id.String(), From: from.Mean, To: to.Mean}
			}
		}
	}
}

// verdicts lists those of the expectations and then of the comparisons, each as From.
func (s *Scenario) verdicts() (all []VerdictChange) {
	for _, v := range s.Variants {
		for _, e := range v.Expectations {
			all = append(all, VerdictChange{Variant: v.Name, Metric: e.Subject(), Bound: e.Bound, From: e.Verdict})
		}
	}
	for _, c := range s.Comparisons {
		all = append(all, VerdictChange{Variant: c.Variant, Metric: c.Metric, From: c.Verdict})
	}
	return all
}

// isChange leaves out a difference that comes into or goes out of resolution, which says more of the runs than of Azure.
func (c *VerdictChange) isChange() bool {
	return c.To != c.From && c.To != "" && (c.Bound != "" || c.From != Unresolved && c.To != Unresolved)
}
