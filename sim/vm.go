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
	bootEnd      int32 // a time within the run, or its end
	older, newer slot
	kind
	sick       bool // it is unhealthy whenever it is booted
	protected  bool
	repairing  bool
	listed     bool // it is among the fleet's patients
	passedOver bool // by repairs, since its boot began
	state      state
}

// A kind packs what decides which totals a VM counts toward.
type kind uint32

func newKind(config, zone, list int) kind { return kind(config<<16 | zone<<8 | list) }

// config returns the settings that the VM was created with.
func (k kind) config() int { return int(k >> 16) }

// zone returns where the VM stands.
func (k kind) zone() int { return int(uint8(k >> 8)) }

// list returns its zone, or the list of regional VMs.
func (k kind) list() int { return int(uint8(k)) }

func (k kind) zonal() bool { return k.list() == k.zone() }

// A fleet holds a set's VMs by value, linked from oldest to newest in one list
// for each zone and one for regional VMs.
type fleet struct {
	vms   []vm
	lists []list
	free  slot
	// exposedSlots is the number of slots that hazards cover.
	exposedSlots int
	lastID       int
	// patients holds every VM that may need repair, and may hold some that are well or gone.
	patients       []patient
	sortedPatients int // how many of them, from the first

	instances, active, ready, idle, underRepair int

	// These are scratch space, with one element for each list.
	cursors []slot
	ranks   []engine.RemovalRank
	batches []batch
	// openBatches has a bit for each of them that may hold VMs.
	openBatches uint64
}

type list struct{ oldest, newest slot }

func (f *fleet) reset(zones int) {
	*f = fleet{
		vms: emptied(f.vms), lists: resized(f.lists, zones+1), free: noSlot, patients: emptied(f.patients),
		cursors: resized(f.cursors, zones+1), ranks: resized(f.ranks, zones+1), batches: zeroed(f.batches, zones+1),
	}
	for i := range f.lists {
		f.lists[i] = list{noSlot, noSlot}
	}
}

func (f *fleet) regionalList() int { return len(f.lists) - 1 }

// kindIn returns the kind of a VM that is created now.
func (s *set) kindIn(zone int, regional bool) kind {
	if regional {
		return newKind(s.configIndex, zone, s.regionalList())
	}
	return newKind(s.configIndex, zone, zone)
}

// create adds n VMs that are ready at once.
func (s *set) create(k kind, n int) {
	for range n {
		s.link(k, ready)
	}
	s.tally(k, gone, ready, n)
}

// link puts a new VM at the end of its list. The caller tallies it.
func (s *set) link(k kind, in state) slot {
	at := s.free
	if at == noSlot {
		at = s.grow()
	}
	vms, l := s.vms, &s.lists[k.list()]
	v := &vms[at]
	s.free = v.newer
	s.lastID++
	v.id, v.bootEnd, v.older, v.newer, v.kind, v.state = s.lastID, int32(s.run.now), l.newest, noSlot, k, in
	v.sick, v.protected, v.repairing, v.listed, v.passedOver = false, false, false, false, false
	if l.newest == noSlot {
		l.oldest = at
	} else {
		vms[l.newest].newer = at
	}
	l.newest = at
	return at
}

func (s *set) grow() slot {
	if len(s.vms) == s.exposedSlots {
		s.run.addHazards(s)
	}
	s.vms = append(s.vms, vm{newer: noSlot})
	return slot(len(s.vms) - 1)
}

func (s *set) remove(at slot) {
	s.setState(&s.vms[at], gone)
	s.unlink(at)
}

// unlink frees the slot of a VM that is gone.
func (f *fleet) unlink(at slot) {
	vms := f.vms
	v := &vms[at]
	l := &f.lists[v.list()]
	if v.older == noSlot {
		l.oldest = v.newer
	} else {
		vms[v.older].newer = v.newer
	}
	if v.newer == noSlot {
		l.newest = v.older
	} else {
		vms[v.newer].older = v.older
	}
	v.id, v.newer, f.free = engine.NoVM, f.free, at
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
		if s.cursors[v.list()] = v.newer; (zone == engine.NoZone || zone == v.zone()) && test(v) {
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
