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
	history *history
	// samples is how many of them its aggregate adds up, and sign is that of its side.
	samples, sign float64
	watches       []watch
	// nearest is no further than any watch, in level and in time, but for those
	// that are past their level and only wait to be live: the first is at review.
	nearest trigger
	review  int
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

func (w *tripwire) reset(m *wirePlan, h *history) {
	*w = tripwire{wireSpec: m.wireSpec, watches: reuse.Resized(w.watches, m.watches), history: h, samples: 1, sign: m.toward.sign(), nearest: disarmed, review: never}
	if w.aggregate == engine.Average {
		w.samples = float64(w.ticks)
	}
	for i := range w.watches {
		w.disarm(i)
	}
}

// arm has a set woken once the aggregate of a full window passes level.
func (w *tripwire) arm(place int, set int, level float64, from int) {
	t := trigger{w.sign * level, from}
	w.watches[place].trigger, w.watches[place].set = t, set
	w.nearest.cover(t)
}

func (w *tripwire) disarm(place int) { w.watches[place].trigger = disarmed }

// firstTrip returns the first tick in [from, to) on which a watch may be due, or else to.
// The latest sample that a tick sees is at the position lag before it.
func (w *tripwire) firstTrip(from, to, lag int) int {
	if from = max(from, w.nearest.from); from >= to {
		return to
	}
	return lag + w.history.firstPast(w.window, w.toward, w.nearest.level, from-lag, to-lag)
}

// check wakes the sets whose watches are due on a tick, and goes on with the others.
func (w *tripwire) check(board *changes.Board, tick, lag int) {
	if tick < min(w.nearest.from, w.review) {
		return
	}
	value := w.sign * w.history.over(w.aggregate, tick-lag+1-w.ticks, tick-lag+1)
	if value <= w.nearest.level*w.samples && tick < w.review {
		return
	}
	w.nearest, w.review = disarmed, never
	for i := range w.watches {
		switch watch := &w.watches[i]; {
		case value <= watch.level*w.samples:
			w.nearest.cover(watch.trigger)
		case tick < watch.from:
			w.review = min(w.review, watch.from)
		default:
			board.Announce(watch.set, changes.Readings)
		}
	}
}
