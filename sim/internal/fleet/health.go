package fleet

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/random"
)

// bootTimes says how long the set's boots take: fixed, unless there is a table.
type bootTimes struct {
	fixed  engine.Seconds
	table  *random.Table
	stream random.Stream
}

// SetBoot says how long boots take from now on: fixed, unless there is a table to draw from.
func (f *Fleet) SetBoot(fixed engine.Seconds, table *random.Table) {
	f.boot.fixed, f.boot.table = fixed, table
}

// Boot starts a VM that exists already.
func (f *Fleet) Boot(at Place) {
	f.setState(&f.vms[at], Booting)
	f.vms[at].set(passedOver, false)
	f.timeBoots(at)
}

// Reimage boots a VM again, as healthy as the image now is.
func (f *Fleet) Reimage(at Place) {
	f.vms[at].set(sick, f.site.spoilsBoot())
	f.Boot(at)
}

// Upgrade is Reimage, for exactly a time.
func (f *Fleet) Upgrade(at Place, takes engine.Seconds) {
	v := &f.vms[at]
	v.set(sick, f.site.spoilsBoot())
	v.set(passedOver, false)
	f.setState(v, Upgrading)
	f.endBootsIn(takes, at)
}

// bootNew times the boots of new VMs, which a bad image may spoil.
func (f *Fleet) bootNew(places ...Place) {
	for i := 0; f.site.BadImageShare > 0 && i < len(places); i++ {
		f.vms[places[i]].set(sick, f.site.spoilsBoot())
	}
	f.timeBoots(places...)
}

func (f *Fleet) timeBoots(places ...Place) {
	if f.boot.table == nil {
		f.endBootsIn(f.boot.fixed, places...)
		return
	}
	for i := range places {
		f.endBootsIn(f.boot.table.DrawTime(&f.boot.stream), places[i:i+1]...)
	}
}

// endBootsIn has the boots of some VMs, of which there must be one, end after a time.
func (f *Fleet) endBootsIn(takes engine.Seconds, places ...Place) {
	c := f.site.Clock
	f.site.boots.add(c, min(c.Now()+max(1, takes), c.Duration), int32(f.set), f.vms, places)
}

// EndBoots finishes the set's boots at the head of a list, but for those that
// were cut short, and returns the rest of the list.
func (f *Fleet) EndBoots(list BootList) BootList {
	b, now := &f.site.boots, int32(f.site.Clock.Now())
	links, vms, set, first := b.links, f.vms, int32(f.set), list
	var l *bootLink
	for ; list != NoBoots && links[list].set == set; list = l.next {
		l = &links[list]
		switch v := &vms[l.place]; {
		case v.state&starting == 0 || v.bootEnd != now:
		case v.has(sick):
			f.makeUnready(l.place, v, Unhealthy, true)
		case l.next == NoBoots || links[l.next].set != set:
			f.setState(v, Ready) // the last, and often the only one
		default:
			f.batchState(&f.lists[v.list()], v, Ready)
		}
	}
	l.next, b.free = b.free, first
	f.closeBatches()
	return list
}

// Sicken makes a booted VM unhealthy.
func (f *Fleet) Sicken(at Place) {
	v := &f.vms[at]
	v.flags |= sick
	f.makeUnready(at, v, Unhealthy, true)
}

// KnockOut takes an active VM down until it is booted. If a controller is to see to it, it joins the Ailing.
func (f *Fleet) KnockOut(at Place, toBeSeenTo bool) {
	f.makeUnready(at, &f.vms[at], KnockedOut, toBeSeenTo)
}

func (f *Fleet) makeUnready(at Place, v *VM, to State, toBeSeenTo bool) {
	if v.state&unready == 0 {
		f.unreadySince[at] = int32(f.site.Clock.Now())
	}
	if toBeSeenTo && !v.has(listed) {
		v.flags |= listed
		f.ailing.add(newRef(v.id, at))
	}
	f.setState(v, to)
}

// UnreadySince returns when a VM that is unhealthy or knocked out became either.
func (f *Fleet) UnreadySince(at Place) engine.Seconds { return engine.Seconds(f.unreadySince[at]) }

// RefTo returns that of the VM in a place.
func (f *Fleet) RefTo(at Place) Ref { return newRef(f.vms[at].id, at) }

// Find returns the place of a VM, or NoPlace if it is gone.
func (f *Fleet) Find(r Ref) Place {
	if f.vms[r.place()].id != r.id() {
		return NoPlace
	}
	return r.place()
}

// Ailing lists the VMs that are unhealthy or knocked out, oldest first, among some
// that IfAiling rules out. They may be repaired while the list is in use.
func (f *Fleet) Ailing() []Ref {
	l := &f.ailing
	if l.sorted < len(l.refs) {
		l.sort()
	}
	for l.first < len(l.refs) && f.strikeOff(l.refs[l.first]) {
		l.first++
	}
	if l.first+l.misses > 2*(len(l.refs)-l.first) {
		kept := l.refs[:0]
		for _, ref := range l.refs[l.first:] {
			if !f.strikeOff(ref) {
				kept = append(kept, ref)
			}
		}
		*l = ailingList{refs: kept, sorted: len(kept)}
	}
	return l.refs[l.first:]
}

// IfAiling returns a VM and its place, or nil if it is well or gone.
func (f *Fleet) IfAiling(r Ref) (*VM, Place) {
	if v := &f.vms[r.place()]; v.id == r.id() && v.state&unready != 0 {
		return v, r.place()
	}
	f.ailing.misses++
	return nil, NoPlace
}

// strikeOff reports whether a VM is well or gone. One that is well loses its listed flag, so that it can be listed again.
func (f *Fleet) strikeOff(r Ref) bool {
	at := f.Find(r)
	if at == NoPlace {
		return true
	}
	v := &f.vms[at]
	if v.state&unready != 0 {
		return false
	}
	v.flags &^= listed
	return true
}

// CountAsRepair has a booting VM count as under repair until its boot ends.
func (f *Fleet) CountAsRepair(at Place) {
	f.vms[at].flags |= repairing
	f.totals.UnderRepair++
}

// PassOver notes that a VM could not be repaired, and reports whether that is the first time since it booted.
func (f *Fleet) PassOver(at Place) (first bool) {
	first = !f.vms[at].has(passedOver)
	f.vms[at].set(passedOver, true)
	return first
}
