package stress

import (
	"cmp"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/study"
)

// hardly is the share by which two losses may differ and still count as alike.
const hardly = 0.1

// regretsOf returns what each design leaves unserved in a drill, less the best one's.
func regretsOf(unserved []float64) (regrets []float64) {
	for _, amount := range unserved {
		regrets = append(regrets, amount-slices.Min(unserved))
	}
	return regrets
}

// exceeds reports whether one loss is above another by enough to count.
func (b *bench) exceeds(loss, other float64) bool { return loss-other > max(b.Tolerance, hardly*other) }

// A standing is the runs of each design in each drill, and the demand that they leave unserved.
type standing struct {
	runs     [][]*trials.Growing
	unserved [][]float64
}

// losesMore reports whether one design's loss in a drill exceeds another's, by more than luck.
func (b *bench) losesMore(s standing, drill, design, other int) bool {
	unserved, runs := s.unserved[drill], s.runs[drill]
	return b.exceeds(unserved[design], unserved[other]) &&
		unserved[design]-unserved[other] > luckBetween(runs[design], runs[other], b.designs.Runs)*runs[design].Variant.Duration.Hours()
}

// leastRegret returns the design whose worst regret is least, or the simplest of those that hardly differ from it.
func leastRegret(b *bench, calm *study.Scenario, s standing) (chosen int) {
	worst := make([]float64, len(calm.Variants))
	for _, amounts := range s.unserved {
		for i, regret := range regretsOf(amounts) {
			worst[i] = max(worst[i], regret)
		}
	}
	least := slices.Index(worst, slices.Min(worst))
	// A design trails only if its worst regret is clearly more, and it loses clearly more in some drill, for certain.
	trails := func(i int) bool {
		for k := range b.courses {
			if b.exceeds(worst[i], worst[least]) && b.losesMore(s, k, i, least) {
				return true
			}
		}
		return false
	}
	cost := func(i int) float64 {
		s, _ := calm.Variants[i].Metric(calm.PriceMetric())
		return s.Mean
	}
	const cheaper = 0.99
	// Nothing is changed for less than that, so today's design goes first.
	chosen = -1
	for _, today := range []bool{true, false} {
		for i, v := range calm.Variants {
			if v.Today != today || trails(i) {
				continue
			}
			if chosen < 0 || cmp.Or(v.Complexity()-calm.Variants[chosen].Complexity(), cmp.Compare(cost(i), cheaper*cost(chosen))) < 0 {
				chosen = i
			}
		}
	}
	return chosen
}

// recommend fills in the regrets and the decision, and returns the position of the design to choose.
func recommend(b *bench, result *study.Scenario) (chosen int) {
	s := standing{b.standard(), unservedIn(result, servedIn(b.standard(), b.designs.Runs))}
	chosen = leastRegret(b, result, s)
	for k, amounts := range s.unserved {
		for i, regret := range regretsOf(amounts) {
			outcome := &result.Drills[k].Outcomes[i]
			outcome.Regret = regret
			for other, v := range result.Variants {
				if b.losesMore(s, k, i, other) {
					outcome.Trails = append(outcome.Trails, v.Name)
				}
			}
		}
	}
	result.Decision = study.Decision{Designs: result.Designs, Recommended: study.DesignName(result.Variants[chosen].Name)}
	for _, d := range result.Designs {
		d.Contrasts, d.Alike, d.Starved = nil, false, false
	}
	return chosen
}

func variantsOf(all []*trials.Growing) (variants []*scenarios.Variant) {
	for _, g := range all {
		variants = append(variants, g.Variant)
	}
	return variants
}

// servedBy returns the mean demand served over the first runs of a setup.
func servedBy(g *trials.Growing, runs int) (mean stats.Mean, measured bool) {
	first := g.First(runs)
	return first.Columns.Of(metric.DemandServed, first.Weights).Mean()
}

// luckBetween returns how much of the difference in demand served over the first runs of two setups may be luck.
func luckBetween(a, b *trials.Growing, runs int) float64 {
	own, measuredA := servedBy(a, runs)
	others, measuredB := servedBy(b, runs)
	if !measuredA || !measuredB {
		return 0
	}
	d, _ := stats.Difference(&own, &others, 0)
	if !d.Low.Known() || !d.High.Known() {
		return 0 // there are too few runs to tell
	} else if d.Mean > 0 {
		return d.Mean - float64(d.Low)
	}
	return float64(d.High) - d.Mean
}

// servedIn returns the mean demand served over the first runs of each design in each drill.
func servedIn(byDrill [][]*trials.Growing, runs int) (served [][]float64) {
	for _, row := range byDrill {
		var means []float64
		for _, g := range row {
			mean, measured := servedBy(g, runs)
			means = append(means, max(mean.Value, float64(branchless.OneIf(!measured))))
		}
		served = append(served, means)
	}
	return served
}

// unservedIn returns the demand that is left, as a share of an average hour's.
func unservedIn(result *study.Scenario, served [][]float64) [][]float64 {
	amounts := make([][]float64, len(served))
	for k, row := range served {
		for _, share := range row {
			amounts[k] = append(amounts[k], study.UnservedHours(share, result.Drills[k].Duration))
		}
	}
	return amounts
}
