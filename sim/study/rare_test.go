package study

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// loneVM is overloaded for as long as its zone is out.
const loneVM = `
duration = "7d"
zone.1 = {}
demand = 1
scale_set.web = { zones = [1], instances = { 1 = 1 }, serves = 1, boot = "1s" }
failure.cut = { kind = "zone-outage", zone = 1, mtbf = "5y", lasts = { median = "12h", p95 = "50h" } }
`

// outages is the arithmetic of loneVM, in hours.
type outages struct{ duration, mtbf, median float64 }

func (o outages) outlast(hours float64) float64 {
	return distuv.LogNormal{Mu: math.Log(o.median), Sigma: math.Log(50.0/12) / 1.6449}.Survival(hours)
}

// hoursOut integrates the chance that an outage is under way, as in an M/G/∞ queue.
func (o outages) hoursOut() (total float64) {
	const step = 0.05
	underWay := 0.0
	for at := step / 2; at < o.duration; at += step {
		underWay += o.outlast(at) * step / o.mtbf
		total += (1 - math.Exp(-underWay)) * step
	}
	return total
}

// chanceOfNoneLongerThan leaves out outages that overlap, which are too rare to matter.
func (o outages) chanceOfNoneLongerThan(hours float64) float64 {
	return math.Exp(-(o.duration - hours) * o.outlast(hours) / o.mtbf)
}

func TestRareOutagesMatchTheirClosedForms(t *testing.T) {
	for _, years := range []float64{1, 5, 50} {
		for _, days := range []float64{1, 7, 365} {
			t.Run(fmt.Sprintf("every %vy over %vd", years, days), func(t *testing.T) {
				t.Parallel()
				checkClosedForms(t, outages{24 * days, 8760 * years, 12})
			})
		}
	}
}

func checkClosedForms(t *testing.T, short outages) {
	const seeds, longest = 100, 10.0
	long := short
	long.median *= 2
	hours, calm := short.hoursOut(), short.chanceOfNoneLongerThan(longest)
	s := load(t, loneVM+`variant = { short = {}, long.failure.cut.lasts = { median = "24h", p95 = "100h" } }`, scenarios.Options{Runs: 1000, Set: []string{
		fmt.Sprintf("duration=%vh", short.duration), fmt.Sprintf("failure.cut.mtbf=%vh", short.mtbf),
		fmt.Sprintf("expect.hours_overloaded=<= %.12f", 0.85*hours), fmt.Sprintf("expect.longest_overload=p%.10f <= %v", 100*calm, longest),
	}})
	covered, falsePasses, squaredErrors := map[string]int{}, map[string]int{}, map[string]float64{}
	for seed := range int64(seeds) {
		s.Seed = seed
		result := run(t, Options{Jobs: 1}, s)
		v := result.Variants[0]
		for _, c := range []struct {
			what  string
			found Interval
			truth float64
		}{
			{"mean", v.Metrics["hours_overloaded"].Interval, hours},
			{"difference", comparisonOf(result, metric.HoursOverloaded).Difference, long.hoursOut() - hours},
			{"percentile", *v.Expectations[1].Found, longest},
			{"share missed", *v.Expectations[1].Missed, 1 - calm},
		} {
			covered[c.what] += covers(c.found, c.truth)
			relativeError := c.found.Mean/c.truth - 1
			squaredErrors[c.what] += relativeError * relativeError
			if float64(c.found.High) <= 0.85*c.truth {
				falsePasses[c.what]++
			}
		}
		if v.Expectations[0].Verdict == Pass {
			falsePasses["mean"]++
		}
	}
	for what, n := range covered {
		typicalError := math.Sqrt(squaredErrors[what] / seeds)
		t.Logf("%s: covered %d times in %d, error %.1f%%, %d false passes", what, n, seeds, 100*typicalError, falsePasses[what])
		if n < 0.93*seeds || falsePasses[what] > 0.03*seeds || typicalError > 0.12 {
			t.Errorf("the %s is not good enough", what)
		}
	}
}

func comparisonOf(s *Scenario, id metric.ID) Comparison {
	for _, c := range s.Comparisons {
		if c.Metric == id.String() {
			return c
		}
	}
	return Comparison{}
}

func TestSeveralRareFailuresAndWhatFollowsThemAreWeightedBack(t *testing.T) {
	s := run(t, Options{Timelines: true, KeepRuns: true}, load(t, loneVM, scenarios.Options{Runs: 20_000, Set: []string{
		"failure.cut.lasts=1h", `failure.other={kind="zone-outage",zone=1,mtbf="14d",lasts="1s"}`,
		`event=[{after="cut",scale_by=1}]`, "demand=1000",
	}}))
	v, cuts := s.Variants[0], 7.0/(5*365)
	for what, got := range map[string]float64{"failed": v.Metrics["failed"].Mean, "its reason": v.FailedByReason["zone_outage"]} {
		if math.Abs(got/cuts-1) > 0.05 {
			t.Errorf("%s is %v, want %v", what, got, cuts)
		}
	}
	same(t, []float64{0, 0}, []float64{v.Metrics["failed"].P95, v.Values[metric.Failed][v.Timelines.TypicalRun-1]})
}

func TestVariantsWithOtherRatesHaveTheirOwnWeights(t *testing.T) {
	s := run(t, Options{}, load(t, loneVM, scenarios.Options{Runs: 2000, Sweep: []string{"failure.cut.mtbf=50y,5y"}, Set: []string{"expect.hours_overloaded=<= 0.064"}}))
	rarer, likelier := s.Variants[0].Metrics["hours_overloaded"], s.Variants[1].Metrics["hours_overloaded"]
	if ratio := likelier.Mean / rarer.Mean; math.Abs(ratio-10) > 0.2 {
		t.Errorf("ten times the rate gives %v times the hours", ratio)
	}
	same(t, []Verdict{Worse, Pass, Unresolved}, []Verdict{comparisonOf(s, metric.HoursOverloaded).Verdict, s.Variants[0].Verdict(), s.Variants[1].Verdict()})
}

func TestExplainReplaysAForcedRun(t *testing.T) {
	s := load(t, loneVM, scenarios.Options{Runs: 10})
	v := run(t, Options{KeepRuns: true}, s).Variants[0]
	e, err := Explain(t.Context(), Options{}, s, 4)
	if err != nil {
		t.Fatal(err)
	}
	same(t, []float64{2 / (1 + 5*365/7.0), v.Values[metric.HoursOverloaded][3], 2}, []float64{e.Result.Weight, e.Result.Metrics[metric.HoursOverloaded], v.Weights[2]})
	same(t, true, e.Result.Metrics[metric.HoursOverloaded] > 0)
}
