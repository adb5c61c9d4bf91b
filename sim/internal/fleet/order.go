package fleet

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
)

// All is a number of VMs that is no limit.
const All = math.MaxInt

// Oldest returns up to n VMs that stand in a zone, or with NoZone anywhere, and pass test, oldest first.
func (f *Fleet) Oldest(zone, n int, test func(*VM) bool) []Place {
	picked := f.site.picked[:0]
	for i := range f.lists {
		l := &f.lists[i]
		l.cursor = NoPlace
		if zone == engine.NoZone || i == zone || i == f.RegionalList() {
			l.cursor = l.end[older]
		}
	}
	for len(picked) < n {
		next := NoPlace
		for i := range f.lists {
			if at := f.lists[i].cursor; at != NoPlace && (next == NoPlace || f.vms[at].id < f.vms[next].id) {
				next = at
			}
		}
		if next == NoPlace {
			break
		}
		v := &f.vms[next]
		f.lists[v.list()].cursor = v.next[newer]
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
	for f.vms[at].has(protected) || !f.vms[at].Active() {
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
		l := &f.lists[list]
		v := &f.vms[l.cursor]
		next := v.next[outward(p)]
		f.batchState(l, v, Gone)
		f.unlink(l, l.cursor)
		f.offer(p, list, next)
	}
	f.closeBatches()
}

// offer makes the first removable VM from at on its list's candidate for removal.
func (f *Fleet) offer(p *engine.Policy, list int, at Place) {
	id := engine.NoVM
	for ; at != NoPlace; at = f.nextOut(p, at) {
		if v := &f.vms[at]; v.Removable() {
			id = v.id
			break
		}
	}
	l := &f.lists[list]
	l.cursor = at
	if list == f.RegionalList() {
		f.ranks[list] = engine.RegionalRank(list, id)
	} else {
		f.ranks[list] = p.ZoneRank(list, f.totals.Count[list]-l.n, id)
	}
}

// ScaleInMixed is ScaleIn for a set with VMs of both kinds, whose shares it keeps if it can (K5).
func (f *Fleet) ScaleInMixed(p *engine.Policy, mix engine.PriorityMix, n int) {
	var first [engine.MaxZones + 1][engine.NumKinds]Place
	for list := range f.lists {
		for kind := range engine.NumKinds {
			first[list][kind] = f.firstOfKind(p, f.firstOut(p, list), kind)
		}
	}
	for range n {
		surplus := mix.Surplus(f.totals.Instances, f.totals.Instances-f.totals.Spot)
		for list := range f.lists {
			if at := first[list][surplus]; at != NoPlace {
				f.offer(p, list, at)
				f.ranks[list] = f.ranks[list].Preferred()
			} else {
				f.offer(p, list, max(first[list][engine.Regular], first[list][engine.Spot]))
			}
		}
		list := engine.NextToRemove(f.ranks)
		if list == engine.NoZone {
			return
		}
		at := f.lists[list].cursor
		kind := f.TypeOf(f.vms[at].Class).Kind
		first[list][kind] = f.firstOfKind(p, f.nextOut(p, at), kind)
		f.Remove(at)
	}
}

// firstOfKind returns the first removable VM of a kind from at on, or NoPlace.
func (f *Fleet) firstOfKind(p *engine.Policy, at Place, kind engine.Kind) Place {
	for at != NoPlace && (!f.vms[at].Removable() || f.TypeOf(f.vms[at].Class).Kind != kind) {
		at = f.nextOut(p, at)
	}
	return at
}

// Newest returns the newest VM that passes test, or NoPlace.
func (f *Fleet) Newest(test func(*VM) bool) Place {
	newest, id := NoPlace, engine.NoVM
	for i := range f.lists {
		for at := f.lists[i].end[newer]; at != NoPlace && f.vms[at].id > id; at = f.vms[at].next[older] {
			if test(&f.vms[at]) {
				newest, id = at, f.vms[at].id
			}
		}
	}
	return newest
}

// firstOut returns the VM of a list that comes first in scale-in order.
func (f *Fleet) firstOut(p *engine.Policy, list int) Place { return f.lists[list].end[outward(p)^1] }

// nextOut returns the VM that follows another in scale-in order.
func (f *Fleet) nextOut(p *engine.Policy, at Place) Place { return f.vms[at].next[outward(p)] }

// outward returns the direction of scale-in order.
func outward(p *engine.Policy) direction { return direction(branchless.OneIf(p.OldestFirst)) & newer }
