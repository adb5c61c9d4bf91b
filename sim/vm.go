package sim

import "github.com/zonesim/zonesim/engine"

// A state is what a VM counts toward, as a set of flags.
type state uint8

const (
	exists state = 1 << iota
	onHardware
	active
	serving
	idling // booted but unhealthy
	starting
)

// The states that a VM can be in.
const (
	gone        state = 0
	deallocated       = exists
	stopped           = exists | onHardware
	knockedOut        = stopped | active
	booting           = knockedOut | starting
	ready             = knockedOut | serving
	unhealthy         = knockedOut | idling
)

// A slot is a VM's place in its set's fleet. Slots are reused; ids are not.
type slot int32

const noSlot slot = -1

type vm struct {
	id           int
	bootEnd      engine.Seconds
	older, newer slot
	config       uint16 // the settings that it was created with
	zone         uint8  // where it stands
	list         uint8  // its zone, or the list of regional VMs
	state        state
	sick         bool // it is unhealthy whenever it is booted
	protected    bool
	repairing    bool
	listed       bool // it is among the fleet's patients
}

// A fleet holds a set's VMs by value, linked from oldest to newest in one list
// for each zone and one for regional VMs.
type fleet struct {
	vms    []vm
	lists  []list
	free   slot
	lastID int
	// patients holds every VM that may need repair, and some that no longer do.
	patients []patient

	instances, ready, idle, underRepair int

	// cursors and ids are scratch space, one for each list.
	cursors []slot
	ids     []int
}

type list struct{ oldest, newest slot }

func (f *fleet) reset(zones int) {
	*f = fleet{
		vms: f.vms[:0], lists: resized(f.lists, zones+1), free: noSlot, patients: f.patients[:0],
		cursors: resized(f.cursors, zones+1), ids: resized(f.ids, zones+1),
	}
	for i := range f.lists {
		f.lists[i] = list{noSlot, noSlot}
	}
}

func (f *fleet) regionalList() int { return len(f.lists) - 1 }

// create adds a VM with the set's current settings to the end of a list.
func (s *set) create(zone, list int, to state) slot {
	at := s.free
	if at == noSlot {
		at = s.grow()
	} else {
		s.free = s.vms[at].newer
	}
	s.lastID++
	l, v := &s.lists[list], &s.vms[at]
	*v = vm{}
	v.id, v.bootEnd, v.older, v.newer = s.lastID, s.run.now, l.newest, noSlot
	v.config, v.zone, v.list = uint16(s.configIndex), uint8(zone), uint8(list)
	if l.newest == noSlot {
		l.oldest = at
	} else {
		s.vms[l.newest].newer = at
	}
	l.newest = at
	s.setState(v, to)
	return at
}

func (s *set) grow() slot {
	if len(s.vms)%hazardSlots == 0 {
		s.run.addHazards(s)
	}
	s.vms = append(s.vms, vm{})
	return slot(len(s.vms) - 1)
}

func (s *set) remove(at slot) {
	v := &s.vms[at]
	s.setState(v, gone)
	l := &s.lists[v.list]
	if v.older == noSlot {
		l.oldest = v.newer
	} else {
		s.vms[v.older].newer = v.newer
	}
	if v.newer == noSlot {
		l.newest = v.older
	} else {
		s.vms[v.newer].older = v.older
	}
	v.id, v.newer, s.free = engine.NoVM, s.free, at
}

// setState is the one place where a VM changes state, so it keeps every total right.
func (s *set) setState(v *vm, to state) {
	r, c, zone := s.run, &s.model.configs[v.config], int(v.zone)
	changed := v.state ^ to
	v.state = to
	step := func(flag state) int { return 2*count(to&flag != 0) - 1 }
	if changed&(exists|onHardware|active) != 0 {
		r.revision++
		zonal := int(v.list) == zone
		if changed&exists != 0 {
			d := step(exists)
			s.instances += d
			r.vcpusUsed += d * c.VCPUs
			if s.skewStale = true; zonal {
				s.Count[zone] += d
			} else {
				s.Regional += d
			}
		}
		if changed&onHardware != 0 {
			d := step(onHardware)
			r.pools[c.pools[zone]].used += d
			r.billed[zone] += d
			r.costRate += float64(d) * c.Price
		}
		if changed&active != 0 {
			d := step(active)
			if r.active[zone] += d; zonal {
				s.Active[zone] += d
			}
			if zonal && v.protected {
				s.Pinned[zone] += d
			}
		}
	}
	if changed&serving != 0 {
		d := step(serving)
		s.ready += d
		r.serves[zone] += float64(d) * c.Serves
		r.servingRevision++
	}
	if changed&idling != 0 {
		s.idle += step(idling)
		r.servingRevision++
	}
	if v.repairing && to != booting {
		v.repairing = false
		s.underRepair--
		s.wake()
	}
}

func (s *set) setProtected(v *vm, protected bool) {
	if v.state&active != 0 && v.list == v.zone {
		s.Pinned[v.zone] += count(protected) - count(v.protected)
	}
	v.protected = protected
}

// oldestIn returns up to n VMs that stand in a zone, or with NoZone anywhere,
// and pass test, oldest first. The result is valid until the next call.
func (s *set) oldestIn(zone, n int, test func(*vm) bool) []slot {
	picked := s.run.picked[:0]
	for i, l := range s.lists {
		if s.cursors[i] = noSlot; zone == engine.NoZone || i == zone || i == s.regionalList() {
			s.cursors[i] = l.oldest
		}
	}
	for len(picked) < n {
		next := noSlot
		for _, at := range s.cursors {
			if at != noSlot && (next == noSlot || s.vms[at].id < s.vms[next].id) {
				next = at
			}
		}
		if next == noSlot {
			break
		}
		v := &s.vms[next]
		if s.cursors[v.list] = v.newer; (zone == engine.NoZone || zone == int(v.zone)) && test(v) {
			picked = append(picked, next)
		}
	}
	s.run.picked = picked
	return picked
}

// firstOut returns the VM of a list that comes first in scale-in order.
func (s *set) firstOut(list int) slot {
	if s.config.Policy.OldestFirst {
		return s.lists[list].oldest
	}
	return s.lists[list].newest
}

// nextOut returns the VM that follows another in scale-in order.
func (s *set) nextOut(at slot) slot {
	if s.config.Policy.OldestFirst {
		return s.vms[at].newer
	}
	return s.vms[at].older
}
