package study

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/internal/stats"
)

// lottery has a known answer. One of three zones is sold out, and a request for
// 30 VMs in zones 1 and 2 comes within the stockout or after it, with equal odds.
const lottery = `
duration = "2h"
zone = { 1 = { capacity = 20 }, 2 = { capacity = 20 }, 3 = {} }
[scale_set.web]
zones = [1, 2]
[[event]]
scale_set = "web"
at = "1h"
scale_to = 30
[failure.sold-out]
kind = "stockout"
zone = "any"
at = "0s"
lasts = { between = ["0s", "2h"] }
[variant.best-effort]
[variant.strict]
balance = "strict"
`

// bystander asks for 60 more in half the runs, and always gets them. Runs then
// differ in weight, so that only total over total has the right answer.
const bystander = `
[scale_set.other]
zones = [1, 2]
[[event]]
scale_set = "other"
at = { between = ["121m", "239m"] }
scale_to = 60
`

// In the lottery a zone that matters is shut with probability 2/3 × 1/2. Then
// best-effort places 20 of 30, and strict none.
const (
	bestEffortSuccess = 1 - 1.0/3*10/30
	strictSuccess     = 1 - 1.0/3
)

func load(t *testing.T, text string, options scenarios.Options) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Source{Path: "test.toml", Text: []byte(text)}.Load(options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t *testing.T, options Options, s *scenarios.Scenario) *Scenario {
	t.Helper()
	results, err := Run(t.Context(), options, s)
	if err != nil {
		t.Fatal(err)
	}
	return results.Scenarios[0]
}

func with(t *testing.T, runs int, set ...string) *Scenario {
	t.Helper()
	return run(t, Options{}, load(t, lottery, scenarios.Options{Runs: runs, Set: set}))
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func covers(i Interval, truth float64) int {
	if float64(i.Low) <= truth && truth <= float64(i.High) {
		return 1
	}
	return 0
}

func TestIntervalsCoverTheTruth95TimesIn100(t *testing.T) {
	s := load(t, lottery+bystander, scenarios.Options{Runs: 200, Set: []string{"duration=3h", "zone.1.capacity={steps={0m=20,2h=99}}", "zone.2.capacity={steps={0m=20,2h=99}}"}})
	const studies, requested = 1000, 30 + 60/2
	var rate, paired int
	for seed := range int64(studies) {
		s.Seed = seed
		result := run(t, Options{Jobs: 1}, s)
		rate += covers(result.Variants[1].Metrics["allocation_success"].Interval, 1-30*(1-strictSuccess)/requested)
		paired += covers(result.Comparisons[0].Difference, 30*(strictSuccess-bestEffortSuccess)/requested)
	}
	for what, covered := range map[string]int{"a rate": rate, "a paired difference": paired} {
		share := float64(covered) / studies
		if t.Logf("%s: %.1f%%", what, 100*share); share < 0.93 || share > 0.97 {
			t.Errorf("the interval for %s covers the truth %.1f%% of the time", what, 100*share)
		}
	}
}

func TestEqualVariantsDifferByExactlyZero(t *testing.T) {
	comparisons := with(t, 100, "variant.strict.balance=best-effort", "boot={mean='5m'}", "zone.1.capacity.noise=20%").Comparisons
	for _, c := range comparisons {
		same(t, Comparison{"strict", "best-effort", c.Metric, Interval{}, Same}, c)
	}
	same(t, 24, len(comparisons))
}

func TestAddingAVariantChangesNoOthersNumbers(t *testing.T) {
	noisy := []string{"boot={mean='5m'}", "zone.1.capacity.noise=20%"}
	same(t, with(t, 100, noisy...).Variants, with(t, 100, append(noisy, "variant.third.zones=auto")...).Variants[:2])
}

func TestTheNumberOfJobsChangesNothing(t *testing.T) {
	s, err := scenarios.Load("example:shortage", scenarios.Options{Runs: 40})
	if err != nil {
		t.Fatal(err)
	}
	same(t, run(t, Options{Jobs: 1, Timelines: true, KeepRuns: true}, s), run(t, Options{Jobs: 5, Timelines: true, KeepRuns: true}, s))
}

func TestWhenNoRunFailsTheIntervalStillHasWidth(t *testing.T) {
	v := with(t, 1000, "failure.sold-out.zone=3").Variants[0]
	same(t, Interval{Mean: 1, Low: 0.997, High: 1}, v.Metrics["allocation_success"].Interval)
}

func TestWhatIsNotRandomIsExact(t *testing.T) {
	s := with(t, 0, "failure.sold-out=unset", "zone.2.capacity=12")
	same(t, 1, s.Runs)
	same(t, Comparison{"strict", "best-effort", "allocation_success", stats.Exactly(-1), Worse}, s.Comparisons[0])
}

func TestOneRandomRunBoundsNothing(t *testing.T) {
	s := with(t, 1, "expect.instance_hours=<= 1000")
	same(t, false, s.Variants[0].Metrics["instance_hours"].High.Known())
	same(t, Unresolved, s.Variants[0].Verdict())
}

func TestExpectationsNeedTheirWholeInterval(t *testing.T) {
	for bound, want := range map[string]Verdict{
		">= 85%": Pass, ">= 88.9%": Unresolved, ">= 92%": Fail, "p5 >= 60%": Pass, "p5 >= 70%": Fail, "p33.3 >= 70%": Unresolved, "p0.1 >= 60%": Unresolved,
	} {
		if got := with(t, 400, "expect.allocation_success="+bound).Variants[0].Verdict(); got != want {
			t.Errorf("%s is %s, want %s", bound, got, want)
		}
	}
}

func TestAnExpectationThatNoRunMeasuresIsAnError(t *testing.T) {
	_, err := Run(t.Context(), Options{}, load(t, lottery, scenarios.Options{Runs: 3, Set: []string{"event.1.scale_to=0", "expect.allocation_success=>= 0%"}}))
	if _, ok := errors.AsType[scenarios.Problems](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestASweepPassesWithItsCheapestPassingCombination(t *testing.T) {
	s := run(t, Options{}, load(t, lottery, scenarios.Options{Runs: 200, Sweep: []string{"instances=30,5,18"}, Set: []string{"event=unset", "failure=unset", "expect.instance_hours=>= 30"}}))
	same(t, "best-effort, instances=18", s.Cheapest)
	same(t, true, s.Passed())
	for _, c := range s.Comparisons {
		same(t, strings.Replace(c.Variant, "strict", "best-effort", 1), c.Baseline)
	}
}

func TestCheckingAssumptionsFindsTheVerdictThatFlips(t *testing.T) {
	s := run(t, Options{CheckAssumptions: true}, load(t, lottery, scenarios.Options{Runs: 400, Set: []string{"expect.allocation_success=>= 86%"}}))
	standings := map[string]Standing{}
	for _, a := range s.Assumptions {
		standings[a.Key] = a.Status
	}
	same(t, map[string]Standing{"strict_fixed_zones": Flips, "strict_auto_zones": Unreachable, "full_zone": Flips,
		"failed_instances": Holds, "outage_repairs": Unreachable, "rebalance_cooldown": Unreachable, "metric_delay": Unreachable}, standings)
	same(t, VerdictChange{"best-effort", "allocation_success", ">= 86%", Pass, s.Assumptions[2].Changes[0].To}, s.Assumptions[2].Changes[0])
}

func TestExplainTellsTheRunThatWasCounted(t *testing.T) {
	s := load(t, lottery, scenarios.Options{Runs: 50})
	v := run(t, Options{KeepRuns: true}, s).Variants[0]
	e, err := Explain(t.Context(), Options{}, s, WorstRun)
	if err != nil {
		t.Fatal(err)
	}
	same(t, v.WorstRun, e.Run)
	same(t, []float64{10, v.Values[metric.InstanceHours][e.Run-1]}, []float64{e.Result.Metrics[metric.Failed], e.Result.Metrics[metric.InstanceHours]})
}

func TestACancelledStudyStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Run(ctx, Options{Progress: func(int) { cancel() }}, load(t, lottery, scenarios.Options{Runs: 100_000}))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestShardsMergeIntoWhatOneMachineGives(t *testing.T) {
	rare := []string{`failure.cut={kind="zone-outage",zone="any",mtbf="1y"}`, `failure.dry={kind="stockout",zone=1,mtbf="3h"}`}
	checkShards(t, Options{CheckAssumptions: true}, scenarios.Options{Runs: 7, Seed: new(int64(0)), Sweep: []string{"zone.1.capacity=10,20"}})
	checkShards(t, Options{QuickCheck: true}, scenarios.Options{Runs: 301, Set: rare})
}

func checkShards(t *testing.T, options Options, loading scenarios.Options) {
	options.KeepRuns, options.Timelines = true, true
	s := load(t, lottery, loading)
	want := run(t, options, s)
	for _, count := range []int{1, 3, 100} {
		var shards []*Shard
		for index := count; index > 0; index-- {
			var file bytes.Buffer
			shard, err := NewShard(Part{index, count}, options, s)
			if err = errors.Join(err, shard.Run(t.Context(), options, s), shard.Write(&file)); err != nil {
				t.Fatal(err)
			}
			if _, err := ReadShard(bytes.NewReader(file.Bytes()[:file.Len()-1]), ""); err == nil {
				t.Error("a shard without its last byte was read")
			}
			if shard, err = ReadShard(&file, fmt.Sprint(index)); err != nil {
				t.Fatal(err)
			}
			shards = append(shards, shard, shard)
		}
		merged, err := Merge(t.Context(), options, shards...)
		if err != nil {
			t.Fatal(err)
		}
		same(t, want, merged.Scenarios[0])
	}
}

func TestTimelinesAreThoseOfTheTypicalAndTheWorstRun(t *testing.T) {
	v := run(t, Options{Timelines: true}, load(t, lottery, scenarios.Options{Runs: 100})).Variant("strict")
	atTheEnd := func(run sim.Timeline) float32 {
		counts := run.Zones[0].Instances.Values
		return counts[len(counts)-1]
	}
	same(t, []float32{15, 0}, []float32{atTheEnd(v.Timelines.Typical), atTheEnd(v.Timelines.Worst)})
}
