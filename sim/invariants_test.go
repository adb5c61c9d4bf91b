package sim

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/zonesim/zonesim/engine"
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

func loggingRunner(m *Model) *Runner {
	return &Runner{story: &Story{Variant: m.Variant, Timeline: newTimeline(m), logging: true}}
}

func TestInvariantsHoldAfterEveryEvent(t *testing.T) {
	forRandomScenarios(t, 400, "1d", true, func(t *testing.T, m *Model) {
		r := loggingRunner(m)
		r.begin(m, 1, 1)
		protected, told := map[[2]int]bool{}, 0
		for more := true; more && !t.Failed(); told = len(r.story.Log) {
			more = r.step()
			checkTotals(t, r)
			checkProtectedStay(t, r, protected, r.story.Log[told:])
			for _, entry := range r.story.Log[told:] {
				if out, ok := entry.What.(ScaledOut); ok {
					checkScaleOut(t, &out)
				}
			}
		}
		checkStoryAddsUp(t, r)
	})
}

// checkTotals counts every VM afresh, against the totals that are kept up as they change.
func checkTotals(t *testing.T, r *Runner) {
	zones := len(r.model.Zones)
	activeIn, serves, used, vcpus := make([]int, zones), make([]float64, zones), make([]int, len(r.pools)), 0
	for i := range r.sets {
		s := &r.sets[i]
		counts, activeCounts, pinned := make([]int, zones+1), make([]int, zones+1), make([]int, zones+1)
		var inState [64]int
		repairing := 0
		for _, at := range s.oldestIn(engine.NoZone, math.MaxInt, func(*vm) bool { return true }) {
			v := &s.vms[at]
			c := &s.model.configs[v.config()]
			isActive := count(v.state&active != 0)
			inState[v.state]++
			counts[v.list()]++
			activeCounts[v.list()] += isActive
			pinned[v.list()] += isActive * count(v.protected)
			activeIn[v.zone()] += isActive
			used[c.pools[v.zone()]] += count(v.state != deallocated)
			serves[v.zone()] += c.Serves * float64(count(v.state == ready))
			vcpus, repairing = vcpus+c.VCPUs, repairing+count(v.repairing)
			if v.state == knockedOut && !r.outage.Has(v.zone()) || v.state == ready && v.sick || v.state == gone {
				t.Errorf("at %d: VM %+v is in an impossible state", r.now, *v)
			}
		}
		if !slices.Equal(counts, append(slices.Clone(s.Count), s.Regional)) || !slices.Equal(activeCounts[:zones], s.Active) ||
			!slices.Equal(pinned[:zones], s.Pinned) || inState[ready] != s.ready || inState[unhealthy] != s.idle || repairing != s.underRepair {
			t.Errorf("at %d: set %d has counts %v, active %v and pinned %v, but believes %+v", r.now, i, counts, activeCounts, pinned, s.Fleet)
		}
	}
	for i := range used {
		if used[i] != r.pools[i].used {
			t.Errorf("at %d: pool %d holds %d VMs, but believes %d", r.now, i, used[i], r.pools[i].used)
		}
	}
	if !slices.Equal(activeIn, r.active) || !slices.Equal(serves, r.serves) || vcpus != r.vcpusUsed {
		t.Errorf("at %d: the region has %v active, serving %v on %d vCPUs, but believes %+v", r.now, activeIn, serves, vcpus, r.region)
	}
}

// checkProtectedStay lets only a scripted event take a protected VM away.
func checkProtectedStay(t *testing.T, r *Runner, before map[[2]int]bool, happened []Entry) {
	scripted := slices.ContainsFunc(happened, func(e Entry) bool { _, is := e.What.(Scripted); return is })
	had := len(before)
	kept := 0
	for i := range r.sets {
		for _, v := range r.sets[i].vms {
			kept += count(before[[2]int{i, v.id}])
		}
	}
	if kept < had && !scripted {
		t.Errorf("at %d: %d protected VMs are gone", r.now, had-kept)
	}
	clear(before)
	for i := range r.sets {
		for _, v := range r.sets[i].vms {
			if v.protected && v.state != gone {
				before[[2]int{i, v.id}] = true
			}
		}
	}
}

func checkScaleOut(t *testing.T, out *ScaledOut) {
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
	if out.Placed > min(out.Quota, out.Asked) {
		t.Errorf("placed more than the quota or the request: %+v", out)
	}
	if p.MaxZoneCount > 0 && now.InUse().Len() > max(p.MaxZoneCount, before.InUse().Len()) {
		t.Errorf("used too many zones: %+v", out)
	}
	if p.Strict && engine.Balanced(p.Skew(before)) && !engine.Balanced(p.Skew(now)) {
		t.Errorf("strict scaling unbalanced the set: %+v", out)
	}
}

// checkStoryAddsUp replays the log: every VM is accounted for, and moves never overlap.
func checkStoryAddsUp(t *testing.T, r *Runner) {
	instances, moving := make([]int, len(r.sets)), make([]int, len(r.sets))
	for _, e := range r.story.Log {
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
		case Moved:
			if moving[e.Set] += 2*count(what.Result == engine.MoveRunning) - 1; moving[e.Set] != count(what.Result == engine.MoveRunning) {
				t.Errorf("at %d: moves overlap", e.At)
			}
		}
	}
	for i := range r.sets {
		if want := instances[i] + moving[i]; r.sets[i].instances != want {
			t.Errorf("set %d has %d VMs, but its log adds up to %d", i, r.sets[i].instances, want)
		}
	}
}

func TestSkippingIdleTicksChangesNothing(t *testing.T) {
	forRandomScenarios(t, 1500, "1d", true, func(t *testing.T, m *Model) {
		diligent, told := loggingRunner(m), loggingRunner(m)
		diligent.begin(m, 1, 1)
		for more := true; more; more = diligent.step() {
			for i := range diligent.sets {
				diligent.sets[i].wake()
				diligent.sets[i].autoscaler.asleepUntil = 0
			}
		}
		diligent.finish()
		skipping, err := new(Runner).Run(t.Context(), m, 1, 1)
		if _, toldErr := told.Run(t.Context(), m, 1, 1); err != nil || toldErr != nil {
			t.Fatal(err, toldErr)
		}
		if !slices.EqualFunc(diligent.story.Log, told.story.Log, func(a, b Entry) bool {
			return a.At == b.At && a.Set == b.Set && reflect.TypeOf(a.What) == reflect.TypeOf(b.What)
		}) {
			t.Errorf("looking on every tick tells another story, of %d entries and not %d", len(diligent.story.Log), len(told.story.Log))
		}
		if diff := cmp.Diff(&diligent.result, skipping, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-9, 1e-12)); diff != "" {
			t.Errorf("-every tick +skipping:\n%s", diff)
		}
	})
}

func TestOnceFaultsStopTheBalancerConvergesOrNamesItsReason(t *testing.T) {
	forRandomScenarios(t, 200, "14d", false, func(t *testing.T, m *Model) {
		var r Runner
		r.begin(m, 1, 1)
		for more := true; more; {
			more = r.step()
		}
		for i := range r.sets {
			s := &r.sets[i]
			if !engine.Balanced(s.currentSkew()) && !s.deleted && !s.balancer.moving && s.balancer.wait == engine.NotWaiting {
				t.Errorf("set %d stands at %v without a reason", i, s.Count)
			}
			if moves := r.meter.moves[engine.MoveCompleted]; moves > 80 {
				t.Errorf("the balancer made %d moves, more than it could take to converge", moves)
			}
		}
	})
}

func TestAUsedRunnerAndAStoryGiveTheSameResultAsAFreshRunner(t *testing.T) {
	var used Runner
	forRandomScenarios(t, 100, "1d", true, func(t *testing.T, m *Model) {
		result, err := used.Run(t.Context(), m, 1, 5)
		story, storyErr := Tell(t.Context(), m, 1, 5, true)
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
