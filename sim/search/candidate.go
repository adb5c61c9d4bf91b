package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A cell is the position of a design in each range.
type cell []int

// A candidate is a design, and the runs that it has had in each world.
type candidate struct {
	base   string
	cell   cell
	worlds []*trials.Growing
	// looks remembers what its first so many runs show.
	looks map[int]*look
	// starved is set once another design is known to get more of the same VMs.
	starved bool
}

func (c *candidate) runs() int { return c.worlds[0].Runs() }

// A look is what some runs suggest of a design.
type look struct {
	cost float64
	// bounds has one for each expectation in each world.
	bounds []margin
}

// A margin says how a design stands to one bound, in the unit of its metric.
type margin struct {
	*scenarios.Expectation
	found float64
	// doubt is how far the interval will reach toward the bound once the design has all its runs.
	doubt float64
}

// room returns how far the estimate is on the right side of the bound.
func (m *margin) room() float64 {
	if m.Operator.Upward() {
		return m.found - m.Limit
	}
	return m.Limit - m.found
}

// strain is above 0 if the bound is likely to be missed with so many times the doubt. Strains of different bounds compare.
func (m *margin) strain(caution float64) float64 {
	short := caution*m.doubt - m.room()
	if short == 0 && !m.Operator.Holds(m.Limit, m.Limit) || m.Doubt != "" {
		short = max(short, engine.Tolerance)
	} else if m.doubt == 0 && engine.Equal(m.found, m.Limit) && m.Operator.Holds(m.Limit, m.Limit) {
		return 0
	}
	return short / cmp.Or(math.Abs(m.Limit-m.Metric.Flawless()), 1)
}

func (l *look) strain(caution float64) float64 { return l.tightest(caution).strain(caution) }

func (l *look) tightest(caution float64) *margin {
	tightest := &l.bounds[0]
	for i := range l.bounds {
		if l.bounds[i].strain(caution) > tightest.strain(caution) {
			tightest = &l.bounds[i]
		}
	}
	return tightest
}

// lookAt returns what the first so many runs of c suggest, if it is to be judged by all runs.
func (c *candidate) lookAt(runs, all int, price metric.ID) *look {
	if c.looks[runs] == nil {
		l := &look{}
		for _, w := range c.worlds {
			sample := w.First(runs)
			cost, _ := sample.Columns.Of(price, sample.Weights).Mean()
			l.cost = max(l.cost, cost.Value)
			for i := range w.Variant.Expect {
				l.bounds = append(l.bounds, marginOf(w.Variant, &w.Variant.Expect[i], sample, all))
			}
		}
		c.looks[runs] = l
	}
	return c.looks[runs]
}

func marginOf(v *scenarios.Variant, e *scenarios.Expectation, runs *trials.Sample, all int) margin {
	columns := runs.Columns
	if e.Service != "" {
		columns = runs.OfService(slices.IndexFunc(v.Services, func(s scenarios.Service) bool { return s.Name == e.Service }))
	}
	sample := columns.Of(e.Metric, runs.Weights)
	mean, measured := sample.Mean()
	switch {
	case !measured:
		return margin{Expectation: e, found: e.Limit, doubt: 1}
	case all == 1:
		return margin{Expectation: e, found: mean.Value}
	case e.Percentile > 0:
		// The interval ends at about the percentile that is two standard errors further out.
		mayMiss, spread := e.ShareThatMayMiss(), sample.Distribution()
		further := 100 * min(mayMiss, 2*math.Sqrt(mayMiss*(1-mayMiss)/float64(all)))
		found := spread.Percentile(e.Percentile)
		if e.Operator.Upward() {
			further = -further
		}
		return margin{e, found, math.Abs(found - spread.Percentile(e.Percentile+further))}
	}
	below, above := e.Metric.Unseen(mean.Min, mean.Max, v.Duration, v.UnseenLoss())
	projected := mean.Projected(all, below, above)
	if e.Operator.Upward() {
		return margin{e, mean.Value, mean.Value - float64(projected.Low)}
	}
	return margin{e, mean.Value, float64(projected.High) - mean.Value}
}

// correctedBy returns l, moved by as much as more runs have moved the look of another
// design. Both met the same luck, so that takes most of it out.
func (l *look) correctedBy(same, more *look) *look {
	if len(l.bounds) != len(same.bounds) || same == more {
		return l
	}
	corrected := &look{cost: l.cost, bounds: slices.Clone(l.bounds)}
	if same.cost > 0 {
		corrected.cost *= more.cost / same.cost
	}
	for i := range corrected.bounds {
		m := &corrected.bounds[i]
		m.found, m.doubt = m.found+more.bounds[i].found-same.bounds[i].found, more.bounds[i].doubt
	}
	return corrected
}

// getsFewer reports whether c asks for the same VMs as another, and on so many runs gets fewer of them for certain.
func (c *candidate) getsFewer(other *candidate, runs int) (fewer bool) {
	for w := 0; w < min(len(c.worlds), len(other.worlds)) && c.worlds[0].Variant.Asks() == other.worlds[0].Variant.Asks(); w++ {
		own, others := c.worlds[w].First(runs), other.worlds[w].First(runs)
		a, measuredA := own.Columns.Of(metric.AllocationSuccess, own.Weights).Mean()
		b, measuredB := others.Columns.Of(metric.AllocationSuccess, others.Weights).Mean()
		if measuredA && measuredB && a.Value < b.Value {
			d, _ := stats.Difference(&a, &b, 0)
			fewer = fewer || runs == 1 || d.High < 0
		}
	}
	return fewer
}
