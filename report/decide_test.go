package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/report/internal/chart"
	"github.com/zonesim/zonesim/report/internal/store"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/search"
	"github.com/zonesim/zonesim/sim/study"
)

// growing doubles by noon, and needs new VMs for that.
const growing = `duration = "4d"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = { level = 3000, daily_swing = "35%" }
[scale_set.web]
zones = [1, 2, 3]
instances = { 1 = 12, 2 = 12, 3 = 12 }
serves = 100
autoscale = { min = 24, max = 300, rules = [{ condition = "cpu > 75 avg 5m", scale = "out 3" }, { condition = "cpu < 60 avg 15m", scale = "in 3" }] }
`

func TestStressNamesTheChoiceTheLimitsAndARemedy(t *testing.T) {
	r := stressed(t, growing)
	text := said(t, r, Display{})
	limit := r.Scenarios[0].Drills[1].Limits["strict"]
	checkSays(t, text, "Choose best-effort, as you have today.", fmt.Sprintf("A zone is sold out all 72 h up to %g h all 72 h", *limit), "Rebalance does no better in any drill.")
	if !regexp.MustCompile(`Strict overloads once .*; best-effort withstands .* No design copes when a whole zone is lost: .* would, for [\d.]+% more\.$`).MatchString(text) {
		t.Error(text)
	}
}

func TestStressSaysWhenFailedVMsProlongAShortfall(t *testing.T) {
	checkSays(t, said(t, stressed(t, growing, "autoscale.max=60"), Display{}), "Failed VMs can hold autoscale at its max for")
}

func TestStressSaysWhereStrictDoesBetter(t *testing.T) {
	r := stressed(t, growing)
	for _, d := range r.Scenarios[0].Drills {
		for i := range d.Outcomes {
			d.Outcomes[i].Trails = nil
		}
	}
	if text := said(t, r, Display{}); strings.Contains(text, "does better") {
		t.Error(text)
	}
	r.Scenarios[0].Drills[2].Outcomes[0].Regret, r.Scenarios[0].Drills[2].Outcomes[0].Trails = 5, []string{"strict"}
	checkSays(t, said(t, r, Display{}), "Strict does better when every zone is sold out for 6 h, where it")
}

func TestStressCallsOutACalmOverloadAndTheServiceThatBreaks(t *testing.T) {
	checkSays(t, said(t, stressed(t, shop, "demand=3200"), Display{}), "today. Every design overloads with no drill at all: best-effort falls 6% short for 24 h.")
	twoTiers := stressed(t, shop+"service.jobs.demand = 100\nscale_set.workers = { zones = [1, 2, 3], instances = 6, serves = 100, service = 'jobs' }")
	checkSays(t, said(t, twoTiers, Display{}), "when a whole zone is lost, and the main service breaks first")
}

func searched(t *testing.T, vary string, set ...string) string {
	t.Helper()
	options := scenarios.Options{Vary: []string{vary}, Set: append(set, "expect.demand_served=>= 99.9%")}
	s, err := scenarios.Source{Path: "s.toml", Text: []byte(shop)}.Load(options)
	if err != nil {
		t.Fatal(err)
	}
	r, err := search.Run(t.Context(), study.Options{KeepRuns: true, Timelines: true}, s)
	if err != nil {
		t.Fatal(err)
	}
	var saved bytes.Buffer
	if err := store.Save(&saved, r); err != nil {
		t.Fatal(err)
	}
	if r, err = Open(&saved, ""); err != nil {
		t.Fatal(err)
	}
	if first := chart.All(r.Scenarios[0], chart.Slide)[0]; (first.Name == "search") != (r.Scenarios[0].Search.Range == nil) {
		t.Errorf("the first chart is %s", first.Name)
	}
	return said(t, r, Display{Details: true})
}

func TestSearchNamesTheWinnerAndWhyTheNextCheaperFails(t *testing.T) {
	checkSays(t, searched(t, "instances=1..60", "boot=0s"), "Choose 24 VMs. That is instances=24.", "The next cheaper, 23 VMs, costs 4.2% less but fails: its demand served is 95.83%.",
		"instances The VMs at the start.", "--set instances=24")
	checkSays(t, searched(t, "instances=1..20"), "No design in these ranges passes. The closest, 20 VMs, fails")
	checkSays(t, searched(t, "zone.3.capacity=0..60", "zone.1.capacity=9", "zone.2.capacity=9", "boot=0s"), "It copes while zone 3 can hold 6 VMs or more.")
}

func TestASearchOfTheWorldPutsItsValuesInOrder(t *testing.T) {
	checkSays(t, searched(t, "demand=9000,2000,1000", "boot=0s"), "It copes while demand is 2000 or less.")
	checkSays(t, searched(t, "demand=0..4000", "boot=0s"), "It copes while demand is 1 to 3003.")
}

func TestStressOwnsUpToAFailedUpgrade(t *testing.T) {
	checkSays(t, said(t, stressed(t, shop, "demand=1000", "nodes={min=30,max=40}", "instances={1=10,2=10,3=10}"), Display{}), "in every drill, but its upgrade fails")
}

func TestStressAddsUpShortfallsThatRecur(t *testing.T) {
	r := stressed(t, growing)
	for _, d := range r.Scenarios[0].Drills {
		d.Variants[0].Metrics["hours_overloaded"] = study.Summary{P95: 37}
	}
	checkSays(t, said(t, r, Display{}), "at a bad time of day. With other shortfalls, it is short for 37 h in all.")
}
