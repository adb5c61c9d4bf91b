package fleet

import (
	"math"

	"github.com/zonesim/zonesim/engine"
)

// All is a number of VMs that is no limit.
const All = math.MaxInt

// Oldest returns up to n VMs that stand in a zone, or with NoZone anywhere, and pass test, oldest first.
func (f *Fleet) Oldest(zone, n int, test func(*VM) bool) []Place {
	picked := f.site.picked[:0]
	for i, l := range f.lists {
		f.cursors[i] = NoPlace
		if zone == engine.NoZone || i == zone || i == f.RegionalList() {
			f.cursors[i] = l.oldest
		}
	}
	for len(picked) < n {
		next := NoPlace
		for _, at := range f.cursors {
			if at != NoPlace && (next == NoPlace || f.vms[at].id < f.vms[next].id) {
				next = at
			}
		}
		if next == NoPlace {
			break
		}
		v := &f.vms[next]
		f.cursors[v.list()] = v.newer
		if (zone == engine.NoZone || zone == v.Zone()) && test(v) {
			picked = append(picked, next)
		}
	}
	f.site.picked = picked
	return picked
}

// FirstMovable returns a zone's first active, unprotected VM in scale-in order. There must be one.
func (f *Fleet) FirstMovable(p *engine.Policy, zone int) Place {
	at := f.firstOut(p, zone)
	for f.vms[at].protected || !f.vms[at].Active() {
		at = f.nextOut(p, at)
	}
	return at
}

// ScaleIn removes n VMs in the order of a policy, or as many as it allows (S1, S2).
func (f *Fleet) ScaleIn(p *engine.Policy, n int) {
	for list := range f.lists {
		f.offer(p, list, f.firstOut(p, list))
	}
	for range n {
		list := engine.NextToRemove(f.ranks)
		if list == engine.NoZone {
			break
		}
		at := f.cursors[list]
		next := f.nextOut(p, at)
		f.batchState(&f.vms[at], Gone)
		f.unlink(at)
		f.offer(p, list, next)
	}
	f.closeBatches()
}

// offer makes the first unprotected VM from at on its list's candidate for removal.
func (f *Fleet) offer(p *engine.Policy, list int, at Place) {
	id := engine.NoVM
	for ; at != NoPlace; at = f.nextOut(p, at) {
		if v := &f.vms[at]; !v.protected {
			id = v.id
			break
		}
	}
	f.cursors[list] = at
	if list == f.RegionalList() {
		f.ranks[list] = engine.RegionalRank(list, id)
	} else {
		f.ranks[list] = p.ZoneRank(list, f.totals.Count[list]-f.batches[list].n, id)
	}
}

// firstOut returns the VM of a list that comes first in scale-in order.
func (f *Fleet) firstOut(p *engine.Policy, list int) Place {
	if p.OldestFirst {
		return f.lists[list].oldest
	}
	return f.lists[list].newest
}

// nextOut returns the VM that follows another in scale-in order.
func (f *Fleet) nextOut(p *engine.Policy, at Place) Place {
	if p.OldestFirst {
		return f.vms[at].newer
	}
	return f.vms[at].older
}
