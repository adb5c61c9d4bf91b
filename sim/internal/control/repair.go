package control

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// A repairer is a set's automatic repairs (R2 to R4).
type repairer struct {
	set *scaleset.Set
	// unplaceable lists classes of VM that cannot be replaced until some repair has started.
	unplaceable []fleet.Class
	examined    engine.RepairCandidate // scratch space
}

func (*repairer) isUsedBy(c *scenarios.Config) bool { return c.Repairs.Enabled }

func (r *repairer) reset(s *scaleset.Set, _ *window.Reader) {
	r.set, r.unplaceable = s, reuse.Emptied(r.unplaceable)
}

func (*repairer) finish() {}

func (r *repairer) look(int) sleep {
	s, vms := r.set, &r.set.Fleet
	policy, now, limit := &s.Settings().Repairs, s.Run.Clock.Now(), engine.RepairLimit(s.Count())
	if !policy.Enabled || !vms.MayBeAiling() {
		return until(changes.Health)
	}
	next, started := until(changes.Health|changes.Layout), false
	if vms.Totals().UnderRepair >= limit {
		return next
	}
	r.unplaceable = r.unplaceable[:0]
	for at := range vms.Ailing {
		switch due := policy.Due(s.Run.Assume, r.examine(at)); {
		case due > 0:
			next.until = min(next.until, now+due)
		case r.start(at):
			started = true
		default:
			next.on |= changes.Room
		}
		if vms.Totals().UnderRepair >= limit {
			break
		}
	}
	if started && next.on&changes.Room != 0 {
		next.until = now // a later repair may have made room for one that was passed over
	}
	return next
}

func (r *repairer) examine(at fleet.Place) *engine.RepairCandidate {
	s, v := r.set, r.set.Fleet.VM(at)
	c := &r.examined
	c.Unhealthy, c.KnockedOut, c.InOutage = v.State() == fleet.Unhealthy, v.State() == fleet.KnockedOut, s.Run.Region.Outage().Has(v.Zone())
	c.Protected, c.Moving, c.SinceBoot = v.Protected(), s.InMove(at) || v.Role() == fleet.Surge, s.Run.Clock.Now()-v.BootEnd()
	return c
}

// start replaces or reboots a VM, and reports whether it could.
func (r *repairer) start(at fleet.Place) bool {
	s, class, repaired := r.set, r.set.Fleet.VM(at).Class, at
	switch {
	case s.Settings().Repairs.Action != engine.Replace:
		s.Fleet.Reimage(at)
	case slices.Contains(r.unplaceable, class):
		repaired = fleet.NoPlace
	default:
		repaired = s.Replace(at)
		r.unplaceable = append(r.unplaceable, class)
	}
	if repaired == fleet.NoPlace {
		if s.Fleet.PassOver(at) {
			r.tell(class.Zone(), engine.NoZone)
		}
		return false
	}
	r.unplaceable = r.unplaceable[:0]
	s.Fleet.CountAsRepair(repaired)
	s.Run.Meter.Count(metric.Repairs)
	s.Operate()
	r.tell(class.Zone(), s.Fleet.VM(repaired).Zone())
	return true
}

func (r *repairer) tell(from, to int) {
	if s := r.set; s.Run.Log.On() {
		s.Tell(story.Repaired{Action: s.Settings().Repairs.Action, From: from, To: to})
	}
}
