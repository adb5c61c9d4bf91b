package stress

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/study"
)

// unserved returns the mean demand that a variant leaves unserved, as a share of an average hour's.
func unserved(served float64, run engine.Seconds) float64 { return (1 - served) * run.Hours() }

// leastRegret takes what each design leaves unserved in each drill, and turns that into its regret. It
// returns the design whose worst regret is least, or the simplest of those that hardly differ from it.
func leastRegret(b *bench, calm *study.Scenario, byDrill [][]float64) (chosen int) {
	const hardly = 1.1
	worst := make([]float64, len(calm.Variants))
	for _, amounts := range byDrill {
		best := slices.Min(amounts)
		for i := range amounts {
			amounts[i] -= best
			worst[i] = max(worst[i], amounts[i])
		}
	}
	cost := func(i int) float64 {
		s, _ := calm.Variants[i].Metric(calm.PriceMetric())
		return s.Mean
	}
	const cheaper = 0.99
	chosen = -1
	for i, v := range calm.Variants {
		if worst[i] > max(hardly*slices.Min(worst), slices.Min(worst)+b.Tolerance) {
			continue
		}
		if chosen < 0 || cmp.Or(v.Complexity()-calm.Variants[chosen].Complexity(), cmp.Compare(cost(i), cheaper*cost(chosen))) < 0 {
			chosen = i
		}
	}
	return chosen
}

// recommend fills in the regrets and the decision, and returns the position of the design to choose.
func recommend(b *bench, result *study.Scenario) (chosen int) {
	var regrets [][]float64
	for _, d := range result.Drills {
		var amounts []float64
		for _, v := range d.Variants {
			served, measured := v.Metric(metric.DemandServed)
			amounts = append(amounts, unserved(served.Mean, d.Duration)*float64(branchless.OneIf(measured)))
		}
		regrets = append(regrets, amounts)
	}
	chosen = leastRegret(b, result, regrets)
	for k, d := range result.Drills {
		for i := range d.Outcomes {
			d.Outcomes[i].Regret = regrets[k][i]
		}
	}
	result.Decision = study.Decision{Designs: result.Designs, Recommended: study.DesignName(result.Variants[chosen].Name)}
	for _, d := range result.Designs {
		d.Contrasts, d.Alike, d.Starved = nil, false, false
	}
	return chosen
}

// checkAssumptions flips each in turn, on fewer runs, and says whether another design would then be recommended.
func checkAssumptions(b *bench, result *study.Scenario, chosen int) (all []study.Assumption, err error) {
	runs := min(b.designs.Runs, max(firstLook, b.designs.Runs/5))
	var standard [][]*trials.Growing
	for _, c := range b.courses {
		standard = append(standard, c.standard)
	}
	usual := servedIn(standard, runs)
	for _, s := range scenarios.Switches {
		a := study.AssumptionOf(s, variantsOf(slices.Concat(standard...)))
		if a.Status == study.Unchecked && b.QuickCheck {
			flipped := flip(s, standard, &a)
			if _, err := b.player.Grow(b.ctx, runs, slices.Concat(flipped...)...); err != nil {
				return nil, err
			}
			a.Status, a.Runs = study.Holds, runs
			then := servedIn(flipped, runs)
			a.Effect = largestEffect(b, usual, then)
			if other := choose(b, result, then); other != chosen && other != choose(b, result, usual) {
				a.Status, a.Instead = study.Flips, result.Variants[other].Name
			}
		}
		all = append(all, a)
	}
	return all, nil
}

func variantsOf(all []*trials.Growing) (variants []*scenarios.Variant) {
	for _, g := range all {
		variants = append(variants, g.Variant)
	}
	return variants
}

// flip returns the same trials under another assumption. Those that it cannot reach stay as they are.
func flip(s scenarios.Switch, standard [][]*trials.Growing, a *study.Assumption) (flipped [][]*trials.Growing) {
	for _, row := range standard {
		row = slices.Clone(row)
		for i, g := range row {
			if v := *g.Variant; s.Reaches(&v) {
				s.Flip(&v.Assume)
				row[i], a.FlippedTo = &trials.Growing{Variant: &v}, s.Value(v.Assume)
			}
		}
		flipped = append(flipped, row)
	}
	return flipped
}

// servedIn returns the mean demand served over the first runs of each design in each drill.
func servedIn(byDrill [][]*trials.Growing, runs int) (served [][]float64) {
	for _, row := range byDrill {
		var means []float64
		for _, g := range row {
			first := g.First(min(runs, g.Runs()))
			mean, measured := first.Columns.Of(metric.DemandServed, first.Weights).Mean()
			means = append(means, max(mean.Value, float64(branchless.OneIf(!measured))))
		}
		served = append(served, means)
	}
	return served
}

func choose(b *bench, result *study.Scenario, served [][]float64) int {
	amounts := make([][]float64, len(served))
	for k, row := range served {
		for _, share := range row {
			amounts[k] = append(amounts[k], unserved(share, result.Drills[k].Duration))
		}
	}
	return leastRegret(b, result, amounts)
}

// largestEffect returns the design and drill that an assumption moves most, or nil if it moves none by the tolerance.
func largestEffect(b *bench, usual, flipped [][]float64) (largest *study.Effect) {
	most := b.Tolerance
	for k, c := range b.courses {
		for i, v := range b.designs.Variants {
			if moved := math.Abs(flipped[k][i]-usual[k][i]) * c.Duration(v.Duration).Hours(); moved > most {
				largest, most = &study.Effect{Variant: v.Name, Drill: c.Name, Metric: metric.DemandServed.String(), From: usual[k][i], To: flipped[k][i]}, moved
			}
		}
	}
	return largest
}
