package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// rareBranches lists what the random scenarios must reach for the tests on them to mean anything.
var rareBranches = map[string]func(what any) bool{
	"a scale-in that waits for a move":   is(func(d Decided) bool { return d.Deferred }),
	"a scale-in held back from flapping": is(func(d Decided) bool { return d.Action.Flapping != engine.NoRule }),
	"autoscale without samples":          is(func(d Decided) bool { return d.Action.Cause == engine.NoSample }),
	"autoscale outside its bounds":       is(func(d Decided) bool { return d.Action.Cause == engine.OutOfBounds }),
	"a frozen scale-in":                  is(func(s ScaledIn) bool { return s.Frozen && s.Reached > s.Target }),
	"a scale-in stopped by protection":   is(func(s ScaledIn) bool { return !s.Frozen && s.Reached > s.Target }),
	"a scale-in of Failed VMs":           is(func(s ScaledIn) bool { return s.Slots > 0 }),
	"a retry in vain":                    is(func(s ScaledOut) bool { return s.By == story.Retry && s.Placed == 0 }),
	"a retry that works":                 is(func(s ScaledOut) bool { return s.By == story.Retry && s.Placed > 0 }),
	"a repair without a place":           is(func(r Repaired) bool { return r.To == engine.NoZone }),
	"a repair in another zone":           is(func(r Repaired) bool { return r.To != engine.NoZone && r.To != r.From }),
	"a move rolled back":                 is(func(m Moved) bool { return m.Result == engine.MoveRolledBack }),
	"a move cancelled":                   is(func(m Moved) bool { return m.Result == engine.MoveCancelled }),
	"a start that fails":                 is(func(s Scripted) bool { return s.Unstarted != 0 }),
	"an attach that is refused":          is(func(s Scripted) bool { return s.Event.Verb == scenarios.Attach && s.Affected < s.Event.N }),
	"an edit of autoscale":               is(func(s Scripted) bool { return s.Event.EditsAutoscale }),
	"an upgrade that gives up its surge": is(func(u Upgraded) bool { return u.Step == engine.UpgradeInPlace && u.Surge != nil }),
	"the removal of an unready node":     is(func(r NodeRemoved) bool { return r.WasUnready }),
	"the removal of an unneeded node":    is(func(r NodeRemoved) bool { return !r.WasUnready }),
	"a cluster that scales again":        is(func(h ClusterHalted) bool { return !h.Halted }),
	"a VM that fails":                    is(func(VMFailed) bool { return true }),
}

func init() {
	for name, test := range map[string]func(s ScaledOut) bool{
		"a request for both kinds":      func(s ScaledOut) bool { return s.Follows },
		"a retry of both kinds":         func(s ScaledOut) bool { return s.Follows && s.By == story.Retry && s.Placed == 0 },
		"a request met with both sizes": func(s ScaledOut) bool { return len(s.Sizes) > 0 && !slices.Contains(s.Sizes, 0) },
		"a mix over the quota":          func(s ScaledOut) bool { return len(s.Sizes) > 0 && s.Missing[engine.OverQuota] > 0 },
		"a slot filled in a stockout":   func(s ScaledOut) bool { return s.Free != nil && s.Placed > 0 && s.Zones&^s.SoldOut == 0 },
		"a slot filled without quota":   func(s ScaledOut) bool { return s.Free != nil && s.Placed > 0 && s.Quota == 0 },
		"growth to a pool's min":        func(s ScaledOut) bool { return s.Growth != nil && s.Growth.ToMin },
		"the longest backoff":           func(s ScaledOut) bool { return s.Growth != nil && s.Growth.Backoff == 30*engine.Minute },
		"a tie among pools":             func(s ScaledOut) bool { return s.Growth != nil && len(s.Growth.Next) > 1 },
		"a node that is filled late":    func(s ScaledOut) bool { return s.Growth != nil && s.Outcome.FilledLate > 0 },
	} {
		rareBranches[name] = is(test)
	}
	for cause := engine.NotEvicted + 1; cause <= engine.EvictedByChance; cause++ {
		rareBranches[fmt.Sprint("eviction ", cause)] = is(func(e Evicted) bool { return e.Cause == cause })
	}
	for step := range engine.UpgradeEnds + 1 {
		rareBranches[fmt.Sprint("upgrade step ", step)] = is(func(u Upgraded) bool { return u.Step == step })
	}
	for reason := range engine.NumReasons {
		rareBranches["failing for "+reason.String()] = is(func(s ScaledOut) bool { return s.Missing[reason] > 0 })
	}
	for wait := engine.NotWaiting + 1; wait < engine.NumWaits; wait++ {
		rareBranches["waiting for "+wait.String()] = is(func(w Waited) bool { return w.Reason == wait })
	}
}

func is[T any](test func(T) bool) func(any) bool {
	return func(what any) bool {
		entry, ok := what.(T)
		return ok && test(entry)
	}
}

func noteBranches(told *Story, reached map[string]int) {
	for name, test := range rareBranches {
		reached[name] += oneIf(slices.ContainsFunc(told.Log, func(e Entry) bool { return test(e.What) }))
	}
	reached[""]++
}

func checkBranches(t *testing.T, reached map[string]int) {
	if reached[""] == 1 {
		return // one scenario is being replayed
	}
	for name := range rareBranches {
		if reached[name] < 3 {
			t.Errorf("only %d scenarios reach %s", reached[name], name)
		}
	}
}

func TestAScenarioThatIsCalledExactIsTheSameForAnySeed(t *testing.T) {
	const exact = `duration = "6h"` + threeZones + `instances = 9
serves = 1
[demand]
level = 9
[failure.f]
kind = "zone-outage"
zone = 1
at = "1h"
lasts = "1h"
[[event]]
at = "3h"
scale_by = 5
[[event]]
at = "4h"
stop = 3`
	const spread = `={between=["1m","2h"]}`
	check := func(t *testing.T, m *Model) (differs bool) {
		var first metric.Values
		for seed := range int64(12) {
			result, err := new(Runner).Run(t.Context(), m, seed, int(seed))
			if err != nil {
				t.Fatal(err)
			}
			if seed == 0 {
				first = result.Metrics
			}
			differs = differs || !cmp.Equal(first, result.Metrics, cmpopts.EquateNaNs())
		}
		return differs
	}
	for _, change := range []string{"seed=2", "demand.noise=9%", "zone.2.capacity={level=4,noise=0.5}", "zone.2.sizes={a={level=4,noise=0.5}} size=a",
		"boot" + spread, "event.2={stop='unset',at='1m',update={boot" + spread + "}}", "event.1.at" + spread, "event.2.pick=random", "failure.f={lasts='unset',at" + spread + "}", "failure.f.lasts" + spread,
		"failure.f.zone=any instances=10", "failure.f.zone=fullest", "failure.f={at='unset',mtbf='2h'}", "failure.g={kind='vm-failure',mtbf='9h'}",
		"failure.g={kind='bad-image',at='0s',share=0.5}", "failure.g={kind='bad-image',at='0s'}",
		"spot.evictions=0.2", "spot.evictions=1", "spot.evictions=0 zone.2.spot_capacity={level=4,noise=0.5}",
		"nodes={min=1,max=20} demand=3", "nodes={min=1,max=20} demand=3 cluster_autoscaler.ties=ordered",
	} {
		if m := compile(t, exact, strings.Fields(change)...); m.Random() != check(t, m) {
			t.Errorf("with %s, Random is wrongly %t", change, m.Random())
		}
	}
}
