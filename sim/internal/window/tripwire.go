package window

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A tripwire wakes autoscalers when a window's aggregate passes a level. All
// sets share it, so a tick on which it holds costs the same for any number.
type tripwire struct {
	wireSpec
	watches []watch
	// nearest is no further than any watch, in level and in time, but for those
	// that are past their level and only wait to be live: the first is at review.
	nearest trigger
	review  int
	// tripsOn is the tick on which it trips, as far as the sampler has looked.
	tripsOn int
}

// A trigger is a level, times the sign of its wire, and the tick from which it is live.
type trigger struct {
	level float64
	from  int
}

const never = math.MaxInt32

var disarmed = trigger{math.Inf(1), never}

func (t *trigger) cover(other trigger) {
	t.from = min(t.from, other.from)
	if other.level < t.level {
		t.level = other.level
	}
}

// A watch is one rule's place on a tripwire.
type watch struct {
	trigger
	set int
}

func (w *tripwire) reset(m *wirePlan) {
	*w = tripwire{wireSpec: m.wireSpec, watches: reuse.Resized(w.watches, m.watches), nearest: disarmed, review: never}
	for i := range w.watches {
		w.disarm(i)
	}
}

// arm has a set woken once the aggregate of a full window passes level.
func (w *tripwire) arm(place int, set int, level float64, from int) {
	t := trigger{w.toward.sign() * level, from}
	w.watches[place].trigger, w.watches[place].set = t, set
	w.nearest.cover(t)
}

func (w *tripwire) disarm(place int) { w.watches[place].trigger = disarmed }

// firstTrip returns the first tick in [from, to) on which a watch may be due, or else to.
func (w *tripwire) firstTrip(s *sampler, from, to int) int {
	from, to = max(from, w.nearest.from), min(to, w.review)
	if from >= to {
		return to
	}
	lag := s.skipped + s.plan.delay
	return lag + s.histories[w.quantity].firstPast(w.window, w.toward, w.nearest.level, from-lag, to-lag)
}

// trip wakes the sets whose watches are due on a tick, and goes on with the others.
func (w *tripwire) trip(s *sampler, tick int) {
	end := tick - s.skipped - s.plan.delay + 1
	value := w.toward.sign() * s.histories[w.quantity].over(w.aggregate, end-w.ticks, end)
	samples := 1.0 // that the value adds up
	if w.aggregate == engine.Average {
		samples = float64(w.ticks)
	}
	w.nearest, w.review = disarmed, never
	for i := range w.watches {
		switch watch := &w.watches[i]; {
		case value <= watch.level*samples:
			w.nearest.cover(watch.trigger)
		case tick < watch.from:
			w.review = min(w.review, watch.from)
		default:
			s.board.Announce(watch.set, changes.Readings)
		}
	}
}
