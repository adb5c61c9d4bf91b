package fleet

import (
	"math"
	"slices"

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
	lists, counts, out, level := f.lists, f.totals.Count, outward(p), engine.Unlimited
	if regional := f.RegionalList(); counts[regional] == 0 {
		lists = lists[:regional]
		if !p.Strict || !f.mayBlock() {
			level = engine.ScaleInLevel(counts[:regional], n)
		}
	}
	for i := range lists {
		l := &lists[i]
		l.cursor = f.firstOut(p, i)
		n -= f.remove(l, out, counts[i]-level)
	}
	if n > 0 {
		f.removeByRank(p, lists, n)
	}
	f.closeBatches()
}

// removeByRank takes up to n VMs one by one, from the cursors of some lists on.
func (f *Fleet) removeByRank(p *engine.Policy, lists []list, n int) {
	out := outward(p)
	for i := range lists {
		f.offer(p, i, &lists[i], out)
	}
	for {
		i := engine.NextToRemove(f.ranks[:len(lists)])
		if i == engine.NoZone {
			return
		}
		if n -= f.remove(&lists[i], out, 1); n == 0 {
			return
		}
		f.offer(p, i, &lists[i], out)
	}
}

// remove takes up to n VMs from a list's cursor on, in a batch, and returns how many.
func (f *Fleet) remove(l *list, out direction, n int) (removed int) {
	for removed < n && l.cursor != NoPlace {
		at := l.cursor
		v := &f.vms[at]
		l.cursor = v.next[out&newer]
		if v.Removable() {
			f.batchState(l, v, Gone)
			f.unlink(l, v, at)
			removed++
		}
	}
	return removed
}

// mayBlock reports whether some VM may not be removable.
func (f *Fleet) mayBlock() bool {
	return f.hasProtected || !slices.Equal(f.totals.Count, f.totals.Members)
}

// offer moves a list's cursor on to the first removable VM, and makes that its candidate for removal.
func (f *Fleet) offer(p *engine.Policy, i int, l *list, out direction) {
	id := engine.NoVM
	for l.cursor != NoPlace {
		v := &f.vms[l.cursor]
		if v.Removable() {
			id = v.id
			break
		}
		l.cursor = v.next[out&newer]
	}
	if i == f.RegionalList() {
		f.ranks[i] = engine.RegionalRank(i, id)
	} else {
		f.ranks[i] = p.ZoneRank(i, f.totals.Count[i]-l.n, id)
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
			l := &f.lists[list]
			l.cursor = first[list][surplus]
			preferred := l.cursor != NoPlace
			if !preferred {
				l.cursor = max(first[list][engine.Regular], first[list][engine.Spot])
			}
			f.offer(p, list, l, outward(p))
			if preferred {
				f.ranks[list] = f.ranks[list].Preferred()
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
