package sim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// These are the rules on upgrades and pools. An Example is one that Azure's pages or the autoscaler's tests work through.

func tell(t *testing.T, text string, set ...string) *Story {
	t.Helper()
	told, err := Tell(t.Context(), compile(t, text, set...), 1, 1, Telling{Log: true})
	if err != nil {
		t.Fatal(err)
	}
	return told
}

// growthOf lists each growth of a pool as its minute, its name and how it went.
func growthOf(told *Story) string {
	var all []string
	for _, e := range told.Log {
		if out, is := e.What.(ScaledOut); is && out.Growth != nil {
			all = append(all, fmt.Sprintf("%d %s %d/%d", e.At/engine.Minute, told.Variant.Sets[e.Set].Name, out.Placed, out.Asked))
		}
	}
	return strings.Join(all, ", ")
}

const tenVMs = `duration = "2h"
demand = 1000` + oneZone + `instances = 10
serves = 100
vcpus = 1
[[event]]
at = "10m"
upgrade = "50m"`

func TestRollingUpgradeExampleTwoOfTenAreOutOfServiceUnlessTwoAreAdded(t *testing.T) {
	play(t, tenVMs).has(metric.DemandServedMin, 0.8).has(metric.HoursOverloaded, 50.0/60).has(metric.VCPUsPeak, 10)
	play(t, tenVMs, "upgrade_surge=20%").has(metric.DemandServedMin, 1).has(metric.VCPUsPeak, 12)
}

func TestLosingOneZoneOfThreeStopsAnUpgradeWithoutASurge(t *testing.T) {
	lost := []string{"zone={2={},3={}}", "zones=[1,2,3]", `failure.cut={kind="zone-outage",zone=3,at="15m"}`}
	play(t, tenVMs, lost...).has(metric.UpgradesFailed, 1)
	play(t, tenVMs, append(lost, "upgrade_surge=1")...).has(metric.UpgradesFailed, 0)
}

func TestWithoutQuotaASetUpgradesInPlaceAndAPoolFails(t *testing.T) {
	play(t, tenVMs, "upgrade_surge=5", "quota_vcpus=10").has(metric.UpgradesFailed, 0).has(metric.DemandServedMin, 0.5)
	play(t, tenVMs, "upgrade_surge=5", "quota_vcpus=10", "nodes={min=10,max=10}").has(metric.UpgradesFailed, 1).has(metric.DemandServedMin, 1)
}

func TestAKSUpgradeExampleFivePoolsOfFourNeedQuotaForTenMore(t *testing.T) {
	text := "duration = '2h'\nzone.1 = {}\ndemand = 20\n"
	for pool := range 5 {
		text += fmt.Sprintf("scale_set.p%d = { zones = [1], instances = 4, serves = 1, vcpus = 1, nodes = { min = 4, max = 4 }, upgrade_surge = '50%%' }\n", pool)
	}
	for pool := range 5 {
		text += fmt.Sprintf("[[event]]\nscale_set = 'p%d'\nat = '1m'\nupgrade = '1h'\n", pool)
	}
	play(t, text).has(metric.VCPUsPeak, 30)
}

func TestAKSUpgradeExampleASurgeOfFiveIsHadWholeOrFallsToOne(t *testing.T) {
	for capacity, want := range map[string][2]float64{"15": {15, 0}, "14": {11, 0}, "10": {10, 1}} {
		play(t, tenVMs, "upgrade_surge=5", "nodes={min=10,max=10}", "zone.1.capacity="+capacity).has(metric.VCPUsPeak, want[0]).has(metric.UpgradesFailed, want[1])
	}
}

func TestAKSUpgradeExampleTheSameTwoNodesRemainAfterASurgeOfOne(t *testing.T) {
	r := begun(compile(t, tenVMs, "instances=2", "demand=200", "upgrade_surge=1", "boot=10m"))
	for more := true; more; {
		more = r.step()
	}
	outcome{t, r.finish()}.has(metric.DemandServed, 1).has(metric.InstanceHours, 5)
	if vms := vmsOf(&r.sets[0]); len(vms) != 2 || vms[1].ID() != 2 {
		t.Errorf("the set ends with %+v", vms)
	}
}

const twoPools = `duration = "2h"
zone = { 1 = {}, 2 = {} }
demand = 600
cluster_autoscaler = { expander = "priority", ties = "ordered" }
scale_set.a = { zones = [1], instances = { 1 = 2 }, serves = 100, nodes = { min = 0, max = 10, priority = 1 } }
scale_set.b = { zones = [2], instances = { 2 = 2 }, serves = 100, nodes = { min = 0, max = 10 } }
`

const firstZoneDry = `failure.dry={kind="stockout",zone=1,at="0s",lasts="70m"}`

func TestAutoscalerExampleRepeatedFailuresWaitFiveTenTwentyAndThirtyMinutes(t *testing.T) {
	told := tell(t, twoPools, firstZoneDry, "scale_set.b.nodes.max=2")
	if got, want := growthOf(told), "0 a 0/2, 5 a 0/2, 15 a 0/2, 35 a 0/2, 65 a 0/2, 95 a 2/2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	outcome{t, &told.Result}.has(metric.Requested, 2).has(metric.EventualSuccess, 1).has(metric.HoursBelowTarget, 0)
	if got := told.Result.BackedOff[0]; got != 95*engine.Minute {
		t.Errorf("backed off for %d seconds", got)
	}
}

func TestAutoscalerExampleABackoffLeavesOtherPoolsAlone(t *testing.T) {
	told := tell(t, twoPools, firstZoneDry)
	if got, want := growthOf(told), "0 a 0/2, 1 b 2/2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	outcome{t, &told.Result}.has(metric.Requested, 2).has(metric.AllocationSuccess, 0).has(metric.EventualSuccess, 1)
}

func TestWhatIsOwedLapsesOnceSupplyMeetsTheNeed(t *testing.T) {
	play(t, twoPools, firstZoneDry, "scale_set.b.nodes.max=2", "demand.steps={0m=600,2m=400,100m=600}").has(metric.Requested, 4).has(metric.EventualSuccess, 0.5)
}

func TestOneFullZoneHoldsBackAPoolThatSpansZonesOnlyIfPlacementTriesIt(t *testing.T) {
	spanning := []string{"scale_set.b=unset", "zones=[1,2]", "instances={1=1,2=1}", firstZoneDry}
	play(t, twoPools, spanning...).has(metric.ScaleOutsRefused, 0)
	play(t, twoPools, append(spanning, "assume.full_zone=fails")...).has(metric.ScaleOutsRefused, 5)
}

func TestUnneededNodesGoOneATickAfterTheWait(t *testing.T) {
	// From minute 30 the need is half of four nodes. One goes at 40, which leaves no slack.
	play(t, twoPools, "demand.steps={0m=400,30m=200}").has(metric.InstanceHours, (4*40+3*80)/60.0)
	play(t, twoPools, "demand.steps={0m=400,30m=50}").has(metric.InstanceHours, (4*40+3+2+78)/60.0)
	play(t, twoPools, "demand.steps={0m=500,1m=0}", "cluster_autoscaler.delay_after_add=1h").has(metric.InstanceHours, (5*60+4+3+2+1)/60.0)
}

func TestAnUnreadyNodeIsReplacedAtOnceAndRemovedLater(t *testing.T) {
	play(t, twoPools, "demand=400", `event=[{scale_set="b",at="10m",fail=1}]`).has(metric.InstanceHours, 8+20.0/60).ends(3, 0, 0, 0, 1, 0)
}

func TestRandomTiesAreFair(t *testing.T) {
	random := []string{"cluster_autoscaler=unset", "duration=1h", "price_per_hour=0", "scale_set.b.price_per_hour=1"}
	got, standardError := meanOf(t, compile(t, twoPools, append(random, "demand=500")...), metric.Cost, 2000)
	near(t, "nodes of the second pool after growth", got, 2.5, 4*standardError)

	// Of the nodes that may go, one in four is that pool's. Protecting most makes guessing fail.
	for _, protected := range []int{0, 40} {
		m := compile(t, twoPools, append(random, fmt.Sprint("scale_set.a.instances=", protected+3), "scale_set.b.instances=1", "nodes.max=50",
			fmt.Sprint("demand=", 50*(protected+4)), fmt.Sprintf(`event=[{scale_set="a",at="0s",protect=%d}]`, protected))...)
		got, standardError = meanOf(t, m, metric.Cost, 2000)
		near(t, "its hours after a removal", got, 1-0.25*50/60, 4*standardError)
	}
}

func TestAPoolKeepsItsNodesUntilItsUpgradeEnds(t *testing.T) {
	// The second batch finds its node gone, so only the clock ends the upgrade.
	play(t, twoPools, "scale_set.b=unset", "zones=[1,2]", "instances={1=1,2=1}", "upgrade_surge=0", "demand=0",
		`event=[{at="0s",upgrade="1h"},{at="0s",delete=1,zone=2}]`).has(metric.InstanceHours, 1)
}
