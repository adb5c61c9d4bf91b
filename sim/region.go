package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
)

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
	// The outlook: nextChange answered change, which holds while fewest to most VMs are used.
	change       engine.Seconds
	fewest, most int
	watched      bool // some set sleeps on it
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
	if now < p.change && !p.outlookBroken() {
		return p.change
	}
	p.seek(now)
	state := func(spare int) int { return min(max(spare, -1), 1) }
	least := p.spare(p.i)
	current, greatest, i := state(least), least, p.i+1
	for last := min(len(p.values), i+lookAhead); i < last; i++ {
		spare := p.spare(i)
		if state(spare) != current {
			break
		}
		least, greatest = min(least, spare), max(greatest, spare)
	}
	p.change, p.fewest, p.most = engine.Seconds(p.at[i]), p.used, p.used
	switch current {
	case +1:
		p.fewest, p.most = 0, p.used+least-1
	case -1:
		p.fewest, p.most = p.used+greatest+1, math.MaxInt
	}
	return p.change
}

func (p *pool) outlookBroken() bool { return p.values != nil && (p.used < p.fewest || p.used > p.most) }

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
