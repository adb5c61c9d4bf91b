package region

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// EnterOutage adds to the outages of a zone, each of which takes all its room. The number may be negative.
func (r *Region) EnterOutage(zone, n int) {
	before := r.outage
	r.zones[zone].outages += n
	r.outage = withIf(r.outage, zone, r.zones[zone].outages > 0)
	for i := 0; i < len(r.plan.Reserved) && r.outage != before; i++ {
		r.usage.SlotsLost += r.fromNowOn(n * r.plan.Reserved[i].Slots[zone])
	}
	r.noteClosure()
}

// EnterStockout adds to the stockouts of a zone, which take the room of the products that they strike (X1).
func (r *Region) EnterStockout(zone int, f *scenarios.Failure, n int) {
	all := r.plan.Products
	first, _ := slices.BinarySearchFunc(all, scenarios.Product{Size: f.Size}, scenarios.Product.Compare)
	for i := first; i < len(all) && (f.Size == "" || f.Size == all[i].Size); i++ {
		if p := &r.products[i]; !f.OnlySpot || all[i].Kind == engine.Spot {
			p.stockouts[zone] += int32(n)
			p.soldOut = withIf(p.soldOut, zone, p.stockouts[zone] > 0)
		}
	}
	r.noteClosure()
}

func (r *Region) noteClosure() {
	r.version++
	r.watch.closures++
	r.board.AnnounceClosure()
}

// withIf returns zones with one of them in it or not.
func withIf(zones engine.ZoneSet, zone int, in bool) engine.ZoneSet {
	if in {
		return zones | engine.Only(zone)
	}
	return zones &^ engine.Only(zone)
}

// Outage returns the zones that are down.
func (r *Region) Outage() engine.ZoneSet { return r.outage }

// SoldOut returns the zones in which a type of VM is in a stockout.
func (r *Region) SoldOut(t *VMType) engine.ZoneSet { return r.products[t.Product].soldOut }

// Room returns how many more VMs of a type fit in a zone, if so many of
// its set's that hold the same hardware had gone. Free slots count too (C2).
func (r *Region) Room(t *VMType, zone, gone int) (room int) {
	if r.outage.Has(zone) {
		return 0
	}
	if t.Slots != nil {
		now := r.Reservation(t, zone)
		then := now.Without(gone)
		room, gone = then.Free(), now.Billed()-then.Billed()
	}
	if (t.Offered &^ r.SoldOut(t)).Has(zone) {
		room += max(0, r.Spare(t.Pools[zone])+gone)
	}
	return min(room, engine.Unlimited)
}

// Spare returns a pool's capacity less what it holds, which may be negative.
func (r *Region) Spare(pool int) int {
	p := &r.pools[pool]
	p.seek(r.clock.Now())
	return p.holds - p.used
}

// QuotaLeft returns the vCPUs that are not in use, which may be negative.
func (r *Region) QuotaLeft() int { return r.plan.Quota - r.vcpus }
