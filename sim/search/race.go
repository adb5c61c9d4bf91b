package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// A race holds the candidates of a search for the cheapest design.
type race struct {
	*space
	player trials.Player
	price  metric.ID
	// candidates holds each that was tried, in order, and byCell finds them. An invalid one is nil there.
	candidates []*candidate
	byCell     map[string]*candidate
	// levels are the numbers of runs after which a candidate may drop out.
	levels []int
	// budget is the most runs that racing may take.
	budget int
	draw   random.Stream
}

// worthwhile is the least saving for which a design is raced.
const worthwhile = 0.002

// enter gives the designs in some cells their first runs, and returns those that are valid.
func (r *race) enter(base string, cells ...cell) (entered []*candidate, err error) {
	var worlds []*trials.Growing
	for _, at := range cells {
		key := fmt.Sprint(at, base)
		c, known := r.byCell[key]
		if !known {
			c = r.newCandidate(base, at)
			r.byCell[key] = c
		}
		if c != nil && !slices.Contains(entered, c) {
			entered, worlds = append(entered, c), append(worlds, c.worlds...)
		}
	}
	return entered, r.grow(r.levels[0], worlds)
}

func (r *race) newCandidate(base string, at cell) *candidate {
	s := r.instantiate(base, 1, r.overrides(at)...)
	if s == nil || s.Variants[0].Expect == nil {
		return nil
	}
	c := &candidate{base: base, cell: at, looks: map[int]*look{}}
	for _, v := range s.Variants {
		c.worlds = append(c.worlds, &trials.Growing{Variant: v})
		for _, assumption := range scenarios.Switches {
			if flipped := *v; r.options.CheckAssumptions && assumption.Reaches(v) {
				assumption.Flip(&flipped.Assume)
				c.worlds = append(c.worlds, &trials.Growing{Variant: &flipped})
			}
		}
	}
	r.candidates = append(r.candidates, c)
	return c
}

func (r *race) overrides(at cell) (set []string) {
	for i := range r.ranges {
		set = append(set, r.ranges[i].Set(at[i]))
	}
	return set
}

func (r *race) grow(runs int, worlds []*trials.Growing) error {
	played, err := r.player.Grow(r.ctx, runs, worlds...)
	r.found.RunsPlayed += played
	return err
}

// forecast returns the look of all of c's runs up to a number, corrected by those of a leader, who may be nil.
func (r *race) forecast(c, leader *candidate, runs int) *look {
	runs = min(runs, c.runs())
	own := c.lookAt(runs, r.runs, r.price)
	if leader == nil || leader.runs() <= runs {
		return own
	}
	return own.correctedBy(leader.lookAt(runs, r.runs, r.price), leader.lookAt(leader.runs(), r.runs, r.price))
}

func (r *race) standing(c *candidate) *look { return r.forecast(c, nil, c.runs()) }

// order puts designs that are likely to pass first, by cost, and then the others by how near they come.
func order(a, b *look) int {
	return cmp.Or(cmp.Compare(max(0, a.strain(1)), max(0, b.strain(1))), cmp.Compare(a.cost, b.cost))
}

// beats reports whether c is to replace the leader, as far as its runs show.
func (r *race) beats(c, leader *candidate) bool {
	own, others := r.forecast(c, leader, leader.runs()), r.standing(leader)
	switch runs := min(c.runs(), leader.runs()); {
	case others.strain(1) > 0:
		return own.strain(1) < 0.98*others.strain(1)
	case own.strain(1) > 0 || c.starved:
		return false
	case c.getsFewer(leader, runs):
		c.starved = true
		return false
	case leader.getsFewer(c, runs):
		return true
	case engine.Equal(own.cost, others.cost):
		return slices.Compare(c.cell, leader.cell) < 0
	}
	return own.cost < others.cost*(1-worthwhile*float64(min(1, r.runs-1)))
}

// challenge returns the first of some candidates, the likeliest first, that still beats the leader with as many runs, or else the leader.
func (r *race) challenge(leader *candidate, rivals []*candidate) (*candidate, error) {
	for {
		rivals = slices.DeleteFunc(rivals, func(c *candidate) bool { return c == leader || !r.beats(c, leader) })
		if len(rivals) == 0 || r.found.RunsPlayed > r.budget {
			return leader, nil
		}
		next := slices.MinFunc(rivals, func(a, b *candidate) int {
			return order(r.forecast(a, leader, leader.runs()), r.forecast(b, leader, leader.runs()))
		})
		if next.runs() >= leader.runs() {
			return next, nil
		}
		level, _ := slices.BinarySearch(r.levels, next.runs()+1)
		if err := r.grow(r.levels[level], next.worlds); err != nil {
			return nil, err
		}
	}
}

// refine looks around a leader, ever nearer from a share of each range on, and returns the best that it finds with as many runs.
func (r *race) refine(leader *candidate, reach float64) (*candidate, error) {
	const patience = 2
	finest := 1.0
	for _, axis := range r.ranges {
		finest = min(finest, max(1/float64(axis.Len), 1.0/1024))
	}
	var momentum cell
	for misses := 0; r.found.RunsPlayed < r.budget; {
		rivals, err := r.enter(leader.base, r.around(leader.cell, momentum, reach)...)
		if err != nil {
			return nil, err
		}
		next, err := r.challenge(leader, rivals)
		switch {
		case err != nil:
			return nil, err
		case next != leader:
			momentum, misses = leader.cell, 0
			leader.starved = leader.getsFewer(next, leader.runs())
			leader = next
		case misses+1 < patience:
			misses++
		case reach <= finest:
			return leader, nil
		default:
			reach, misses = reach/2, 0
		}
	}
	return leader, nil
}

// around returns cells to try near one: along each range, on from where it came, and in
// random directions, since the cheap designs that pass lie along a ridge.
func (r *race) around(at, from cell, reach float64) (cells []cell) {
	moved := func(step func(axis int) float64) cell {
		to := make(cell, len(at))
		for i := range to {
			to[i] = min(max(0, at[i]+int(math.Round(step(i)))), r.ranges[i].Len-1)
		}
		return to
	}
	stride := func(axis int) float64 { return max(1, reach*float64(r.ranges[axis].Len)) }
	for axis := range at {
		for _, sign := range []float64{-1, 1} {
			cells = append(cells, moved(func(i int) float64 { return sign * stride(i) * float64(branchless.OneIf(i == axis)) }))
		}
	}
	for times := 1.0; from != nil && times <= 2; times++ {
		cells = append(cells, moved(func(i int) float64 { return times * float64(at[i]-from[i]) }))
	}
	for range 6 * (len(at) - 1) {
		cells = append(cells, moved(func(i int) float64 { return (2*r.draw.Float() - 1) * 2 * stride(i) * math.Sqrt(r.draw.Float()) }))
	}
	return cells
}

// scatter returns cells all over the ranges: every one if they are few, and else the corners and a Latin square.
func (r *race) scatter(n int) []cell {
	corners := []cell{{}}
	for _, axis := range r.ranges {
		points := 2
		if r.cells() <= float64(2*n) {
			points = axis.Len
		} else if len(corners) >= n/2 {
			points = 1
		}
		var longer []cell
		for _, i := range Lattice(axis.Len, points) {
			for _, at := range corners {
				longer = append(longer, append(slices.Clone(at), i))
			}
		}
		corners = longer
	}
	square := make([]cell, n)
	for _, axis := range r.ranges {
		for i := range square {
			square[i] = append(square[i], int((float64(i)+r.draw.Float())/float64(n)*float64(axis.Len)))
		}
		for i := range square {
			other := i + r.draw.Below(n-i)
			square[i], square[other] = square[other], square[i]
		}
	}
	return append(corners, square...)
}

// cells returns how many designs a variant has.
func (r *race) cells() float64 {
	n := 1.0
	for _, axis := range r.ranges {
		n *= float64(axis.Len)
	}
	return n
}
