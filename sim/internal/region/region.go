// Package region is what all sets share: the zones' hardware, their closures,
// and the quota. It is the one ledger of who holds what.
package region

import (
	"cmp"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/signal"
)

// A Plan is the region of a variant, worked out once for all runs.
type Plan struct {
	Zones, Services int
	// Capacities holds that of each pool of hardware, or nil for unlimited.
	Capacities []*signal.Curve
	// Quota is in vCPUs, or engine.Unlimited.
	Quota int

	mostVCPUs   int     // of any type
	leastServes float64 // of any type that serves
}

// NoPool is the pool, without capacity, of VMs in a zone that does not offer their size.
const NoPool = 0

// A VMType is what a VM takes and gives. It is fixed when the VM is created (O7).
type VMType struct {
	// Pools gives, for each zone, the hardware that such a VM takes there.
	Pools         []int
	VCPUs         int
	Price, Serves float64
	// Service is the one that it serves, or scenarios.NoService.
	Service int
}

// Allow must be called with each type of VM that a run can have.
func (p *Plan) Allow(t *VMType) {
	p.mostVCPUs = max(p.mostVCPUs, t.VCPUs)
	if t.Serves > 0 {
		p.leastServes = min(cmp.Or(p.leastServes, t.Serves), t.Serves)
	}
}

// A Region is the state of one in a run.
type Region struct {
	plan  *Plan
	clock *clock.Clock
	board *changes.Board
	pools []pool
	zones []zone
	// outage holds the zones with outages, and closed those with closures.
	outage, closed engine.ZoneSet

	// These are sums over all that was entered.
	active   []int     // by zone, regional VMs too
	serves   []float64 // by service and then zone, with a row for NoService first
	vcpus    int
	costRate float64

	watch watch
}

type zone struct {
	// closures counts the outages and stockouts under way, and so is at least outages.
	outages, closures int
	billed            int
}

// Reset starts a run.
func (r *Region) Reset(p *Plan, c *clock.Clock, board *changes.Board, draws *signal.Draws) {
	*r = Region{
		plan: p, clock: c, board: board, watch: watch{pools: reuse.Emptied(r.watch.pools)},
		pools: reuse.Zeroed(r.pools, len(p.Capacities)), zones: reuse.Zeroed(r.zones, p.Zones), active: reuse.Zeroed(r.active, p.Zones),
		serves: reuse.Zeroed(r.serves, (p.Services+1)*p.Zones),
	}
	for i, capacity := range p.Capacities {
		r.pools[i].capacity = draws.Cursor(capacity)
	}
}

// A Holding is how many VMs use quota, take hardware and are billed, and are active.
type Holding struct{ Quota, Hardware, Active int }

// Enter adds to what VMs of a type hold in a zone. The numbers may be negative.
func (r *Region) Enter(t *VMType, zone int, h Holding) {
	r.vcpus += h.Quota * t.VCPUs
	r.pools[t.Pools[zone]].used += h.Hardware
	r.costRate += float64(h.Hardware) * t.Price
	r.active[zone] += h.Active
	r.zones[zone].billed += h.Hardware
}

// EnterServing adds to the VMs of a type that serve in a zone. The number may be negative.
func (r *Region) EnterServing(t *VMType, zone, n int) {
	r.serves[(t.Service+1)*len(r.zones)+zone] += float64(n) * t.Serves
}

// Close takes a zone's room until the matching Open, for an outage or else a stockout.
func (r *Region) Close(zone int, outage bool) { r.countClosure(zone, outage, +1) }

// Open ends one Close.
func (r *Region) Open(zone int, outage bool) { r.countClosure(zone, outage, -1) }

func (r *Region) countClosure(zone int, outage bool, step int) {
	z, only := &r.zones[zone], engine.Only(zone)
	z.closures += step
	z.outages += step * branchless.OneIf(outage)
	r.closed, r.outage = r.closed&^only, r.outage&^only
	if z.closures > 0 {
		r.closed |= only
	}
	if z.outages > 0 {
		r.outage |= only
	}
	r.board.AnnounceClosure()
}

// Outage returns the zones that are down.
func (r *Region) Outage() engine.ZoneSet { return r.outage }

// Room returns how many more VMs fit in a pool of a zone, if so many that are there had gone.
func (r *Region) Room(zone, pool, gone int) int {
	p := &r.pools[pool]
	switch {
	case r.closed.Has(zone):
		return 0
	case p.isUnlimited():
		return engine.Unlimited
	}
	p.capacity.Seek(r.clock.Now())
	return min(max(0, p.spare(p.capacity.Point())+gone), engine.Unlimited)
}

// QuotaFor returns how many more VMs of a type the quota allows, if so many vCPUs were given back.
func (r *Region) QuotaFor(t *VMType, givenBack int) int {
	if r.plan.Quota == engine.Unlimited {
		return engine.Unlimited
	}
	return int(uint32(max(0, r.plan.Quota-r.vcpus+givenBack)) / uint32(t.VCPUs))
}

// Active returns the active VMs that stand in each zone. It must not be changed.
func (r *Region) Active() []int { return r.active }

// Billed returns the VMs that hold hardware in a zone.
func (r *Region) Billed(zone int) int { return r.zones[zone].billed }

// CostRate returns what an hour costs.
func (r *Region) CostRate() float64 { return r.costRate }

// VCPUs returns the quota in use.
func (r *Region) VCPUs() int { return r.vcpus }

// SupplyByZone returns what a service's ready VMs can carry in each, rounding aside. It must not be changed.
func (r *Region) SupplyByZone(service int) []float64 {
	return r.serves[(service+1)*len(r.zones):][:len(r.zones)]
}

// Supply returns the demand that a service's ready VMs can carry, with and without the zone that carries most.
func (r *Region) Supply(service int) (all, withoutLargest float64) {
	largest, least := 0.0, r.plan.leastServes/2
	for _, serves := range r.SupplyByZone(service) {
		if serves < least {
			continue // what rounding left of a sum that should be 0
		}
		all += serves
		if serves > largest {
			largest = serves
		}
	}
	return all, all - largest
}
