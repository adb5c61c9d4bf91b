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
	ailing := vms.Ailing()
	if !policy.Enabled || len(ailing) == 0 {
		return until(changes.Health)
	}
	next, started := until(changes.Health|changes.Layout), 0
	if vms.Totals().UnderRepair >= limit {
		return next
	}
	r.unplaceable = r.unplaceable[:0]
	outage := s.Run.Region.Outage()
	for _, ref := range ailing {
		v, at := vms.IfAiling(ref)
		if v == nil {
			continue
		}
		c := &r.examined
		c.Unhealthy, c.KnockedOut = v.State() == fleet.Unhealthy, v.State() == fleet.KnockedOut
		c.InOutage, c.SinceBoot = outage.Has(v.Zone()), now-v.BootEnd()
		c.Protected, c.Moving = v.Protected(), s.InMove(at) || v.Role() == fleet.Surge
		switch due := policy.Due(s.Run.Assume, c); {
		case due > 0:
			next.until = min(next.until, now+due)
		case r.start(at, v.Class):
			started++
		default:
			next.on |= changes.Room
		}
		if vms.Totals().UnderRepair >= limit {
			break
		}
	}
	if started > 0 {
		s.Run.Meter.Add(metric.Repairs, started)
		vms.BootRenewed()
		s.Operate()
	}
	if started > 0 && next.on&changes.Room != 0 {
		next.until = now // a later repair may have made room for one that was passed over
	}
	return next
}

// start replaces or reboots a VM, and reports whether it could.
func (r *repairer) start(at fleet.Place, class fleet.Class) bool {
	s, repaired := r.set, at
	switch {
	case s.Settings().Repairs.Action != engine.Replace:
		s.Fleet.Reimage(at)
	case slices.Contains(r.unplaceable, class):
		repaired = fleet.NoPlace
	default:
		repaired = s.Replace(at, class)
	}
	if repaired == fleet.NoPlace {
		r.passOver(at, class)
		return false
	}
	r.unplaceable = r.unplaceable[:0]
	s.Fleet.CountAsRepair(repaired)
	if s.Run.Log.On() {
		r.tell(class.Zone(), s.Fleet.VM(repaired).Zone())
	}
	return true
}

func (r *repairer) passOver(at fleet.Place, class fleet.Class) {
	s := r.set
	if !slices.Contains(r.unplaceable, class) {
		r.unplaceable = append(r.unplaceable, class)
	}
	if s.Fleet.PassOver(at) && s.Run.Log.On() {
		r.tell(class.Zone(), engine.NoZone)
	}
}

func (r *repairer) tell(from, to int) {
	r.set.Tell(story.Repaired{Action: r.set.Settings().Repairs.Action, From: from, To: to})
}
