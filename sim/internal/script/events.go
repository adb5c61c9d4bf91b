package script

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// An eventStreams is what an event draws: its times, and its VMs.
type eventStreams struct{ times, picks random.Stream }

// PlayEvent does what a clock.ScriptedEvent timer stands for.
func (s *Script) PlayEvent(i int) {
	e, now := s.plan.events[i].Event, s.run.Clock.Now()
	set := &s.sets[e.Set]
	if set.Deleted() {
		return
	}
	if e.Every > 0 {
		s.run.Clock.Schedule(now+e.Every, clock.ScriptedEvent, i)
	}
	if e.Verb != scenarios.Fail {
		set.CancelMove()
		set.Operate()
	}
	set.Announce(changes.Scripted | changes.Layout)
	done := story.Scripted{Event: e, Outage: s.run.Region.Outage()}
	switch e.Verb {
	case scenarios.ScaleTo:
		set.Scale(e.N, story.Script)
		return
	case scenarios.ScaleBy:
		set.Scale(set.Target()+e.N, story.Script)
		return
	case scenarios.Attach:
		done.Affected = e.N * branchless.OneIf(set.Attach(e.Zone, e.N))
	case scenarios.Update:
		set.Update(i, e.EditsAutoscale)
	case scenarios.Upgrade:
		tellEvent(set, &done)
		set.Upgrade.Start(engine.Seconds(e.N))
		return
	case scenarios.DeleteSet:
		done.Affected = set.Delete()
	case scenarios.Delete, scenarios.Stop, scenarios.Deallocate, scenarios.Start, scenarios.Fail, scenarios.Protect, scenarios.Unprotect:
		actOnVMs(set, &done, &s.events[i].picks)
	}
	tellEvent(set, &done)
}

func tellEvent(set *scaleset.Set, done *story.Scripted) {
	if set.Run.Log.On() {
		done.Config = set.Settings().Config
		set.Tell(*done)
	}
}

// A vmVerb acts on each of some VMs that it fits. Only start can fail.
type vmVerb struct {
	fits func(*fleet.VM) bool
	act  func(*scaleset.Set, fleet.Place) (worked bool)
}

func always(act func(*scaleset.Set, fleet.Place)) func(*scaleset.Set, fleet.Place) bool {
	return func(s *scaleset.Set, at fleet.Place) bool {
		act(s, at)
		return true
	}
}

var vmVerbs = map[scenarios.Verb]vmVerb{
	scenarios.Delete:     {func(*fleet.VM) bool { return true }, always((*scaleset.Set).DeleteVM)},
	scenarios.Stop:       {(*fleet.VM).Active, always(func(s *scaleset.Set, at fleet.Place) { s.Fleet.Halt(at, fleet.Stopped) })},
	scenarios.Deallocate: {(*fleet.VM).Active, always(func(s *scaleset.Set, at fleet.Place) { s.Fleet.Halt(at, fleet.Deallocated) })},
	scenarios.Start:      {func(v *fleet.VM) bool { return !v.Active() }, (*scaleset.Set).Start},
	scenarios.Fail:       {func(v *fleet.VM) bool { return v.State() == fleet.Ready }, always(func(s *scaleset.Set, at fleet.Place) { s.Fleet.Sicken(at) })},
	scenarios.Protect:    {func(v *fleet.VM) bool { return !v.Protected() }, always(func(s *scaleset.Set, at fleet.Place) { s.Fleet.Protect(at, true) })},
	scenarios.Unprotect:  {(*fleet.VM).Protected, always(func(s *scaleset.Set, at fleet.Place) { s.Fleet.Protect(at, false) })},
}

// actOnVMs applies an event's verb to the oldest VMs that it fits, or to a draw of them, and notes how that went.
func actOnVMs(set *scaleset.Set, done *story.Scripted, draw *random.Stream) {
	e, verb := done.Event, vmVerbs[done.Event.Verb]
	wanted := e.N
	if e.AtRandom {
		wanted = fleet.All
	}
	fitting := set.Fleet.Oldest(e.Zone, wanted, func(v *fleet.VM) bool {
		return v.Role() == fleet.Member && (e.Zone == engine.NoZone || v.Zonal()) && verb.fits(v)
	})
	done.Picked = min(e.N, len(fitting))
	for i := range done.Picked {
		if e.AtRandom {
			drawn := i + draw.Below(len(fitting)-i)
			fitting[i], fitting[drawn] = fitting[drawn], fitting[i]
		}
		if zone := set.Fleet.VM(fitting[i]).Zone(); verb.act(set, fitting[i]) {
			done.Affected++
		} else {
			done.Unstarted |= engine.Only(zone)
		}
	}
}
