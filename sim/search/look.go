package search

import (
	"cmp"
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/stats"
)

// A caution is how much room a design is to leave for bad luck in its confirmation.
type caution int

const (
	noCaution caution = iota // the estimate itself
	evenOdds                 // what the race aims at
	likely
	safe
	cautions
)

// A look is what some runs suggest of a design.
type look struct {
	cost float64
	// bounds has one for each expectation in each world.
	bounds []margin
}

// A margin says how a design stands to one bound.
type margin struct {
	*scenarios.Expectation
	world int
	// found is the estimate, in the unit of the metric.
	found float64
	// strains is above 0 at each caution at which the bound would be missed. It is a
	// share of the loss that the bound allows, so that different bounds compare.
	strains [cautions]float64
}

// measure fills in a margin from the runs of a variant.
func (m *margin) measure(v *scenarios.Variant, sample *stats.Sample, e *effort) {
	mean, measured := sample.Mean()
	m.found = mean.Value
	// The reach is how much the confirmation's interval will add to the strain.
	strain, reach := strainOf(m.Expectation, mean.Value), 0.0
	switch {
	case !measured:
		m.found, strain = m.Limit, 1
	case !v.Random():
	case m.Percentile > 0:
		// What counts is the share of runs that miss. Where most do, the median tells by how far.
		mayMiss, spread := m.ShareThatMayMiss(), sample.Distribution()
		missed := sample.Share(func(value float64) bool { return !m.Operator.Holds(value, m.Limit) }).Mean
		m.found, strain = spread.Percentile(m.Percentile), missed/mayMiss-1+max(0, strainOf(m.Expectation, spread.Percentile(50)))
		reach = standardErrors * spread.TailError(m.Percentile, e.mostConfirming) / mayMiss
	default:
		below, above := m.Metric.Unseen(mean.Min, mean.Max, v.Duration, v.UnseenLoss())
		if i := mean.Projected(e.mostConfirming, below, above); i.Low.Known() && i.High.Known() {
			reach = max(strainOf(m.Expectation, float64(i.Low)), strainOf(m.Expectation, float64(i.High))) - strain
		}
	}
	for c := range cautions {
		// No caution asks for more than a flawless design can give.
		const mostRoom = 0.85
		m.strains[c] = strain + min(e.reaches(c)*reach, max(reach, mostRoom))
	}
}

// strainOf returns that of a value.
func strainOf(e *scenarios.Expectation, value float64) float64 {
	strain := math.Abs(value-e.Limit) / cmp.Or(math.Abs(e.Limit-e.Metric.Flawless()), 1)
	if !e.Operator.Holds(value, e.Limit) {
		return max(strain, engine.Tolerance)
	}
	return -strain
}

func (l *look) strain(c caution) float64 { return l.tightest(c).strains[c] }

func (l *look) passes(c caution) bool { return l.strain(c) <= 0 }

func (l *look) tightest(c caution) *margin {
	tightest := &l.bounds[0]
	for i := range l.bounds {
		if l.bounds[i].strains[c] > tightest.strains[c] {
			tightest = &l.bounds[i]
		}
	}
	return tightest
}

// correct moves l by a part of what more runs have moved the look of another design.
func (l *look) correct(part float64, same, more *look) {
	if same.cost > 0 {
		l.cost *= math.Pow(more.cost/same.cost, part)
	}
	for i := range min(len(l.bounds), len(same.bounds)) {
		for c := range cautions {
			l.bounds[i].strains[c] += part * (more.bounds[i].strains[c] - same.bounds[i].strains[c])
		}
	}
}

// best returns the cheapest of some candidates that pass at a caution, or else the one that comes nearest, or nil.
// Among many, some only seem to pass, so one that has had few runs must do so with more room.
func best(all []*candidate, at caution) (first *candidate) {
	wariness := float64(at) / 2
	var firstStrain, firstCost float64
	for _, c := range all {
		l := c.forecast()
		if strain := max(0, l.strain(at)+wariness*c.blur()); first == nil || cmp.Or(cmp.Compare(strain, firstStrain), cmp.Compare(l.cost, firstCost)) < 0 {
			first, firstStrain, firstCost = c, strain, l.cost
		}
	}
	return first
}
