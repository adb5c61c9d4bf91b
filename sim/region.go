package sim

import "github.com/zonesim/zonesim/engine"

// A region is what all sets share: zones, hardware and quota.
type region struct {
	pools []pool
	// outages and closures count, for each zone, the outages that are under way
	// and those together with the stockouts.
	outages, closures []int
	outage, closed    engine.ZoneSet
	badImages         int // occurrences under way

	// These totals are kept up as VMs change state.
	active    []int     // VMs in each zone, regional ones too
	serves    []float64 // what the ready VMs in each zone can carry
	billed    []int     // VMs that hold hardware in each zone
	costRate  float64
	vcpusUsed int

	// revision rises with every change to counts, targets or room, and
	// servingRevision with every change to which VMs are ready or idle.
	revision, servingRevision int
}

// A pool is hardware in one zone. Its capacity is looked up only when needed.
type pool struct {
	cursor
	used int
	// change is the latest answer of nextChange, which holds while changeFor VMs are used.
	change    engine.Seconds
	changeFor int
}

func (r *Runner) resetRegion() {
	zones := len(r.model.Zones)
	r.region = region{
		pools:   zeroed(r.pools, len(r.model.pools)),
		outages: zeroed(r.outages, zones), closures: zeroed(r.closures, zones),
		active: zeroed(r.active, zones), billed: zeroed(r.billed, zones), serves: zeroed(r.serves, zones),
	}
	for i, capacity := range r.model.pools {
		if capacity != nil {
			r.pools[i].cursor = r.luck.cursor(capacity)
		}
	}
}

// room returns how many more VMs fit in a pool of a zone.
func (r *Runner) room(zone, pool int) int {
	p := &r.pools[pool]
	switch {
	case r.closed.Has(zone):
		return 0
	case p.values == nil:
		return engine.Unlimited
	}
	p.seek(r.now)
	return min(max(0, p.spare(p.i)), engine.Unlimited)
}

func (p *pool) spare(point int) int { return engine.Floor(min(p.values[point], 1e18)) - p.used }

// nextChange returns when capacity may next decide the fate of one VM
// differently: when the pool passes between having room, being full, and being
// overfull, so that even removing a VM makes no room.
func (p *pool) nextChange(now engine.Seconds) engine.Seconds {
	const lookAhead = 64 // beyond this, looking again later is cheaper
	if p.values == nil {
		return engine.Forever
	}
	if now < p.change && p.used == p.changeFor {
		return p.change
	}
	p.seek(now)
	state := func(point int) int { return min(max(p.spare(point), -1), 1) }
	current, i := state(p.i), p.i+1
	for last := min(len(p.values), i+lookAhead); i < last && state(i) == current; {
		i++
	}
	p.change, p.changeFor = engine.Seconds(p.at[i]), p.used
	return p.change
}

// serving returns the demand that ready VMs can carry, with and without the
// zone that carries most.
func (r *Runner) serving() (all, withoutLargest float64) {
	largest, least := 0.0, r.model.leastServes/2
	for _, serves := range r.serves {
		if serves < least {
			continue // what rounding left of a sum that should be 0
		}
		if all += serves; serves > largest {
			largest = serves
		}
	}
	return all, all - largest
}
