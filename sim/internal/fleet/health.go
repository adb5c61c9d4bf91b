package fleet

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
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
	f.vms[at].set(sick, f.site.Failures.BootsUnhealthy())
	f.Boot(at)
}

// Upgrade is Reimage, for exactly a time.
func (f *Fleet) Upgrade(at Place, takes engine.Seconds) {
	v := &f.vms[at]
	v.set(sick, f.site.Failures.BootsUnhealthy())
	v.set(passedOver, false)
	f.setState(v, Upgrading)
	f.endBootsIn(takes, at)
}

// bootNew times the boots of new VMs, which a bad image may spoil (O7).
func (f *Fleet) bootNew(places ...Place) {
	if failures := f.site.Failures; failures.HasBadImage() {
		for _, at := range places {
			f.vms[at].set(sick, failures.BootsUnhealthy())
		}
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
	c, vms := f.site.Clock, f.vms
	end := min(c.Now()+max(1, takes), c.Duration)
	for _, at := range places {
		vms[at].bootEnd = int32(end)
	}
	f.site.boots.add(c, end, int32(f.set), places)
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
			f.Sicken(l.place)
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
	f.vms[at].flags |= sick
	f.makeUnready(at, Unhealthy, true)
}

// KnockOut takes an active VM down until it is booted. If a controller is to see to it, it joins the Ailing.
func (f *Fleet) KnockOut(at Place, toBeSeenTo bool) { f.makeUnready(at, KnockedOut, toBeSeenTo) }

func (f *Fleet) makeUnready(at Place, to State, toBeSeenTo bool) {
	v := &f.vms[at]
	if v.state&unready == 0 {
		f.unreadySince[at] = int32(f.site.Clock.Now())
	}
	if toBeSeenTo && !v.has(listed) {
		v.flags |= listed
		ref, n := f.RefTo(at), len(f.ailing)
		f.sortedAiling += branchless.OneIf(f.sortedAiling == n && (n == 0 || f.ailing[n-1] < ref))
		f.ailing = append(f.ailing, ref)
	}
	f.setState(v, to)
}

// UnreadySince returns when a VM that is unhealthy or knocked out became either.
func (f *Fleet) UnreadySince(at Place) engine.Seconds { return engine.Seconds(f.unreadySince[at]) }

// A Ref is a VM's id and place in one number, so that they sort oldest first.
type Ref uint64

const placeBits = 24

func (a Ref) id() int      { return int(a >> placeBits) }
func (a Ref) place() Place { return Place(a & (1<<placeBits - 1)) }

// RefTo returns that of the VM in a place.
func (f *Fleet) RefTo(at Place) Ref { return Ref(f.vms[at].id)<<placeBits | Ref(at) }

// Find returns the place of a VM, or NoPlace if it is gone.
func (f *Fleet) Find(r Ref) Place {
	if f.vms[r.place()].id != r.id() {
		return NoPlace
	}
	return r.place()
}

// MayBeAiling reports whether Ailing could yield anything.
func (f *Fleet) MayBeAiling() bool { return len(f.ailing) > 0 }

// Ailing yields the VMs that are unhealthy or knocked out, oldest first. They may be repaired meanwhile.
func (f *Fleet) Ailing(yield func(Place) bool) {
	// Newcomers tend to be young, and belong near the end.
	if sorted, newcomers := f.ailing[:f.sortedAiling], f.ailing[f.sortedAiling:]; len(newcomers) > 0 {
		from, _ := slices.BinarySearch(sorted, slices.Min(newcomers))
		slices.Sort(f.ailing[from:])
	}
	kept, seen := 0, 0
	for more := true; more && seen < len(f.ailing); seen++ {
		ref := f.ailing[seen]
		switch v := &f.vms[ref.place()]; {
		case v.id != ref.id():
		case v.state&unready == 0:
			v.flags &^= listed
		default:
			more = yield(ref.place())
			f.ailing[kept] = ref
			kept += branchless.OneIf(f.Find(ref) != NoPlace)
		}
	}
	f.ailing = slices.Delete(f.ailing, kept, seen)
	f.sortedAiling = len(f.ailing)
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
