package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// shop needs 24 of its 30 VMs.
const shop = `duration = "1d"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = 2400
scale_set.web = { zones = [1, 2, 3], instances = 30, serves = 100, price_per_hour = 1 }
`

func TestTheWordsFollowTheNumbers(t *testing.T) {
	const rareCut = `failure.cut = { kind = "zone-outage", zone = 1, mtbf = "9y", lasts = "2h" }` + "\n"
	for name, c := range map[string]struct {
		more       string
		set, sweep []string
		want       string
	}{
		"failing is no saving": {`variant = { plain = {}, strict = { balance = "strict", max_zone_count = 3 } }`, []string{"zones=auto", "zone.3.capacity=2", "demand=unset"}, nil,
			"Choose plain. It gets every VM that it asks for. Strict would lower allocation success from 100% to 26.7%, and cost less only because Azure refuses it VMs."},
		"a rare loss is measured":         {rareCut + `variant = { lean = {}, roomy.instances = 36 }`, nil, nil, "Lean would fall short in 0.03% of runs, on average by 17% for 2 h, but cost less."},
		"a rare overload is not averaged": {rareCut, nil, nil, "It falls short in 0.03% of runs, on average by 17% for 2 h."},
		"whichever metric differs": {`variant = { quick.boot = "1m", slow.retry = "1h" }`, []string{"demand=unset", "zones=[1]", "price_per_hour=0", "zone.1.capacity.steps={0h=20,5m=30}"}, nil,
			"Slow would only lower hours below target from 24 h to 1 h"},
		"everyone is accounted for": {"", nil, []string{"instances=36,3,6,9,12,15,18,21,39,42"},
			"instances=3, 6, 9, 12, 15 and 2 others would serve less: the first of them falls 88% short for 24 h. instances=42 and 39 would raise cost"},
		"where a policy differs": {`variant = { plain = {}, strict.balance = "strict" }`, nil, []string{"zone.3.capacity=1,5,10"},
			"strict falls short with zone.3.capacity at 5, and serves all demand at 10. Strict would serve less with zone.3.capacity at 1 and 5, and at worst fall 100% short for 24 h"},
		"what a sweep of the world moves": {"", nil, []string{"price_per_hour=1,2"}, "The sweep takes cost from 720 (price_per_hour=1) to 1,440 (price_per_hour=2)."},
		"an empty set":                    {`event = [{ at = "1h", deallocate = 30 }]`, nil, nil, "The set web ends the run with no VM running."},
		"the world that fails":            {`expect.demand_served = ">= 99%"`, nil, []string{"demand=10,9000"}, "It fails on demand served of at least 99% with demand at 9000."},
		"the variant that fails the gate": {`expect.demand_served = ">= 99%"` + "\nvariant = { a = {}, b.instances = 3 }", nil, nil, "The gate still fails, since no design passes for b."},
		"a design that is spared a bound": {`expect = { cost = "<= 999", demand_served = ">= 99%" }` + "\nvariant = { a = {}, b = { instances = 3, expect.demand_served = 'unset' } }", nil, nil,
			"It is not held to demand served of at least 99%, as others are."},
		"an unmeasured difference": {`variant = { a = {}, b.balance = "strict" }`, []string{"demand.noise=1%"}, nil, "b changed nothing in 1,000 runs."},
	} {
		if got := outline.New(results(t, scenarios.Options{Set: c.set, Sweep: c.sweep}, shop+c.more), 1).Sections[0]; !strings.Contains(got.Choice+" "+got.Why, c.want) {
			t.Errorf("%s: got %q", name, got.Choice+" "+got.Why)
		}
	}
}

func TestFindingsCountRefusalsAndHoursAtTheMax(t *testing.T) {
	r := results(t, scenarios.Options{Set: []string{
		`autoscale={min=30,max=36,rules=[{condition="cpu > 70 last 1m",scale="out 2",cooldown="1h"}]}`, `failure.dry={kind="stockout",zone="all",at="1s",lasts="5h"}`, "demand.steps={0h=1,59m=2400}",
	}}, shop)
	checkSays(t, said(t, r, Display{}), "Failed VMs hold autoscale at its max for 21 h.", "Only a scale-in or deleting them clears them")
	checkSays(t, said(t, r, Display{Details: true}), "3 scale-outs a run are refused")
}

func TestTheFactsGiveCostHarmAndInputs(t *testing.T) {
	scripted := results(t, scenarios.Options{Set: []string{"serves=100"}}, shop+`failure.cut = { kind = "zone-outage", zone = 1, at = "9h", lasts = "2h" }
variant = { lean = {}, roomy.instances = 33 }`)
	checkSays(t, said(t, scripted, Display{}), "lean 30 VMs. roomy 33 VMs.", "Cost 792 a day at the scenario's prices, or 24,090 a month: 10% more than lean.",
		"It falls 8% short for 2 h, from Monday at 09:00. The scenario forces its trouble", "Stated demand and zone outages", "Overridden: serves=100.")

	checkSays(t, said(t, results(t, scenarios.Options{}, shop), Display{}), "never falls short. But no zone is lost in this scenario: that would overload it 100% of the time.")

	rare := results(t, scenarios.Options{}, shop+`failure.cut = { kind = "zone-outage", zone = 1, mtbf = "5y", lasts = "2h" }`)
	checkSays(t, said(t, rare, Display{}), "A bad one, 1 in 20 of those, is 17% short for 2", "A shortfall comes about once in 5 years.")
}

func TestAssumptionsSayWhetherTheChoiceChangesAndWhoMoves(t *testing.T) {
	r := results(t, scenarios.Options{}, shop+`variant = { plain = {}, strict.balance = "strict" }`)
	a := &r.Scenarios[0].Assumptions[slices.IndexFunc(scenarios.Switches, func(s scenarios.Switch) bool { return s.Key == "full_zone" })]
	a.Status, a.FlippedTo, a.Effect = study.Holds, "fails", &study.Effect{Variant: "plain", Metric: "demand_served", From: 0.99, To: 0.6}
	const effect = "if a full zone fails its share of a request, demand served in plain goes from 99% to 60%."
	checkSays(t, said(t, r, Display{}), "The answer holds", effect)
	a.Status, a.Instead = study.Flips, "strict"
	checkSays(t, said(t, r, Display{}), "The answer hangs on a guess about Azure: if a full zone fails its share of a request, choose strict.", effect)
}

func TestTriflesGetNoVerdictAndNoStringOfNines(t *testing.T) {
	r := results(t, scenarios.Options{Runs: 4000}, shop+`failure.cut = { kind = "zone-outage", zone = 1, mtbf = "50y", lasts = "10m" }
variant = { lean = {}, roomy.instances = 33 }`)
	if text := said(t, r, Display{Details: true}); strings.Contains(text, "99.9999") {
		t.Error(text)
	}
	r = results(t, scenarios.Options{}, shop+`variant = { even = {}, nearly.instances = 31, far.zones = [1, 2] }`)
	checkSays(t, said(t, r, Display{Details: true}), "VMs in the largest zone +2.2 pt worse +16.7 pt worse")
	r = results(t, scenarios.Options{}, shop+`variant = { even.instances = 300, nearly.instances = 301, far.zones = [1, 2] }`)
	checkSays(t, said(t, r, Display{Details: true}), "VMs in the largest zone +0.2 pt +16.7 pt worse")
}

func TestFindingsCarryAzuresSurprises(t *testing.T) {
	for want, set := range map[string][]string{
		"for 100% of the time, reserved VMs sit idle in one zone":      {"reserved={1=15,2=5}"},
		"Idle reserved VMs 5 Their cost a day 120":                     {"reserved={1=15,2=5}"},
		"lost with its zone: outages take 20 reserved VM hours":        {"reserved=10", `failure.cut={kind="zone-outage",zone=1,at="1h",lasts="2h"}`},
		"on average 15 evicted VMs are deallocated and still count":    {`spot={evictions=0}`, `failure.dry={kind="stockout",zone="all",at="12h",lasts="1h",spot=true}`},
		"Spot VMs 15 Regular VMs 15|Regular VMs 15 Spot VMs 15":        {`spot={evictions=0,regular_share="50%"}`},
		"Cost 1,440 a day at the scenario's prices":                    {"price_per_hour=unset", `mix=[{size="a",price_per_hour=2},{size="b",price_per_hour=3}]`},
		"1 upgrade fails a run":                                        {"upgrade_surge=3", `failure.dry={kind="stockout",zone="all",at="1h"}`, `event=[{at="2h",upgrade="1h"}]`},
		"The rate of Spot evictions is a placeholder":                  {`spot={evictions=0,placeholder=true}`},
		"The pool web is backed off for .* leaves all of a pool alone": {"nodes={min=30,max=60}", "demand.steps={0h=2400,2h=5000}", `failure.dry={kind="stockout",zone="all",at="1h",lasts="3h"}`},
	} {
		if text := said(t, results(t, scenarios.Options{Set: set, Runs: 2}, shop), Display{}); !regexp.MustCompile("(?i)" + want).MatchString(text) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestAComparisonThatNothingConstrainedSaysSo(t *testing.T) {
	for text, want := range map[string]bool{example("flapping"): true, example("shortage"): false} {
		if got := outline.New(results(t, scenarios.Options{Compare: true, Runs: 5}, text), 1).Sections[0].Alerts; strings.Contains(strings.Join(got, ""), "zonesim stress does") != want {
			t.Errorf("got %q", got)
		}
	}
}
