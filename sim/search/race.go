package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A race finds the best values for one variant.
type race struct {
	*contest
	base   string
	player trials.Player
	// panel is nil until the pilot has been played, and if nothing is random.
	panel *panel
	// candidates holds each valid design that was tried, and known also the cells of the others.
	candidates []*candidate
	known      map[string]bool
	// promoted holds those that have had more than their first runs.
	promoted []*candidate
	// forecasts holds until the next promotion.
	forecasts map[*candidate]*look
	leader    *candidate
	// aim is the caution at which a design has to pass.
	aim caution
	// left is how many more runs it may play in each world.
	left int
}

// worthwhile is the least saving for which a design is raced, where luck has a say.
const worthwhile = 0.002

// run leaves the race without a leader only if no design is valid.
func (r *race) run() error {
	if err := r.scout(); err != nil || r.candidates == nil {
		return err
	}
	if r.usual > 1 {
		if err := r.seatPanel(); err != nil {
			return err
		}
	}
	kept := r.left / 2 * branchless.OneIf(r.top < r.pilot)
	r.left -= kept
	// The edge of passing is seldom straight, so it looks far afield more than once.
	err := r.resume(evenOdds, 1.0/4, 1.0/4, 1.0/16)
	// The best of many has had some luck. All of the pilot's runs take that out, for the designs nearby too.
	for rounds := 3; rounds > 0 && kept > 0 && err == nil; rounds-- {
		r.left, kept = r.left+kept/rounds, kept-kept/rounds
		if err = r.promote(r.leader, r.pilot); err == nil {
			err = r.resume(evenOdds, 1.0/16)
		}
	}
	// Where one run judges a design, the rest go to looking for a better valley.
	for tried := 0; r.usual == 1 && len(r.axes) > 1 && r.left > r.racing/4 && tried < len(r.known) && err == nil; {
		tried = len(r.known)
		if err = r.enter(1, r.scatter(r.scattered())); err == nil {
			err = r.refine(1.0 / 4)
		}
	}
	return err
}

// resume finds the best design that is not out at a caution, refining from each of some reaches in turn.
func (r *race) resume(aim caution, reaches ...float64) error {
	r.aim = aim
	r.leader = best(slices.DeleteFunc(slices.Clone(r.candidates), (*candidate).isOut), r.aim)
	if r.leader == nil {
		return nil
	}
	err := r.promote(r.leader, r.top)
	for i := 0; i < len(reaches) && err == nil; i++ {
		err = r.refine(reaches[i])
	}
	if err == nil {
		err = r.challenge()
	}
	return err
}

// scout gives a few runs to designs all over the ranges, and then to some on the edge of passing.
func (r *race) scout() error {
	const rounds, mostScatters = 2, 8
	n := r.scattered()
	// Where most values are invalid, it takes more than one throw to find some that are not.
	for throw := 0; len(r.candidates) < n/2 && throw < mostScatters; throw++ {
		if err := r.enter(r.scouting, r.scatter(n)); err != nil {
			return err
		}
	}
	for range rounds {
		if err := r.enter(r.scouting, r.onTheEdge(math.Inf(1))); err != nil {
			return err
		}
	}
	return nil
}

func (r *race) scattered() int { return 12*len(r.axes) + 8 }

// seatPanel gives the best design so far many runs, and starts all over on the most telling of them.
func (r *race) seatPanel() error {
	pilot := best(r.candidates, evenOdds)
	if err := r.grow(r.pilot, pilot); err != nil {
		return err
	}
	r.panel = newPanel(pilot, pilot.lookAt(r.pilot).tightest(evenOdds))
	r.player.Order = r.panel.runs()
	clear(r.forecasts)
	for i, c := range r.candidates {
		r.candidates[i] = c.afresh()
	}
	return r.grow(r.levels[0], r.candidates...)
}

// refine looks along the edge of passing and around the leader, ever nearer from a share of each range on.
func (r *race) refine(reach float64) error {
	for r.left > 0 {
		before, ceiling := r.leader, math.Inf(1)
		if l := r.leader.forecast(); l.passes(r.aim) {
			ceiling = l.cost * (1 + reach/2)
		}
		err := r.enter(r.levels[0], r.around(r.leader.cell, reach))
		if err == nil {
			err = r.enter(r.levels[0], r.onTheEdge(ceiling))
		}
		if err == nil {
			err = r.challenge()
		}
		if err != nil || r.leader == before && reach <= r.finest() {
			return err
		} else if r.leader == before {
			reach /= 2
		}
	}
	return nil
}

// onTheEdge returns a few new cells where passing should begin, at a cost below a ceiling.
func (r *race) onTheEdge(ceiling float64) []cell {
	cells := slices.DeleteFunc(r.crossings(r.candidates, r.aim, ceiling), func(at cell) bool { return r.known[fmt.Sprint(at)] })
	return cells[:min(len(cells), 4*len(r.axes))]
}

// enter gives the designs in some cells their first runs, unless they are known or invalid.
func (r *race) enter(runs int, cells []cell) error {
	before := len(r.candidates)
	for _, at := range cells {
		if key := fmt.Sprint(at); !r.known[key] {
			r.known[key] = true
			if s := r.instantiate(r.base, r.overrides(at)...); r.admits(s) {
				r.candidates = append(r.candidates, newCandidate(r, at, s))
			}
		}
	}
	return r.grow(runs, r.candidates[before:]...)
}

func (r *race) grow(runs int, all ...*candidate) error {
	var worlds []*trials.Growing
	for _, c := range all {
		worlds, r.left = append(worlds, c.worlds...), r.left-max(0, runs-c.runs())
	}
	played, err := r.player.Grow(r.ctx, runs, worlds...)
	r.found.RunsPlayed += played
	return err
}

// promote gives a candidate so many runs, if it has fewer.
func (r *race) promote(c *candidate, runs int) error {
	if !slices.Contains(r.promoted, c) {
		r.promoted = append(r.promoted, c)
	}
	clear(r.forecasts)
	return r.grow(runs, c)
}

func (r *race) nextLevel(c *candidate) int {
	level, _ := slices.BinarySearch(r.levels, c.runs()+1)
	return r.levels[level]
}

// challenge gives more runs to the designs that may beat the leader, the most promising first, until none may.
func (r *race) challenge() error {
	deposed := map[*candidate]bool{} // or near ties could go round in a circle
	for {
		var next *candidate
		most := 0.0
		for _, c := range r.candidates {
			if c == r.leader || deposed[c] || c.isOut() || c.runs() < r.top && r.nextLevel(c)-c.runs() > r.left {
				continue
			}
			if promise := r.promise(c); promise > most {
				next, most = c, promise
			}
		}
		switch {
		case next == nil:
			return nil
		case next.runs() < r.top:
			if err := r.promote(next, r.nextLevel(next)); err != nil {
				return err
			}
		default:
			r.leader.starved = r.leader.getsFewer(next)
			deposed[r.leader], r.leader = true, next
		}
	}
}

// promise returns what c can be expected to gain on the leader, for the runs that it takes to find out, or 0 if it has lost.
func (r *race) promise(c *candidate) float64 {
	const slimChance = 0.1
	strain, toBeat := c.forecast().strain(r.aim), r.leader.forecast().strain(r.aim)
	chanceOf := func(most float64) float64 {
		if blur := c.blur(); blur > 0 {
			return math.Erfc((strain-most)/blur/math.Sqrt2) / 2
		}
		return float64(branchless.OneIf(strain <= most))
	}
	switch {
	case toBeat > 0 && chanceOf(0) >= 0.5:
		// While the leader fails, what counts is to pass soon and cheaply, or else to come nearer.
		const savingWorthCertainty = 0.13
		return 3 + math.Tanh(1-c.forecast().cost/(r.leader.forecast().cost+engine.Tolerance)+savingWorthCertainty*chanceOf(0))
	case toBeat > 0 && chanceOf(0.98*toBeat) >= slimChance:
		return chanceOf(0) + chanceOf(0.98*toBeat)*slimChance/(1+max(0, strain))
	case toBeat > 0 || chanceOf(0) < slimChance:
		return 0
	case c.runs() >= r.top:
		return r.gain(c)
	}
	return r.gain(c) * chanceOf(0) / math.Sqrt(float64(c.runs()))
}

// gain returns the share of the leader's cost that c saves, if both pass. Failed allocations are no saving, and ties go to lower values.
func (r *race) gain(c *candidate) float64 {
	own, others := c.forecast().cost, r.leader.forecast().cost
	switch {
	case c.getsFewer(r.leader):
		c.starved = true
	case r.leader.getsFewer(c):
		return 1
	case engine.Equal(own, others):
		return engine.Tolerance * float64(branchless.OneIf(slices.Compare(c.cell, r.leader.cell) < 0))
	case own < others*(1-r.leastSaving()):
		return 1 - own/others
	}
	return 0
}
