package stress

import (
	"cmp"
	"math"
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

// leastRegret takes what each design leaves unserved in each drill. It returns the design
// whose worst regret is least, or the simplest of those that hardly differ from it.
func leastRegret(b *bench, calm *study.Scenario, byDrill [][]float64) (chosen int) {
	worst := make([]float64, len(calm.Variants))
	for _, amounts := range byDrill {
		for i, regret := range regretsOf(amounts) {
			worst[i] = max(worst[i], regret)
		}
	}
	least := slices.Index(worst, slices.Min(worst))
	// A design trails only if its worst regret is clearly more, and it loses clearly more in some drill, for certain.
	trails := func(i int) bool {
		exceeds := func(amounts []float64) bool {
			return amounts[i]-amounts[least] > max(b.Tolerance, hardly*amounts[least])
		}
		for k, c := range b.courses {
			luck := luckBetween(c.atStandard[i], c.atStandard[least], b.designs.Runs) * calm.Drills[k].Duration.Hours()
			if exceeds(worst) && exceeds(byDrill[k]) && byDrill[k][i]-byDrill[k][least] > luck {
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
	served := servedIn(b.standard(), b.designs.Runs)
	chosen = leastRegret(b, result, unservedIn(result, served))
	for k, amounts := range unservedIn(result, served) {
		for i, regret := range regretsOf(amounts) {
			result.Drills[k].Outcomes[i].Regret = regret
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
	runs := min(b.designs.Runs, max(firstLook, b.designs.Runs/14*2))
	standard := b.standard()
	usual, first := servedIn(standard, b.designs.Runs), servedIn(standard, runs)
	for _, s := range scenarios.Switches {
		a := study.AssumptionOf(s, variantsOf(slices.Concat(standard...)))
		if a.Status == study.Unchecked && b.QuickCheck {
			flipped := flip(s, standard, &a)
			if _, err := b.player.Grow(b.ctx, runs, slices.Concat(flipped...)...); err != nil {
				return nil, err
			}
			a.Status, a.Runs = study.Holds, runs
			then := servedIn(flipped, runs)
			// What the flip does for certain to the first runs, it is taken to do to all.
			for k := range then {
				for i := range then[k] {
					moved := then[k][i] - first[k][i]
					if math.Abs(moved) <= luckBetween(flipped[k][i], standard[k][i], runs) {
						moved = 0
					}
					then[k][i] = min(1, usual[k][i]+moved)
				}
			}
			a.Effect = largestEffect(b, usual, then)
			if other := leastRegret(b, result, unservedIn(result, then)); other != chosen && a.Effect != nil {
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

// servedBy returns the mean demand served over the first runs of a trial.
func servedBy(g *trials.Growing, runs int) (mean stats.Mean, measured bool) {
	first := g.First(runs)
	return first.Columns.Of(metric.DemandServed, first.Weights).Mean()
}

// luckBetween returns how much of the difference in demand served over the first runs of two trials may be luck.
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
			amounts[k] = append(amounts[k], (1-share)*result.Drills[k].Duration.Hours())
		}
	}
	return amounts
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
