package region

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/signal"
)

// A pool is hardware in one zone. Its capacity is looked up only when needed.
type pool struct {
	capacity signal.Cursor
	used     int
	// holds is how many VMs the capacity allows, as last looked up, and holdsUntil for how long.
	holds      int
	holdsUntil engine.Seconds
	// Until steadyUntil the pool stays as it is, with room, full or overfull,
	// as long as from fewest to most VMs are used.
	steadyUntil  engine.Seconds
	fewest, most int
	watched      bool // it is in the region's watch
}

func (p *pool) isUnlimited() bool { return p.capacity.Values == nil }

// seek brings holds up to date.
func (p *pool) seek(now engine.Seconds) {
	if now >= p.holdsUntil {
		p.lookUp(now)
	}
}

func (p *pool) lookUp(now engine.Seconds) {
	if p.isUnlimited() {
		p.holds, p.holdsUntil = 2*engine.Unlimited, engine.Forever // so that what it holds leaves it unlimited
		return
	}
	p.capacity.Seek(now)
	p.holds, p.holdsUntil = wholeVMs(p.capacity.Value()), p.capacity.Until()
}

func wholeVMs(capacity float64) int {
	if capacity > 2*engine.Unlimited {
		return 2 * engine.Unlimited
	}
	return engine.Floor(capacity)
}

func (p *pool) isUnsettled() bool { return !p.isUnlimited() && (p.used < p.fewest || p.used > p.most) }

// nextChange returns when capacity may next decide the fate of one VM
// differently: when the pool passes between having room, being full, and being
// overfull, so that even removing a VM makes no room.
func (p *pool) nextChange(now engine.Seconds) engine.Seconds {
	const lookAhead = 64 // beyond this, looking again later is cheaper
	if p.isUnlimited() {
		return engine.Forever
	}
	if now < p.steadyUntil && !p.isUnsettled() {
		return p.steadyUntil
	}
	p.capacity.Seek(now)
	state := func(spare int) int { return min(max(spare, -1), 1) }
	least := wholeVMs(p.capacity.Value()) - p.used
	current, greatest, i := state(least), least, p.capacity.Point()+1
	for last := min(len(p.capacity.Values), i+lookAhead); i < last; i++ {
		spare := wholeVMs(p.capacity.Values[i]) - p.used
		if state(spare) != current {
			break
		}
		least, greatest = min(least, spare), max(greatest, spare)
	}
	p.steadyUntil, p.fewest, p.most = engine.Seconds(p.capacity.Starts[i]), p.used, p.used
	switch current {
	case +1:
		p.fewest, p.most = 0, p.used+least-1
	case -1:
		p.fewest, p.most = p.used+greatest+1, math.MaxInt
	}
	return p.steadyUntil
}

// A watch is the room that some controllers wait to see change.
type watch struct {
	pools    []*pool
	scarcity scarcity
	// closures counts the starts and ends of outages and stockouts.
	closures int
}

// A scarcity is what, pools aside, decides whether one more VM fits.
type scarcity struct {
	closures  int
	vcpusLeft int // counted up to what the largest VM needs
}

func (r *Region) scarcity() scarcity {
	return scarcity{r.watch.closures, min(r.QuotaLeft(), r.plan.mostVCPUs)}
}

// WatchRoom has RoomHasChanged look at some pools too. It returns when their
// capacity alone may change whether one more VM fits.
func (r *Region) WatchRoom(pools []int) engine.Seconds {
	next := engine.Forever
	r.watch.scarcity = r.scarcity()
	for _, i := range pools {
		p := &r.pools[i]
		next = min(next, p.nextChange(r.clock.Now()))
		if !p.watched {
			r.watch.pools, p.watched = append(r.watch.pools, p), true
		}
	}
	return next
}

// RoomHasChanged reports whether VMs, closures or quota may have changed whether
// one more VM fits in a watched pool. If so, no pool is watched any more.
func (r *Region) RoomHasChanged() bool {
	w := &r.watch
	if len(w.pools) == 0 || w.scarcity == r.scarcity() && !slices.ContainsFunc(w.pools, (*pool).isUnsettled) {
		return false
	}
	for _, p := range w.pools {
		p.watched = false
	}
	w.pools = w.pools[:0]
	return true
}

// NextCapacity returns when the capacity of any of some pools next changes at all.
func (r *Region) NextCapacity(pools []int) engine.Seconds {
	next := engine.Forever
	for _, i := range pools {
		p := &r.pools[i]
		p.seek(r.clock.Now())
		next = min(next, p.holdsUntil)
	}
	return next
}
