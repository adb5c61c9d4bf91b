package study

import (
	"context"
	"maps"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// sample returns one metric of v, run by run.
func (v *Variant) sample(id metric.ID) *stats.Sample {
	s := v.Values.Of(id, v.Weights)
	s.Confidence = stats.Confidence(v.Confidence)
	return s
}

// most returns the highest value of a metric, if it has one. The lowest is always 0.
func most(id metric.ID) Bound {
	if metric.Table[id].Unit == metric.Share {
		return 1
	}
	return stats.Unknown
}

// Summarize gives a variant all the runs of s, and returns what they show.
func Summarize(ctx context.Context, options Options, s *scenarios.Scenario, g *trials.Growing) (*Variant, error) {
	player := options.Player(s)
	if _, err := player.Grow(ctx, s.Runs, g); err != nil {
		return nil, err
	}
	v := summarize(g.Variant, g.Sample, options.Confidence)
	v.average(g.Variant, &g.Totals)
	return v, dateHarm(ctx, s.Seed, g.Variant, v)
}

// summarize returns what the runs of a sample say of each metric and each expectation.
func summarize(v *scenarios.Variant, s *trials.Sample, confidence float64) *Variant {
	result := &Variant{
		Name: v.Name, Base: v.Base, Combination: v.Combination, Sweep: v.Swept, Exact: !v.Random(), Confidence: confidence, Today: v.IsToday, Description: v.Summary,
		Metrics: map[string]Summary{}, Expectations: make([]Expectation, len(v.Expect)),
		Strict:       v.AnyConfig(func(c *scenarios.Config) bool { return c.Policy.Strict }),
		Rebalance:    v.AnyConfig(func(c *scenarios.Config) bool { return c.Policy.Rebalance }),
		Autoscale:    v.AnyConfig(func(c *scenarios.Config) bool { return c.Autoscale != nil }),
		PartlyPriced: v.CanMeasure(metric.Cost) && v.LacksPrice(),
		Values:       s.Columns, Weights: s.Weights, Weighted: s.Weights != nil, WorstRun: worstRun(s) + 1,
	}
	result.Placeholder, result.PlaceholderEvictions, result.Services = v.HasPlaceholder(), v.HasPlaceholderEvictions(), map[string]*Service{}
	result.measureAll(v, "", result.Expectations)
	result.Harm, result.Build, result.Overrides = harmOf(result), scenarios.BuildOf(v), v.Overrides
	for i, service := range v.Services {
		own := &Service{Metrics: map[string]Summary{}, Values: s.OfService(i)}
		result.Services[service.Name] = own
		result.within(service.Name).measureAll(v, service.Name, result.Expectations)
	}
	for _, failed := range s.Columns[metric.Failed] {
		if failed > 0 {
			result.RunsWithFailures++
		}
	}
	return result
}

// within returns v as one of its services sees it, or with none named, v itself.
func (v *Variant) within(service string) *Variant {
	own := v.Services[service]
	if own == nil {
		return v
	}
	return &Variant{Name: v.Name, Exact: v.Exact, Confidence: v.Confidence, Weights: v.Weights, Metrics: own.Metrics, Values: own.Values}
}

// measureAll fills in the summary of each metric, and judges those of the expectations that are on a service, or on none.
func (v *Variant) measureAll(of *scenarios.Variant, service string, judged []Expectation) {
	unseenLoss := of.UnseenLoss()
	for id := range metric.Count {
		spread := v.measure(id, of.Duration, unseenLoss)
		for i, e := range of.Expect {
			if e.Metric == id && e.Service == service {
				judged[i] = v.judge(&e, spread)
			}
		}
	}
}

// KeepRuns forgets the values of the runs unless they are to be kept, and the services that had no demand.
func (v *Variant) KeepRuns(keep bool) {
	if !keep {
		v.Values, v.Weights = Columns{}, nil
	}
	maps.DeleteFunc(v.Services, func(_ string, s *Service) bool { return len(s.Metrics) == 0 })
	for _, s := range v.Services {
		if !keep || len(v.Services) == 1 {
			s.Values = Columns{}
		}
	}
}

// measure fills in the summary of a metric. It returns how its runs are spread, or nil if none measured it.
func (v *Variant) measure(id metric.ID, duration, unseenLoss engine.Seconds) *stats.Distribution {
	sample := v.sample(id)
	mean, measured := sample.Mean()
	if !measured {
		return nil
	}
	spread := sample.Distribution()
	at := spread.Percentile
	s := Summary{Interval: stats.Exactly(mean.Value), Min: mean.Min, P5: at(5), P25: at(25), P50: at(50), P75: at(75), P95: at(95), Max: mean.Max}
	if !v.Exact {
		s.Interval = mean.Interval(id.Unseen(mean.Min, mean.Max, duration, unseenLoss)).Within(0, most(id))
	}
	v.Metrics[id.String()] = s
	return spread
}

// average fills in the means that come from totals.
func (v *Variant) average(of *scenarios.Variant, t *trials.Totals) {
	v.Constrained, v.FirstFleetFailed, v.Usage = t.Constrained, t.Mean(t.FirstFleetFailed), t.Usage(of)
	v.FailedByReason, v.BalancerWait, v.EndsEmpty = map[string]float64{}, map[string]float64{}, map[string]float64{}
	keep := func(means map[string]float64, name string, mean float64) {
		if mean > 0 {
			means[name] = mean
		}
	}
	for reason, sum := range t.Failed {
		keep(v.FailedByReason, engine.Reason(reason).String(), t.Mean(sum))
	}
	for reason, sum := range t.Waited {
		keep(v.BalancerWait, engine.Wait(reason).String(), t.Mean(sum)/float64(engine.Hour))
	}
	v.Final = map[string]map[string]float64{}
	lists := append(of.ZoneNames(of.AllZones()), "regional")
	for i, set := range of.Sets {
		keep(v.EndsEmpty, set.Name, t.Mean(t.EndsEmpty[i]))
		v.Final[set.Name] = map[string]float64{}
		for l, name := range lists {
			v.Final[set.Name][name] = t.Mean(t.Final[i*len(lists)+l])
		}
	}
}
