package study

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// shop needs 24 of its 30 VMs, and has nothing random.
const shop = `
duration = "1d"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = 2400
scale_set.web = { zones = [1, 2, 3], instances = 30, serves = 100, price_per_hour = 1 }
`

const (
	gate    = `expect.demand_served = ">= 99%"` + "\n"
	rareCut = `failure.cut = { kind = "zone-outage", zone = 1, mtbf = "5y", lasts = "10h" }` + "\n"
)

func flags(set string, sweep ...string) scenarios.Options {
	return scenarios.Options{Set: strings.Fields(set), Sweep: sweep}
}

func TestAFlawlessDesignPassesFourNinesWithoutFlags(t *testing.T) {
	for duration, runs := range map[string]int{"7d": 8600, "1y": 1000} {
		s := run(t, Options{}, load(t, shop+rareCut, flags("instances=36 expect.demand_served=>=99.99% duration="+duration)))
		served := s.Variants[0].Metrics["demand_served"]
		same(t, []any{runs, true, 1.0, true}, []any{s.Runs, s.Passed(), served.Mean, served.Low < 1})
	}
}

func TestAFlawlessIntervalAllowsThreeBadRuns(t *testing.T) {
	v := run(t, Options{}, load(t, shop+rareCut, flags("instances=36 duration=4d"))).Variants[0]
	for name, want := range map[string]Interval{
		"demand_served": {Mean: 1, Low: 1 - 0.003/4, High: 1}, "demand_served_min": {Mean: 1, Low: 0.997, High: 1},
		"hours_overloaded": {High: 0.003 * 24}, "failed": {High: 0.003}, "cost": {Mean: 36 * 96, Low: 36 * 96, High: 36 * 96},
	} {
		if got := v.Metrics[name].Interval; !(got.Mean == want.Mean && near(got.Low, want.Low) && near(got.High, want.High)) {
			t.Errorf("%s is %+v, want %+v", name, got, want)
		}
	}
}

func TestALossThatNothingEndsMayLastTheRun(t *testing.T) {
	const wear = `failure.wear = { kind = "vm-failure", mtbf = "9000y" }`
	for repairs, hours := range map[string]Bound{"true": 24, "false": 96} {
		v := run(t, Options{}, load(t, shop+wear, flags("duration=4d repairs="+repairs))).Variants[0]
		same(t, true, near(v.Metrics["hours_overloaded"].High, 0.003*hours))
	}
}

func near(a, b Bound) bool { return a-b < 1e-12 && b-a < 1e-12 }

func TestAVariantThatIsNoWorseThanOneThatPassesPassesToo(t *testing.T) {
	options := flags("expect.demand_served=>=99.99%")
	options.Runs = 1000
	s := run(t, Options{}, load(t, shop+rareCut+"variant = { flawless.instances = 36, flawed = {} }", options))
	flawless, flawed := s.Variants[0].Expectations[0], s.Variants[1].Expectations[0]
	same(t, []any{Pass, Pass, flawed.Found.Low}, []any{flawless.Verdict, flawed.Verdict, flawless.Found.Low})

	// An exact variant has no runs that it might not have seen, and so vouches for no other.
	s = run(t, Options{}, load(t, shop+rareCut+`variant = { flawless.instances = 36, exact.failure = "unset" }`, options))
	same(t, Unresolved, s.Variants[0].Verdict())
}

func TestABoundWithoutRoomCannotBeShown(t *testing.T) {
	s := run(t, Options{}, load(t, shop+rareCut, flags("expect.failed=<=0")))
	e := s.Variants[0].Expectations[0]
	same(t, []any{1000, Unresolved, true}, []any{s.Runs, e.Verdict, strings.Contains(e.Reason, "percentile")})
	same(t, true, run(t, Options{}, load(t, shop+rareCut, flags("expect.failed=p99.9<=0"))).Passed())
}

func TestTheGate(t *testing.T) {
	const tight = "zone.1.capacity=10 zone.2.capacity=10"
	for name, c := range map[string]struct {
		more     string
		options  scenarios.Options
		passes   bool
		cheapest string
	}{
		"one choice is enough":       {"", flags("", "instances=30,20,24"), true, "base, instances=24"},
		"one world is not":           {"", flags(tight, "zone.3.capacity=0,10"), false, ""},
		"no world is the cheapest":   {"", flags(tight, "zone.3.capacity=4,10"), true, ""},
		"a fact is a world":          {"", flags("", "scale_set.web.serves=10,100"), false, ""},
		"a choice meets every world": {"", flags("", "demand=2400,2900", "instances=24,30,36"), true, "base, instances=30"},
		"every variant must pass":    {"variant = { a = {}, b.instances = 3 }", flags("", "boot=1m"), false, "a"},
		"unguarded variants do not":  {`variant = { a = {}, b = { instances = 3, expect = "unset" } }`, flags(""), true, "a"},
		"but one must be guarded":    {`variant = { a.expect = "unset", b = {} }`, scenarios.Options{Variants: []string{"a"}}, false, ""},
		"failing is no saving": {`variant = { short = { zones = "auto", max_zone_count = 3, balance = "strict" }, whole = {} }`,
			flags("zone.3.capacity=8"), true, "whole"},
		"nor is a tight quota":          {"", flags("vcpus=1 instances={1=24} event=[{at='1h',scale_to=30}]", "quota_vcpus=24,30"), true, "base, quota_vcpus=30"},
		"nor is never retrying":         {"", flags("zones=[1] zone.1.capacity.steps={0h=24,1h=30}", "retry=unset,1h"), true, "base, retry=1h"},
		"a failure that is mostly late": {`failure.cut = { kind = "stockout", zone = 1, at.between = ["23h", "9d"] }`, flags(""), false, ""},
		"a late failure":                {`failure.cut = { kind = "stockout", zone = 1, at = "1d" }`, flags(""), false, ""},
		"a late follower":               {`failure.a = { kind = "stockout", zone = 1, at = "20h" }` + "\nevent = [{ after = 'a', at = '5h', delete = 30 }]", flags(""), false, ""},
		"a late date":                   {"event = [{ at = 2024-01-03, delete = 30 }]", flags(""), false, ""},
		"an unpriced set":               {"scale_set.gpu = { zones = [1], instances = 1 }", flags("expect.cost=<=1000"), false, ""},
		"unless cost is not":            {"scale_set.gpu = { zones = [1], instances = 1 }", flags(""), true, ""},
	} {
		s := run(t, Options{}, load(t, shop+gate+c.more, c.options))
		if s.Passed() != c.passes || s.Cheapest != c.cheapest {
			t.Errorf("%s: passed is %t, and the cheapest is %q", name, s.Passed(), s.Cheapest)
		}
	}
}

func TestADesignCostsWhatItDoesInItsDearestWorld(t *testing.T) {
	s := run(t, Options{}, load(t, shop+gate, flags("", "price_per_hour=1,3,2", "instances=24,30")))
	same(t, []float64{3 * 24 * 24, 3 * 30 * 24}, []float64{s.Designs[0].Cost, s.Designs[1].Cost})
}

func TestAFlippedAssumptionIsOneMoreWorld(t *testing.T) {
	s := load(t, shop+gate, flags("zone.3.capacity=0"))
	checked := run(t, Options{CheckAssumptions: true}, s)
	same(t, []any{true, false, []string{"full_zone = fails"}}, []any{run(t, Options{}, s).Passed(), checked.Passed(), checked.Designs[0].UnmetIf})
}

func TestTheRecommendation(t *testing.T) {
	const flapping = `autoscale={min=2,max=40,rules=[{condition="cpu>75 avg 9m",scale="out 4",cooldown="2m"},{condition="cpu<70 avg 2m",scale="in 4",cooldown="2m"}]}`
	for name, c := range map[string]struct {
		variants string
		options  scenarios.Options
		want     DesignName
	}{
		"demand served comes first":     {"small.instances = 23, large.instances = 24", flags(""), "large"},
		"then surviving a zone":         {"small.instances = 30, large.instances = 36", flags(""), "large"},
		"then cost":                     {"large.instances = 30, small.instances = 27", flags(""), "small"},
		"but not a trifle of it":        {"first = {}, second.price_per_hour = 0.995", flags(""), "first"},
		"nor from failed allocations":   {`short.zone.3.capacity = 5, whole = {}`, flags("zone.1.capacity=10 zone.2.capacity=10"), "whole"},
		"a tie goes to the simpler":     {`moves.rebalance = true, strict.balance = "strict", plain = {}`, flags(""), "plain"},
		"without demand, allocation":    {`strict.balance = "strict", plain = {}`, flags("demand=unset zone.3.capacity=1"), "plain"},
		"then concentration":            {`two.zones = [1, 2], three = {}`, flags("demand=unset"), "three"},
		"in every world":                {`strict.balance = "strict", plain.rebalance = true`, flags("", "zone.3.capacity=99,1"), "plain"},
		"reversals before resilience":   {`flaps = { ` + flapping + ` }, calm = {}`, flags("demand.noise=3% instances=33"), "calm"},
		"a sweep's tie is its cheapest": {"only = {}", flags("", "instances=302,301,300"), "only, instances=300"},
		"one design is no choice":       {"only = {}", flags("", "zone.3.capacity=99,1"), ""},
	} {
		if got := run(t, Options{}, load(t, shop+"variant = { "+c.variants+" }", c.options)).Recommended; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAQuickCheckSaysWhichAssumptionChangesTheRecommendation(t *testing.T) {
	s := load(t, shop+`variant = { three = {}, two.zones = [1, 2] }`, flags("zone.3.capacity=2 demand.noise=1% instances=27"))
	result := run(t, Options{QuickCheck: true}, s)
	instead := map[string]string{}
	for _, a := range result.Assumptions {
		if a.FlippedTo != "" {
			instead[a.Key] = a.Instead
			same(t, map[string]int{"full_zone": 1000, "failed_instances": 500}[a.Key], a.Runs) // only all the runs change a choice
		}
	}
	same(t, []any{DesignName("three"), map[string]string{"full_zone": "two", "failed_instances": ""}}, []any{result.Recommended, instead})
}

func TestABoundOnAServiceIsJudgedByThatServiceAlone(t *testing.T) {
	v := run(t, Options{}, load(t, `duration = "1h"
zone.1 = {}
service = { fine.demand = 1, short.demand = { level = 4, noise = 0.01 } }
scale_set.a = { zones = [1], instances = 2, serves = 1, service = "fine" }
scale_set.b = { zones = [1], instances = 2, serves = 1, service = "short" }
expect = { demand_served = ">= 90%", fine.demand_served = ">= 90%", "short.demand_served" = ">= 40%" }`, scenarios.Options{})).Variants[0]
	var got []string
	for _, e := range v.Expectations {
		got = append(got, fmt.Sprintf("%s %s %.1f", e.Subject(), e.Verdict, e.Found.Mean))
	}
	same(t, []string{"demand_served fail 0.5", "fine.demand_served pass 1.0", "short.demand_served pass 0.5"}, got)
}

func TestTheSummaryOfAKnownLottery(t *testing.T) {
	const text = `duration = "100m"
zone.1.capacity = 4
demand = 1
scale_set.web = { zones = [1], instances = 6, serves = 1 }
failure.cut = { kind = "zone-outage", zone = 1, at = { between = ["0s", "100m"] } }
expect.demand_served = ">= 50.1%"`
	v := run(t, Options{Jobs: 2}, load(t, text, scenarios.Options{Runs: 2000})).Variants[0]
	served, _ := v.Metric(metric.DemandServed)
	same(t, "0.05 0.25 0.75 0.95 2", fmt.Sprint(math.Round(20*served.P5)/20, math.Round(20*served.P25)/20, math.Round(20*served.P75)/20, math.Round(20*served.P95)/20, math.Round(v.FirstFleetFailed)))
	if e := v.Expectations[0]; e.Verdict != Unresolved || e.Found.RunsNeeded <= 2000 {
		t.Errorf("a bound at the mean is %s, and needs %d runs", e.Verdict, e.Found.RunsNeeded)
	}
}

func TestADifferenceThatIsNotResolvedDecidesNothing(t *testing.T) {
	s := run(t, Options{}, load(t, lottery, scenarios.Options{Runs: 4, Variants: []string{"best-effort", "strict"}, Set: []string{"price_per_hour=0"}}))
	c := newContest(s, s.Variants, nil, func(int) string { return "" })
	behind, ahead := *s.Variants[1], *s.Variants[0]
	behind.Values[metric.AllocationSuccess], ahead.Values[metric.AllocationSuccess] = []float64{0, 1, 1, 1}, []float64{1, 1, 1, 1}
	behind.Values[metric.Requested], ahead.Values[metric.Requested] = []float64{1, 1, 1, 1}, []float64{1, 1, 1, 1}
	behind.Metrics, ahead.Metrics = map[string]Summary{"allocation_success": {Interval: Interval{Mean: 0.75}}}, map[string]Summary{"allocation_success": {Interval: Interval{Mean: 1}}}
	same(t, 0.0, c.lag(&behind, &ahead, &c.criteria[0]))
}

func TestAQuickCheckAgreesWithSettingEachAssumption(t *testing.T) {
	const text = `duration = "4d"
tick = "10m"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = { level = 3000, daily_swing = "35%" }
failure.dry = { kind = "stockout", zone = "all", mtbf = "60d", lasts = { median = "1h", p95 = "5h" } }
failure.short = { kind = "stockout", zone = 1, mtbf = "30d", lasts = { median = "2h", p95 = "40h" } }
[scale_set.web]
zones = [1, 2, 3]
instances = { 1 = 12, 2 = 12, 3 = 12 }
serves = 100
autoscale = { min = 24, max = 66, rules = [{ condition = "cpu > 70 avg 10m", scale = "out 6" }, { condition = "cpu < 50 avg 20m", scale = "in 6" }] }`
	for seed := range int64(3) {
		s := run(t, Options{QuickCheck: true}, load(t, text, scenarios.Options{Compare: true, Seed: &seed}))
		for _, a := range s.Assumptions {
			if a.FlippedTo != "" {
				set := run(t, Options{}, load(t, text, scenarios.Options{Compare: true, Seed: &seed, Set: []string{"assume." + a.Key + "=" + a.FlippedTo}}))
				if a.Instead != string(set.Recommended) && (a.Instead != "" || s.Recommended != set.Recommended) {
					t.Errorf("seed %d: %s is chosen, and %s with %s, but the check says %q", seed, s.Recommended, set.Recommended, a.Key, a.Instead)
				}
			}
		}
	}
}

func TestAnIncidentShowsItsDesignsInOneWorld(t *testing.T) {
	s := run(t, Options{Timelines: true}, load(t, shop+`variant = { lean = {}, roomy.instances = 90 }`, scenarios.Options{Sweep: []string{"demand=10,5000"}}))
	same(t, []string{"lean, demand=5000", "roomy, demand=5000"}, []string{s.Incident.Panels[0].Variant, s.Incident.Panels[1].Variant})
}
