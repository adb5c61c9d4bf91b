package scenarios

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

const base = `duration = "1d"
[zone.1]
capacity = { level = 50, noise = "10%" }
[zone.2]
capacity = 40
[zone.3]
[demand]
steps = { 0h = 100, "1.5h" = 200 }
weekend = 0.5
[scale_set.web]
zones = "auto"
instances = { 1 = 4, 2 = 4 }
serves = 100
boot = { median = "2m", p95 = "5m" }
[scale_set.web.autoscale]
min = 2
max = 20
rules = [{ name = "up", condition = "Percentage CPU > 75 avg PT10M", scale = "out 10%" }]
[[event]]
name = "launch"
at = "9h"
scale_to = 16
[[event]]
at = "12h"
scale_by = -2
[failure.cut]
kind = "Zone_Outage"
zone = "any"
at = "2h"
`

func load(text string, options Options) (*Scenario, error) {
	return Source{Path: "test.toml", Text: []byte(text)}.Load(options)
}

func mustLoad(t *testing.T, text string, options Options) *Scenario {
	t.Helper()
	s, err := load(text, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func with(t *testing.T, set ...string) *Variant {
	t.Helper()
	return mustLoad(t, base, Options{Set: set}).Variants[0]
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b *time.Location) bool { return a.String() == b.String() })); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func names(s *Scenario) (all []string) {
	for _, v := range s.Variants {
		all = append(all, v.Name)
	}
	return all
}

func TestDefaults(t *testing.T) {
	s := mustLoad(t, base, Options{})
	v := s.Variants[0]
	same(t, []any{"test", 1000, int64(1), "base", engine.Minute, "2024-01-01T00:00:00Z"}, []any{s.Name, s.Runs, s.Seed, v.Name, v.Tick, v.Start.Format(time.RFC3339)})
	same(t, engine.Assumptions{RebalanceCooldown: 12 * engine.Hour, MetricDelay: engine.Minute}, v.Assume)
	same(t, []engine.Profile{{Min: 2, Max: 20, Default: 2, Rules: []engine.Rule{{
		Name: "up", Operator: engine.Above, Threshold: 75, Window: 600, Out: true, Step: engine.ByPercent, Amount: 10, Cooldown: 300,
	}}}}, v.Sets[0].Configs[0].Autoscale)
}

func TestADateWithoutAnOffsetIsInTheTimeZone(t *testing.T) {
	for start, want := range map[string]string{"2024-07-01": "07:00", "2024-07-01T02:00:00": "09:00", "2024-07-01T02:00:00+01:00": "01:00"} {
		same(t, want, with(t, "time_zone=pacific standard time", "start="+start).Start.UTC().Format("15:04"))
	}
}

func TestOverridesMergeTablesAndReplaceTheRest(t *testing.T) {
	same(t, 0.1, with(t, "zone.1.capacity.level=9").Zones[0].Pools[0].Capacity.Noise)
	same(t, []model.Point{{At: 0, Value: 40}}, with(t, "zone.2.capacity.noise=5%").Zones[1].Pools[0].Capacity.Points)
	same(t, []model.Point{{At: 60, Value: 7}}, with(t, "demand.steps={1m=7}").Services[0].Demand.Points)
	same(t, []int{0, 0, 5, 0}, with(t, "instances={3=5}").Sets[0].Existing)
	same(t, model.RandomTime{Law: model.Exponential, A: 60}, with(t, "boot.mean=1m").Sets[0].Configs[0].Boot)
}

func TestASignalsNewBaseDropsItsOldOne(t *testing.T) {
	demand := with(t, "demand.level=7").Services[0].Demand
	same(t, []any{[]model.Point{{At: 0, Value: 7}}, 0.5}, []any{demand.Points, demand.Weekend})
}

func TestListEntriesAreOverriddenByNameOrPosition(t *testing.T) {
	events := with(t, "event.launch.scale_to=9", "event.2.scale_by=-1").Events
	same(t, []int{9, -1}, []int{events[0].N, events[1].N})
	same(t, engine.Hour, with(t, "autoscale.rules.up.cooldown=1h").Sets[0].Configs[0].Autoscale[0].Rules[0].Cooldown)
}

func TestUnsetRemovesAKeyATableOrAnEntry(t *testing.T) {
	v := with(t, "failure.cut=unset", "failure.cut=unset", "event.launch=unset", "autoscale=unset")
	same(t, []int{0, 1, 0}, []int{len(v.Failures), len(v.Events), len(v.Sets[0].Configs[0].Autoscale)})
}

func TestUnsettingAnEntryLeavesTheOthersPositionsAlone(t *testing.T) {
	events := with(t, "event.1=unset", "event.2.scale_by=7", "event.launch.at=1h").Events
	same(t, []any{1, 7, "2"}, []any{len(events), events[0].N, events[0].Position})
}

func TestOverridesReachIntoAnUpdate(t *testing.T) {
	c := with(t, `event.2={scale_by="unset",update={boot={between=["1m","2m"]},autoscale={rules=[{condition="demand > 5 avg 1m",scale="out 1"}]}}}`,
		"event.2.update.boot.mean=5m", "event.2.update.autoscale.rules.1.scale=out 2").Sets[0].Configs[1]
	same(t, []any{model.RandomTime{Law: model.Exponential, A: 300}, engine.Demand, 2.0}, []any{c.Boot, c.Autoscale[0].Rules[0].Metric, c.Autoscale[0].Rules[0].Amount})
}

func TestAKeyForOneSetWinsOverOneForAll(t *testing.T) {
	v := mustLoad(t, strings.ReplaceAll(base, "[[event]]", "[[event]]\nscale_set = 'web'")+`
[variant.a]
scale_set."api.v2" = { zones = [1], retry = "1m" }
retry = "9m"`, Options{Set: []string{"scale_set.api.v2.instances=3"}}).Variants[0]
	same(t, []any{"api.v2", 3, engine.Minute, 9 * engine.Minute}, []any{v.Sets[0].Name, v.Sets[0].Request, v.Sets[0].Configs[0].Retry, v.Sets[1].Configs[0].Retry})
}

func TestVariantsKeepFileOrderAndAreCrossedWithTheSweep(t *testing.T) {
	text := base + "[variant.z]\n[variant.a.zone.3]\ncapacity = 1\n[sweep]\nmax_zone_count = [2, 3]\n'autoscale.min' = [4]"
	same(t, []string{"z, max_zone_count=2, autoscale.min=4", "a, max_zone_count=2, autoscale.min=4", "z, max_zone_count=3, autoscale.min=4", "a, max_zone_count=3, autoscale.min=4"},
		names(mustLoad(t, text, Options{})))
	same(t, []string{"a, zones=[1, 2]", "a, zones=auto"}, names(mustLoad(t, text, Options{
		Set: []string{"max_zone_count=unset", "autoscale.min=3"}, Sweep: []string{`zones=["1","2"],auto`}, Variants: []string{"a"},
	})))
}

func TestCompareChangesOnlyThePolicy(t *testing.T) {
	s := mustLoad(t, base, Options{Compare: true, Set: []string{"max_instance_percent=60"}})
	same(t, []string{"best-effort", "strict", "rebalance"}, names(s))
	for i, want := range []engine.Policy{{MaxPercent: 60}, {Strict: true, MaxZoneCount: 3}, {MaxPercent: 60, Rebalance: true}} {
		c := s.Variants[i].Sets[0].Configs[0]
		want.Mode, want.Offered = engine.Automatic, engine.FirstZones(3)
		same(t, want, c.Policy)
		same(t, false, c.Repairs.Enabled)
	}
}

func TestUpdatesAreValidatedInEveryOrderThatCanHappen(t *testing.T) {
	updates := func(first string) Options {
		return Options{Set: []string{"zones=[1,2]", `event=[{at=` + first + `,update={zones="auto"}},{at="2h",update={max_zone_count=2}}]`}}
	}
	same(t, 3, len(mustLoad(t, base, updates(`"1h"`)).Variants[0].Sets[0].Configs))
	if _, err := load(base, updates(`{between=["1h","3h"]}`)); err == nil || !strings.Contains(err.Error(), `max_zone_count needs zones = "auto"`) {
		t.Errorf("got %v", err)
	}
}

func TestFilesFromNotepadAndPowerShellLoad(t *testing.T) {
	windows := strings.ReplaceAll(base, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"\ufeff" + windows, utf16} {
		same(t, with(t), mustLoad(t, text, Options{}).Variants[0])
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	for override, want := range map[string]string{
		"instances=-1":                                "expected a whole number from 0 up",
		"instances=100001":                            "more than the limit of 100000",
		"serves=nan":                                  "expected a number",
		"Serves=1":                                    `did you mean "serves"`,
		"max_zone_cont=unset":                         `did you mean "max_zone_count"`,
		"failure.cat=unset":                           `did you mean "cut"`,
		"event.lunch.at=1h":                           `did you mean "launch"`,
		"failure.cat.share=1":                         `did you mean "cut"`,
		"zone3.capacity=1":                            "write zone.3",
		"expect.failed<=1":                            "expect.failed=<= 1",
		"duration=11y":                                "limit of 10 years",
		"tick=0s":                                     "a time above 0",
		"time_zone=Local":                             "IANA or Windows",
		"runs=20000001":                               "more than the limit",
		"failure.cut.after=cut":                       "waits for itself",
		"failure.cut.mtbf=1d":                         "at or mtbf, not both",
		"event.1.zone=1":                              "acts on the whole set",
		"quota_vcpus=10":                              "needs vcpus",
		"event.1.at=2023-12-31":                       "before the run starts",
		"event.1={after='cut',at=2024-01-01}":         "cannot be a date",
		"event.1.pick=random":                         "picks no VMs",
		"demand=unset":                                "need [demand]",
		"expect.cost=<= 5":                            "cannot be measured without price_per_hour",
		"expect.failed=p5 <= 1":                       `write "p95 <= 1"`,
		"expect.demand_served=>= 99":                  `write "99%"`,
		"variant.a.duration=2d":                       "the same for all variants",
		"demand.trace=none.csv":                       "cannot read the trace",
		`event=[{at=0,every="1s",scale_by=9}]`:        "",
		`failure.x={kind="vm-failure",mtbf="0.001s"}`: "less than a second",
	} {
		_, err := load(base, Options{Set: []string{override}})
		if _, ok := errors.AsType[Problems](err); ok != (want != "") || ok && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", override, err, want)
		}
	}
}

func TestWhatWouldGrowWithoutBoundIsRefused(t *testing.T) {
	for want, options := range map[string]Options{
		"limit of 50 million":         {Set: []string{"duration=2y", "tick=1s"}},
		"limit is 10 million":         {Set: []string{"duration=1y", "failure.cut={at='unset',mtbf='1s'}"}},
		"limit of 100,000 VMs":        {Set: []string{"autoscale=unset", `event=[{at=0,every="1s",scale_by=9}]`}},
		"past the limit of 100,000":   {Set: []string{`event=[{at=0,every="1m",attach=900,zone=1}]`}},
		"limit of 10,000":             {Sweep: []string{"serves=" + count(101), "autoscale.max=" + count(100)}},
		"3 million runs":              {Runs: MaxRuns, Compare: true},
		"would happen about 1.26e+07": {Set: []string{"duration=1y", "failure.cut={at='unset',mtbf='5s'}", "event=[{at=0,every='5s',fail=1}]"}},
		"would change":                {Set: []string{"duration=1y", "tick=1s", "demand.daily_swing=0.1", "zone.1.capacity.daily_swing=0.1"}},
		"longest windows":             {Set: []string{"duration=1y", "tick=1s", "autoscale.rules.1.condition=cpu > 1 avg 90d"}},
	} {
		if _, err := load(base, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	// What is added and taken away again in turn stays small.
	with(t, "duration=10y", "autoscale=unset", `event=[{at="1h",every="1d",scale_by=900},{at="2h",every="1d",scale_by=-900}]`)
}

func count(n int) string {
	var values []string
	for i := range n {
		values = append(values, fmt.Sprint(i+20))
	}
	return strings.Join(values, ",")
}

func TestTracesSetTheStartAndMustCoverTheRun(t *testing.T) {
	source := Source{Text: []byte(base), Files: map[string][]byte{
		"a": []byte("2024-03-01,1\n2024-03-02,1\n2024-03-03,1"), "b": []byte("2024-03-02,1\n2024-03-03,1"),
	}}
	set := []string{"demand.trace=a", "zone.2.capacity.trace=b", "duration=2d"}
	s, err := source.Load(Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	same(t, "2024-03-02", s.Variants[0].Start.Format(time.DateOnly))
	if _, err := source.Load(Options{Set: append(set, "duration=49h")}); err == nil || !strings.Contains(err.Error(), `write duration = "2d"`) {
		t.Errorf("got %v", err)
	}
}

func TestEventsAndFailuresMayBeDated(t *testing.T) {
	v := with(t, "time_zone=Europe/Berlin", "start=2024-03-31", "event.1.at=2024-03-31T08:00:00", "event.2.at=2024-03-31T08:00:00Z",
		`failure.cut.at={between=["2024-03-31 01:00", "9h"]}`)
	same(t, []model.RandomTime{{A: 7 * engine.Hour}, {A: 9 * engine.Hour}, {Law: model.Uniform, A: engine.Hour, B: 9 * engine.Hour}}, []model.RandomTime{v.Events[0].At, v.Events[1].At, v.Failures[0].At})
}

func TestThousandsOfUpdatesAtFixedTimesLoad(t *testing.T) {
	text := base
	for i := range 2000 {
		text += fmt.Sprintf("[[event]]\nat = '%ds'\nupdate.autoscale.max = %d\n", i/2, 20+i%500)
	}
	same(t, 500, len(mustLoad(t, text, Options{}).Variants[0].Sets[0].Configs))
}

func TestRunsFollowFromTheBounds(t *testing.T) {
	for bound, want := range map[string]int{
		"demand_served=>= 99%": 1000, "demand_served=>= 99.9%": 6000, "demand_served=>= 99.9999%": 100_000, "demand_served=>= 100%": 1000,
		"hours_overloaded=<= 1m": 8700, "failed=<= 0.001": 6000, "failed=p99.9 <= 0": 6000, "instance_hours=<= 0.001": 1000, "failed=>= 0.001": 1000,
	} {
		if got := mustLoad(t, base, Options{Set: []string{"expect." + bound}}).Runs; got != want {
			t.Errorf("%s gets %d runs, want %d", bound, got, want)
		}
	}
}

func TestChoicesAreToldFromTheWorld(t *testing.T) {
	for key, want := range map[string]bool{
		"quota_vcpus": true, "balance": true, "autoscale.rules.1.cooldown": true, "scale_set.api.v2.instances": true, "scale_set.boot.retry": true,
		"boot": false, "boot.median": false, "scale_set.api.v2.serves": false, "scale_set.zones.vcpus": false, "price_per_hour": false,
		"zone.3.capacity": false, "event.1.scale_to": false, "assume.full_zone": false, "demand.level": false,
	} {
		if keys.IsChoice(key, 1) != want {
			t.Errorf("%s: want %t", key, want)
		}
	}
	same(t, []bool{true, false}, []bool{keys.IsChoice("scale_set.web", map[string]any{"instances": 1}), keys.IsChoice("scale_set.web", map[string]any{"serves": 1})})
}

func TestCommentsGoAndStringsStay(t *testing.T) {
	same(t, "a = \"# \\\" #\"\r\nb = '''\n# it's ''''\nc = [\n  1,\n]\n",
		tree.WithoutComments("# top\n\na = \"# \\\" #\" # it's\r\n  # \"line\nb = '''\n# it's ''''#\nc = [ # x\n  1,\n]\n# end"))
	same(t, []string{"instances=5", "name=Run #5"}, Options{Set: []string{"instances=5 # ask Ada", "name=Run #5"}}.WithoutComments().Set)
}

func TestAMistakeInALaterEventHasItsOwnLine(t *testing.T) {
	_, err := load(base+"[[event]]\nat = 'never'\ndelete = 1", Options{})
	same(t, true, strings.Contains(fmt.Sprint(err), "test.toml:31:1"))
}

func TestPeakVCPUsThatLeaveOutASetDecideNothing(t *testing.T) {
	v := with(t, "event=unset", "scale_set.other={zones=[1],vcpus=2}", "expect.vcpus_peak=< 9")
	same(t, "the set web has no vcpus, so vcpus_peak leaves it out", v.Expect[0].Doubt)
}

func TestAVariantDescribesItself(t *testing.T) {
	text, _ := ExampleText("zone-loss")
	s, err := Source{Path: "s.toml", Text: text}.Load(Options{})
	if err != nil || s.Variants[1].Summary != "a minimum of 135 VMs" || !strings.HasPrefix(s.Description, "If my fullest") || strings.Contains(s.Variants[1].Overrides, "description") {
		t.Errorf("got %+v, %v", s, err)
	}
	if _, err := (Source{Path: "s.toml", Text: append(text, "[variant.other]\ndescription = [1]"...)}).Load(Options{}); err == nil {
		t.Error("a list passes for a description")
	}
}

func TestAFailureAtAnyTimeCanFinish(t *testing.T) {
	options := func(set string) Options {
		return Options{Set: []string{"duration=7d", "failure.cut.at=any", "failure.cut.lasts=2d", set}}
	}
	for set, want := range map[string]RandomTime{"failure.cut.lasts=1h": {Law: Uniform, B: 167 * engine.Hour}, "duration=2d": {}} {
		same(t, want, mustLoad(t, base, options(set)).Variants[0].Failures[0].At)
	}
	for set, want := range map[string]string{
		"failure.cut.lasts=8d":          "a fixed lasts that fits in the run",
		"failure.cut.lasts=unset":       "a fixed lasts that fits in the run",
		"failure.cut.lasts={mean='1h'}": "a fixed lasts that fits in the run",
		"failure.next={kind='stockout',zone='all',after='cut',at='any',lasts='1h'}": "at is a delay",
	} {
		if _, err := load(base, options(set)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}
