package stress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

const region = `
duration = "4d"
tick = "10m"
zone = { 1 = {}, 2 = {}, 3 = {} }
`

// still is 90 VMs that carry 75 VMs' worth.
const still = region + `demand = 7500
[scale_set.web]
zones = [1, 2, 3]
instances = { 1 = 30, 2 = 30, 3 = 30 }
serves = 100
vcpus = 2
`

// growing needs new VMs each morning.
const growing = region + `demand = { level = 3000, daily_swing = "35%" }
[scale_set.web]
zones = [1, 2, 3]
instances = { 1 = 12, 2 = 12, 3 = 12 }
serves = 100
vcpus = 2
autoscale = { min = 24, max = 300, rules = [{ condition = "cpu > 75 avg 10m", scale = "out 6" }, { condition = "cpu < 55 avg 20m", scale = "in 6" }] }
`

// cluster is the same for AKS.
const cluster = region + `demand = { level = 3000, daily_swing = "35%" }
cluster_autoscaler = { headroom = "20%", utilization = "70%" }
[scale_set.user]
zones = [1, 2, 3]
instances = { 1 = 4, 2 = 4, 3 = 4 }
serves = 300
nodes = { min = 3, max = 60 }
`

// load saves a scenario, since a printed drill includes it.
func load(t *testing.T, text string, options scenarios.Options) *scenarios.Scenario {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := scenarios.Load(path, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var usual = Options{Tolerance: study.DefaultTolerance}

func stress(t *testing.T, options Options, text string, set ...string) *study.Scenario {
	t.Helper()
	results, err := Run(t.Context(), options, load(t, text, scenarios.Options{Runs: 100, Set: set}))
	if err != nil {
		t.Fatal(err)
	}
	return results.Scenarios[0]
}

func run(t *testing.T, text string, options scenarios.Options) *study.Scenario {
	t.Helper()
	result, err := study.RunOne(t.Context(), study.Options{KeepRuns: true}, load(t, text, options))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func printed(t *testing.T, text, drill string, set ...string) string {
	t.Helper()
	text, err := Print(t.Context(), usual, load(t, text, scenarios.Options{Runs: 100, Set: set}), drill)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// spoiltRuns returns how many of a printed drill harm a design too much, or fail its upgrade.
func spoiltRuns[Name ~string](t *testing.T, text string, design Name, set ...string) (spoilt int) {
	t.Helper()
	options := scenarios.Options{Variants: []string{string(design)}, Set: set}
	drilled := run(t, text, options)
	options.Set = append(slices.Clip(set), "failure=unset", "event=unset", "zone.1.capacity=unset")
	calm := run(t, text, options).Variants[0].Values
	for i, served := range drilled.Variants[0].Values[metric.DemandServed] {
		if (calm[metric.DemandServed][i]-served)*drilled.Duration.Hours() > study.DefaultTolerance || drilled.Variants[0].Values[metric.UpgradesFailed][i] > 0 {
			spoilt++
		}
	}
	return spoilt
}

func drill(s *study.Scenario, name string) *study.Drill {
	return s.Drills[slices.IndexFunc(s.Drills, func(d *study.Drill) bool { return d.Name == name })]
}

func drillNames(s *study.Scenario) (names []string) {
	for _, d := range s.Drills {
		names = append(names, d.Name)
	}
	return names
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNinetyStillVMsThatCarry75WithstandHalfAZone(t *testing.T) {
	s := stress(t, usual, still)
	same(t, []string{"zone-short", "zone-sold-out", "region-sold-out", "zone-lost", "zone-lost-sold-out", "short-then-lost"}, drillNames(s))
	same(t, "best-effort", s.Recommended)
	same(t, 72, *drill(s, "region-sold-out").Limits["strict"])
	lost := drill(s, "zone-lost")
	same(t, 0.5, *lost.Limits["best-effort"])
	// 15 of 75 go unserved for 10 hours, and for the 3 minutes of a reboot.
	same(t, "2.0100", fmt.Sprintf("%.4f", lost.Outcomes[0].Harm))
	// Of 113, the fullest zone has 38.
	same(t, study.Remedy{Drill: "zone-lost", Kind: "more-vms", Change: "a fleet of 113", Set: []string{"scale_set.web.instances={1=38,2=38,3=37}"}},
		withoutCost(t, s.Remedies[0], 23.0/90))
}

func TestHarmDependsNeitherOnTheRunsLengthNorOnCalmLosses(t *testing.T) {
	for _, duration := range []string{"1h", "1y"} {
		same(t, "2.0100", fmt.Sprintf("%.4f", drill(stress(t, usual, still, "duration="+duration), "zone-lost").Outcomes[0].Harm))
	}
	overloaded := stress(t, usual, still, "demand=10000")
	same(t, 72, *drill(overloaded, "zone-sold-out").Limits["best-effort"])
	same(t, "3.0150", fmt.Sprintf("%.4f", drill(overloaded, "zone-lost").Outcomes[0].Harm))
}

func TestLimitsAgreeWithASweepOfThePrintedDrill(t *testing.T) {
	s := stress(t, usual, growing)
	for name, setting := range map[string]string{
		"zone-short": "zone.1.capacity=%g", "zone-sold-out": "failure.drill-sold-out.lasts=%gh", "region-sold-out": "failure.drill-sold-out.lasts=%gh",
		"zone-lost": "failure.drill-lost.share=%g", "zone-lost-sold-out": "failure.drill-lost.share=%g",
	} {
		d, text := drill(s, name), printed(t, growing, name)
		for i, v := range d.Variants[:2] {
			for _, point := range d.Outcomes[i].Curve {
				limit := d.Limits[v.Name]
				withinLimit := limit != nil && (point[0]-*limit)*(d.Harshest-d.Mildest) <= 0
				if spoilt := spoiltRuns(t, text, v.Name, fmt.Sprintf(setting, point[0])); withinLimit != (spoilt <= 5) {
					t.Errorf("%s at %g in %s spoils %d runs, but has %v", v.Name, point[0], name, spoilt, d.Outcomes[i].Curve)
				}
			}
		}
	}
}

func TestEachPrintedDrillGivesWhatStressFound(t *testing.T) {
	const spot = "spot={evictions=0.01,regular_base=20,on_eviction=\"delete\"}"
	seen := map[string]bool{}
	for _, c := range []struct {
		text string
		set  []string
	}{
		{growing, []string{spot, "zone.2.capacity=15", "zone.2.spot_capacity=9", "duration=1d"}},
		{cluster + "[[event]]\nat = \"1h\"\nupgrade = \"1h\"\n", nil},
		{still + "[variant.\"a.b\"]\n[variant.other]\nzones = [2, 3]\ninstances = 90\n", []string{"instances=96", `zone.3.sizes={"A 1"=50}`, "size=A 1"}},
	} {
		s := load(t, c.text, scenarios.Options{Runs: 10, Seed: new(int64(7)), Set: c.set})
		results, err := Run(t.Context(), usual, s)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range results.Scenarios[0].Drills {
			seen[d.Name] = true
			text, err := Print(t.Context(), usual, s, d.Name)
			if err != nil {
				t.Fatal(err)
			}
			for i, v := range run(t, text, scenarios.Options{}).Variants {
				if fmt.Sprint(d.Variants[i].Name, d.Variants[i].Metrics) != fmt.Sprint(v.Name, v.Metrics) {
					t.Errorf("%v: %s fares otherwise in %s", c.set, v.Name, d.Name)
				}
			}
		}
	}
	same(t, 8, len(seen))
}

func TestStrictWinsADrillByLeavingNoFailedVMs(t *testing.T) {
	// Best-effort fills its maximum with Failed VMs, and cannot grow when there is room again.
	s := stress(t, usual, growing)
	if o := drill(s, "zone-lost-sold-out").Outcomes; o[0].Regret < 0.1 || o[1].Regret > 0 {
		t.Errorf("got %+v", o)
	}
	same(t, "best-effort", s.Recommended)
}

func TestTheServiceThatBreaksFirstIsNamedAndMended(t *testing.T) {
	s := stress(t, usual, still+"[service.jobs]\ndemand = 2700\n[service.idle]\ndemand = 100\n"+
		"[scale_set.workers]\nservice = \"jobs\"\nzones = [1, 2, 3]\ninstances = 30\nserves = 100\n"+
		"[scale_set.spare]\nservice = \"idle\"\nzones = [1, 2, 3]\ninstances = 3\nserves = 100\n")
	d := drill(s, "zone-lost")
	same(t, 0.3, *d.Limits["best-effort"])
	same(t, "jobs", d.Outcomes[0].BreaksFirst)
	same(t, "a fleet of 113 for web and 41 for workers", s.Remedies[0].Change)
}

func TestWithoutDemandItSaysHowToGetOne(t *testing.T) {
	_, err := Run(t.Context(), usual, load(t, still, scenarios.Options{Set: []string{"demand=unset"}}))
	if problems, _ := errors.AsType[scenarios.Problems](err); len(problems) != 1 || !strings.Contains(problems[0].Help, "az monitor metrics list") {
		t.Errorf("got %v", err)
	}
}

func TestARegionalOrSingleZoneSetIsSetBesideItselfSpread(t *testing.T) {
	for _, set := range [][]string{{"zones=regional", "instances={regional=90}"}, {"zones=[2]", "instances={2=90}"}, {"zones=[2]", "instances=90"}} {
		s := stress(t, usual, still, set...)
		same(t, []string{"today", "best-effort", "strict", "rebalance"}, s.Bases())
		same(t, true, s.Variants[0].Today)
		same(t, "best-effort", s.Recommended)
		limits := drill(s, "zone-lost").Limits
		if *limits["best-effort"] != 0.5 || limits["today"] != nil && *limits["today"] > 0.5 {
			t.Errorf("%v: got %v", set, limits)
		}
		same(t, "a fleet of 113", s.Remedies[0].Change)
	}
}

func TestAClusterGetsTheDesignsOfAKSAndAnUpgrade(t *testing.T) {
	s := stress(t, usual, cluster)
	same(t, []string{"one-pool", "pool-per-zone"}, s.Bases())
	same(t, []bool{true, false}, []bool{s.Variants[0].Today, s.Variants[1].Today})
	for _, o := range drill(s, "upgrade-sold-out").Outcomes {
		same(t, 1, o.UpgradeFails)
	}
	same(t, 0, drill(s, "region-sold-out").Outcomes[0].UpgradeFails)
}

func TestAnUpgradeWithoutASurgeTakesItsBatchOutOfService(t *testing.T) {
	// For 2 hours, 63 VMs carry 75 VMs' worth, but in the last of four batches 81 do.
	o := drill(stress(t, usual, still, "upgrade_batch=30%"), "upgrade-sold-out").Outcomes[0]
	same(t, fmt.Sprintf("%.4f 0", 1.5*12/75), fmt.Sprintf("%.4f %g", o.Harm, o.UpgradeFails))
}

func TestFullZoneCanDecideBetweenPools(t *testing.T) {
	options := usual
	options.QuickCheck = true
	s := stress(t, options, cluster, "serves=100", "nodes.max=300", "instances=36", "cluster_autoscaler.headroom=5%", "demand.daily_swing=60%")
	a := s.Assumptions[slices.IndexFunc(s.Assumptions, func(a study.Assumption) bool { return a.Key == "full_zone" })]
	if s.Recommended != "one-pool" || a.Status != study.Flips || a.Instead != "pool-per-zone" || a.Effect.Variant != "one-pool" || a.Effect.To >= a.Effect.From {
		t.Errorf("got %s, and %+v with %+v", s.Recommended, a, a.Effect)
	}
}

func TestADifferenceThatMayBeLuckChangesNothing(t *testing.T) {
	// In a run or two, chance has left so many nodes in one zone that its loss halts the autoscaler.
	s := stress(t, usual, cluster, "serves=100", "nodes.max=300", "instances=36")
	if regret := drill(s, "zone-lost").Outcomes[0].Regret; regret < 2*study.DefaultTolerance || s.Recommended != "one-pool" {
		t.Errorf("got %s, with a regret of %g", s.Recommended, regret)
	}
}

func TestSpotIsSoldOutAndGoesFirstFromAShortZone(t *testing.T) {
	s := stress(t, usual, still, "spot={evictions=0,regular_base=60,discount=0.5}")
	same(t, nil, drill(s, "spot-sold-out").Limits["best-effort"])
	// A zone of 20 has no room for its 10 Spot VMs, which the other 80 can spare.
	same(t, 80*96, drill(s, "zone-short").Variants[0].Metrics["instance_hours"].Mean)
	same(t, study.Remedy{Drill: "spot-sold-out", Kind: "regular-base", Change: "a regular base of 75", Set: []string{"scale_set.web.spot.regular_base=75"}},
		withoutCost(t, remediesOf(s, "spot-sold-out")[0], 82.5/75-1))
}

func TestExpectationsAndSweepsPlayNoPart(t *testing.T) {
	results, err := Run(t.Context(), usual, load(t, still+"[variant.a]\nexpect.cost = \"< 1\"\n[variant.b]\n[expect]\nfailed = \"> 5\"\n[sweep]\nboot = [0, \"1h\"]\n",
		scenarios.Options{Set: []string{"price_per_hour=1", "expect.demand_served=> 100%"}}))
	if err != nil {
		t.Fatal(err)
	}
	s := results.Scenarios[0]
	for _, v := range s.AllVariants {
		same(t, 0, len(v.Expectations))
	}
	if !results.Passed() || s.Unguarded || s.Cheapest != "" || s.Sweep != nil || s.Designs[0].Verdict != "" {
		t.Errorf("got %+v", s.Decision)
	}
}

func TestAnyJobsGiveTheSameBytes(t *testing.T) {
	s := load(t, cluster, scenarios.Options{Runs: 30})
	var all []string
	for _, jobs := range []int{1, 3} {
		results, err := Run(t.Context(), Options{study.Options{Jobs: jobs, QuickCheck: true, Timelines: true}, study.DefaultTolerance}, s)
		text, _ := json.Marshal(results)
		all = append(all, fmt.Sprint(string(text), err))
	}
	same(t, all[0], all[1])
}

func TestItStopsWheneverItIsCancelled(t *testing.T) {
	s := load(t, growing, scenarios.Options{Runs: 10})
	play := func(runs int) (played int, err error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err = Run(ctx, Options{study.Options{Jobs: 1, QuickCheck: true, Progress: func(more int) {
			played += more
			if played >= runs {
				cancel()
			}
		}}, study.DefaultTolerance}, s)
		return played, err
	}
	all, _ := play(scenarios.MaxRuns)
	for fifths := range 5 {
		if _, err := play(all * fifths / 5); !errors.Is(err, context.Canceled) {
			t.Errorf("after %d fifths: got %v", fifths, err)
		}
	}
}

func TestTheCheckOfAssumptionsAgreesWithSettingThem(t *testing.T) {
	quick, flips := usual, 0
	quick.QuickCheck = true
	set := []string{"autoscale.max=69", "autoscale.min=15", "demand.daily_swing=60%"}
	s := stress(t, quick, growing, set...)
	for _, a := range s.Assumptions {
		if a.Key != "failed_instances" && a.Key != "full_zone" {
			continue
		}
		want := stress(t, usual, growing, append(set, "assume."+a.Key+"="+a.FlippedTo)...).Recommended
		if a.Instead != "" {
			flips++
			same(t, string(want), a.Instead)
		} else {
			same(t, want, s.Recommended)
		}
	}
	if flips == 0 {
		t.Error("no assumption changes the choice, so this shows nothing")
	}
}

func TestEachServiceGetsOnlyWhatItNeeds(t *testing.T) {
	// Without a zone, web needs 113 VMs, and jobs, whose VMs fall unevenly, far more than in proportion.
	s := stress(t, usual, still, "service.jobs.demand=150", "scale_set.jobs={zones=[1,2],instances={1=1,2=1},serves=100,service='jobs'}")
	same(t, "a fleet of 4 for jobs and 113 for web", remediesOf(s, "zone-lost")[0].Change)
}

func TestADrillAlsoStrikesOnTheLastDaysOfARun(t *testing.T) {
	// In each, those are the only days on which the set needs new VMs.
	for _, busyLate := range [][]string{
		{"demand={steps={0d=1500,5d=3000,6d=6000}}"},
		{"demand={level=1200,weekend=3,daily_swing=0.35}", "start=2024-01-01"},
	} {
		s := stress(t, usual, growing, append(busyLate, "duration=7d")...)
		if o := drill(s, "region-sold-out").Outcomes[0]; o.Withstood {
			t.Errorf("%v: 6 h without new VMs is withstood, with a harm of %v", busyLate, o.Harm)
		}
	}
}

func TestAShortRunIsLengthenedHoweverItsTracesAreWritten(t *testing.T) {
	file := filepath.Join(t.TempDir(), "day.csv")
	if err := os.WriteFile(file, []byte("2024-03-08 00:00,90\n2024-03-08 12:00,90\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	path := scenarios.Quote(file)
	for name, c := range map[string]struct{ text, set string }{
		"an observed count":        {still, "scale_set.web.observed=" + path},
		"one written out":          {still, `scale_set.web.observed={trace={from=2024-03-08,every="12h",values=[90,90]}}`},
		"a variant with a level":   {still + "[variant.a]\n[variant.b]\ndemand = 3000\n", "demand={trace=" + path + "}"},
		"a variant with the trace": {still + "[variant.a]\n[variant.b]\n\"demand.trace\" = " + path + "\n", "start=2024-03-08"},
		"a set called trace":       {strings.Replace(still, "web", "trace", 1), "demand={trace=" + path + "}"},
		"a capacity":               {still, "zone.2.capacity={trace=" + path + "}"},
	} {
		t.Run(name, func(t *testing.T) {
			text := printed(t, c.text, "region-sold-out", "duration=1d", c.set)
			for _, v := range load(t, text, scenarios.Options{}).Variants {
				same(t, "4d from 2024-03-08", scenarios.FormatTime(v.Duration)+" from "+v.Start.Format(time.DateOnly))
			}
		})
	}
	s := stress(t, usual, still, "duration=1d", "demand={trace="+path+"}")
	same(t, []string{"Runs are made longer for drills that do not fit, and traces repeat where they end."}, s.Changes)
}
