package sim

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// forRandomScenarios runs test on seeded scenarios. A failure names the subtest that replays it.
func forRandomScenarios(t *testing.T, n int, duration string, autoscale bool, test func(*testing.T, *Model)) {
	for seed := range uint64(n) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			text := randomScenario(seed, duration, autoscale)
			defer func() {
				if t.Failed() {
					t.Logf("replay with: go test ./sim -run '^%s$'\n%s", t.Name(), text)
				}
			}()
			test(t, compile(t, text))
		})
	}
}

// begun returns a Runner at time 0 of a run, with its log on.
func begun(m *Model) *Runner {
	r := new(Runner)
	r.shared.Log = story.NewLog(&r.clock)
	r.begin(m, 1, 1)
	return r
}

// vmsOf returns a copy of each of a set's VMs, oldest first.
func vmsOf(s *scaleset.Set) (vms []fleet.VM) {
	for _, at := range s.Fleet.Oldest(engine.NoZone, fleet.All, func(*fleet.VM) bool { return true }) {
		vms = append(vms, *s.Fleet.VM(at))
	}
	return vms
}

var oneIf = branchless.OneIf

func TestInvariantsHoldAfterEveryEvent(t *testing.T) {
	forRandomScenarios(t, 300, "1d", true, func(t *testing.T, m *Model) {
		r := begun(m)
		protected, lostAt := map[[2]int]bool{}, map[engine.Seconds]bool{}
		for more := true; more && !t.Failed(); {
			more = r.step()
			checkSpotFits(t, r)
			checkTotals(t, r)
			if losesProtected(r, protected) {
				lostAt[r.clock.Now()] = true
			}
		}
		r.finish()
		log := r.shared.Log.Entries()
		for _, entry := range log {
			switch what := entry.What.(type) {
			case ScaledOut:
				checkScaleOut(t, &what)
			case Scripted, Evicted:
				delete(lostAt, entry.At)
			}
		}
		if len(lostAt) > 0 {
			t.Errorf("protected VMs went without a scripted event or an eviction, at %v", lostAt)
		}
		checkStoryAddsUp(t, r, log)
	})
}

// checkTotals counts every VM afresh, against the totals that are kept up as they change.
func checkTotals(t *testing.T, r *Runner) {
	zones := len(r.model.Zones)
	active, used, vcpus := make([]int, zones), map[int]int{}, 0
	supply, promised := make([]float64, len(r.model.Services)), make([]float64, len(r.model.Services))
	for i := range r.sets {
		s := &r.sets[i]
		want := fleet.Totals{Count: make([]int, zones+1), Members: make([]int, zones+1), Active: make([]int, zones+1), Pinned: make([]int, zones+1)}
		for _, v := range vmsOf(s) {
			list, vmType := zones, s.Fleet.TypeOf(v.Class)
			if v.Zonal() {
				list = v.Zone()
			}
			want.Count[list]++
			want.Members[list] += oneIf(v.Role() == fleet.Member)
			want.Instances += oneIf(v.Role() == fleet.Member)
			want.Active[list] += oneIf(v.Active())
			want.Running += oneIf(v.Active())
			want.Pinned[list] += oneIf(v.Active() && v.Protected())
			want.Ready += oneIf(v.State() == fleet.Ready)
			want.Idle += oneIf(v.State() == fleet.Unhealthy)
			want.UnderRepair += oneIf(v.Repairing())
			active[v.Zone()] += oneIf(v.Active())
			want.Spot += oneIf(vmType.Kind == engine.Spot)
			want.Unready += oneIf(v.Role() == fleet.Member && (v.State() == fleet.Unhealthy || v.State() == fleet.KnockedOut))
			used[vmType.Pools[v.Zone()]] += oneIf(!isDeallocated(&v))
			promised[s.Plan().Service] += vmType.Serves * float64(oneIf(v.State() == fleet.Ready || v.State() == fleet.Booting))
			supply[s.Plan().Service] += vmType.Serves * float64(oneIf(v.State() == fleet.Ready))
			vcpus += vmType.VCPUs
			if v.State() == fleet.KnockedOut && !r.region.Outage().Has(v.Zone()) || v.State() == fleet.Ready && v.Sick() || v.State() == fleet.Gone ||
				(v.Role() == fleet.Surge || v.State() == fleet.Upgrading) && !s.Upgrade.Running() || v.Role() == fleet.Surge && (v.Protected() || !v.Active()) {
				t.Errorf("at %d: VM %+v is in an impossible state", r.clock.Now(), v)
			}
		}
		for zone, slots := range slotsOf(s) {
			used[s.Plan().Types[0].Pools[zone]] += slots.free
			vcpus += slots.unused * s.Settings().VCPUs
		}
		checkSurvey(t, r, s)
		if s.Settings().Nodes.Enabled && s.Held() > s.Count() {
			t.Errorf("at %d: pool %d has Failed slots", r.clock.Now(), i)
		}
		got := *s.Fleet.Totals()
		if want.Version = got.Version; !reflect.DeepEqual(want, got) {
			t.Errorf("at %d: set %d has %+v, but believes %+v", r.clock.Now(), i, want, got)
		}
	}
	believed := make([]float64, len(supply))
	for service := range believed {
		believed[service], _ = r.region.Supply(service)
		if got := r.region.Promised(service); got != promised[service] && r.shared.HasClusters {
			t.Errorf("at %d: service %d can count on %v, but believes %v", r.clock.Now(), service, promised[service], got)
		}
	}
	if !slices.Equal(active, r.region.Active()) || !slices.Equal(supply, believed) || vcpus != r.region.VCPUs() {
		t.Errorf("at %d: the region has %v active, serving %v on %d vCPUs, but believes otherwise", r.clock.Now(), active, supply, vcpus)
	}
	checkRoom(t, r, used)
}

// checkSurvey makes sure that a set does not go by a survey that is out of date.
func checkSurvey(t *testing.T, r *Runner, s *scaleset.Set) {
	if r.clock.Now() == r.clock.Duration {
		return
	}
	view, types := s.Survey(), s.Settings().Offers[s.Settings().Kind].Types
	for zone := range view.Room {
		if len(types) == 1 && view.Room[zone] != r.region.Room(&types[0], zone, 0) || view.Outage != r.region.Outage() || view.Quota != r.region.QuotaLeft() {
			t.Errorf("at %d: set %d goes by %+v", r.clock.Now(), s.Index, view)
		}
	}
}

// checkRoom takes the VMs and free slots in each pool.
func checkRoom(t *testing.T, r *Runner, used map[int]int) {
	for pool, n := range used {
		capacity := r.model.region.Capacities[pool]
		if capacity == nil || r.clock.Now() == r.clock.Duration {
			continue
		}
		cursor := r.draws.Cursor(capacity)
		cursor.Seek(r.clock.Now())
		if r.region.Spare(pool) != engine.Floor(cursor.Value())-n {
			t.Errorf("at %d: pool %d holds %d VMs, but believes otherwise", r.clock.Now(), pool, n)
		}
	}
}

func isDeallocated(v *fleet.VM) bool {
	return v.State() == fleet.Deallocated || v.State() == fleet.Evicted
}

// zoneSlots counts a set's slots in a zone that no allocated VM fills, and that no VM at all does. It also has the VMs without a slot.
type zoneSlots struct{ free, unused, beyond int }

func slotsOf(s *scaleset.Set) (zones []zoneSlots) {
	for zone, slots := range s.Settings().Reserved {
		all, allocated := 0, 0
		for _, v := range vmsOf(s) {
			all, allocated = all+oneIf(v.Zone() == zone), allocated+oneIf(v.Zone() == zone && !isDeallocated(&v))
		}
		zones = append(zones, zoneSlots{max(0, slots-allocated), max(0, slots-all), max(0, allocated-slots)})
	}
	return zones
}

// checkSpotFits looks, once a tick is over, for Spot VMs that it should have evicted.
func checkSpotFits(t *testing.T, r *Runner) {
	if r.clock.Now() == r.clock.Duration || r.clock.TimeOf(r.clock.ComingTick()-1) != r.clock.Now() {
		return
	}
	for i := range r.sets {
		for _, v := range vmsOf(&r.sets[i]) {
			vmType := r.sets[i].Fleet.TypeOf(v.Class)
			if vmType.Kind == engine.Spot && !isDeallocated(&v) && (r.region.SoldOut(vmType).Has(v.Zone()) || r.region.Spare(vmType.Pools[v.Zone()]) < 0) {
				t.Errorf("at %d: VM %+v should have been evicted", r.clock.Now(), v)
			}
		}
	}
}

// losesProtected reports whether a VM is gone that was protected before, and notes those that are now.
func losesProtected(r *Runner, before map[[2]int]bool) bool {
	missing := len(before)
	for i := range r.sets {
		for _, v := range vmsOf(&r.sets[i]) {
			key := [2]int{i, v.ID()}
			missing -= oneIf(before[key])
			delete(before, key)
			if v.Protected() {
				before[key] = true
			}
		}
	}
	if missing > 0 {
		clear(before)
		losesProtected(r, before)
	}
	return missing > 0
}

func checkScaleOut(t *testing.T, out *story.ScaledOut) {
	p, after := &out.Config.Policy, slices.Clone(out.Count)
	for z, added := range out.Added {
		after[z] += added
		if added > 0 && (added > out.Room[z] || !p.Eligible().Has(z) || out.Outage.Has(z)) {
			t.Errorf("placed where there is no room: %+v", out)
		}
		if added > 0 && p.Mode == engine.Automatic && !p.Strict && float64(after[z]-1) >= p.CapPercent()*float64(out.Target)/100 {
			t.Errorf("placed above the cap: %+v", out)
		}
	}
	before, now := &engine.Fleet{Count: out.Count, Room: out.Room}, &engine.Fleet{Count: after, Room: out.Room}
	if out.Placed > out.Asked || out.Placed > 0 && out.VCPUs > out.Quota {
		t.Errorf("placed more than the quota or the request: %+v", out)
	}
	if out.Growth != nil && (out.Target > out.Config.Nodes.Max || (out.Placed < out.Asked) != (out.Growth.Backoff > 0)) {
		t.Errorf("a pool grew past its max, or backed off wrongly: %+v", out)
	}
	if p.MaxZoneCount > 0 && now.InUse().Len() > max(p.MaxZoneCount, before.InUse().Len()) {
		t.Errorf("used too many zones: %+v", out)
	}
	if p.Strict && engine.Balanced(p.Skew(before)) && !engine.Balanced(p.Skew(now)) {
		t.Errorf("strict scaling unbalanced the set: %+v", out)
	}
}

// checkStoryAddsUp replays the log: every VM is accounted for, and moves never overlap.
func checkStoryAddsUp(t *testing.T, r *Runner, log []Entry) {
	instances, surges, moving := make([]int, len(r.sets)), make([]int, len(r.sets)), make([]bool, len(r.sets))
	for _, e := range log {
		switch what := e.What.(type) {
		case ExistingFleet:
			for _, n := range e.Fleet {
				instances[e.Set] += n
			}
		case ScaledOut:
			instances[e.Set] += what.Placed
		case ScaledIn:
			instances[e.Set] -= what.Held - what.Reached - what.Slots
		case Scripted:
			instances[e.Set] += what.Affected * map[string]int{"attach": 1, "delete": -1, "delete_set": -1}[string(what.Event.Verb)]
		case Evicted:
			instances[e.Set] -= what.VMs * oneIf(what.Deleted)
		case NodeRemoved:
			instances[e.Set]--
		case Upgraded:
			if what.Step != engine.UpgradeNeedless {
				surges[e.Set] = what.Plan.Surge * oneIf(r.sets[e.Set].Upgrade.Running())
			}
		case Moved:
			if moving[e.Set] == (what.Result == engine.MoveRunning) {
				t.Errorf("at %d: moves overlap", e.At)
			}
			moving[e.Set] = !moving[e.Set]
		}
	}
	for i := range r.sets {
		if want, got := instances[i]+surges[i]+oneIf(moving[i]), len(vmsOf(&r.sets[i])); got != want {
			t.Errorf("set %d has %d VMs, but its log adds up to %d", i, got, want)
		}
	}
}

func TestSkippingIdleTicksChangesNothing(t *testing.T) {
	reached := map[string]int{}
	forRandomScenarios(t, 1200, "1d", true, func(t *testing.T, m *Model) {
		diligent := begun(m)
		for tick := engine.Seconds(0); tick < m.Duration && m.HasSpot(); tick += m.Tick {
			diligent.clock.Schedule(tick, clock.CertainEvictions, 1)
		}
		for more := true; more; more = diligent.step() {
			for i := range diligent.sets {
				diligent.sets[i].Announce(changes.Scripted)
			}
		}
		want := diligent.finish()
		told, err := Tell(t.Context(), m, 1, 1, Telling{Log: true})
		if err != nil {
			t.Fatal(err)
		}
		if log := diligent.shared.Log.Entries(); !slices.EqualFunc(log, told.Log, func(a, b Entry) bool {
			return a.At == b.At && a.Set == b.Set && reflect.TypeOf(a.What) == reflect.TypeOf(b.What) && slices.Equal(a.Fleet, b.Fleet)
		}) {
			t.Errorf("looking on every tick tells another story, of %d entries and not %d", len(log), len(told.Log))
		}
		if diff := cmp.Diff(want, &told.Result, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-9, 1e-12)); diff != "" {
			t.Errorf("-every tick +skipping:\n%s", diff)
		}
		noteBranches(told, reached)
	})
	checkBranches(t, reached)
}

func TestOnceFaultsStopTheBalancerConvergesOrNamesItsReason(t *testing.T) {
	forRandomScenarios(t, 100, "14d", false, func(t *testing.T, m *Model) {
		r := begun(m)
		for more := true; more; {
			more = r.step()
		}
		if moves := r.finish().Metrics[metric.Rebalances]; moves > 80 {
			t.Errorf("the balancer made %v moves, more than it could take to converge", moves)
		}
		log := r.shared.Log.Entries()
		for i := range r.sets {
			waits := func(e Entry) bool { w, is := e.What.(Waited); return is && e.Set == i && e.At+w.For == m.Duration }
			if s := &r.sets[i]; !engine.Balanced(s.Skew()) && !s.Deleted() && !s.Moving() && !slices.ContainsFunc(log, waits) {
				t.Errorf("set %d stands at %v without a reason", i, s.Counts().Count)
			}
		}
	})
}

func TestAUsedRunnerAndAStoryGiveTheSameResultAsAFreshRunner(t *testing.T) {
	var used Runner
	forRandomScenarios(t, 100, "1d", true, func(t *testing.T, m *Model) {
		result, err := used.Run(t.Context(), m, 1, 5)
		story, storyErr := Tell(t.Context(), m, 1, 5, Telling{Log: true})
		if err != nil || storyErr != nil {
			t.Fatal(err, storyErr)
		}
		if diff := cmp.Diff(&story.Result, result, cmpopts.EquateNaNs(), cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAWarmRunAllocatesNothing(t *testing.T) {
	forRandomScenarios(t, 30, "1d", true, func(t *testing.T, m *Model) {
		r, ctx := Runner{SkewPeriods: 24}, t.Context()
		if allocations := testing.AllocsPerRun(3, func() {
			for run := range 2 {
				if _, err := r.Run(ctx, m, 1, run); err != nil {
					t.Fatal(err)
				}
			}
		}); allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}
