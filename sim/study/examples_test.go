package study

import (
	"math"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
)

// A claimant checks what an example's comments say.
type claimant struct {
	*testing.T
	*Scenario
}

func (c claimant) mean(variant, metric string) float64 {
	return c.Variant(variant).Metrics[metric].Mean
}

func (c claimant) that(claim string, holds bool) {
	c.Helper()
	if !holds {
		c.Errorf("it is not so that %s", claim)
	}
}

func (c claimant) ends(variant string, one, two, three, regional float64) {
	c.Helper()
	same(c.T, map[string]float64{"1": one, "2": two, "3": three, "regional": regional}, c.Variant(variant).Final["web"])
}

var claims = map[string]func(c claimant){
	"shortage": func(c claimant) {
		c.that("best-effort serves nearly all", c.mean("best-effort", "demand_served") > 0.9999)
		c.that("best-effort leans on two zones", c.mean("best-effort", "largest_zone_share") > c.mean("strict", "largest_zone_share")+0.03)
		c.that("strict stays even", c.mean("strict", "time_balanced") == 1)
		c.that("strict fails what would have fitted", c.Variant("strict").FailedByReason["strict_balance"] > 10)
		c.that("strict falls short", c.mean("strict", "demand_served_min") < 0.95)
		c.that("rebalance moves VMs back", c.mean("rebalance", "rebalances") > 5 && c.mean("rebalance", "rebalances") < 7)
		c.that("rebalance can lose a zone for longer", c.Recommended == "rebalance")
		c.that("rebalance serves as best-effort does", c.mean("rebalance", "demand_served") > 0.9999)
	},
	"placement": func(c claimant) {
		c.ends("even", 34, 33, 33, 0)
		c.ends("half-cap", 50, 30, 0, 0)
		c.ends("higher-cap", 85, 10, 0, 0)
		c.that("20 and 5 fail", c.mean("half-cap", "failed") == 20 && c.mean("higher-cap", "failed") == 5)
	},
	"zone-loss": func(c claimant) {
		worst := c.mean("lean", "demand_served_min")
		c.that("lean is about a tenth short", worst > 0.85 && worst < 0.93)
		c.that("Failed VMs hold lean at its max", c.mean("lean", "hours_stuck_at_max") > 5)
		c.that("headroom never falls short", c.mean("headroom", "hours_overloaded") == 0)
		c.that("headroom costs more", c.mean("headroom", "cost") > 1.3*c.mean("lean", "cost"))
	},
	"smallest-fleet": func(c claimant) {
		c.that("110 is the cheapest", c.Cheapest == "base, autoscale.min=110")
		c.that("Failed VMs block smaller fleets", c.mean("base, autoscale.min=80", "hours_stuck_at_max") > 5)
	},
	"cheapest": func(c claimant) {
		c.that("120 pass with room to spare", c.Variant("base").Expectations[0].Missed.Mean < 0.01)
	},
	"starved-balancer": func(c claimant) {
		c.that("busy hardly moves a VM", c.mean("busy", "rebalances") < 1)
		c.that("busy waits for operations", c.Variant("busy").BalancerWait["recent_operation"] > 1)
		c.that("scaling evens busy out within hours", c.mean("busy", "longest_imbalance") < 12)
		c.that("calm takes most of a week", c.mean("calm", "rebalances") > 10 && c.mean("calm", "longest_imbalance") > 5*24)
	},
	"flapping": func(c claimant) {
		c.that("tight reverses many times a day", c.mean("tight", "scale_reversals") > 3*20)
		c.that("wide almost never does", c.mean("wide", "scale_reversals") < 0.1)
		c.that("wide runs more VMs", c.mean("wide", "instance_hours") > c.mean("tight", "instance_hours"))
	},
	"quota": func(c claimant) {
		c.that("the need is under 720", c.Variant("unlimited").Metrics["vcpus_peak"].Max < 720)
		same(c.T, c.Variant("unlimited").Metrics, c.Variant("quota-720").Metrics)
		c.that("520 refuses the batch job daily", c.Variant("quota-520").FailedByReason["quota"] > 7*39)
	},
	"layouts": func(c claimant) {
		c.that("fixed and automatic fail nothing", c.mean("fixed", "failed")+c.mean("automatic", "failed") == 0)
		c.that("a set in zone 3 collects Failed VMs", c.mean("set-per-zone", "hours_below_target") > 12)
		c.that("demand is still served", c.mean("set-per-zone", "demand_served") > 0.9999)
	},
	"migration": func(c claimant) {
		c.ends("update-only", 0, 0, 0, 30)
		c.ends("surge", 10, 10, 10, 0)
		c.that("the surge doubles the quota", c.mean("surge", "vcpus_peak") == 2*c.mean("update-only", "vcpus_peak"))
	},
	"reserve": func(c claimant) {
		c.that("30 is the cheapest", c.Cheapest == "base, reserved=30")
		c.that("20 is little better than none", c.mean("base, reserved=20", "demand_served_min") < c.mean("base, reserved=0", "demand_served_min")+0.05)
		c.that("autoscale asks for more than 30", c.mean("base, reserved=30", "failed") > 10)
		c.that("more only costs", c.mean("base, reserved=35", "reserved_idle_hours") > 1.5*c.mean("base, reserved=30", "reserved_idle_hours"))
	},
	"second-size": func(c claimant) {
		hourly := func(variant string) float64 { return c.mean(variant, "cost") / c.mean(variant, "instance_hours") }
		worst := c.mean("one-size", "demand_served_min")
		c.that("one size falls about a third short", worst > 0.62 && worst < 0.75)
		c.that("two serve all demand", c.mean("two-sizes", "hours_overloaded") == 0)
		c.that("an hour costs under 2% more", hourly("two-sizes") > 1.001*hourly("one-size") && hourly("two-sizes") < 1.02*hourly("one-size"))
		c.that("a shortage of both leaves no gain", c.mean("both-sold-out", "demand_served") == c.mean("one-size", "demand_served"))
	},
	"spot-share": func(c claimant) {
		c.that("a quarter can be Spot, and half cannot", c.Cheapest == "base, spot.regular_share=75%")
		saving := 1 - c.mean(c.Cheapest, "cost")/c.mean("base, spot.regular_share=100%", "cost")
		c.that("that saves about an eighth", saving > 0.11 && saving < 0.14)
	},
	"pool-per-zone": func(c claimant) {
		const skipped, fails = ", assume.full_zone=skipped", ", assume.full_zone=fails"
		overload := func(variant string) float64 { return c.mean(variant, "hours_overloaded") }
		c.that("one pool copes only if the zone is skipped", overload("one-pool"+skipped) == 0 && overload("one-pool"+fails) > 0.2)
		c.that("a pool for each zone copes either way", overload("pool-per-zone"+skipped)+overload("pool-per-zone"+fails) == 0)
		c.that("it costs the same", math.Abs(c.mean("pool-per-zone"+skipped, "cost")/c.mean("one-pool"+skipped, "cost")-1) < 0.01)
	},
	"spot-fallback": func(c claimant) {
		c.that("Spot alone is out for six hours", c.mean("spot-only", "demand_served_min") == 0 && c.mean("spot-only", "longest_overload") > 6)
		c.that("the fallback is out for minutes", c.mean("fallback", "demand_served_min") == 0 && c.mean("fallback", "longest_overload") < 0.2)
		sixHours := c.mean("regular-only", "cost") * 6 / 96
		c.that("it pays for far more than those hours", c.mean("fallback", "cost") > c.mean("spot-only", "cost")+3*sixHours)
		c.that("regular nodes never fall short", c.mean("regular-only", "hours_overloaded") == 0)
		c.that("they cost the most", c.mean("regular-only", "cost") > c.mean("fallback", "cost"))
	},
	"upgrade": func(c claimant) {
		for _, variant := range []string{"in-place", "surge-without-quota"} {
			c.that(variant+" falls 11% short for two hours", math.Abs(c.mean(variant, "demand_served_min")-24.0/27) < 1e-9 && c.mean(variant, "longest_overload") == 2)
			c.that(variant+" does not fail", c.mean(variant, "upgrades_failed") == 0)
		}
		c.that("the surge serves all with 144 vCPUs", c.mean("surge", "hours_overloaded") == 0 && c.mean("surge", "vcpus_peak") == 144)
	},
	"fourth-zone": func(c claimant) {
		c.that("three zones fail what a fourth could take", c.Variant("three-zones").FailedByReason["zone_count"] > 15)
		c.that("the other two place nearly all", min(c.mean("may-expand", "allocation_success"), c.mean("four-zones", "allocation_success")) > 0.99)
		c.that("four zones are the least concentrated", c.mean("four-zones", "largest_zone_share") < c.mean("may-expand", "largest_zone_share")-0.05)
	},
}

func TestExamplesBearOutTheirComments(t *testing.T) {
	for _, name := range scenarios.ExampleNames() {
		t.Run(name, func(t *testing.T) {
			s, err := scenarios.Load(scenarios.ExamplePrefix+name, scenarios.Options{})
			if err != nil || len(s.Warnings) > 0 || claims[name] == nil {
				t.Fatalf("the example must load cleanly and have claims to check: %v", err)
			}
			c := claimant{t, run(t, Options{}, s)}
			c.that("it passes", c.Passed())
			claims[name](c)
		})
	}
}
