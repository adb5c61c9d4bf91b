package scaleset

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// Offers are the types that a set's new VMs of one kind can have: one, or one for each size of a mix.
type Offers struct {
	Types []region.VMType
	// First is where they begin among the plan's.
	First int
	// Mix is nil, or describes them but for their room. It must not be changed.
	Mix *engine.Mix
	// Pools lists the hardware that they take.
	Pools []int
}

// firstOffered returns the type of a VM that stands in a zone without having been placed (X4).
func (o *Offers) firstOffered(zone int) int {
	return o.First + max(0, slices.IndexFunc(o.Types, func(t region.VMType) bool { return t.Offered.Has(zone) }))
}

// A surveyor works out what the rules see of a set and its surroundings.
type surveyor struct {
	region *region.Region
	totals *fleet.Totals
	// The counts of view are the fleet's own, and the rest is as of the latest survey.
	view engine.Fleet
	// That survey was of some offers, and holds until a time while the region keeps its version.
	offers  *Offers
	version int
	until   engine.Seconds
	// surveys counts those that found something that might be new.
	surveys int

	// These back parts of a view.
	mix     engine.Mix
	prepaid []int
	trial   trial
}

// A trial is a copy of a view, to change at will.
type trial struct {
	view                 engine.Fleet
	mix                  engine.Mix
	count, room, prepaid []int
}

func (t *trial) copy(v *engine.Fleet) {
	t.count, t.room = append(t.count[:0], v.Count...), append(t.room[:0], v.Room...)
	t.view = *v
	t.view.Count, t.view.Room = t.count, t.room
	if v.Prepaid != nil {
		t.prepaid = append(t.prepaid[:0], v.Prepaid...)
		t.view.Prepaid = t.prepaid
	}
	if v.Mix != nil {
		t.view.Mix = t.mix.CopyOf(v.Mix)
	}
}

func (s *surveyor) reset(r *region.Region, t *fleet.Totals, zones int) {
	s.offers, s.until, s.surveys = nil, 0, 0
	s.region, s.totals, s.prepaid = r, t, reuse.Resized(s.prepaid, zones)
	s.view = engine.Fleet{Count: t.Count[:zones], Active: t.Active[:zones], Pinned: t.Pinned[:zones], Room: reuse.Zeroed(s.view.Room, zones)}
}

func (s *surveyor) counts() *engine.Fleet {
	s.view.Regional = s.totals.Count[len(s.view.Count)]
	return &s.view
}

// survey returns the view as it is now.
func (s *surveyor) survey(o *Offers, now engine.Seconds) *engine.Fleet {
	if o != s.offers || !s.holds(now) {
		s.refresh(o)
	}
	return &s.view
}

// holds reports whether the latest survey would still find the same.
func (s *surveyor) holds(now engine.Seconds) bool {
	return s.version == s.region.Version() && now < s.until
}

func (s *surveyor) refresh(o *Offers) {
	s.offers, s.version, s.until = o, s.region.Version(), s.region.NextCapacity(o.Pools)
	s.surveys++
	v, t := s.counts(), &o.Types[0]
	v.Outage, v.Quota, v.VCPUs, v.Prepaid, v.Mix = s.region.Outage(), s.region.QuotaLeft(), t.VCPUs, nil, nil
	if o.Mix != nil {
		s.surveyMix(o)
		return
	}
	for zone := range v.Room {
		v.Room[zone] = s.region.Room(t, zone, 0)
	}
	if t.Slots != nil {
		v.Prepaid = s.prepaid
		for zone := range v.Prepaid {
			v.Prepaid[zone] = s.region.Reservation(t, zone).Prepaid()
		}
	}
}

func (s *surveyor) surveyMix(o *Offers) {
	v := &s.view
	v.Mix = s.mix.CopyOf(o.Mix)
	for i := range o.Types {
		v.VCPUs = min(v.VCPUs, o.Types[i].VCPUs)
		for zone := range v.Room {
			s.mix.Sizes[i].Room[zone] = s.region.Room(&o.Types[i], zone, 0)
		}
	}
	for zone := range v.Room {
		v.Room[zone] = s.mix.RoomIn(zone)
	}
}

// without returns the view of the latest survey as it would be without one VM, which holds hardware.
func (s *surveyor) without(k fleet.Class, old *region.VMType) *engine.Fleet {
	v, o, zone := &s.trial.view, s.offers, k.Zone()
	s.trial.copy(&s.view)
	if k.Zonal() {
		v.Count[zone]--
	}
	for i := range o.Types {
		switch t := &o.Types[i]; {
		case t.Pools[zone] != old.Pools[zone]:
		case v.Mix == nil:
			v.Room[zone] = s.region.Room(t, zone, 1)
		default:
			v.Mix.Sizes[i].Room[zone] = s.region.Room(t, zone, 1)
			v.Room[zone] = v.Mix.RoomIn(zone)
		}
	}
	givenBack := 1
	if old.Slots != nil {
		now := s.region.Reservation(old, zone)
		givenBack, v.Prepaid[zone] = now.Quota()-now.Without(1).Quota(), now.Without(1).Prepaid()
	}
	v.Quota += givenBack * old.VCPUs
	return v
}

// describe adds to the entry of a request what the latest survey saw.
func (s *surveyor) describe(o *Offers, out *story.ScaledOut) {
	v := &s.view
	out.Count, out.Room, out.Outage, out.Quota = slices.Clone(v.Count), slices.Clone(v.Room), v.Outage, max(0, v.Quota)
	var onSale engine.ZoneSet
	for i := range o.Types {
		t := &o.Types[i]
		out.SoldOut, onSale = out.SoldOut|s.region.SoldOut(t), onSale|t.Offered&^s.region.SoldOut(t)
		for zone := range t.Slots {
			out.Free = append(out.Free, s.region.Reservation(t, zone).Free())
		}
	}
	out.SoldOut &^= onSale
}
