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
	// After an attempt in vain, those that follow every so often are known to place nothing while the situation
	// lasts, up to a time. They are not played, since only their times matter. Otherwise every is 0.
	every, until engine.Seconds
	situation    scaleset.Situation
	// The next of them is at nextAt, and entries are those of the one before.
	nextAt  engine.Seconds
	entries []story.Entry
}

func (*retrier) isUsedBy(c *scenarios.Config) bool { return c.Retry > 0 }

func (r *retrier) reset(s *scaleset.Set, _ *window.Reader) { *r = retrier{set: s} }

func (r *retrier) look(int) sleep {
	s, clock := r.set, r.set.Run.Clock
	now := clock.Now()
	// The others must see the skipped attempts, so their turn ends this sleep too.
	const wakers = changes.Region | changes.Layout | changes.Size | changes.Turn
	if r.every > 0 && now < r.until && s.Situation() == r.situation && s.LastAttempt() <= r.nextAt-r.every {
		r.skipAttempts(now + 1)
		if s.LastAttempt() == now { // so another's attempt on this tick leaves their times alone
			return sleep{r.until, wakers}
		}
	}
	r.finish()
	if r.due() <= now {
		if attempt := s.Scale(s.Target(), story.Retry); attempt.InVain {
			r.every, r.situation, r.entries = clock.TimeOf(clock.TicksBefore(s.Settings().Retry)), s.Situation(), attempt.Entries
			r.nextAt, r.until = now+r.every, max(r.due(), s.Run.Region.NextCapacity(s.Settings().Pools))
			return sleep{r.until, wakers}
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

// skipAttempts enters those before a time.
func (r *retrier) skipAttempts(before engine.Seconds) {
	if r.nextAt >= before {
		return
	}
	skipped := 1 + engine.Seconds(uint32(before-1-r.nextAt)/uint32(r.every))
	r.nextAt += skipped * r.every
	r.set.NoteAttempt(r.nextAt - r.every)
	for i := range r.entries {
		r.set.Run.Log.Repeat(r.entries[i], r.every, int(skipped))
		r.entries[i].At = r.nextAt - r.every
	}
}

// finish enters the attempts that were skipped before now, and skips no more.
func (r *retrier) finish() {
	if r.every > 0 {
		r.skipAttempts(r.set.Run.Clock.Now())
	}
	r.every = 0
}
