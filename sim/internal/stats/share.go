package stats

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// Share returns the share of all runs whose value passes test. A run with
// nothing to measure does not.
func (s *Sample) Share(test func(value float64) bool) Interval {
	t := tally{ordinary: s.ordinaryRuns(), Confidence: s.Confidence}
	for run, v := range s.Values {
		t.add(s.Weight(run), !math.IsNaN(v) && test(v))
	}
	return t.share().Within(0, 1)
}

// ordinaryRuns describes those that weigh most, since they met no rare failure.
type ordinaryRuns struct {
	weight float64
	vary   bool
}

func (s *Sample) ordinaryRuns() (o ordinaryRuns) {
	o.weight = 1
	if s.Weights != nil {
		o.weight = slices.Max(s.Weights)
	}
	first := math.NaN()
	for run, v := range s.Values {
		switch {
		case s.Weight(run) != o.weight || math.IsNaN(v):
		case math.IsNaN(first):
			first = v
		case !engine.Equal(v, first):
			o.vary = true
			return o
		}
	}
	return o
}

// A tally splits runs in two: those that are in a share, and those that are out.
type tally struct {
	ordinary ordinaryRuns
	in, out  group
	Confidence
}

// A group sums the weights of some runs, and their powers.
type group struct {
	runs, ordinaryRuns            int
	sum, squares, cubes, heaviest float64
}

func (t *tally) add(weight float64, in bool) {
	g := &t.out
	if in {
		g = &t.in
	}
	g.runs++
	if weight == t.ordinary.weight {
		g.ordinaryRuns++
	}
	g.sum += weight
	g.squares += weight * weight
	g.cubes += weight * weight * weight
	g.heaviest = max(g.heaviest, weight)
}

// seenShare returns the interval that the runs alone give.
func (t *tally) seenShare() Interval {
	total := t.in.sum + t.out.sum
	share := t.in.sum / total
	// A run's influence is its weight times one of these.
	up, down := (1-share)/total, -share/total
	shape := errorShape{
		runs:    t.in.runs + t.out.runs,
		squares: up*up*t.in.squares + down*down*t.out.squares,
		cubes:   up*up*up*t.in.cubes + down*down*down*t.out.cubes,
	}
	return shape.interval(t.Confidence, share, down*t.out.heaviest, up*t.in.heaviest)
}

// share also leaves room for what too few runs showed.
func (t *tally) share() Interval {
	i, chance := t.seenShare(), Bound(t.UnseenChance(t.in.runs+t.out.runs))
	if t.isThin(&t.in) {
		i.High = max(i.High, chance)
	}
	if t.isThin(&t.out) {
		i.Low = min(i.Low, 1-chance)
	}
	return i
}

// isThin reports whether too few runs are in a group to say how likely that is.
// Where ordinary runs vary, only they can show how likely one of them is to be in it.
func (t *tally) isThin(g *group) bool {
	return g.runs < EnoughRuns || t.ordinary.vary && g.ordinaryRuns < EnoughRuns
}
