package fleet

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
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
	f.vms[at].passedOver = false
	f.timeBoots(at)
}

// Reimage boots a VM again, as healthy as the image now is.
func (f *Fleet) Reimage(at Place) {
	f.vms[at].sick = f.site.Failures.BootsUnhealthy()
	f.Boot(at)
}

// bootNew times the boots of new VMs, which a bad image may spoil (O7).
func (f *Fleet) bootNew(places ...Place) {
	if failures := f.site.Failures; failures.HasBadImage() {
		for _, at := range places {
			f.vms[at].sick = failures.BootsUnhealthy()
		}
	}
	f.timeBoots(places...)
}

func (f *Fleet) timeBoots(places ...Place) {
	c, takes := f.site.Clock, f.boot.fixed
	for _, at := range places {
		if f.boot.table != nil {
			takes = f.boot.table.DrawTime(&f.boot.stream)
		}
		end := int32(min(c.Now()+max(1, takes), c.Duration))
		f.vms[at].bootEnd = end
		if first, isNew := f.site.boots.add(end, int32(f.set), at); isNew {
			c.Schedule(engine.Seconds(end), clock.BootsEnd, int(first))
		}
	}
}

// EndBoots finishes the set's boots at the head of a list, but for those that
// were cut short, and returns the rest of the list.
func (f *Fleet) EndBoots(list BootList) BootList {
	b, now := &f.site.boots, int32(f.site.Clock.Now())
	for list != NoBoots && b.links[list].set == int32(f.set) {
		l := &b.links[list]
		switch v := &f.vms[l.place]; {
		case v.state != Booting || v.bootEnd != now:
		case v.sick:
			f.Sicken(l.place)
		default:
			f.batchState(v, Ready)
		}
		list, l.next, b.free = l.next, b.free, list
	}
	f.closeBatches()
	return list
}

// Sicken makes a booted VM unhealthy.
func (f *Fleet) Sicken(at Place) {
	f.vms[at].sick = true
	f.setState(&f.vms[at], Unhealthy)
	f.listAsAiling(at)
}

// KnockOut takes an active VM down until it is booted. If it is to be repaired, it joins the Ailing.
func (f *Fleet) KnockOut(at Place, toBeRepaired bool) {
	f.setState(&f.vms[at], KnockedOut)
	if toBeRepaired {
		f.listAsAiling(at)
	}
}

// An ailingVM is a VM's id and place in one number, so that they sort oldest first.
type ailingVM uint64

const placeBits = 24

func (a ailingVM) id() int      { return int(a >> placeBits) }
func (a ailingVM) place() Place { return Place(a & (1<<placeBits - 1)) }

func (f *Fleet) listAsAiling(at Place) {
	if v := &f.vms[at]; !v.listed {
		v.listed = true
		f.ailing = append(f.ailing, ailingVM(v.id)<<placeBits|ailingVM(at))
	}
	f.site.Board.Announce(f.set, changes.Health)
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
		a := f.ailing[seen]
		if !f.stillAils(a) {
			continue
		}
		more = yield(a.place())
		if f.stillAils(a) {
			f.ailing[kept] = a
			kept++
		}
	}
	f.ailing = slices.Delete(f.ailing, kept, seen)
	f.sortedAiling = len(f.ailing)
}

// stillAils also notes on a VM that is well that it is about to leave the list.
func (f *Fleet) stillAils(a ailingVM) bool {
	v := &f.vms[a.place()]
	if v.id != a.id() {
		return false
	}
	v.listed = v.state == Unhealthy || v.state == KnockedOut
	return v.listed
}

// CountAsRepair has a booting VM count as under repair until its boot ends.
func (f *Fleet) CountAsRepair(at Place) {
	f.vms[at].repairing = true
	f.totals.UnderRepair++
}

// PassOver notes that a VM could not be repaired, and reports whether that is the first time since it booted.
func (f *Fleet) PassOver(at Place) (first bool) {
	first, f.vms[at].passedOver = !f.vms[at].passedOver, true
	return first
}
