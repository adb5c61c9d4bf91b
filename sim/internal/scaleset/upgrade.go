package scaleset

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// An Upgrade reboots a set's VMs, batch by batch (U).
type Upgrade struct {
	set     *Set
	running bool
	plan    engine.UpgradePlan
	// list holds the VMs to upgrade, of which those from next on are left.
	list []fleet.Ref
	next int
}

// Running reports whether one is under way.
func (u *Upgrade) Running() bool { return u.running }

// Start begins one that is planned to take a time. The set must have no move under way.
func (u *Upgrade) Start(takes engine.Seconds) {
	s := u.set
	if u.running || s.Fleet.Totals().Running == 0 {
		u.tell(story.Upgraded{Step: engine.UpgradeNeedless})
		return
	}
	u.running, u.list, u.next = true, u.list[:0], 0
	for zone := range s.Fleet.RegionalList() {
		for _, at := range s.Fleet.Oldest(zone, fleet.All, (*fleet.VM).Active) {
			u.list = append(u.list, s.Fleet.RefTo(at))
		}
	}
	u.plan = s.settings.Upgrade.Plan(len(u.list), s.Count(), takes)
	if u.plan.Surge > 0 {
		u.surge(!s.settings.Nodes.Enabled)
	} else {
		u.tell(story.Upgraded{Step: engine.UpgradeInPlace})
		u.Continue()
	}
}

// surge asks for the plan's extra VMs, and goes on as the answer allows (U2).
func (u *Upgrade) surge(mayGoInPlace bool) {
	s := u.set
	pl := s.place(s.Survey(), u.plan.Surge)
	done := story.Upgraded{Step: u.plan.Settle(pl, mayGoInPlace)}
	if s.Run.Log.On() {
		done.Surge = new(s.describe(engine.Regular, story.Upgrade))
	}
	if done.Step == engine.UpgradeSurges {
		var booted engine.Seconds
		for _, at := range s.build(pl, s.offers(), fleet.Surge, fleet.Booting) {
			booted = max(booted, s.Fleet.VM(at).BootEnd())
		}
		s.Run.Clock.Schedule(booted, clock.BatchEnds, s.Index)
	}
	u.tell(done)
	switch done.Step {
	case engine.UpgradeTriesOne:
		u.surge(false)
	case engine.UpgradeInPlace:
		u.Continue()
	case engine.UpgradeNoSurge:
		u.end(done.Step)
	default:
	}
}

// Continue does what a clock.BatchEnds timer stands for: it starts the next batch, or ends the upgrade (U4, U5).
func (u *Upgrade) Continue() {
	s := u.set
	if !u.running {
		return // the set is deleted
	}
	done := story.Upgraded{Step: u.plan.Next(len(u.list)-u.next, s.Fleet.Totals().Unready, s.Count())}
	if done.Step == engine.UpgradeReboots {
		done.Rebooted = u.rebootBatch()
	} else {
		u.end(done.Step)
	}
	u.tell(done)
}

func (u *Upgrade) rebootBatch() (rebooted int) {
	s, from := u.set, u.next
	u.next = min(from+u.plan.Batch, len(u.list))
	for _, listed := range u.list[from:u.next] {
		if at := s.Fleet.Find(listed); at != fleet.NoPlace && s.Fleet.VM(at).Booted() {
			s.Fleet.Upgrade(at, u.plan.BatchTime)
			rebooted++
		}
	}
	s.Run.Clock.Schedule(s.now()+u.plan.BatchTime, clock.BatchEnds, s.Index)
	return rebooted
}

// end deletes the extra VMs (U3).
func (u *Upgrade) end(last engine.UpgradeStep) {
	s := u.set
	for _, at := range s.Fleet.Oldest(engine.NoZone, u.plan.Surge, func(v *fleet.VM) bool { return v.Role() == fleet.Surge }) {
		s.Fleet.Remove(at)
	}
	if last.Fails() {
		s.Run.Meter.Count(metric.UpgradesFailed)
	}
	u.running = false
	s.Operate()
}

func (u *Upgrade) tell(done story.Upgraded) {
	if s := u.set; s.Run.Log.On() {
		done.Plan, done.Left, done.Unready, done.Count = u.plan, len(u.list)-u.next, s.Fleet.Totals().Unready, s.Count()
		s.Tell(done)
	}
}
