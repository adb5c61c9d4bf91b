package control

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// A balancer is automatic zone balance for one set (B2, B3).
type balancer struct {
	set *scaleset.Set
	// wait is why it has left the set unbalanced from waitSince on, or NotWaiting.
	wait      engine.Wait
	waitSince engine.Seconds
}

func (*balancer) isUsedBy(c *scenarios.Config) bool { return c.Policy.Rebalance }

func (b *balancer) reset(s *scaleset.Set, _ *window.Reader) { *b = balancer{set: s} }

func (b *balancer) look(int) sleep {
	s, policy := b.set, &b.set.Settings().Policy
	if !policy.Rebalance || s.Deleted() || s.Moving() || engine.Balanced(s.Skew()) {
		b.setWait(engine.NotWaiting)
		return until(changes.Layout | changes.MoveEnded)
	}
	if wait, left := engine.Pause(s.Run.Assume, s.Counts(), s.SinceOperation(), s.SinceMove()); wait != engine.NotWaiting {
		b.setWait(wait)
		if wait == engine.WaitRecentOperation && !s.Upgrade.Running() {
			return sleep{s.Run.Clock.Now() + left, changes.Layout} // another could only make it wait longer
		}
		return sleep{s.Run.Clock.Now() + left, changes.Layout | changes.Operation}
	}
	move, wait := policy.PlanMove(s.Survey())
	b.setWait(wait)
	if wait != engine.NotWaiting {
		return until(changes.Layout | changes.Operation | changes.Room)
	}
	s.StartMove(move)
	return until(changes.MoveEnded)
}

func (b *balancer) finish() { b.setWait(engine.NotWaiting) }

func (b *balancer) setWait(wait engine.Wait) {
	if wait == b.wait {
		return
	}
	run := b.set.Run
	if waited := run.Clock.Now() - b.waitSince; b.wait != engine.NotWaiting {
		run.Meter.CountWait(b.wait, waited)
		if run.Log.On() {
			run.Log.AddSince(b.waitSince, b.set.Index, story.Waited{Reason: b.wait, For: waited})
		}
	}
	b.wait, b.waitSince = wait, run.Clock.Now()
}
