package report

import (
	"strings"
	"testing"

	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/scenarios"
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
			"Choose plain. Against it, strict would lower allocation success from 100% to 26.7%, but lower the largest zone's share from 46.7% to 37.5%, and cost less only because VMs fail."},
		"a rare loss is measured":         {rareCut + `variant = { lean = {}, roomy.instances = 36 }`, nil, nil, "lean would lower demand served from 100% to 99.9996%"},
		"a rare overload is not averaged": {rareCut, nil, nil, "most runs never overload, but at worst one serves 83.3% of demand at its worst moment, and the longest overload lasts "},
		"whichever metric differs": {`variant = { quick.boot = "1m", slow.retry = "1h" }`, []string{"demand=unset", "zones=[1]", "price_per_hour=0", "zone.1.capacity.steps={0h=20,5m=30}"}, nil,
			"slow would lower hours below target from 24 h to 1 h"},
		"everyone is accounted for": {"", nil, []string{"instances=36,3,6,9,12,15,18,21,39,42"},
			"instances=3, instances=6, instances=9, instances=12, instances=15 and 2 others would lower demand served, the first of them from 100% to 12.5%; instances=42 and instances=39 would raise cost"},
		"where a policy differs": {`variant = { plain = {}, strict.balance = "strict" }`, nil, []string{"zone.3.capacity=1,5,10"},
			"strict would lower demand served with zone.3.capacity at 1 and 5 (at most from 100% to 0%)"},
		"what a sweep of the world moves": {"", nil, []string{"price_per_hour=1,2"}, "The sweep takes cost from 720 (price_per_hour=1) to 1,440 (price_per_hour=2)."},
		"an empty set":                    {`event = [{ at = "1h", deallocate = 30 }]`, nil, nil, "The set web ends empty, with no VM running."},
		"the world that fails":            {`expect.demand_served = ">= 99%"`, nil, []string{"demand=10,9000"}, "It fails on demand_served >= 99% with demand at 9000."},
		"the variant that fails the gate": {`expect.demand_served = ">= 99%"` + "\nvariant = { a = {}, b.instances = 3 }", nil, nil, "The gate still fails, since no design passes for b."},
		"a design that is spared a bound": {`expect = { cost = "<= 999", demand_served = ">= 99%" }` + "\nvariant = { a = {}, b = { instances = 3, expect.demand_served = 'unset' } }", nil, nil,
			"It is not held to demand_served >= 99%, as others are."},
		"an unmeasured difference": {`variant = { a = {}, b.balance = "strict" }`, []string{"demand.noise=1%"}, nil, "b changed nothing in 1,000 runs."},
	} {
		if got := outline.New(results(t, scenarios.Options{Set: c.set, Sweep: c.sweep}, shop+c.more), 1).Sections[0].Answer; !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFindingsCountRefusalsAndHoursAtTheMax(t *testing.T) {
	var text strings.Builder
	err := Text(&text, results(t, scenarios.Options{Set: []string{
		`autoscale={min=30,max=36,rules=[{condition="cpu > 70 last 1m",scale="out 2",cooldown="1h"}]}`, `failure.dry={kind="stockout",zone="all",at="1s",lasts="5h"}`, "demand.steps={0h=1,59m=2400}",
	}}, shop), false)
	for _, want := range []string{"3 scale-outs a run are refused", "Failed VMs hold autoscale at its max for 21 h.", "Only a scale-in or deleting them clears them"} {
		if err != nil || !strings.Contains(strings.Join(strings.Fields(text.String()), " "), want) {
			t.Errorf("%q is not in\n%s", want, &text)
		}
	}
}

func TestAComparisonThatNothingConstrainedSaysSo(t *testing.T) {
	for text, want := range map[string]bool{example("flapping"): true, example("shortage"): false} {
		if got := outline.New(results(t, scenarios.Options{Compare: true, Runs: 5}, text), 1).Sections[0].Findings[0].Text; strings.HasPrefix(got, "Nothing ever constrained") != want {
			t.Errorf("got %q", got)
		}
	}
}
