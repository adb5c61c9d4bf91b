package sim

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// playEvent carries out a scripted event (E).
func (r *Runner) playEvent(i int) {
	e := r.model.events[i].Event
	s := &r.sets[e.Set]
	if s.deleted {
		return
	}
	if e.Every > 0 {
		r.schedule(r.now+e.Every, scriptedEvent, i)
	}
	if e.Verb != scenarios.Fail {
		s.cancelMove()
		s.operate()
	}
	s.wake()
	s.touch()
	s.autoscaler.asleepUntil = 0
	var fitting, affected int
	r.unstarted = 0
	switch e.Verb {
	case scenarios.ScaleTo:
		s.scale(e.N, Script)
	case scenarios.ScaleBy:
		s.scale(s.target+e.N, Script)
	case scenarios.Attach:
		affected = s.attach(e.Zone, e.N)
	case scenarios.Update:
		s.configIndex = s.config.Updated[i]
		s.config, s.skewStale, s.autoscaler.shift = &s.model.configs[s.configIndex], true, 0
		s.autoscaler.load.Edited = s.autoscaler.load.Edited || e.EditsAutoscale
	case scenarios.Upgrade:
		s.operationEnd = max(s.operationEnd, r.now+engine.Seconds(e.N))
	case scenarios.DeleteSet:
		affected = s.actOnVMs(scenarios.Delete, s.oldestIn(engine.NoZone, s.instances, func(*vm) bool { return true }))
		s.deleted, s.target, s.slots = true, 0, 0
	default:
		picked := s.pick(e, &r.events[i].picks)
		fitting, affected = len(picked), s.actOnVMs(e.Verb, picked)
	}
	s.tellEvent(e, fitting, affected)
}

// An eventLuck is what an event draws: its times, and its VMs.
type eventLuck struct{ times, picks stream }

// pick returns the VMs that an event acts on: the oldest that its verb fits, or a draw of them.
func (s *set) pick(e *scenarios.Event, luck *stream) []slot {
	fits := func(v *vm) bool { return (e.Zone == engine.NoZone || v.zonal()) && verbFits(e.Verb, v) }
	if !e.AtRandom {
		return s.oldestIn(e.Zone, e.N, fits)
	}
	all := s.oldestIn(e.Zone, s.instances, fits)
	n := min(e.N, len(all))
	for i := range n {
		drawn := i + luck.below(len(all)-i)
		all[i], all[drawn] = all[drawn], all[i]
	}
	return all[:n]
}

// actOnVMs applies a verb to some VMs, and returns on how many it worked.
func (s *set) actOnVMs(verb scenarios.Verb, picked []slot) (affected int) {
	for _, at := range picked {
		affected++
		switch v := &s.vms[at]; verb {
		case scenarios.Stop:
			s.setState(v, stopped)
		case scenarios.Deallocate:
			s.setState(v, deallocated)
		case scenarios.Start:
			affected -= count(!s.start(at))
		case scenarios.Fail:
			s.sicken(at)
		case scenarios.Protect, scenarios.Unprotect:
			s.setProtected(v, !v.protected)
		default:
			s.remove(at)
			s.target = max(0, s.target-1)
		}
	}
	return affected
}

func verbFits(verb scenarios.Verb, v *vm) bool {
	switch verb {
	case scenarios.Stop, scenarios.Deallocate:
		return v.state&active != 0
	case scenarios.Start:
		return v.state&active == 0
	case scenarios.Fail:
		return v.state == ready
	case scenarios.Protect:
		return !v.protected
	case scenarios.Unprotect:
		return v.protected
	default:
		return true
	}
}

// start boots an inactive VM, and reports whether it could. A deallocated one
// has to find hardware again, which counts as a request.
func (s *set) start(at slot) bool {
	r, v := s.run, &s.vms[at]
	zone := v.zone()
	possible := !r.outage.Has(zone)
	if v.state == deallocated {
		outcome := engine.Outcome{Requested: 1}
		if possible = r.room(zone, s.model.configs[v.config()].pools[zone]) > 0; !possible {
			outcome.Failed[engine.Shortage(engine.Only(zone), r.outage)] = 1
			r.result.Constrained = true
		}
		r.countRequests(&outcome)
	}
	if possible {
		s.boot(at)
	} else {
		r.unstarted |= engine.Only(zone)
	}
	return possible
}

func (s *set) attach(zone, n int) int {
	if s.survey(); !s.config.Policy.CanAttach(&s.Fleet, zone) {
		return 0
	}
	s.create(s.kindIn(zone, false), n)
	s.target += n
	return n
}
