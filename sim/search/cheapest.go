package search

import (
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/study"
)

const (
	// finalists is how many designs may be confirmed. Each is held to its share of a 5% doubt.
	finalists  = 3
	confidence = 1 - 0.05/finalists
	// mostRacingRuns is the most that a candidate gets before the confirmation.
	mostRacingRuns = 2000
	// mostConfirming is how many times the usual runs a finalist may get.
	mostConfirming = 4
)

// findCheapest races the designs, and confirms the best on runs that the race never saw.
func findCheapest(sp *space) (*study.Scenario, error) {
	r := newRace(sp)
	var leaders []*candidate
	for _, base := range sp.scenario.Bases() {
		leader, err := r.explore(base)
		if err != nil {
			return nil, err
		} else if leader != nil {
			leaders = append(leaders, leader)
		}
	}
	if leaders == nil {
		return nil, sp.invalid
	}
	leader, err := r.settle(leaders)
	if err != nil {
		return nil, err
	}
	return confirm(r, leader)
}

func newRace(sp *space) *race {
	s := sp.scenario
	r := &race{space: sp, player: sp.options.Player(s), price: metric.Cost, byCell: map[string]*candidate{}, draw: random.RunKey(s.Seed, 0).Stream()}
	r.player.Seed = int64(random.Key(s.Seed).With(random.KeyOf("search")))
	for _, v := range s.Variants {
		if v.AnyConfig(func(c *scenarios.Config) bool { return !c.Priced }) {
			r.price = metric.InstanceHours
		}
	}
	// A value may make random a scenario that is not.
	sp.runs = sp.runsFor(s)
	for _, axis := range sp.ranges {
		if probe, err := s.With("", s.Options.Only(s.Variants[0].Base, axis.Set(axis.Len-1))); err == nil {
			sp.runs = max(sp.runs, sp.runsFor(probe))
		}
	}
	top := min(sp.runs, mostRacingRuns, max(200, affordable(s.Variants[0])))
	for runs := top; ; runs = runs / 10 * 2 { // an even number keeps forced runs at half
		r.levels = slices.Insert(r.levels, 0, runs)
		if runs < 20 {
			break
		}
	}
	// A hundredth of a grid of 4,000 cells is 40 times the runs of one, and confirming takes some.
	r.budget = max(top*min(28+int(r.cells()/400), 10*len(r.ranges)+8), 3000*branchless.OneIf(top < 100)) * len(s.Variants)
	return r
}

// affordable returns about how many runs of v take a second.
func affordable(v *scenarios.Variant) int {
	const pointsPerSecond = 100_000_000
	return pointsPerSecond / max(1, v.Size().Points)
}

// explore returns the best design of a variant after a middling number of runs, or nil if none is valid.
func (r *race) explore(base string) (*candidate, error) {
	field, err := r.enter(base, r.scatter(16*len(r.ranges)+8)...)
	if err != nil || field == nil {
		return nil, err
	}
	leader := slices.MinFunc(field, func(a, b *candidate) int { return order(r.standing(a), r.standing(b)) })
	leader, err = r.promote(leader, r.levels[max(0, len(r.levels)-2)], field)
	if err != nil {
		return nil, err
	}
	return r.refine(leader, 1.0/4)
}

// promote gives a leader so many runs, and returns whichever of a field then beats all others.
func (r *race) promote(leader *candidate, runs int, field []*candidate) (*candidate, error) {
	err := r.grow(runs, leader.worlds)
	for before := (*candidate)(nil); err == nil && leader != before; {
		before = leader
		leader, err = r.challenge(leader, slices.Clone(field))
		if leader != before {
			field = slices.DeleteFunc(slices.Clone(field), func(c *candidate) bool { return c == before })
		}
	}
	return leader, err
}

// settle returns the best design with all the runs of the race, given the best of each variant with fewer.
func (r *race) settle(leaders []*candidate) (leader *candidate, err error) {
	top := r.levels[len(r.levels)-1]
	slices.SortStableFunc(leaders, func(a, b *candidate) int { return order(r.standing(a), r.standing(b)) })
	for _, next := range leaders {
		const near = 1.05
		if leader != nil && r.standing(leader).strain(1) <= 0 && r.standing(next).cost > near*r.standing(leader).cost && !leader.starved {
			break
		}
		r.budget = max(r.budget, r.found.RunsPlayed+3*top*len(next.worlds))
		own := slices.DeleteFunc(slices.Clone(r.candidates), func(c *candidate) bool { return c.base != next.base })
		next, err = r.promote(next, top, own)
		if err == nil {
			next, err = r.refine(next, 1.0/16)
		}
		if err == nil {
			err = r.checkStarved(next)
		}
		if err != nil {
			return nil, err
		}
		if leader == nil || leader.starved && r.standing(next).strain(1) <= 0 || r.beats(next, leader) {
			leader = next
		}
	}
	return leader, nil
}

// checkStarved finds out whether another variant passes with the same values, and gets more of the same VMs.
func (r *race) checkStarved(c *candidate) error {
	for _, base := range r.scenario.Bases() {
		twins, err := r.enter(base, c.cell)
		if err == nil && twins != nil && twins[0].worlds[0].Variant.Asks() == c.worlds[0].Variant.Asks() {
			err = r.grow(c.runs(), twins[0].worlds)
			c.starved = c.starved || err == nil && r.standing(twins[0]).strain(1) <= 0 && c.getsFewer(twins[0], c.runs())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
