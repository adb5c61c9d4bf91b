package search

import (
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/study"
)

// A contest is a search for the cheapest design, with a race for each variant.
type contest struct {
	*space
	effort
	price metric.ID
	// luck plays runs that no study of the scenario meets.
	luck  trials.Player
	races []*race
}

// findCheapest races the designs, and confirms the best on runs that the races never saw.
func findCheapest(sp *space) (*study.Scenario, error) {
	s := sp.scenario
	x := &contest{space: sp, effort: effortFor(sp), price: metric.Cost, luck: sp.options.Player(s)}
	x.luck.Seed = int64(random.Key(s.Seed).With(random.KeyOf("search")))
	if !isPriced(s) {
		x.price = metric.InstanceHours
	}
	for _, base := range s.Bases() {
		r := &race{contest: x, base: base, player: x.luck, known: map[string]bool{}, forecasts: map[*candidate]*look{}, left: x.racing}
		if err := r.run(); err != nil {
			return nil, err
		} else if r.leader != nil {
			x.races = append(x.races, r)
		}
	}
	if x.races == nil {
		return nil, sp.invalid
	}
	return x.confirm()
}

func isPriced(s *scenarios.Scenario) bool {
	return !slices.ContainsFunc(s.Variants, (*scenarios.Variant).LacksPrice)
}

// admits reports whether a design, which is nil if it is invalid, can be set against the others.
func (x *contest) admits(s *scenarios.Scenario) bool {
	if s != nil && x.price == metric.Cost && !isPriced(s) {
		x.skip(scenarios.Problems{{File: s.Source.Path, Message: "some VMs have no price", Help: "give each size a price_per_hour"}})
		return false
	}
	if s != nil && !hasExpectations(s) {
		x.skip(scenarios.Problems{{File: s.Source.Path, Message: s.Variants[0].Base + " has no expectations", Help: "keep [expect] on each variant that is to be searched"}})
		return false
	}
	return s != nil
}

// favourite returns the best of the leaders, or nil.
func (x *contest) favourite(aim caution) (*candidate, error) {
	races := slices.DeleteFunc(slices.Clone(x.races), func(r *race) bool { return r.leader == nil })
	var leaders []*candidate
	for _, r := range races {
		for _, other := range races {
			if err := x.checkStarved(r, other); err != nil {
				return nil, err
			}
		}
		if !r.leader.starved {
			leaders = append(leaders, r.leader)
		}
	}
	return best(leaders, aim), nil
}

// leastSaving returns the share of the cost that makes a design cheaper than another.
func (x *contest) leastSaving() float64 {
	if x.usual == 1 {
		return 0
	}
	return worthwhile
}

// checkStarved rules out a variant if another passes with the values of its leader, and gets more of the same VMs.
func (x *contest) checkStarved(r, other *race) error {
	if r == other || r.leader.starved || other.leader.starved {
		return nil
	}
	if err := other.enter(x.levels[0], []cell{r.leader.cell}); err != nil {
		return err
	}
	at := slices.IndexFunc(other.candidates, func(c *candidate) bool { return slices.Equal(c.cell, r.leader.cell) && c.asks == r.leader.asks })
	if at < 0 {
		return nil
	}
	twin := other.candidates[at]
	if err := other.promote(twin, x.top); err != nil || !twin.forecast().passes(evenOdds) {
		return err
	}
	// Each race has its own order of runs, so the two are played again side by side.
	own, twin := r.leader.afresh(), twin.afresh()
	played, err := x.luck.Grow(x.ctx, x.top, slices.Concat(own.worlds, twin.worlds)...)
	x.found.RunsPlayed += played
	if err == nil && own.getsFewer(twin) {
		for _, c := range r.candidates {
			c.starved = true
		}
	}
	return err
}
