package sim

import "math/bits"

// A VM changes state only through this file, which keeps every total right.

// A batch is VMs of one kind that went through the same change of state, and
// have yet to be tallied. It lets an operation update the totals once for each
// zone, and not once for each VM.
type batch struct {
	kind
	from, to state
	n        int
}

// setState changes the state of one VM.
func (s *set) setState(v *vm, to state) {
	s.tally(v.kind, v.state, to, 1)
	if v.protected && v.zonal() {
		s.Pinned[v.zone()] += count(to&active != 0) - count(v.state&active != 0)
	}
	if v.repairing && to != booting {
		v.repairing = false
		s.underRepair--
		s.wake()
	}
	v.state = to
}

// batchState is setState for one of many. The totals lag until closeBatches.
func (s *set) batchState(v *vm, to state) {
	b := &s.batches[v.list()]
	if b.kind == v.kind && b.from == v.state && b.to == to && !v.protected && !v.repairing {
		b.n++
		v.state = to
		s.openBatches |= 1 << (v.list() & 63)
		return
	}
	s.closeBatch(b)
	b.kind, b.from, b.to = v.kind, v.state, to
	s.setState(v, to)
}

func (s *set) closeBatch(b *batch) {
	if b.n > 0 {
		s.tally(b.kind, b.from, b.to, b.n)
		b.n = 0
	}
}

func (s *set) closeBatches() {
	for ; s.openBatches != 0; s.openBatches &= s.openBatches - 1 {
		s.closeBatch(&s.batches[bits.TrailingZeros64(s.openBatches)])
	}
}

// tally enters in the totals that n VMs have changed state.
func (s *set) tally(k kind, from, to state, n int) {
	r, c, zone := s.run, &s.model.configs[k.config()], k.zone()
	changed := from ^ to
	step := func(flag state) int { return n * (2*count(to&flag != 0) - 1) }
	if changed&exists != 0 {
		d := step(exists)
		s.instances += d
		r.meter.changed.add(s.index)
		r.vcpusUsed += d * c.VCPUs
		if s.skewStale = true; k.zonal() {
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
		s.active += d
		if r.active[zone] += d; k.zonal() {
			s.Active[zone] += d
		}
	}
	if changed&serving != 0 {
		d := step(serving)
		s.ready += d
		r.serves[zone] += float64(d) * c.Serves
	}
	if changed&idling != 0 {
		s.idle += step(idling)
	}
	r.revision += count(changed&(exists|onHardware|active) != 0)
	if changed&(serving|idling) != 0 {
		r.servingRevision++
		r.sampler.changed.add(s.index)
	}
}

func (s *set) setProtected(v *vm, protected bool) {
	if v.state&active != 0 && v.zonal() {
		s.Pinned[v.zone()] += count(protected) - count(v.protected)
	}
	v.protected = protected
}

// touch notes a change to a set that is no VM's change of state.
func (s *set) touch() {
	s.run.revision++
	s.run.meter.changed.add(s.index)
}
