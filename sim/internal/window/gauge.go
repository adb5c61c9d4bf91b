package window

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A gauge is one set's view of a quantity that is sampled once for its service.
// The set's samples are a multiple of those: for CPU, by the share of its VMs
// that are not idle (A1). Only when that factor changes does it need a copy.
type gauge struct {
	shared *history
	// The factor has held from position since on. While blind, the set has no samples.
	factor float64
	since  int
	blind  bool
	// own holds the set's samples before that, and sampled says where it has any.
	own     history
	sampled []span
	// recent covers the factors from position recentFrom on, and earlier those of a window before.
	recent, earlier bracket
	recentFrom      int
}

type span struct{ from, to int }

// A bracket is the least and the most of some factors.
type bracket struct{ least, most float64 }

func (b bracket) with(other bracket) bracket {
	return bracket{min(b.least, other.least), max(b.most, other.most)}
}

func (g *gauge) reset(shared *history, r reach) {
	one := bracket{1, 1}
	*g = gauge{shared: shared, factor: 1, own: g.own, sampled: reuse.Emptied(g.sampled), recent: one, earlier: one}
	g.own.reset(r)
}

// change sets the factor from a position on.
func (g *gauge) change(position int, factor float64, blind bool) {
	from, longest := g.since, g.own.longest
	if position-from >= longest {
		from, g.sampled = position-longest, g.sampled[:0]
		g.own.restart(from)
		g.recent = bracket{g.factor, g.factor}
	}
	g.own.copy(g.shared, from, position, g.factor)
	switch last := len(g.sampled) - 1; {
	case g.blind || from == position:
	case last >= 0 && g.sampled[last].to == from:
		g.sampled[last].to = position
	default:
		g.sampled = slices.DeleteFunc(g.sampled, func(s span) bool { return s.to <= position-longest })
		g.sampled = append(g.sampled, span{from, position})
	}
	g.factor, g.since, g.blind = factor, position, blind
	if now := (bracket{factor, factor}); position-g.recentFrom >= longest {
		g.earlier, g.recent, g.recentFrom = g.recent, now, position
	} else {
		g.recent = g.recent.with(now)
	}
}

// read returns the reading of the window that ends before position end, over
// the samples that the set has there, or NaN if it has none (A2).
func (g *gauge) read(w *window, end int) float64 {
	start, samples, reading := max(0, end-w.ticks), 0, math.NaN()
	if from := max(start, g.since); !g.blind && from < end {
		reading, samples = g.factor*g.shared.over(w.aggregate, from, end), end-from
	}
	for i := len(g.sampled) - 1; i >= 0 && g.sampled[i].to > start; i-- {
		from, to := max(start, g.sampled[i].from), min(end, g.sampled[i].to)
		if from >= to {
			continue // these samples have yet to arrive
		}
		switch part := g.own.over(w.aggregate, from, to); {
		case samples == 0:
			reading = part
		case w.aggregate == engine.Average:
			reading += part
		case w.aggregate != engine.Last:
			reading = sideOf(w.aggregate).extreme(reading, part)
		}
		samples += to - from
	}
	if w.aggregate == engine.Average {
		return reading / float64(samples)
	}
	return reading
}

// sharedLevel returns a level that the shared samples must pass for the set's to
// pass its own, in the windows of a wire from position next on, until the factor changes.
func (g *gauge) sharedLevel(level float64, wire *wireSpec, next int) float64 {
	const notQuiteZero = 1e-100
	factor := g.factor
	if g.since > next+1-wire.ticks {
		b := g.recent.with(g.earlier)
		factor = [numSides]float64{high: b.most, low: b.least}[wire.toward]
	}
	if factor == 1 {
		return level
	}
	return level / (factor + notQuiteZero)
}
