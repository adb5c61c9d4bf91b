// Package fleet holds the VMs of one scale set. A VM changes state only here,
// which keeps the set's totals and the region's ledger right, and announces it.
package fleet

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A Site is what the fleets of one run share.
type Site struct {
	Clock    *clock.Clock
	Region   *region.Region
	Board    *changes.Board
	Failures Failures
	// BadImageShare is the chance that a VM boots unhealthy.
	BadImageShare float64
	// HasClusters is set if anyone asks what the region is promised.
	HasClusters bool

	boots bootLists
	// picked backs the lists of VMs that fleets return, so each is valid until the next.
	picked []Place
}

// Failures is what can go wrong with single VMs.
type Failures interface {
	// AddHazards lets VMs fail in some more of a set's places, from the given one on, and returns in how many.
	AddHazards(set, from int) (places int)
	// BootsUnhealthy draws whether a VM does, with the site's BadImageShare.
	BootsUnhealthy() bool
}

// Reset starts a run.
func (s *Site) Reset() {
	s.boots.reset()
	s.picked, s.BadImageShare = reuse.Emptied(s.picked), 0
}

// spoilsBoot draws whether a bad image makes a VM unhealthy (O7).
func (s *Site) spoilsBoot() bool {
	return s.BadImageShare == 1 || s.BadImageShare > 0 && s.Failures.BootsUnhealthy()
}

// A Fleet holds a set's VMs by value, linked from oldest to newest in one list
// for each zone and one for regional VMs.
type Fleet struct {
	site  *Site
	set   int
	types []region.VMType

	vms    []VM
	lists  []list
	free   Place
	lastID int
	// atRisk is the number of places in which VMs can fail. It is at least len(vms).
	atRisk int

	// hasProtected is set once any VM may have been.
	hasProtected bool

	totals Totals
	boot   bootTimes
	ailing ailingList
	// unreadySince holds, for each place with an unready VM, when it became so.
	unreadySince []int32

	// renewed is empty between looks.
	renewed []Place
	// ranks is scratch space, with one element for each list.
	ranks []engine.RemovalRank
	// openBatches has a bit for each list whose batch holds VMs. It is 0 between calls.
	openBatches uint64
}

// Reset starts a run in which a set has no VMs yet. Its boot times are drawn from a stream.
func (f *Fleet) Reset(site *Site, set, zones int, types []region.VMType, boots random.Stream) {
	t := &f.totals
	*f = Fleet{
		site: site, set: set, types: types, free: NoPlace, boot: bootTimes{stream: boots},
		vms: reuse.Emptied(f.vms), lists: reuse.Resized(f.lists, zones+1), ailing: ailingList{refs: reuse.Emptied(f.ailing.refs)},
		unreadySince: reuse.Emptied(f.unreadySince),
		ranks:        reuse.Resized(f.ranks, zones+1), renewed: reuse.Emptied(f.renewed),
		totals: Totals{
			Count: reuse.Zeroed(t.Count, zones+1), Members: reuse.Zeroed(t.Members, zones+1),
			Active: reuse.Zeroed(t.Active, zones+1), Pinned: reuse.Zeroed(t.Pinned, zones+1),
		},
	}
	for i := range f.lists {
		f.lists[i] = list{end: [2]Place{NoPlace, NoPlace}}
	}
}

// VM returns the one in a place. The pointer is valid until a VM is added.
func (f *Fleet) VM(at Place) *VM { return &f.vms[at] }

// TypeOf returns the type of a class of VM.
func (f *Fleet) TypeOf(k Class) *region.VMType { return &f.types[k.Type()] }

// Places returns how many there are, whether they hold a VM or not.
func (f *Fleet) Places() int { return len(f.vms) }

// IsReady reports whether a place, which need not exist, holds a ready VM.
func (f *Fleet) IsReady(at Place) bool { return int(at) < len(f.vms) && f.vms[at].state == Ready }

// RegionalList returns the list of regional VMs, which follows those of the zones.
func (f *Fleet) RegionalList() int { return len(f.lists) - 1 }

// Attach adds n VMs that are ready at once, and were not made from the image.
func (f *Fleet) Attach(k Class, n int) {
	for range n {
		at := f.link(k, Ready)
		f.vms[at].bootEnd = int32(f.site.Clock.Now())
	}
	f.tally(k, Gone, Ready, n)
}

// Create adds one VM, which boots.
func (f *Fleet) Create(k Class) Place {
	at := f.link(k, Booting)
	f.tally(k, Gone, Booting, 1)
	f.bootNew(at)
	return at
}

// Build adds the VMs of a placement, Booting or at time 0 Ready, and returns them in order of
// creation. Their type is the given one, or with a mix one of those that follow it.
func (f *Fleet) Build(pl *engine.Placement, vmType int, regional bool, role Role, in State) []Place {
	var classes [engine.MaxZones]Class
	for zone := range pl.Added {
		classes[zone] = NewClass(vmType, zone, zone, role)
		if regional {
			classes[zone] = NewClass(vmType, zone, f.RegionalList(), role)
		}
	}
	f.site.picked = reuse.Resized(f.site.picked, pl.Placed)
	created, n := f.site.picked, 0
	for _, round := range pl.Rounds {
		for range round.Times {
			for rest := round.Zones; rest != 0; rest &= rest - 1 {
				created[n] = f.link(classes[rest.First()], in)
				n++
			}
		}
	}
	if len(pl.Sizes) > 0 {
		f.giveSizes(created, pl.Sizes, in)
	} else {
		for zone, n := range pl.Added {
			if n > 0 {
				f.tally(classes[zone], Gone, in, n)
			}
		}
	}
	if in == Booting {
		f.bootNew(created...)
	}
	return created
}

// giveSizes moves new VMs from the first type of a mix to their own, and tallies them.
func (f *Fleet) giveSizes(created []Place, sizes []int, in State) {
	for i, at := range created {
		v := &f.vms[at]
		v.Class = NewClass(v.Type()+sizes[i], v.Zone(), v.list(), v.Role())
		f.tally(v.Class, Gone, in, 1)
	}
}

// link puts a new VM at the end of its list. The caller tallies it, and says when its boot ends.
func (f *Fleet) link(k Class, in State) Place {
	if f.free == NoPlace {
		f.grow()
	}
	at, vms := f.free, f.vms
	v := &vms[at]
	f.free = v.next[newer]
	f.lastID++
	v.id, v.Class, v.state, v.flags = f.lastID, k, in, 0
	f.lists[k.list()].append(vms, v, at)
	return at
}

// grow adds a free place.
func (f *Fleet) grow() {
	if len(f.vms) == f.atRisk {
		f.atRisk += f.site.Failures.AddHazards(f.set, f.atRisk)
	}
	f.vms, f.unreadySince = append(f.vms, VM{next: [2]Place{newer: NoPlace}}), append(f.unreadySince, 0)
	f.free = Place(len(f.vms) - 1)
}

// Renew swaps an unprotected VM for a new one of the same class and in the same
// place, which leaves the layout as it is. BootRenewed must follow in the same look.
func (f *Fleet) Renew(at Place) {
	vms := f.vms
	v := &vms[at]
	l, was := &f.lists[v.list()], v.state
	l.cut(vms, v)
	l.append(vms, v, at)
	f.lastID++
	v.id, v.state, v.flags = f.lastID, Booting, 0
	v.set(sick, f.site.spoilsBoot())
	f.renewed = append(f.renewed, at)
	f.tally(v.Class, was, Booting, 1)
}

// BootRenewed times the boots of those VMs together.
func (f *Fleet) BootRenewed() {
	if len(f.renewed) > 0 {
		f.timeBoots(f.renewed...)
		f.renewed = f.renewed[:0]
	}
}

// Remove deletes a VM.
func (f *Fleet) Remove(at Place) {
	v := &f.vms[at]
	f.setState(v, Gone)
	f.unlink(&f.lists[v.list()], v, at)
}

// unlink frees the place of a VM that is gone.
func (f *Fleet) unlink(l *list, v *VM, at Place) {
	l.cut(f.vms, v)
	v.id, v.next[newer], f.free = engine.NoVM, f.free, at
}
