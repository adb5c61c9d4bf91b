package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
)

const (
	// maxTimelines is the most variants that one chart can tell apart.
	maxTimelines = 12
	bandPeriods  = 168
)

// skewPeriods returns the periods in a case's band, or 0 if it gets no
// timelines. In a large sweep, only the first combination does.
func (p *plan) skewPeriods(c int) int {
	if !p.options.Timelines || c >= min(maxTimelines, len(p.Variants)) ||
		len(p.Variants) > maxTimelines && p.Variants[c].Combination != p.Variants[0].Combination {
		return 0
	}
	v := p.Variants[c]
	return min(bandPeriods, int((v.Duration+v.Tick-1)/v.Tick))
}

// timelines plays the typical and the worst run again, so that the Monte Carlo
// itself need keep none.
func (p *plan) timelines(ctx context.Context, c int, s *sample) (*Timelines, error) {
	t := &Timelines{TypicalRun: s.Columns.typicalRun() + 1}
	for _, h := range s.Totals.Skew {
		t.Skew.P5 = append(t.Skew.P5, h.percentile(5, p.Runs))
		t.Skew.P50 = append(t.Skew.P50, h.percentile(50, p.Runs))
		t.Skew.P95 = append(t.Skew.P95, h.percentile(95, p.Runs))
	}
	model := new(sim.Compiler).Compile(p.cases[c])
	typical, err := sim.Tell(ctx, model, p.Seed, t.TypicalRun, false)
	if err != nil {
		return nil, err
	}
	worst, err := sim.Tell(ctx, model, p.Seed, s.Columns.worstRun()+1, false)
	if err != nil {
		return nil, err
	}
	t.Typical, t.Worst = typical.Timeline, worst.Timeline
	return t, nil
}

// worstFirst orders runs by the demand served, then the instances failed, then the skew.
func (c *Columns) worstFirst(a, b int) int {
	order := 0
	if served := c[metric.DemandServed]; served != nil {
		order = cmp.Compare(served[a], served[b])
	}
	return cmp.Or(order, cmp.Compare(c[metric.Failed][b], c[metric.Failed][a]), cmp.Compare(c[metric.SkewMean][b], c[metric.SkewMean][a]), a-b)
}

func (c *Columns) worstRun() (worst int) {
	for run := range c[metric.Failed] {
		if c.worstFirst(run, worst) < 0 {
			worst = run
		}
	}
	return worst
}

// typicalRun returns the run in the middle of that order.
func (c *Columns) typicalRun() int {
	runs := make([]int, len(c[metric.Failed]))
	for run := range runs {
		runs[run] = run
	}
	slices.SortFunc(runs, c.worstFirst)
	return runs[len(runs)/2]
}

// WorstRun asks Explain for the worst of a scenario's runs.
const WorstRun = -1

// An Explanation is one run of one variant, decision by decision.
type Explanation struct {
	*sim.Story
	Scenario string
	Seed     int64
	Run      int
}

// Explain tells one run, numbered from 1, of the first variant of s. It is the
// very run that [Run] counts under that number.
func Explain(ctx context.Context, options Options, s *scenarios.Scenario, run int) (*Explanation, error) {
	v := s.Variants[0]
	if run == WorstRun {
		p := &plan{Scenario: s, options: options, cases: s.Variants[:1]}
		samples, err := p.play(ctx, wholeStudy)
		if err != nil {
			return nil, err
		}
		run = samples[0].Columns.worstRun() + 1
	}
	story, err := sim.Tell(ctx, new(sim.Compiler).Compile(v), s.Seed, run, true)
	if err != nil {
		return nil, err
	}
	return &Explanation{story, s.Name, s.Seed, run}, nil
}
