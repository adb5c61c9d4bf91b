package sim

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// These are the rules on reservations, mixed sizes and Spot. An Example is one that Azure's pages work through.

const oneZone = `
zone.1 = {}
[scale_set.web]
zones = [1]
`

func TestReservationExampleUnevenSlotsSitIdleWhileOtherZonesOverflow(t *testing.T) {
	o := play(t, `duration = "1h"`+threeZones, "instances=75", "reserved={1=40,2=20,3=15}").has(metric.ReservedIdleHours, 15).has(metric.InstanceHours, 90)
	o.ends(25, 25, 25, 0)
	if o.Usage.Lopsided != engine.Hour {
		t.Errorf("lopsided for %d seconds, want all the run", o.Usage.Lopsided)
	}
	play(t, `duration = "1h"`+threeZones, "instances=75", "reserved=25").has(metric.ReservedIdleHours, 0).has(metric.InstanceHours, 75)
}

func TestReservationExampleTenSlotsAreBilledWithNoVMsOrWithSix(t *testing.T) {
	for vms, idle := range map[string]float64{"0": 10, "6": 4} {
		play(t, `duration = "1h"`+oneZone, "instances="+vms, "reserved=10", "price_per_hour=2").has(metric.Cost, 20).has(metric.ReservedIdleHours, idle)
	}
}

func TestReservationExampleTheSlotsCloseUpAndOutlastTheSet(t *testing.T) {
	// By the hour, two slots hold no VM, one, three, two and a deallocated one, and none.
	play(t, `duration = "5h"`+oneZone, "reserved=2", "vcpus=1",
		`event=[{at="1h",scale_to=1},{at="2h",scale_to=3},{at="3h",deallocate=1},{at="4h",delete_set=true}]`).
		has(metric.InstanceHours, 2+2+3+2+2).has(metric.ReservedIdleHours, 2+1+0+0+2).has(metric.VCPUsPeak, 3)
}

func TestReservationExampleTwoVMsOverallocateOneSlot(t *testing.T) {
	play(t, `duration = "1h"`+oneZone, "instances=2", "reserved=1").has(metric.InstanceHours, 2).has(metric.Failed, 0)
	play(t, `duration = "1h"`+oneZone, "instances=2", "reserved=1", "zone.1.capacity=0").has(metric.Failed, 1)
}

func TestReservationExampleAPoolOfTenWithASurgeOfTwoNeedsTwelveSlots(t *testing.T) {
	for slots, failed := range map[string]float64{"10": 1, "12": 0} {
		play(t, `duration = "2h"`+oneZone, "instances=10", "reserved="+slots, "upgrade_surge=2", `event=[{at="1m",upgrade="1h"}]`,
			`failure.dry={kind="stockout",zone=1,at="0s"}`).has(metric.UpgradesFailed, failed)
	}
}

func TestSlotsSurviveAStockoutButNotAnOutage(t *testing.T) {
	short := []string{"reserved=4", `event=[{at="1h",scale_to=5}]`, `failure.f={kind="stockout",zone=1,at="30m"}`}
	play(t, `duration = "2h"`+oneZone, short...).ends(4, 0)
	o := play(t, `duration = "2h"`+oneZone, append(short, "failure.f.kind=zone-outage")...).has(metric.ReservedIdleHours, 8)
	o.ends(0, 0)
	if o.Usage.SlotsLost != 6*engine.Hour {
		t.Errorf("%d seconds of slots are lost, want 6 hours", o.Usage.SlotsLost)
	}
}

func TestOnlySlotsWhoseQuotaNoVMUsesSkipTheQuota(t *testing.T) {
	tight := []string{"reserved=4", "instances=3", "vcpus=2", "quota_vcpus=1"}
	play(t, `duration = "1h"`+oneZone, append(tight, `event=[{at="1m",scale_by=1}]`)...).has(metric.Failed, 0).has(metric.VCPUsPeak, 8)
	play(t, `duration = "1h"`+oneZone, append(tight, `event=[{at="1m",scale_by=2}]`)...).has(metric.Failed, 2)
	play(t, `duration = "1h"`+oneZone, append(tight, `event=[{at="0s",deallocate=1},{at="1m",scale_by=2}]`)...).has(metric.Failed, 2)
}

const threeSizes = `duration = "1h"
zone.1.sizes = { D8s_v5 = 2, D8s_v4 = 5, D4s_v5 = 4 }
[scale_set.web]
zones = [1]
instances = 5
vcpus = 8
mix = [{ size = "D8s_v5", price_per_hour = 100 }, { size = "D8s_v4", price_per_hour = 10 }, { size = "D4s_v5", price_per_hour = 1, vcpus = 4 }]
`

func TestInstanceMixExampleEachStrategyHasItsOrder(t *testing.T) {
	// The digits of the cost count the VMs of each size.
	for strategy, cost := range map[string]float64{"prioritized": 230, "lowest-price": 14, "capacity-optimized": 32} {
		play(t, threeSizes, "mix_strategy="+strategy).has(metric.Cost, cost)
	}
}

func TestAStockoutOfOneSizeLeavesTheOthers(t *testing.T) {
	const dry = `failure.dry={kind="stockout",zone=1,at="0s",size="D4s_v5"}`
	play(t, threeSizes, dry).has(metric.Cost, 50)
	play(t, threeSizes, dry, "zone.1.sizes=unset", "zone.1.capacity=4").has(metric.Cost, 40)
}

func TestTheQuotaCountsTheSizesThatAMixWouldGet(t *testing.T) {
	play(t, threeSizes, "quota_vcpus=24").has(metric.Failed, 0)
	play(t, threeSizes, "quota_vcpus=23").has(metric.Failed, 5)
}

func TestAMoveStartsOnceTheRoomiestSizeFitsInTheQuota(t *testing.T) {
	play(t, `duration = "3h"`+lopsided, `mix=[{size="small",vcpus=1},{size="large",vcpus=8}]`, "mix_strategy=capacity-optimized", "quota_vcpus=8",
		"zone.1.sizes={small=9,large={steps={0h=20,2h=5}}}").has(metric.Rebalances, 1).has(metric.LongestImbalance, 140.0/60)
}

// A priorityRow is a step of one of Azure's tables, and the VMs after it.
type priorityRow struct{ target, regular, spot, evicted int }

// checkPriorityMix takes a row an hour. Where the target stays, Spot capacity falls to the row's for a minute.
func checkPriorityMix(t *testing.T, spot string, rows []priorityRow) {
	var events, capacity []string
	for hour, row := range rows {
		if row.target > 0 {
			events = append(events, fmt.Sprintf(`{at="%dh",scale_to=%d}`, hour, row.target))
		} else {
			capacity = append(capacity, fmt.Sprintf("%dm=%d,%dm=999", 60*hour, row.spot, 60*hour+1))
		}
	}
	set := []string{"spot=" + spot, "event=[" + strings.Join(events, ",") + "]", "zone.1.spot_capacity.steps={0m=999," + strings.Join(capacity, ",") + "}"}
	r := begun(compile(t, `duration = "1d"`+oneZone, set...))
	for hour, want := range rows {
		for r.clock.Next() <= engine.Seconds(hour)*engine.Hour {
			r.step()
		}
		got := priorityRow{target: want.target}
		for _, v := range vmsOf(&r.sets[0]) {
			isSpot := r.sets[0].Fleet.TypeOf(v.Class).Kind == engine.Spot
			got.regular, got.spot, got.evicted = got.regular+oneIf(!isSpot), got.spot+oneIf(isSpot && v.Active()), got.evicted+oneIf(!v.Active())
		}
		if got != want || r.sets[0].BelowTarget() {
			t.Errorf("row %d is %+v with a target of %d, want %+v", hour+1, got, r.sets[0].Target(), want)
		}
	}
}

func TestPriorityMixExampleWithHalfRegularAndEvictedVMsDeleted(t *testing.T) {
	checkPriorityMix(t, `{evictions=0,on_eviction="delete",regular_base=10,regular_share=0.5}`, []priorityRow{
		{10, 10, 0, 0}, {20, 15, 5, 0}, {30, 20, 10, 0}, {40, 25, 15, 0}, {41, 25, 16, 0}, {42, 26, 16, 0},
		{0, 26, 0, 0}, {30, 26, 4, 0}, {42, 26, 16, 0}, {44, 27, 17, 0},
	})
}

func TestPriorityMixExampleWithAQuarterRegularAndEvictedVMsDeallocated(t *testing.T) {
	checkPriorityMix(t, `{evictions=0,regular_base=10,regular_share=0.25}`, []priorityRow{
		{20, 12, 8, 0}, {50, 20, 30, 0}, {110, 35, 75, 0}, {0, 35, 65, 10}, {120, 37, 73, 10},
	})
}

func TestPriorityMixExampleThirtyVMsAreTwentyRegularAndTenSpot(t *testing.T) {
	checkPriorityMix(t, `{evictions=0,regular_base=10,regular_share=0.5}`, []priorityRow{{10, 10, 0, 0}, {30, 20, 10, 0}})
}

func TestAScaleInKeepsThePriorityMix(t *testing.T) {
	checkPriorityMix(t, `{evictions=0,regular_base=10,regular_share=0.5}`, []priorityRow{{30, 20, 10, 0}, {21, 15, 6, 0}, {4, 4, 0, 0}})
}

func TestNothingReplacesAnEvictedVMThatIsDeallocated(t *testing.T) {
	dry := []string{"instances=3", "spot.evictions=0", "autoscale={min=3,max=9}", `failure.dry={kind="stockout",zone=1,spot=true,at="30s",lasts="1m"}`}
	o := play(t, `duration = "1h"`+oneZone, dry...).has(metric.Evictions, 3).has(metric.InstanceHours, 3.0/60)
	if o.Usage.Evicted != 3*59*engine.Minute {
		t.Errorf("evicted VMs are kept for %d seconds", o.Usage.Evicted)
	}
	play(t, `duration = "1h"`+oneZone, append(dry, "spot.on_eviction=delete", "assume.failed_instances=removed")...).has(metric.InstanceHours, 3*55.0/60)
}

func TestAFirstFleetsRegularVMsAreDealtOverTheZones(t *testing.T) {
	play(t, `duration = "1h"`+threeZones, "instances={1=1,2=6,3=2}", `spot={evictions=1,on_eviction="delete",regular_base=6}`).ends(1, 3, 2, 0)
}

func TestSpotVMsTakeNoQuotaAndCostLess(t *testing.T) {
	play(t, `duration = "1h"`+oneZone, "instances=5", "vcpus=2", "quota_vcpus=2", "price_per_hour=10", "zone.1.capacity=1",
		`spot={evictions=0,discount="70%",regular_base=1}`).has(metric.Failed, 0).has(metric.VCPUsPeak, 2).has(metric.Cost, 10+4*3)
}

func TestSpotExampleAnHourlyRateGivesAMeanLife(t *testing.T) {
	for rate, hours := range map[string]float64{"5%": 19.5, "10%": 9.5, "20%": 4.5} {
		got, standardError := meanOf(t, compile(t, `duration = "20d"`+oneZone, "instances=100", "spot.evictions="+rate), metric.InstanceHours, 100)
		near(t, "mean life at "+rate, got/100, hours, 0.05+4*standardError/100)
	}
}

func TestEvictionsMatchTheirClosedFormAtAnyTick(t *testing.T) {
	for _, minutes := range []float64{1, 7, 60} {
		tick, chance := fmt.Sprintf("tick=%gm", minutes), 1-math.Pow(0.7, minutes/60)
		ticks := math.Ceil(180 / minutes)
		got, standardError := meanOf(t, compile(t, `duration = "3h"`+oneZone, tick, "instances=70", "spot.evictions=30%"), metric.Evictions, 1000)
		near(t, "evictions at "+tick, got, 70*(1-math.Pow(1-chance, ticks)), 4*standardError)

		// Autoscale creates all VMs anew, after the evictions of their tick.
		m := compile(t, `duration = "3h"`+oneZone, tick, `spot={evictions="30%",on_eviction="delete"}`, "autoscale={min=70,max=70}")
		got, standardError = meanOf(t, m, metric.Evictions, 1000)
		near(t, "evictions of a refilled set at "+tick, got, 70*chance*(ticks-1), 4*standardError)
	}
}
