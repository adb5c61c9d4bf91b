package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A candidate is a design, and the runs that it has had in each world.
type candidate struct {
	race   *race
	cell   cell
	worlds []*trials.Growing
	// asks is the same for designs that differ only in how their VMs are placed.
	asks string
	// looks remembers what its first so many runs show.
	looks map[int]*look
	// starved is set once another design is known to get more of the same VMs.
	starved bool
	// judged is set once it has been a finalist.
	judged bool
}

func newCandidate(r *race, at cell, s *scenarios.Scenario) *candidate {
	c := &candidate{race: r, cell: at, asks: s.Variants[0].Asks(), looks: map[int]*look{}}
	for _, v := range s.Variants {
		c.worlds = append(c.worlds, &trials.Growing{Variant: v})
		for _, assumption := range scenarios.Switches {
			if flipped := *v; r.options.CheckAssumptions && assumption.Reaches(v) {
				assumption.Flip(&flipped.Assume)
				c.worlds = append(c.worlds, &trials.Growing{Variant: &flipped})
			}
		}
	}
	return c
}

func (c *candidate) runs() int { return c.worlds[0].Runs() }

func (c *candidate) isOut() bool { return c.starved || c.judged }

// afresh returns the same design, with no runs.
func (c *candidate) afresh() *candidate {
	fresh := &candidate{race: c.race, cell: c.cell, asks: c.asks, looks: map[int]*look{}}
	for _, w := range c.worlds {
		fresh.worlds = append(fresh.worlds, &trials.Growing{Variant: w.Variant})
	}
	return fresh
}

// lookAt returns what the first so many runs of c suggest.
func (c *candidate) lookAt(runs int) *look {
	if c.looks[runs] != nil {
		return c.looks[runs]
	}
	l, r := &look{}, c.race
	for world, w := range c.worlds {
		// Cost hardly depends on how bad a run is, so with few it is best that all count alike.
		costs := &stats.Sample{Values: w.Columns[r.price][:runs]}
		if runs > r.levels[min(1, len(r.levels)-1)] || runs == r.pilot {
			costs = r.panel.sample(w, world, w.Columns, r.price, runs)
		}
		cost, _ := costs.Mean()
		l.cost = max(l.cost, cost.Value)
		for i := range w.Variant.Expect {
			m := margin{Expectation: &w.Variant.Expect[i], world: world}
			m.measure(w.Variant, r.panel.sample(w, world, columnsFor(w, m.Expectation), m.Metric, runs), &r.effort)
			l.bounds = append(l.bounds, m)
		}
	}
	c.looks[runs] = l
	return l
}

// forecast returns what all of c's runs suggest. The designs nearby met the same luck in those
// runs, so the ones that have had more runs since show how much of it to take out.
func (c *candidate) forecast() *look {
	r := c.race
	if r.forecasts[c] == nil {
		own := c.lookAt(c.runs())
		l := &look{cost: own.cost, bounds: slices.Clone(own.bounds)}
		var further []*candidate
		var total float64
		nearness := func(other *candidate) float64 { return math.Pow(r.distance(c.cell, other.cell), -2) }
		for _, other := range r.promoted {
			if other.runs() > c.runs() {
				further, total = append(further, other), total+nearness(other)
			}
		}
		for _, other := range further {
			if part := nearness(other) / total; part > 0.01 {
				l.correct(part, other.lookAt(c.runs()), other.forecast())
			}
		}
		r.forecasts[c] = l
	}
	return r.forecasts[c]
}

// blur returns about how far off the forecast of its strain is, for lack of runs.
func (c *candidate) blur() float64 {
	const leftByPairing = 0.45
	r, like := c.race, cmp.Or(c.race.leader, c).forecast()
	if c.runs() >= r.top || r.panel == nil {
		return 0
	}
	return leftByPairing * (like.strain(evenOdds) - like.strain(noCaution)) / standardErrors * math.Sqrt(float64(r.mostConfirming)/float64(c.runs()))
}

// columnsFor returns those that an expectation bounds.
func columnsFor(g *trials.Growing, e *scenarios.Expectation) trials.Columns {
	if e.Service == "" {
		return g.Columns
	}
	return g.OfService(slices.IndexFunc(g.Variant.Services, func(s scenarios.Service) bool { return s.Name == e.Service }))
}

// getsFewer reports whether c asks for the same VMs as another that met the same luck, and gets fewer of them for certain.
func (c *candidate) getsFewer(other *candidate) bool {
	runs := min(c.runs(), other.runs())
	for w := 0; w < min(len(c.worlds), len(other.worlds)) && c.asks == other.asks; w++ {
		own, others := c.worlds[w].First(runs), other.worlds[w].First(runs)
		a, measuredA := own.Columns.Of(metric.AllocationSuccess, own.Weights).Mean()
		b, measuredB := others.Columns.Of(metric.AllocationSuccess, others.Weights).Mean()
		if measuredA && measuredB && a.Value < b.Value {
			if d, _ := stats.Difference(&a, &b, 0); runs == 1 || d.High < 0 {
				return true
			}
		}
	}
	return false
}
