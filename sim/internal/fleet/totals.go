package fleet

import (
	"math/bits"

	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/region"
)

// Totals count a fleet's VMs. They are kept up as VMs change, and never recounted.
type Totals struct {
	// These have an element for each zone's zonal VMs, and then one for regional VMs.
	// Count covers Members and Active, and Active covers Pinned: the protected ones.
	Count, Members, Active, Pinned []int
	// Instances is the sum of Members, and Running that of Active.
	Instances, Running int
	// These count instances too.
	Spot, Unready int
	// Idle VMs are booted but unhealthy.
	Ready, Idle, UnderRepair int
	// Version rises whenever Members may have changed.
	Version int
}

// Totals returns those of f, which must not be changed.
func (f *Fleet) Totals() *Totals { return &f.totals }

// Halt stops, deallocates or evicts a VM.
func (f *Fleet) Halt(at Place, to State) { f.setState(&f.vms[at], to) }

// Protect shields a VM, or takes its shield away.
func (f *Fleet) Protect(at Place, on bool) {
	v := &f.vms[at]
	if v.Active() {
		f.totals.Pinned[v.list()] += branchless.OneIf(on) - branchless.OneIf(v.has(protected))
	}
	v.set(protected, on)
	f.hasProtected = true
}

// Promote makes an Extra VM a Member.
func (f *Fleet) Promote(at Place) {
	v, t := &f.vms[at], &f.totals
	v.Class = NewClass(v.Type(), v.Zone(), v.list(), Member)
	t.Members[v.list()]++
	t.Instances++
	t.Unready += branchless.OneIf(v.state&unready != 0)
	t.Version++
	f.site.Board.Announce(f.set, changes.Layout)
}

// setState changes the state of one VM.
func (f *Fleet) setState(v *VM, to State) {
	f.tally(v.Class, v.state, to, 1)
	f.enterState(v, to)
}

// enterState is setState but for the tally.
func (f *Fleet) enterState(v *VM, to State) {
	if v.has(protected | repairing) {
		f.tallyFlags(v, to)
	}
	v.state = to
}

func (f *Fleet) tallyFlags(v *VM, to State) {
	if v.has(protected) {
		f.totals.Pinned[v.list()] += branchless.OneIf(to&active != 0) - branchless.OneIf(v.Active())
	}
	if v.has(repairing) && to != Booting {
		v.set(repairing, false)
		f.totals.UnderRepair--
		f.site.Board.Announce(f.set, changes.Health)
	}
}

// tally enters in the totals that n VMs have changed state.
func (f *Fleet) tally(k Class, from, to State, n int) {
	// step returns how many more have a flag.
	step := func(flag State) int { return n * (int(to&flag) - int(from&flag)) >> bits.TrailingZeros16(uint16(flag)) }
	t, changed := &f.totals, from^to
	var news changes.Kind
	if changed&(idling|unready|evicted) != 0 {
		t.Idle += step(idling)
		if k.Role() == Member {
			t.Unready += step(unready)
		}
		if changed&evicted != 0 {
			f.site.Region.EnterEvicted(step(evicted))
		}
		news = changes.Idling | changes.Supply | changes.Health
	}
	if changed&serving != 0 {
		t.Ready += step(serving)
		f.site.Region.EnterServing(f.TypeOf(k), k.Zone(), step(serving))
		news |= changes.Serving
	}
	if changed&promised != 0 && f.site.HasClusters {
		f.site.Region.EnterPromised(f.TypeOf(k), step(promised))
		news |= changes.Supply
	}
	if changed&up == 0 {
		f.site.Board.Announce(f.set, news)
		return
	}
	f.site.Board.Announce(f.set, news|changes.Layout)
	vmType, list := f.TypeOf(k), k.list()
	h := region.Holding{Quota: step(exists), Hardware: step(onHardware), Active: step(active)}
	t.Count[list] += h.Quota
	t.Active[list] += h.Active
	t.Running += h.Active
	t.Version++
	if k.Role() == Member {
		t.Members[list] += h.Quota
		t.Instances += h.Quota
		t.Spot += h.Quota * int(vmType.Kind)
	}
	f.site.Region.Enter(vmType, k.Zone(), h)
}

// A batch is VMs that were alike and went through the same change of state, and have yet to be
// tallied. It lets an operation update the totals once for each zone, and not once for each VM.
type batch struct {
	Class
	from, to State
	n        int
}

// batchState is setState for one of many, which all go to the same state. The totals lag until closeBatches.
func (f *Fleet) batchState(l *list, v *VM, to State) {
	if l.Class != v.Class || l.from != v.state || v.has(protected|repairing) {
		f.openBatch(v, to)
	}
	l.n++
	v.state = to
}

// openBatch does the rare part of batchState.
func (f *Fleet) openBatch(v *VM, to State) {
	b := &f.lists[v.list()].batch
	if b.n > 0 && (b.Class != v.Class || b.from != v.state) {
		f.closeBatch(b)
	}
	b.Class, b.from, b.to = v.Class, v.state, to
	f.openBatches |= 1 << (v.list() & 63)
	f.enterState(v, to)
}

// closeBatch leaves it as one that no VM fits.
func (f *Fleet) closeBatch(b *batch) {
	f.tally(b.Class, b.from, b.to, b.n)
	b.from, b.n = Gone, 0
}

func (f *Fleet) closeBatches() {
	for ; f.openBatches != 0; f.openBatches &= f.openBatches - 1 {
		f.closeBatch(&f.lists[bits.TrailingZeros64(f.openBatches)].batch)
	}
}
