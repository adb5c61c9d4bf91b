package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

const (
	// maxTimelines is the most variants that one chart can tell apart.
	maxTimelines = 12
	bandPeriods  = 168
)

// skewPeriods returns the periods in a case's band, or 0 if it gets no
// timelines. In a large sweep, only the first combination does.
func skewPeriods(p *plan, c int) int {
	if !p.options.Timelines || c >= min(maxTimelines, len(p.Variants)) ||
		len(p.Variants) > maxTimelines && p.Variants[c].Combination != p.Variants[0].Combination {
		return 0
	}
	v := p.Variants[c]
	if v.Duration > 2*engine.Week {
		return min(bandPeriods/2, int(v.Duration/engine.Day)) // so that no day's swing shows
	}
	return min(bandPeriods, int((v.Duration+v.Tick-1)/v.Tick))
}

// addTimelines fills in those of the variants that get any.
func addTimelines(ctx context.Context, p *plan, variants []*Variant, samples []*trials.Sample) error {
	var timed []int
	largest := 0
	for c := range variants {
		if skewPeriods(p, c) > 0 {
			footprint := sim.FootprintOf(p.cases[c])
			timed, largest = append(timed, c), max(largest, footprint.Model+2*footprint.Runner)
		}
	}
	return each(ctx, p.player.Workers(0, largest), len(timed), func(i int) (err error) {
		variants[timed[i]].Timelines, err = timelines(ctx, p.cases[timed[i]], p.Seed, samples[timed[i]])
		return err
	})
}

// timelines plays the typical and the worst run again, so that the Monte Carlo
// itself need keep none.
func timelines(ctx context.Context, v *scenarios.Variant, seed int64, s *trials.Sample) (*Timelines, error) {
	at := s.Totals.SkewPercentiles
	t := &Timelines{TypicalRun: typicalRun(s) + 1, Skew: Band{at(5), at(50), at(95)}}
	model := new(sim.Compiler).Compile(v)
	typical, err := sim.Tell(ctx, model, seed, t.TypicalRun, sim.Telling{})
	if err != nil {
		return nil, err
	}
	worst, err := sim.Tell(ctx, model, seed, worstRun(s)+1, sim.Telling{})
	if err != nil {
		return nil, err
	}
	t.Typical, t.Worst = typical.Timeline, worst.Timeline
	t.Typical.Troubles, t.Worst.Troubles = nil, nil
	return t, nil
}

// worstFirst orders runs by the demand served, then the instances failed, then the skew.
func worstFirst(c *Columns, a, b int) int {
	order := 0
	if served := c[metric.DemandServed]; served != nil {
		order = cmp.Compare(served[a], served[b])
	}
	return cmp.Or(order, cmp.Compare(c[metric.Failed][b], c[metric.Failed][a]), cmp.Compare(c[metric.SkewMean][b], c[metric.SkewMean][a]), a-b)
}

func worstRun(s *trials.Sample) (worst int) {
	for run := range s.To - s.From {
		if worstFirst(&s.Columns, run, worst) < 0 {
			worst = run
		}
	}
	return worst
}

// typicalRun returns the run that is nearest the middle in whichever of the headline metrics it is furthest from it.
func typicalRun(s *trials.Sample) int {
	distances := make([]float64, s.To-s.From)
	for _, id := range append([]metric.ID{metric.DemandServedMin, metric.SkewMean, metric.InstanceHours}, headline...) {
		sample := &stats.Sample{Values: s.Columns[id], Weights: s.Weights}
		if _, measured := sample.Mean(); !measured {
			continue
		}
		shares := sample.Distribution().SharesAround()
		for run, value := range sample.Values {
			if below, above := shares(value); !math.IsNaN(value) {
				distances[run] = max(distances[run], below-0.5, above-0.5)
			}
		}
	}
	return slices.Index(distances, slices.Min(distances))
}

// WorstRun asks Explain for the worst of a scenario's runs.
const WorstRun = -1

// An Explanation is one run of one variant, decision by decision.
type Explanation struct {
	*sim.Story
	Scenario string
	Seed     int64
	Run      int
	Warnings []string
}

// Explain tells one run, numbered from 1, of the first variant of s. It is the
// very run that [Run] counts under that number.
func Explain(ctx context.Context, options Options, s *scenarios.Scenario, run int) (*Explanation, error) {
	v := s.Variants[0]
	if run == WorstRun {
		player := options.Player(s)
		samples, err := player.Play(ctx, []trials.Request{{Variant: v, To: s.Runs}})
		if err != nil {
			return nil, err
		}
		run = worstRun(samples[0]) + 1
	}
	story, err := sim.Tell(ctx, new(sim.Compiler).Compile(v), s.Seed, run, sim.Telling{Log: true})
	if err != nil {
		return nil, err
	}
	return &Explanation{story, s.Name, s.Seed, run, s.Warnings.Briefs()}, nil
}
