package sim

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// These are the rules that take a clock to show. The others are tested in engine.

const threeZones = `
zone = { 1 = {}, 2 = {}, 3 = {} }
[scale_set.web]
zones = ["1", "2", "3"]
`

// lopsided gives the balancer one move, from 1h to 1h 20m.
const lopsided = threeZones + `
instances = { 1 = 1, 2 = 3, 3 = 3 }
rebalance = true
boot = "20m"
`

func compile(t testing.TB, text string, set ...string) *Model {
	t.Helper()
	s, err := scenarios.Source{Path: "test.toml", Text: []byte(text)}.Load(scenarios.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return new(Compiler).Compile(s.Variants[0])
}

type outcome struct {
	*testing.T
	*Result
}

func play(t *testing.T, text string, set ...string) outcome {
	t.Helper()
	result, err := new(Runner).Run(t.Context(), compile(t, text, set...), 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{t, result}
}

func (o outcome) has(id metric.ID, want float64) outcome {
	o.Helper()
	if got := o.Metrics[id]; !engine.Equal(got, want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
		o.Errorf("%s = %v, want %v", id, got, want)
	}
	return o
}

func (o outcome) ends(final ...int) {
	o.Helper()
	if !slices.Equal(o.Final, final) {
		o.Errorf("ends as %v, want %v", o.Final, final)
	}
}

func TestAMoveCreatesBeforeItDeletes(t *testing.T) {
	play(t, `duration = "3h"`+lopsided, "vcpus=1").has(metric.Rebalances, 1).has(metric.VCPUsPeak, 8).has(metric.InstanceHours, 21+1.0/3).
		has(metric.LongestImbalance, 80.0/60).ends(2, 2, 3, 0)
}

func TestOnlyOneVMMovesAtATime(t *testing.T) {
	play(t, `duration = "9h"`+lopsided, "instances={1=0,2=6,3=6}", "vcpus=1", "assume.rebalance_cooldown=1h").has(metric.Rebalances, 4).has(metric.VCPUsPeak, 13)
}

func TestACapacityChangeCancelsAMove(t *testing.T) {
	play(t, `duration = "2h"`+lopsided, `event=[{at="70m",scale_by=1}]`).has(metric.RebalancesCancelled, 1).has(metric.Rebalances, 0).ends(2, 3, 3, 0)
}

func TestAnAutoscaleScaleInWaitsForTheMove(t *testing.T) {
	play(t, `duration = "2h"`+lopsided, "serves=100", `demand.steps={0m=400,65m=100,67m=400}`,
		`autoscale={min=6,max=9,rules=[{condition="cpu < 20 last 1m",scale="in 1"}]}`).
		has(metric.Rebalances, 1).has(metric.RebalancesCancelled, 0).has(metric.InstanceHours, 7+8.0/3+6*2.0/3).ends(2, 2, 2, 0)
}

func TestAnUpgradeKeepsTheBalancerAway(t *testing.T) {
	o := play(t, `duration = "6h"`+lopsided, `event=[{at="30m",upgrade="2h"}]`).has(metric.Rebalances, 1)
	if got := o.Waited[engine.WaitRecentOperation]; got != 210*engine.Minute {
		t.Errorf("waited %v seconds, want 3.5 hours", got)
	}
}

func TestAMoveWhoseNewVMStaysUnhealthyIsRolledBack(t *testing.T) {
	play(t, `duration = "3h"`+lopsided, `failure.bad={kind="bad-image",at="0s"}`).has(metric.RebalancesRolledBack, 1).ends(1, 3, 3, 0)
}

func TestAMoveIsJudgedEvenIfAnOutageStopsItsNewVM(t *testing.T) {
	play(t, `duration = "3h"`+lopsided, `failure.cut={kind="zone-outage",zone=1,at="70m"}`).has(metric.RebalancesRolledBack, 1)
}

func TestTheBalancerTurnsRepairsOnUnlessTheyAreSet(t *testing.T) {
	const fail = `event=[{at="15m",fail=1}]`
	play(t, `duration = "30m"`+lopsided, fail).has(metric.Repairs, 1)
	play(t, `duration = "30m"`+lopsided, fail, "repairs=false").has(metric.Repairs, 0)
}

func TestRepairsGoInBatches(t *testing.T) {
	play(t, `duration = "50m"`+threeZones, "instances=60", "repairs=true", "boot=20m", `event=[{at="20m",fail=20}]`).has(metric.Repairs, 6)
}

func TestNothingRetriesAFailedInstance(t *testing.T) {
	short := []string{"zones=[1]", "instances=5", "zone.1.capacity={steps={0m=3,10m=9}}"}
	play(t, `duration = "1h"`+threeZones, short...).has(metric.EventualSuccess, 0.6).has(metric.HoursBelowTarget, 1)
	play(t, `duration = "1h"`+threeZones, append(short, "retry=15m")...).has(metric.AllocationSuccess, 0.6).
		has(metric.EventualSuccess, 1).has(metric.HoursBelowTarget, 0.25).has(metric.ScaleOperations, 0)
}

func TestFailedVMsThatAreKeptStandInForNewOnes(t *testing.T) {
	play(t, `duration = "1h"`+threeZones, "zones=[1]", "instances=5", "zone.1.capacity={steps={0m=3,10m=9}}",
		"assume.failed_instances=kept", `event=[{at="20m",scale_to=6}]`).ends(4, 0, 0, 0)
}

func TestDeallocatedVMsUseQuotaButNoHardware(t *testing.T) {
	play(t, `duration = "2h"`+threeZones, "instances=3", "vcpus=2", "quota_vcpus=6", "price_per_hour=1",
		`event=[{at="1h",deallocate=1},{at="1h",stop=1},{at="90m",scale_by=1}]`).has(metric.Failed, 1).has(metric.Cost, 5)
}

func TestVMsLostToAnOutageStayAndBootAgain(t *testing.T) {
	play(t, `duration = "2h"`+threeZones, "instances=6", "serves=100", "demand=600", `failure.cut={kind="zone-outage",zone="fullest",at="30m",lasts="27m"}`).
		has(metric.HoursOverloaded, 0.5).has(metric.DemandServedMin, 4.0/6).has(metric.DemandServed, 1-0.25/3).ends(2, 2, 2, 0)
}

func TestAnUpdateMovesNoExistingVM(t *testing.T) {
	play(t, `duration = "1h"`+threeZones, "zones=regional", "instances=4", `event=[{at="5m",update={zones="auto"}},{at="9m",scale_by=3}]`).ends(1, 1, 1, 4)
}

func TestNewVMsTakeTheLatestModel(t *testing.T) {
	play(t, `duration = "2h"`+threeZones, "instances=1", "price_per_hour=1", `event=[{at="1h",update={price_per_hour=10}},{at="1h",scale_by=1}]`).has(metric.Cost, 12)
}

func TestScalingDoesNotResetAWindow(t *testing.T) {
	play(t, `duration = "40m"`+threeZones, "instances=3", "serves=100", "demand.steps={0m=0,10m=900,11m=0}",
		`autoscale={min=1,max=50,rules=[{condition="demand > 500 max 20m",scale="out 1"}]}`).has(metric.ScaleOperations, 4)
}

func TestSetsShareAZonesRoomInNameOrder(t *testing.T) {
	play(t, `duration = "1h"`+threeZones, "scale_set.api.zones=[1]", "zones=[1]", "instances=4", "zone.1.capacity=6").ends(4, 0, 0, 0, 2, 0, 0, 0)
}

func TestAMetricWithNothingToMeasureIsAbsent(t *testing.T) {
	o := play(t, `duration = "1h"`+threeZones)
	for _, id := range []metric.ID{metric.AllocationSuccess, metric.DemandServed, metric.LargestZoneShare, metric.Cost, metric.VCPUsPeak} {
		o.has(id, math.NaN())
	}
}

func TestTheDailyCurveFollowsDaylightSaving(t *testing.T) {
	m := compile(t, `duration = "3d"`+threeZones, "serves=1", "time_zone=W. Europe Standard Time", "start=2024-03-30", `demand={level=10,daily_swing=0.5,weekend=0.1}`)
	c := begun(m).draws.Cursor(m.demands[0])
	for _, want := range []struct {
		hour  engine.Seconds
		value float64
	}{{14, 1.5}, {37, 1.5}, {61, 15}} {
		if c.Seek(want.hour * engine.Hour); !engine.Equal(c.Value(), want.value) {
			t.Errorf("demand at hour %d = %v, want %v", want.hour, c.Value(), want.value)
		}
	}
}

func TestRulesOnOneWindowKeepTheirOwnCooldowns(t *testing.T) {
	play(t, `duration = "10h"`+threeZones, "instances=3", "serves=1", "demand.level=20", `autoscale={min=1,max=9,rules=[
		{condition="demand > 10 avg 5m",scale="out 1",cooldown="3h"},
		{condition="demand > 99 avg 5m",scale="out 5",cooldown="1m"}]}`).
		has(metric.ScaleOperations, 4).has(metric.InstanceHours, 3*10+10+7+4+1)
}

func TestADemandOfMinusZeroIsNoDemand(t *testing.T) {
	play(t, `duration = "4h"`+threeZones, "instances=9", "serves=1", "demand.steps={0h=1,1h=-0.0,2h=1}").has(metric.TimeResilient, 1)
}

func TestARepeatingTraceWrapsBothWays(t *testing.T) {
	s, err := scenarios.Source{
		Text:  []byte(`duration = "4h"` + "\nstart = 2023-12-31T23:30:00" + threeZones + "serves = 1\n[demand]\ntrace = 't'\nrepeat = true\nscale = 2"),
		Files: map[string][]byte{"t": []byte("2024-01-01 00:00,1\n2024-01-01 01:00,2\n2024-01-01 02:00,3")},
	}.Load(scenarios.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := new(Compiler).Compile(s.Variants[0])
	c := begun(m).draws.Cursor(m.demands[0])
	if !slices.Equal(c.Starts, []int32{0, 1800, 5400, 9000, 12600, 14400}) || !slices.Equal(c.Values, []float64{6, 2, 4, 6, 2}) {
		t.Errorf("got %v at %v", c.Values, c.Starts)
	}
}

// surge has one rule, which fires from minute 10 until the run ends.
const surge = `duration = "21m"` + threeZones + `instances = 3
serves = 1
autoscale = { min = 1, max = 50, rules = [{ condition = "demand > 5 last 1m", scale = "out 1", cooldown = "1h" }] }
[demand]
steps = { 0m = 1, 10m = 9 }`

func TestAutoscaleSeesSamplesLate(t *testing.T) {
	for delay, minutes := range map[string]float64{"0s": 11, "1s": 10, "1m": 10, "4m": 7, "1h": 0} {
		play(t, surge, "assume.metric_delay="+delay).has(metric.InstanceHours, (3*21+minutes)/60)
	}
	// Until the first sample is old enough, it stands in for the ones before it.
	play(t, surge, "assume.metric_delay=1h", "demand.steps={0m=9,1m=1}").has(metric.InstanceHours, 4*21.0/60)
}

func TestOnlyAnEditOfAutoscaleClearsItsCooldowns(t *testing.T) {
	play(t, surge, `event=[{at="15m",update={autoscale.max=49}}]`).has(metric.ScaleOperations, 2)
	play(t, surge, `event=[{at="15m",update={boot="1m"}}]`).has(metric.ScaleOperations, 1)
}

func TestFailedVMsHoldAutoscaleAtItsMax(t *testing.T) {
	stuck := []string{"duration=2h", "autoscale.max=5", "autoscale.rules.1.cooldown=5m", `failure.dry={kind="stockout",zone="all",at="5m",lasts="15m"}`}
	play(t, surge, stuck...).has(metric.ScaleOutsRefused, 2).has(metric.HoursStuckAtMax, 104.0/60).ends(1, 1, 1, 0)
	play(t, surge, append(stuck, "assume.failed_instances=removed")...).has(metric.HoursStuckAtMax, 0).ends(2, 2, 1, 0)
	play(t, surge, append(stuck, "retry=30m")...).has(metric.HoursStuckAtMax, 0.5).has(metric.ScaleOutsRefused, 2).ends(2, 2, 1, 0)
}

func TestAVerbCanDrawItsVMs(t *testing.T) {
	m := compile(t, `duration = "1h"`+threeZones, "instances={1=1,2=3}", `event=[{at="0s",delete=2,pick="random"}]`)
	// Zone 1 keeps its VM half the time, and then both zones are in use.
	got, standardError := meanOf(t, m, metric.ZonesUsed, 2000)
	near(t, "zones used", got, 1.5, 4*standardError)
	if !m.Random() {
		t.Error("the scenario counts as exact")
	}
}

func TestAReplacementCountsOnTheRoomTheQuotaAndTheZoneOfTheOldVM(t *testing.T) {
	const ailing = `duration = "2h"` + threeZones + `instances = { 1 = 2, 2 = 2, 3 = 2 }
vcpus = 2
repairs = true
[[event]]
at = "30m"
fail = 1
zone = 3`
	play(t, ailing).has(metric.Repairs, 1).ends(2, 2, 2, 0)
	play(t, ailing, "quota_vcpus=12").has(metric.Repairs, 1)
	play(t, ailing, "zone.1.capacity=2", "zone.2.capacity=2", "zone.3.capacity=2").has(metric.Repairs, 1)
	// The first replacement stays in zone 3, which then has no room for the second.
	play(t, ailing, `event.again={at="1h",fail=1,zone=3}`, "zone.3.capacity.steps={0m=9,50m=0}").has(metric.Repairs, 2).ends(3, 2, 1, 0)
}

func TestAnOutageOfTheFullestZoneRoundsItsShareUp(t *testing.T) {
	play(t, `duration = "1h"
demand = 10`+threeZones+`instances = { 1 = 2, 2 = 5, 3 = 3 }
serves = 1
[failure.cut]
kind = "zone-outage"
zone = "fullest"
share = "50%"
at = "0s"`).has(metric.DemandServed, 0.7)
}

func TestEachServiceHasItsOwnLoadAndTheRunThatOfTheWorst(t *testing.T) {
	o := play(t, `duration = "2h"
demand = 100
service = { jobs.demand = 800, idle.demand = 0 }`+threeZones+`instances = 3
serves = 100
[scale_set.spare]
zones = [1]
service = "idle"
serves = 1
[scale_set.workers]
zones = [1]
instances = 2
service = "jobs"
serves = 100
boot = "1h"
autoscale = { min = 2, max = 4, rules = [{ condition = "cpu > 90 avg 5m", scale = "to 4" }] }`)
	o.has(metric.DemandServed, 3.0/8).has(metric.DemandServedMin, 0.25).has(metric.TimeResilient, 0)
	if served := fmt.Sprint(o.Services[0][0], o.Services[1][0], o.Services[2][0]); served != "1 NaN 0.375" {
		t.Errorf("default, idle and jobs are served %s", served)
	}
}

func TestASkippedRetryIsToldBeforeWhatFollowsItOnItsTick(t *testing.T) {
	told, err := Tell(t.Context(), compile(t, `duration = "21m"
zone.1.capacity = 2
[scale_set.web]
zones = [1]
instances = 3
retry = "5m"
repairs = true
repair_action = "restart"
[[event]]
at = "1s"
fail = 1`), 1, 1, Telling{Log: true})
	if err != nil {
		t.Fatal(err)
	}
	var order []string
	for _, e := range told.Log {
		if e.At == 10*engine.Minute {
			order = append(order, fmt.Sprintf("%T", e.What))
		}
	}
	if want := []string{"story.ScaledOut", "story.Repaired"}; !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
}

func TestAMovePassesOverAnInactiveVM(t *testing.T) {
	o := play(t, `duration = "3h"
demand = 6`+threeZones+`instances = { 1 = 1, 2 = 2, 3 = 4 }
serves = 1
rebalance = true
scale_in = "oldest"
[[event]]
at = "0s"
stop = 1
zone = 3`)
	o.has(metric.Rebalances, 1).has(metric.TimeResilient, 0).has(metric.LargestZoneShareMax, 0.5).has(metric.InstanceHours, 7*3+0.05)
	if share := o.Metrics[metric.LargestZoneShare]; share > 0.4 {
		t.Errorf("the largest zone holds %v, as if the stopped VM had been the one to go", share)
	}
}

func TestTheLongestRunPlaysToItsEnd(t *testing.T) {
	play(t, `duration = "10y"`+threeZones+"instances = 3", `event.last={at="3649d",scale_to=6}`).ends(2, 2, 2, 0)
}

func TestAReplacementFollowsAnUpdateThoughTheLastOneDidNot(t *testing.T) {
	play(t, `duration = "6h"`+threeZones+"instances = { 1 = 2, 2 = 2, 3 = 2 }\nvcpus = 2\nrepairs = true",
		`event.first={at="1h",fail=1,zone=1}`, `event.larger={at="2h",update={vcpus=8}}`, `event.second={at="3h",fail=1,zone=1}`,
	).has(metric.Repairs, 2).has(metric.VCPUsPeak, 18)
}

func TestSurgeVMsBlockAStrictScaleIn(t *testing.T) {
	// The surge of 4 fills zone 1 up to 5. Once its own VM is gone it has none to give, and blocks as soon as it is the fullest.
	play(t, `duration = "2h"`+threeZones+"instances = { 1 = 1, 2 = 5, 3 = 5 }\nbalance = \"strict\"\nupgrade_surge = 4",
		`event.upgrade={at="1h",upgrade="10h"}`, `event.shrink={at="90m",scale_to=0}`,
	).ends(0, 3, 3, 0)
}
