package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A panel lets a few runs speak for many. Designs meet the same luck, so the runs that hurt one
// tend to hurt the others. It ranks the runs of a pilot design, and plays them in an order
// that is dense among the worst. Each run then takes the value of the nearest that was played.
type panel struct {
	// ranked holds the runs from the worst to the best, and order the ranks as they are played.
	ranked, order []int
	// weights has the pilot's for each world. They do not depend on the design.
	weights [][]float64
	// standIns remembers, by how many have been played, the place of the one that speaks for each run.
	standIns map[int][]int
}

// newPanel returns that of a pilot, whose runs are ranked by the metric of one bound.
func newPanel(pilot *candidate, bound *margin) *panel {
	p := &panel{standIns: map[int][]int{}}
	for _, w := range pilot.worlds {
		p.weights = append(p.weights, w.Weights)
	}
	values := columnsFor(pilot.worlds[bound.world], bound.Expectation)[bound.Metric]
	for run := range values {
		p.ranked = append(p.ranked, run)
	}
	slices.SortStableFunc(p.ranked, func(a, b int) int {
		return cmp.Compare(strainOf(bound.Expectation, values[b]), strainOf(bound.Expectation, values[a]))
	})
	// A counter with its bits reversed covers 0 to 1 evenly, however early it stops.
	const crowding = 2.5
	taken := make([]bool, len(values))
	for i := uint32(1); len(p.order) < len(values); i++ {
		rank := int(math.Pow(float64(bits.Reverse32(i))/(1<<32), crowding) * float64(len(values)))
		if !taken[rank] {
			taken[rank], p.order = true, append(p.order, rank)
		}
	}
	return p
}

// runs returns them in the order of play.
func (p *panel) runs() []int { return pick(p.ranked, p.order) }

func (p *panel) standInsAfter(played int) []int {
	if p.standIns[played] == nil {
		places := make([]int, played)
		for place := range places {
			places[place] = place
		}
		slices.SortFunc(places, func(a, b int) int { return p.order[a] - p.order[b] })
		p.standIns[played] = make([]int, len(p.ranked))
		for rank, run := range p.ranked {
			if len(places) > 1 && p.order[places[1]]-rank < rank-p.order[places[0]] {
				places = places[1:]
			}
			p.standIns[played][run] = places[0]
		}
	}
	return p.standIns[played]
}

// sample returns one metric of all runs in a world, as far as the first so many of g show it.
// Without a panel, runs speak for themselves.
func (p *panel) sample(g *trials.Growing, world int, columns trials.Columns, id metric.ID, played int) *stats.Sample {
	s := columns.Of(id, g.Weights)
	extend := func(values []float64) []float64 {
		switch {
		case values == nil:
			return nil
		case p == nil:
			return values[:played]
		}
		return pick(values, p.standInsAfter(played))
	}
	if p != nil && world < len(p.weights) {
		s.Weights = p.weights[world]
	} else {
		s.Weights = extend(s.Weights)
	}
	s.Values, s.Sizes, s.Confidence = extend(s.Values), extend(s.Sizes), confidence
	return s
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = all[at]
	}
	return picked
}
