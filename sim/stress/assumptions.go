package stress

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/study"
)

// checkAssumptions flips each in turn, and says whether another design would then be recommended.
func checkAssumptions(b *bench, result *study.Scenario, chosen int) (all []study.Assumption, err error) {
	for _, s := range scenarios.Switches {
		a := study.AssumptionOf(s, variantsOf(slices.Concat(b.standard()...)))
		if a.Status == study.Unchecked && b.QuickCheck {
			if err := check(b, result, chosen, flip(s, b.standard(), &a), &a); err != nil {
				return nil, err
			}
		}
		all = append(all, a)
	}
	return all, nil
}

// check plays flipped setups on more and more runs, until it is clear that the choice stands. Only all the runs can change it.
func check(b *bench, result *study.Scenario, chosen int, flipped [][]*trials.Growing, a *study.Assumption) error {
	all, usual := b.designs.Runs, servedIn(b.standard(), b.designs.Runs)
	a.Status = study.Holds
	for a.Runs = min(all, max(firstLook, all/14*2)); ; a.Runs = min(all, a.Runs*3) {
		if _, err := b.player.Grow(b.ctx, a.Runs, slices.Concat(flipped...)...); err != nil {
			return err
		}
		if a.Runs == all {
			break
		}
		likely, adverse := forecast(b, flipped, usual, a.Runs, chosen)
		if leastRegret(b, result, standing{b.standard(), unservedIn(result, adverse)}) == chosen {
			a.Effect = largestEffect(b, usual, likely)
			return nil
		}
	}
	then := servedIn(flipped, all)
	a.Effect = largestEffect(b, usual, then)
	if other := leastRegret(b, result, standing{flipped, unservedIn(result, then)}); other != chosen {
		a.Status, a.Instead = study.Flips, result.Variants[other].Name
	}
	return nil
}

// forecast returns the demand that flipped setups would serve in all runs, judged by what the flip does to the
// first ones: as it is likely, and with luck against the chosen design.
func forecast(b *bench, flipped [][]*trials.Growing, usual [][]float64, runs, chosen int) (likely, adverse [][]float64) {
	standard := b.standard()
	first, likely, adverse := servedIn(standard, runs), servedIn(flipped, runs), servedIn(flipped, runs)
	for k := range likely {
		for i := range likely[k] {
			served, luck := usual[k][i]+likely[k][i]-first[k][i], luckBetween(flipped[k][i], standard[k][i], runs)
			if i == chosen {
				luck = -luck
			}
			likely[k][i], adverse[k][i] = min(1, served), min(1, served+luck)
		}
	}
	return likely, adverse
}

// flip returns the same setups under another assumption. Those that it cannot reach stay as they are.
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
