package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// still carries 50 VMs' worth with nothing random, and loses a zone for half of the run.
const still = `
duration = "2h"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = 5000
[scale_set.web]
instances = 60
zones = [1, 2, 3]
serves = 100
boot = 0
[failure.cut]
kind = "zone-outage"
zone = 3
at = "1h"
[expect]
hours_overloaded = "<= 0"
`

// tiers has a base that is cheap but always on, and a burst that is dear and late. The best of each lies inside its range.
// On about one seed in three, a search of it costs a little over 1% more than its grid.
const tiers = `
seed = 2
duration = "1d"
tick = "15m"
runs = 100
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = { level = 6000, daily_swing = "45%", noise = "6%" }
[scale_set.base]
instances = 40
zones = [1, 2, 3]
serves = 100
boot = 0
price_per_hour = 0.06
[scale_set.burst]
instances = 10
zones = [1, 2, 3]
serves = 100
price_per_hour = 0.12
autoscale = { min = 1, max = 300, rules = [{ condition = "cpu > 75 last 15m", scale = "out 8" }, { condition = "cpu < 70 avg 30m", scale = "in 8" }] }
[expect]
demand_served = "p10 >= 99.9%"
`

// lottery loses a zone for half of the run on average. The truth is known: 139 VMs keep 92 and so
// serve 96%, which misses by a hair, and 140 keep 93.
const lottery = `
duration = "100m"
runs = 100
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = 10000
[scale_set.web]
zones = [1, 2, 3]
serves = 100
boot = 0
[failure.cut]
kind = "zone-outage"
zone = 1
at = { between = ["0s", "100m"] }
[expect]
demand_served = ">= 96.01%"
`

func load(t *testing.T, text string, options scenarios.Options) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Source{Path: "test.toml", Text: []byte(text)}.Load(options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func search(t *testing.T, text string, options scenarios.Options) *study.Scenario {
	t.Helper()
	results, err := Run(t.Context(), study.Options{}, load(t, text, options))
	if err != nil {
		t.Fatal(err)
	}
	return results.Scenarios[0]
}

func vary(ranges ...string) scenarios.Options { return scenarios.Options{Vary: ranges} }

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheLeastFleetIsExactWhereNothingIsRandom(t *testing.T) {
	// Zone 3 gets the fewest, so 74 VMs leave 50 in the others.
	for _, values := range []string{"1..200", "1..90000"} {
		found := search(t, still, vary("instances="+values)).Search
		same(t, []string{"instances=74"}, found.Best.Set)
		same(t, []string{"instances=73"}, found.Cheaper.Set)
		same(t, study.Fail, found.Cheaper.Closest.Verdict)
		if found.RunsPlayed > 200 {
			t.Errorf("%s took %d runs", values, found.RunsPlayed)
		}
	}
}

func TestTheWinnerPassesInEveryWorldOfAnyVariant(t *testing.T) {
	options := vary("instances=1..200")
	options.Sweep = []string{"demand=5000,6000"}
	found := search(t, still+"[variant.two]\nzones = [1, 3]\n[variant.three]\n", options).Search
	same(t, "three", found.Best.Variant)
	same(t, []string{"instances=89"}, found.Best.Set)
}

func TestFailedAllocationsAreNoSaving(t *testing.T) {
	const short = "[variant.strict]\nbalance = \"strict\"\nassume.strict_fixed_zones = \"partial\"\n[variant.best-effort]\n"
	options := vary("instances=90,99")
	options.Set = []string{"zone.3.capacity=26", "failure=unset"}
	same(t, "best-effort", search(t, still+short, options).Search.Best.Variant)
}

func TestReservationsSpotAndPoolsCanBeVaried(t *testing.T) {
	const soldOut = `failure.cut={kind="stockout",zone="all",at="1h"}`
	growing := []string{soldOut, `demand={steps={0s=3000,90m=5000}}`, "instances=30", "price_per_hour=1"}
	spot := []string{soldOut, "spot={evictions=0,discount=0.8}", "price_per_hour=1"}
	for want, options := range map[string]scenarios.Options{
		"reserved=17":            {Vary: []string{"reserved=0..40"}, Set: append(growing, `event=[{at="80m",scale_to=50}]`)},
		"nodes.min=50":           {Vary: []string{"nodes.min=0..90"}, Set: append(growing, "nodes={min=1,max=90}", "cluster_autoscaler.ties=ordered")},
		"spot.regular_base=50":   {Vary: []string{"spot.regular_base=0..60"}, Set: spot},
		"spot.regular_share=84%": {Vary: []string{"spot.regular_share=0%..100%"}, Set: spot},
	} {
		same(t, []string{want}, search(t, still, options).Search.Best.Set)
	}
}

func TestWhenNothingPassesTheClosestIsNamed(t *testing.T) {
	result := search(t, still, vary("instances=1..70"))
	if result.Search.Found() || result.Recommended != "" || result.Search.Closest.Closest.Verdict != study.Fail {
		t.Errorf("got %+v", result.Search)
	}
}

func TestASearchComesWithinAPercentOfItsGrid(t *testing.T) {
	const base, threshold = "scale_set.base.instances=", "scale_set.burst.autoscale.rules.1.threshold="
	axes := []string{base + "20,30,40,50,60,65,70,75,80,85,90,100,110,120", threshold + "71,74,77,80,83,86,89,92,95,98"}
	grid, err := study.RunOne(t.Context(), study.Options{}, load(t, tiers, scenarios.Options{Sweep: axes}))
	if err != nil {
		t.Fatal(err)
	}
	least := grid.Reference().Cost
	if found := search(t, tiers, vary(axes...)).Search; found.Best.Cost > 1.01*least {
		t.Errorf("%v costs %g, and %s %g", found.Best.Set, found.Best.Cost, grid.Cheapest, least)
	}
	// These ranges hold that grid, and 4,000 cells in all.
	found := search(t, tiers, vary(base+"11..135", threshold+"68..99")).Search
	if found.Best.Cost > 1.01*least || found.RunsPlayed > 4000*100/100 {
		t.Errorf("%v costs %g after %d runs, and %s %g", found.Best.Set, found.Best.Cost, found.RunsPlayed, grid.Cheapest, least)
	}
}

func TestTheWinnerTrulyPasses(t *testing.T) {
	var fleets []int64
	for seed := range int64(60) {
		options := vary("instances=100..180")
		options.Seed = &seed
		if best := search(t, lottery, options).Search.Best; best != nil {
			fleets = append(fleets, best.Values["instances"].(int64))
		}
	}
	slices.Sort(fleets)
	if len(fleets) < 58 || fleets[3] <= 139 || fleets[30] > 144 {
		t.Errorf("the winners are %v", fleets)
	}
}

func TestAKeyOfTheWorldGivesEachVariantARange(t *testing.T) {
	const variants = "[variant.best-effort]\n[variant.strict]\nbalance = \"strict\"\n[variant.small]\ninstances = 10\n"
	options := vary("zone.3.capacity=0..60")
	options.Set = []string{"failure=unset"}
	same(t, map[string]*study.Range{
		"best-effort": {From: int64(0), To: int64(60), Also: []study.Range{}},
		"strict":      {From: int64(20), To: int64(60), Also: []study.Range{}},
		"small":       nil,
	}, search(t, still+variants, options).Search.Passes)
}

func TestMoreNeedNotBeSafer(t *testing.T) {
	options := vary("failure.cut.at=50m,10m,30m,20m,40m")
	options.Set = []string{"instances=90", "demand={steps={0m=1000,40m=9000,45m=1000}}", `failure.cut={kind="zone-outage",zone=1,at="1m",lasts="5m"}`, "expect.demand_served=>= 100%"}
	same(t, &study.Range{From: "10m", To: "30m", Also: []study.Range{{From: "50m", To: "50m"}}}, search(t, still, options).Search.Passes["base"])
}

func TestInvalidValuesAreSkippedAndCounted(t *testing.T) {
	options := vary("autoscale.min=70..89")
	options.Set = []string{"autoscale={min=1,max=79}"}
	found := search(t, still, options).Search
	same(t, []string{"autoscale.min=74"}, found.Best.Set)
	same(t, 10, found.Skipped)
	same(t, "min (80) is above max (79)", found.SkippedFor)
}

func TestASizeWithoutAPriceIsNotTheCheapest(t *testing.T) {
	options := vary(`mix=[{size="a"}],[{size="b",price_per_hour=2}]`)
	options.Set = []string{"instances=90", `mix=[{size="c",price_per_hour=1}]`}
	found := search(t, still, options).Search
	same(t, 1, found.Skipped)
	same(t, 90*2*2, found.Best.Cost)
}

func TestMistakesAreNamed(t *testing.T) {
	for want, options := range map[string]scenarios.Options{
		"there is nothing to vary":          {},
		"the range of instances is empty":   vary("instances=40.."),
		"an empty value":                    vary("instances=1,,2"),
		"is reversed":                       vary("instances=90..40"),
		"make no range":                     vary("instances=5m..90%"),
		"expected a whole number":           vary("instances=5m..1h"),
		"spans more than the limit":         vary("instances=0..9e18"),
		"unknown key":                       vary("instance=1..9"),
		"is above max":                      {Vary: []string{"autoscale.min=80..90"}, Set: []string{"autoscale={min=1,max=79}"}},
		"a search needs [expect]":           {Vary: []string{"instances=1..9"}, Set: []string{"expect=unset"}},
		"but demand describes the world":    vary("instances=1..9", "demand=1..9"),
		"varies only one key of the world":  vary("zone.1.capacity=1..9", "demand=1..9"),
		"--vary needs a key, = and a value": vary("instances"),
	} {
		s, err := scenarios.Source{Path: "test.toml", Text: []byte(still)}.Load(options)
		if err == nil {
			_, err = Run(t.Context(), study.Options{}, s)
		}
		if _, isBadInput := errors.AsType[scenarios.Problems](err); !isBadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAnyJobsGiveTheSameBytes(t *testing.T) {
	var all []string
	for _, jobs := range []int{1, 3} {
		results, err := Run(t.Context(), study.Options{Jobs: jobs}, load(t, tiers, vary("scale_set.base.instances=20..120", "scale_set.burst.autoscale.min=1..9")))
		text, _ := json.Marshal(results)
		all = append(all, fmt.Sprint(string(text), err))
	}
	same(t, all[0], all[1])
}

func TestASearchStopsWheneverItIsCancelled(t *testing.T) {
	for _, key := range []string{"instances=100..180", "demand=1..9000"} {
		s := load(t, lottery, scenarios.Options{Vary: []string{key}, Set: []string{"instances=90"}})
		all, err := Run(t.Context(), study.Options{}, s)
		if err != nil {
			t.Fatal(err)
		}
		for tenths := range 10 {
			ctx, cancel := context.WithCancel(t.Context())
			left := all.Scenarios[0].Search.RunsPlayed * tenths / 10
			_, err := Run(ctx, study.Options{Jobs: 1, Progress: func(runs int) {
				left -= runs
				if left <= 0 {
					cancel()
				}
			}}, s)
			cancel()
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%s, after %d tenths: got %v", key, tenths, err)
			}
		}
	}
}
