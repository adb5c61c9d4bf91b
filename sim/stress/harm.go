package stress

import (
	"cmp"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A harm is the demand that a drill leaves unserved, run by run, as a share of an average hour's.
type harm struct {
	stats.Sample
	// byService sums it over the runs, and worstOf has each service's worst run.
	byService, worstOf []float64
	// upgradeFails is 1 for each run in which more upgrades fail than without the drill, and else 0.
	upgradeFails stats.Sample
}

// harmOf returns that of the first so many runs in a drill, against the same runs without it, or if
// those are nil, against flawless ones. A run's is that of its worst service.
func (c *course) harmOf(drilled, calm *trials.Growing, runs int) *harm {
	weights := drilled.First(runs).Weights
	h := &harm{Sample: stats.Sample{Values: make([]float64, runs), Weights: weights}}
	h.upgradeFails = stats.Sample{Values: make([]float64, runs), Weights: weights}
	for service := range drilled.Variant.Services {
		served, usual := drilled.OfService(service)[metric.DemandServed], slices.Repeat([]float64{1}, runs)
		if calm != nil {
			usual = calm.OfService(service)[metric.DemandServed]
		}
		var sum, worst float64
		for run := range runs {
			if lost := (usual[run] - served[run]) * drilled.Variant.Duration.Hours(); lost > engine.Tolerance {
				h.Values[run], sum, worst = max(h.Values[run], lost), sum+lost, max(worst, lost)
			}
		}
		h.byService, h.worstOf = append(h.byService, sum), append(h.worstOf, worst)
	}
	for run := 0; run < runs && c.Upgrades; run++ {
		failed := drilled.Columns[metric.UpgradesFailed][run]
		h.upgradeFails.Values[run] = float64(branchless.OneIf(failed > 0 && (calm == nil || failed > calm.Columns[metric.UpgradesFailed][run])))
	}
	return h
}

// bad returns the harm that all but a few runs stay within.
func (h *harm) bad() float64 { return h.Distribution().Percentile(100 * (1 - mayMiss)) }

func meanOf(s *stats.Sample) float64 {
	m, _ := s.Mean()
	return m.Value
}

// spoilt returns the weight of the runs with more harm than a tolerance or a failed upgrade, and that of all.
func (h *harm) spoilt(tolerance float64) (weight, all float64) {
	for run, lost := range h.Values {
		all += h.Weight(run)
		if engine.Above.Holds(lost, tolerance) || h.upgradeFails.Values[run] > 0 {
			weight += h.Weight(run)
		}
	}
	return weight, all
}

// worstFirst returns all runs in that order, with ties as in an earlier one, which may be nil.
func (h *harm) worstFirst(earlier []int) []int {
	runs := slices.Clone(earlier)
	for run := len(runs); run < len(h.Values); run++ {
		runs = append(runs, run)
	}
	slices.SortStableFunc(runs, func(a, b int) int {
		return cmp.Or(cmp.Compare(h.upgradeFails.Values[b], h.upgradeFails.Values[a]), cmp.Compare(h.Values[b], h.Values[a]))
	})
	return runs
}
