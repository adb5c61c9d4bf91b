package sim

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// A patient is a VM's id and slot in one number, so that patients sort oldest first.
type patient uint64

const slotBits = 24

func (p patient) id() int    { return int(p >> slotBits) }
func (p patient) slot() slot { return slot(p & (1<<slotBits - 1)) }

// sicken makes a booted VM unhealthy.
func (s *set) sicken(at slot) {
	s.vms[at].sick = true
	s.setState(&s.vms[at], unhealthy)
	s.admit(at)
}

// admit brings a VM to the notice of automatic repairs.
func (s *set) admit(at slot) {
	if v := &s.vms[at]; !v.listed {
		v.listed = true
		s.patients = append(s.patients, patient(v.id)<<slotBits|patient(at))
	}
	s.wake()
}

// repair starts the repairs that are due, and returns when to look again (R2, R3).
func (s *set) repair() engine.Seconds {
	r, next := s.run, engine.Forever
	limit := engine.RepairLimit(s.count())
	if !s.config.Repairs.Enabled || len(s.patients) == 0 || s.underRepair >= limit {
		return next
	}
	s.sortPatients()
	all, kept, started := s.patients, s.patients[:0], false
	r.unplaced = r.unplaced[:0]
	for ; len(all) > 0 && s.underRepair < limit; all = all[1:] {
		at := all[0].slot()
		v := &s.vms[at]
		if v.id != all[0].id() {
			continue
		}
		if v.state != unhealthy && v.state != knockedOut {
			v.listed = false
			continue
		}
		kept = append(kept, all[0])
		switch due := s.config.Repairs.Due(&r.model.Assume, s.examine(at)); {
		case due > 0:
			next = min(next, r.now+due)
		case !slices.Contains(r.unplaced, v.kind) && s.startRepair(at):
			kept, started, r.unplaced = kept[:len(kept)-1], true, r.unplaced[:0]
		default:
			s.passOver(v)
		}
	}
	s.patients = slices.Delete(s.patients, len(kept), len(s.patients)-len(all))
	s.sortedPatients = len(s.patients)
	if started && s.needsRoom {
		return r.now // a later repair may have made room for one that was passed over
	}
	return next
}

// sortPatients puts the newcomers in order. They tend to be young, and belong near the end.
func (s *set) sortPatients() {
	if sorted, newcomers := s.patients[:s.sortedPatients], s.patients[s.sortedPatients:]; len(newcomers) > 0 {
		from, _ := slices.BinarySearch(sorted, slices.Min(newcomers))
		slices.Sort(s.patients[from:])
	}
}

// passOver leaves a VM that could not be replaced. Nor can any other of its
// kind, until some repair starts.
func (s *set) passOver(v *vm) {
	if r := s.run; !slices.Contains(r.unplaced, v.kind) {
		r.unplaced = append(r.unplaced, v.kind)
	}
	if !v.passedOver {
		s.tellRepair(v.zone(), engine.NoZone)
	}
	s.needsRoom, v.passedOver = true, true
}

func (s *set) examine(at slot) engine.Patient {
	v := &s.vms[at]
	return engine.Patient{
		Unhealthy: v.state == unhealthy, KnockedOut: v.state == knockedOut,
		InOutage: s.run.outage.Has(v.zone()), Protected: v.protected,
		Moving: s.inMove(at), SinceBoot: s.run.now - engine.Seconds(v.bootEnd),
	}
}

// startRepair replaces or reboots a VM, and reports whether it could (R4).
func (s *set) startRepair(at slot) bool {
	r, from := s.run, s.vms[at].zone()
	if s.config.Repairs.Action == engine.Replace {
		if at = s.replace(at); at == noSlot {
			return false
		}
	} else {
		s.vms[at].sick, s.vms[at].listed = r.spoilt(), false
		s.boot(at)
	}
	s.vms[at].repairing = true
	s.underRepair++
	r.meter.repairs++
	s.operate()
	s.tellRepair(from, s.vms[at].zone())
	return true
}

// replace deletes a VM, and returns the one placed instead. If there is none,
// the VM stays and the attempt leaves no trace.
func (s *set) replace(at slot) slot {
	r, v := s.run, &s.vms[at]
	was, revision, servingRevision, costRate := v.state, r.revision, r.servingRevision, r.costRate
	s.setState(v, gone)
	if pl := s.place(1); pl.Placed > 0 {
		s.unlink(at)
		return s.build(pl, Repair)[0]
	}
	s.setState(v, was)
	r.revision, r.servingRevision, r.costRate = revision, servingRevision, costRate
	return noSlot
}
