package engine

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const plenty = Unlimited

// zones returns the set of zones numbered from 1, as Azure names them.
func zones(names ...int) (set ZoneSet) {
	for _, name := range names {
		set |= Only(name - 1)
	}
	return set
}

func fleetWithRoom(room ...int) *Fleet {
	n := len(room)
	return &Fleet{Count: make([]int, n), Active: make([]int, n), Pinned: make([]int, n), Room: room, Quota: Unlimited, VCPUs: 1}
}

func (f *Fleet) holding(count ...int) *Fleet {
	f.Count, f.Active = count, slices.Clone(count)
	return f
}

// A request is one scale-out, and what should come of it.
type request struct {
	policy Policy
	assume Assumptions
	fleet  *Fleet
	n      int

	want   []int
	failed [NumReasons]int
}

func (r request) check(t *testing.T) {
	t.Helper()
	r.policy.Offered = FirstZones(len(r.fleet.Room))
	target := r.n
	for _, n := range r.fleet.Count {
		target += n
	}
	var pl Placement
	pl.Decide(&r.policy, &r.assume, r.fleet, r.n, target)
	same(t, "placed", r.want, pl.Added)
	same(t, "failed", r.failed, outcomeOf(&pl, &r.policy, &r.assume, r.fleet, 0).Failed)
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

type failed = [NumReasons]int

var (
	auto       = Policy{Mode: Automatic}
	threeZones = Policy{Mode: Fixed, Zones: zones(1, 2, 3)}
)

func TestAutomaticSpreadsEvenlyOverThreeZones(t *testing.T) {
	request{policy: auto, fleet: fleetWithRoom(plenty, plenty, plenty, plenty), n: 100, want: []int{34, 33, 33, 0}}.check(t)
}

func TestAutomaticPutsAtMostHalfInOneZone(t *testing.T) {
	request{policy: auto, fleet: fleetWithRoom(70, 30, 0), n: 100, want: []int{50, 30, 0}, failed: failed{ZonePercent: 20}}.check(t)
}

func TestAutomaticObeysAHigherPercent(t *testing.T) {
	request{policy: Policy{Mode: Automatic, MaxPercent: 85}, fleet: fleetWithRoom(90, 10, 0), n: 100,
		want: []int{85, 10, 0}, failed: failed{ZonePercent: 5}}.check(t)
}

func TestZoneCapRoundsUp(t *testing.T) {
	request{policy: Policy{Mode: Automatic, MaxPercent: 85}, fleet: fleetWithRoom(plenty, 0, 0), n: 101,
		want: []int{86, 0, 0}, failed: failed{ZonePercent: 15}}.check(t)
}

func TestZoneCapIgnoresRounding(t *testing.T) {
	same(t, "55% of 100", 55, Ceil(0.55*100))
}

func TestAutomaticExpandsToAFurtherZoneWhenThreeRunOut(t *testing.T) {
	request{policy: auto, fleet: fleetWithRoom(20, 30, 25, 22), n: 90, want: []int{13, 30, 25, 22}}.check(t)
}

func TestAutomaticNeverExceedsMaxZoneCount(t *testing.T) {
	request{policy: Policy{Mode: Automatic, MaxZoneCount: 2}, fleet: fleetWithRoom(10, 30, 40), n: 100,
		want: []int{0, 30, 40}, failed: failed{ZoneCount: 10, NoCapacity: 20}}.check(t)
}

func TestAutomaticUsesOnlyIncludedZones(t *testing.T) {
	request{policy: Policy{Mode: Automatic, Include: zones(1, 3)}, fleet: fleetWithRoom(plenty, plenty, plenty), n: 9, want: []int{5, 0, 4}}.check(t)
}

func TestAutomaticAvoidsExcludedZonesAndMovesNothingOutOfThem(t *testing.T) {
	request{policy: Policy{Mode: Automatic, Exclude: zones(1)}, fleet: fleetWithRoom(plenty, plenty, plenty).holding(2, 0, 0), n: 8, want: []int{0, 4, 4}}.check(t)
}

func TestAutomaticStrictKeepsZonesWithinOneAndFailsTheRest(t *testing.T) {
	request{policy: auto.Stricter(), fleet: fleetWithRoom(70, 30, 20), n: 100,
		want: []int{21, 21, 20}, failed: failed{StrictBalance: 38}}.check(t)
}

func TestAutomaticStrictMayPreferInstancesToZones(t *testing.T) {
	request{policy: auto.Stricter(), assume: Assumptions{MostInstances: true}, fleet: fleetWithRoom(70, 45, 5), n: 100,
		want: []int{46, 45, 0}, failed: failed{StrictBalance: 9}}.check(t)
}

func TestBestEffortFillsTheShortestZonesFirst(t *testing.T) {
	request{policy: threeZones, fleet: fleetWithRoom(plenty, plenty, plenty).holding(5, 1, 3), n: 5, want: []int{0, 4, 1}}.check(t)
}

func TestBestEffortPassesOverAFullZone(t *testing.T) {
	request{policy: threeZones, fleet: fleetWithRoom(plenty, plenty, 1), n: 9, want: []int{4, 4, 1}}.check(t)
}

func TestBestEffortMayFailInAFullZone(t *testing.T) {
	request{policy: threeZones, assume: Assumptions{FullZoneFails: true}, fleet: fleetWithRoom(plenty, plenty, 1), n: 9,
		want: []int{3, 3, 1}, failed: failed{NoCapacity: 2}}.check(t)
}

func TestStrictBlocksAScaleOutThatWouldUnbalance(t *testing.T) {
	r := request{policy: threeZones.Stricter(), fleet: fleetWithRoom(plenty, plenty, 1), n: 9, want: []int{0, 0, 0}, failed: failed{StrictBalance: 9}}
	r.check(t)
	r.assume.PartialStrict, r.want, r.failed = true, []int{2, 2, 1}, failed{StrictBalance: 4}
	r.check(t)
}

func TestOneZoneDownLeavesScalingToTheOthers(t *testing.T) {
	f := fleetWithRoom(0, plenty, plenty)
	f.Outage = zones(1)
	request{policy: threeZones, fleet: f, n: 4, want: []int{0, 2, 2}}.check(t)
}

func TestTwoZonesDownBlockScaling(t *testing.T) {
	f := fleetWithRoom(0, 0, plenty)
	f.Outage = zones(1, 2)
	request{policy: threeZones, fleet: f, n: 4, want: []int{0, 0, 0}, failed: failed{ZoneOutage: 4}}.check(t)
}

func TestQuotaRefusesTheWholeRequest(t *testing.T) {
	f := fleetWithRoom(plenty, plenty, plenty)
	f.Quota = 3
	request{policy: threeZones, fleet: f, n: 4, want: []int{0, 0, 0}, failed: failed{OverQuota: 4}}.check(t)
}

func TestRegionalPromisesNoSpread(t *testing.T) {
	request{policy: Policy{Mode: Regional}, fleet: fleetWithRoom(5, 20, 10), n: 22, want: []int{0, 20, 2}}.check(t)
}

func TestInstancesAreCreatedOneAtATimeInTheShortestZone(t *testing.T) {
	var pl Placement
	pl.Decide(&threeZones, &Assumptions{}, fleetWithRoom(plenty, 1, plenty).holding(2, 0, 1), 6, 9)
	var order []int
	for _, round := range pl.Rounds {
		order = append(order, slices.Repeat(slices.Collect(round.Zones.All()), round.Times)...)
	}
	same(t, "order", []int{1, 2, 0, 2, 0, 2}, order)
}

func TestAnInstanceIsRequestedOnceHoweverOftenItIsAskedFor(t *testing.T) {
	f, assume := fleetWithRoom(2, 2, 2), &Assumptions{}
	var pl Placement
	pl.Decide(&threeZones, assume, f, 10, 10)
	same(t, "outcome", Outcome{Requested: 6, FilledLate: 4, Failed: failed{NoCapacity: 4}, Slots: 4}, outcomeOf(&pl, &threeZones, assume, f, 4))
}

func TestAttachMustComplyWithThePolicy(t *testing.T) {
	p := Policy{Mode: Automatic, Offered: zones(1, 2, 3, 4), Exclude: zones(4), MaxZoneCount: 2}
	f := fleetWithRoom(0, 0, 0, 0).holding(1, 1, 0, 0)
	f.Outage = zones(2)
	same(t, "allowed", []bool{true, false, false, false}, []bool{p.CanAttach(f, 0), p.CanAttach(f, 1), p.CanAttach(f, 2), p.CanAttach(f, 3)})
}

func BenchmarkPlacement(b *testing.B) {
	auto := Policy{Mode: Automatic, Offered: zones(1, 2, 3, 4)}
	for _, c := range []struct {
		name   string
		policy Policy
	}{{"fixed", threeZones}, {"fixed-strict", threeZones.Stricter()}, {"automatic", auto}, {"automatic-strict", auto.Stricter()}} {
		b.Run(c.name, func(b *testing.B) {
			var pl Placement
			f := fleetWithRoom(900, 700, 200, 400).holding(40, 31, 12, 0)
			for b.Loop() {
				pl.Decide(&c.policy, &Assumptions{}, f, 1000, 1083)
			}
		})
	}
}

func outcomeOf(pl *Placement, p *Policy, a *Assumptions, f *Fleet, owed int) (out Outcome) {
	pl.Settle(&out, p, a, f, owed)
	return out
}
