package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/bisect"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/random"
)

// A cell is the position of a design in each range.
type cell []int

// A grid is the cells of some ranges. It proposes those to try.
type grid struct {
	axes []scenarios.Range
	draw random.Stream
}

// cells returns how many there are.
func (g *grid) cells() float64 {
	n := 1.0
	for _, axis := range g.axes {
		n *= float64(axis.Len)
	}
	return n
}

func (g *grid) overrides(at cell) (set []string) {
	for i := range g.axes {
		set = append(set, g.axes[i].Set(at[i]))
	}
	return set
}

// finest returns the least share of a range that is worth a step.
func (g *grid) finest() float64 {
	longest := slices.MaxFunc(g.axes, func(a, b scenarios.Range) int { return a.Len - b.Len })
	return 1 / float64(longest.Len)
}

func (g *grid) moved(from cell, step func(axis int) float64) cell {
	to := make(cell, len(from))
	for i := range to {
		to[i] = min(max(0, from[i]+int(math.Round(step(i)))), g.axes[i].Len-1)
	}
	return to
}

// distance is in shares of the ranges, squared.
func (g *grid) distance(a, b cell) (sum float64) {
	for i := range a {
		apart := float64(a[i]-b[i]) / float64(g.axes[i].Len)
		sum += apart * apart
	}
	return sum
}

// scatter returns cells all over the ranges: every one if they are few, and else the corners and a Latin square.
func (g *grid) scatter(n int) []cell {
	corners := []cell{{}}
	for _, axis := range g.axes {
		points := 2
		if g.cells() <= float64(2*n) {
			points = axis.Len
		} else if len(corners) >= n/2 {
			points = 1
		}
		var longer []cell
		for _, i := range bisect.Lattice(axis.Len, points) {
			for _, at := range corners {
				longer = append(longer, append(slices.Clone(at), i))
			}
		}
		corners = longer
	}
	square := make([]cell, n)
	for _, axis := range g.axes {
		for i := range square {
			square[i] = append(square[i], int((float64(i)+g.draw.Float())/float64(n)*float64(axis.Len)))
		}
		for i := range square {
			other := i + g.draw.Below(n-i)
			square[i], square[other] = square[other], square[i]
		}
	}
	return append(corners, square...)
}

// around returns cells within a share of each range from one: along each range, and in random directions.
func (g *grid) around(at cell, reach float64) (cells []cell) {
	stride := func(axis int) float64 { return max(1, reach*float64(g.axes[axis].Len)) }
	for axis := range at {
		for _, sign := range []float64{-1, 1} {
			cells = append(cells, g.moved(at, func(i int) float64 { return sign * stride(i) * float64(branchless.OneIf(i == axis)) }))
		}
	}
	for range 6 * (len(at) - 1) {
		cells = append(cells, g.moved(at, func(i int) float64 { return (2*g.draw.Float() - 1) * 2 * stride(i) * math.Sqrt(g.draw.Float()) }))
	}
	return cells
}

// crossings returns cells between each design that fails and the nearest that passes, and the other
// way round, where passing should begin. The cheapest design lies on that edge, so only those
// that should cost less than a ceiling are returned, the cheapest first.
func (g *grid) crossings(all []*candidate, aim caution, ceiling float64) []cell {
	type point struct {
		cell
		cost, excess float64
	}
	var sides [2][]point
	for _, c := range all {
		// Losses grow by factors, so their logarithm is nearer to a line.
		l := c.forecast()
		side := &sides[branchless.OneIf(l.passes(aim))]
		*side = append(*side, point{c.cell, l.cost, math.Log1p(max(-0.9, l.strain(aim)))})
	}
	var found []point
	for side, others := range [][]point{sides[1], sides[0]} {
		for _, a := range sides[side][:len(sides[side])*min(1, len(others))] {
			b := slices.MinFunc(others, func(x, y point) int { return cmp.Compare(g.distance(a.cell, x.cell), g.distance(a.cell, y.cell)) })
			part := min(max(0.25, a.excess/(a.excess-b.excess)), 0.75)
			if cost := a.cost + part*(b.cost-a.cost); cost < ceiling {
				found = append(found, point{cell: g.moved(a.cell, func(i int) float64 { return part * float64(b.cell[i]-a.cell[i]) }), cost: cost})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b point) int { return cmp.Compare(a.cost, b.cost) })
	cells := make([]cell, len(found))
	for i, p := range found {
		cells[i] = p.cell
	}
	return cells
}
