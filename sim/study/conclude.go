package study

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// conclude turns the samples of all cases into the scenario's result.
func (p *plan) conclude(ctx context.Context, samples []*sample) (*Scenario, error) {
	variants := make([]*Variant, len(p.cases))
	if err := p.each(ctx, len(p.cases), func(c int) (err error) {
		variants[c] = summarize(p.cases[c], samples[c])
		if p.skewPeriods(c) > 0 {
			variants[c].Timelines, err = p.timelines(ctx, c, samples[c])
		}
		return err
	}); err != nil {
		return nil, err
	}
	options := p.Options
	options.Runs, options.Seed = p.Runs, &p.Seed
	s := &Scenario{
		Name: p.Name, Description: p.Description, Seed: p.Seed, Runs: p.Runs, Duration: p.Variants[0].Duration,
		Compare: options.Compare, Changes: p.Changes, Sweep: p.Sweep, Variants: slices.Clip(variants[:len(p.Variants)]),
		Source: &Source{p.Source.Path, string(p.Source.Text), options, p.options.CheckAssumptions},
	}
	if err := p.checkMeasured(s.Variants); err != nil {
		return nil, err
	}
	s.findCheapest()
	var err error
	if s.Comparisons, err = p.compare(ctx, s.Variants); err != nil {
		return nil, err
	}
	if s.Assumptions, err = p.checkAssumptions(ctx, s, variants); err != nil {
		return nil, err
	}
	for _, v := range s.Variants {
		if !p.options.KeepRuns {
			v.Values = Columns{}
		}
	}
	return s, nil
}

// each calls do with 0 to n-1, on all cores.
func (p *plan) each(ctx context.Context, n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(p.options.jobs())
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { return do(i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func summarize(v *scenarios.Variant, s *sample) *Variant {
	result := &Variant{
		Name: v.Name, Base: v.Base, Combination: v.Combination, Sweep: v.Swept, Exact: !v.Random(),
		Metrics: map[string]Summary{}, Expectations: []Expectation{}, Constrained: s.Totals.Constrained,
		Rebalance: v.AnyConfig(func(c *scenarios.Config) bool { return c.Policy.Rebalance }),
		Autoscale: v.AnyConfig(func(c *scenarios.Config) bool { return c.Autoscale != nil }),
		WorstRun:  s.Columns.worstRun() + 1, Values: s.Columns,
	}
	var buffer []float64
	for id := range metric.Count {
		x := result.series(id)
		summary, sorted, measured := x.summarize(buffer)
		if buffer = sorted; measured {
			result.Metrics[id.String()] = summary
		}
		for i := range v.Expect {
			if v.Expect[i].Metric == id {
				result.Expectations = append(result.Expectations, x.judge(&v.Expect[i], summary, sorted))
			}
		}
	}
	for _, failed := range s.Columns[metric.Failed] {
		if failed > 0 {
			result.RunsWithFailures++
		}
	}
	result.average(v, &s.Totals, float64(s.To))
	return result
}

// average fills in the means that come from totals.
func (result *Variant) average(v *scenarios.Variant, t *totals, runs float64) {
	result.FailedByReason, result.BalancerWait = map[string]float64{}, map[string]float64{}
	for reason, n := range t.Failed {
		if n > 0 {
			result.FailedByReason[engine.Reason(reason).String()] = float64(n) / runs
		}
	}
	for reason, waited := range t.Waited {
		if waited > 0 {
			result.BalancerWait[engine.Wait(reason).String()] = waited.Hours() / runs
		}
	}
	result.FirstFleetFailed = float64(t.FirstFleetFailed) / runs
	result.Final = map[string]map[string]float64{}
	lists := append(v.ZoneNames(v.AllZones()), "regional")
	for i, set := range v.Sets {
		result.Final[set.Name] = map[string]float64{}
		for l, name := range lists {
			result.Final[set.Name][name] = float64(t.Final[i*len(lists)+l]) / runs
		}
	}
}

// compare sets each variant against the first of its sweep combination, or, if
// combinations have only one variant each, against the very first.
func (p *plan) compare(ctx context.Context, variants []*Variant) ([]Comparison, error) {
	several := slices.ContainsFunc(variants, func(v *Variant) bool { return v.Base != variants[0].Base })
	baselines := make([]*Variant, len(variants))
	for i, v := range variants {
		if baselines[i] = v; i > 0 && (!several || variants[i-1].Combination == v.Combination) {
			baselines[i] = baselines[i-1]
		}
	}
	byVariant := make([][]Comparison, len(variants))
	err := p.each(ctx, len(variants), func(i int) error {
		for id := metric.ID(0); id < metric.Count && baselines[i] != variants[i]; id++ {
			if difference, verdict, measured := variants[i].series(id).difference(baselines[i].series(id)); measured {
				byVariant[i] = append(byVariant[i], Comparison{variants[i].Name, baselines[i].Name, id.String(), difference, verdict})
			}
		}
		return nil
	})
	return append([]Comparison{}, slices.Concat(byVariant...)...), err
}
