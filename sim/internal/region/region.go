// Package region is what all sets share: the zones' hardware, their closures,
// and the quota. It is the one ledger of who holds what.
package region

import (
	"cmp"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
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
	Quota    int
	Products []scenarios.Product
	// Reserved holds a type of VM for each set that has slots.
	Reserved []VMType

	mostVCPUs   int     // of any type
	leastServes float64 // of any type that serves
}

// NoPool is the pool, without capacity, of VMs in a zone that does not offer their size.
const NoPool = 0

// A VMType is what a VM takes and gives. It is fixed when the VM is created (O7).
type VMType struct {
	// Pools gives, for each zone, the hardware that such a VM takes there.
	Pools []int
	// Offered holds the zones in which a new one can be had.
	Offered engine.ZoneSet
	// Product is an index into the plan's.
	Product int
	Kind    engine.Kind
	// VCPUs is what it takes of the quota, and Price is after any discount.
	VCPUs         int
	Price, Serves float64
	// Slots holds those that its set reserves in each zone, or is nil. Reservation is then an index into the plan's Reserved.
	Slots       []int
	Reservation int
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
	plan         *Plan
	clock        *clock.Clock
	board        *changes.Board
	pools        []pool
	zones        []zone
	products     []product
	reservations []reservation
	// outage holds the zones with outages.
	outage engine.ZoneSet

	// These are sums over all that was entered.
	active   []int     // by zone, regional VMs too
	serves   []float64 // by service and then zone, with a row for NoService first
	promised []float64 // by service, in the same way
	vcpus    int
	costRate float64
	// lopsided counts the reservations that are so.
	lopsided int
	usage    Usage
	version  int

	watch watch
}

type zone struct {
	outages int
	// billed counts the VMs that hold hardware, and the free slots.
	billed, free int
}

type product struct {
	vms int // that hold hardware
	// stockouts counts those under way in each zone, and soldOut holds the zones with any.
	stockouts [engine.MaxZones]int32
	soldOut   engine.ZoneSet
}

// Reset starts a run.
func (r *Region) Reset(p *Plan, c *clock.Clock, board *changes.Board, draws *signal.Draws) {
	*r = Region{
		plan: p, clock: c, board: board, watch: watch{pools: reuse.Emptied(r.watch.pools)},
		pools: reuse.Zeroed(r.pools, len(p.Capacities)), zones: reuse.Zeroed(r.zones, p.Zones), active: reuse.Zeroed(r.active, p.Zones),
		serves: reuse.Zeroed(r.serves, (p.Services+1)*p.Zones), promised: reuse.Zeroed(r.promised, p.Services+1),
		products: reuse.Zeroed(r.products, len(p.Products)), reservations: reuse.Resized(r.reservations, len(p.Reserved)),
		usage: Usage{VMs: reuse.Zeroed(r.usage.VMs, len(p.Products)), Idle: reuse.Zeroed(r.usage.Idle, len(p.Reserved))},
	}
	for i, capacity := range p.Capacities {
		r.pools[i].capacity = draws.Cursor(capacity)
	}
	for i := range p.Reserved {
		r.reserve(&p.Reserved[i])
	}
}

// A Holding is how many VMs use quota, take hardware and are billed, and are active.
type Holding struct{ Quota, Hardware, Active int }

// Enter adds to what VMs of a type hold in a zone. The numbers may be negative.
func (r *Region) Enter(t *VMType, zone int, h Holding) {
	r.products[t.Product].vms += h.Hardware
	r.usage.VMs[t.Product] += r.fromNowOn(h.Hardware)
	if t.Slots != nil {
		h = r.fillSlots(t, zone, h)
	}
	r.take(t, zone, h)
}

// take is Enter for what reserved slots do not cover.
func (r *Region) take(t *VMType, zone int, h Holding) {
	r.version++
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

// EnterPromised adds to the VMs of a type that serve, or boot in order to. The number may be negative.
func (r *Region) EnterPromised(t *VMType, n int) { r.promised[t.Service+1] += float64(n) * t.Serves }

// Promised returns the demand that those of a service can carry: the supply of N.
func (r *Region) Promised(service int) float64 {
	if serves := r.promised[service+1]; serves >= r.plan.leastServes/2 {
		return serves
	}
	return 0
}

// Holders returns the VMs of a product that hold hardware.
func (r *Region) Holders(product int) int { return r.products[product].vms }

// Version rises whenever what anyone holds, or a closure, may have changed.
func (r *Region) Version() int { return r.version }

// Active returns the active VMs that stand in each zone. It must not be changed.
func (r *Region) Active() []int { return r.active }

// Billed returns the VMs that hold hardware in a zone, and its free slots.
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
