package control

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// A retrier is whoever asks again for a set's missing instances (O5).
type retrier struct {
	set *scaleset.Set
	// After an attempt in vain at vainAt, those that follow every so often are known to
	// place nothing. They are not played, since only their times matter. Otherwise every is 0.
	vainAt, every engine.Seconds
	entries       []story.Entry
}

func (*retrier) isUsedBy(c *scenarios.Config) bool { return c.Retry > 0 }

func (r *retrier) reset(s *scaleset.Set, _ *window.Reader) { *r = retrier{set: s} }

func (r *retrier) look(int) sleep {
	s, clock := r.set, r.set.Run.Clock
	r.catchUp()
	if r.due() <= clock.Now() {
		if attempt := s.Scale(s.Target(), story.Retry); attempt.InVain {
			r.vainAt, r.every, r.entries = clock.Now(), clock.TimeOf(clock.TicksBefore(s.Settings().Retry)), attempt.Entries
			// The others must see the skipped attempts, so their turn ends this sleep too.
			return sleep{max(r.due(), s.Run.Region.NextCapacity(s.Settings().Pools)), changes.Region | changes.Layout | changes.Size | changes.Turn}
		}
	}
	return sleep{r.due(), changes.Size}
}

func (r *retrier) due() engine.Seconds {
	if s := r.set; s.Settings().Retry > 0 && s.BelowTarget() {
		return s.LastAttempt() + s.Settings().Retry
	}
	return engine.Forever
}

// catchUp enters the attempts that were skipped before now.
func (r *retrier) catchUp() {
	if r.every == 0 {
		return
	}
	run := r.set.Run
	skipped := max(0, run.Clock.Now()-1-r.vainAt) / r.every
	r.set.NoteAttempt(r.vainAt + skipped*r.every)
	for _, entry := range r.entries {
		run.Log.Repeat(entry, r.every, int(skipped))
	}
	r.every = 0
}

func (r *retrier) finish() { r.catchUp() }
