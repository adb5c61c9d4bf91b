package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/engine"
)

func loadFiles(files map[string]string, options Options) (*Scenario, error) {
	source := Source{Path: "main.toml", Text: []byte(files["main.toml"]), Files: map[string][]byte{}}
	for name, text := range files {
		source.Files[name] = []byte(text)
	}
	return source.Load(options)
}

func TestIncludesMergeInOrderBeneathTheFileAndAboveItTheFlag(t *testing.T) {
	s, err := loadFiles(map[string]string{
		"main.toml": `include = ["parts/fleet.toml", "parts/load.toml", "preset:typical"]
			autoscale.max = 30
			failure.cut = "unset"
			event.deploy = { at = "1h", upgrade = "1h" }`,
		"parts/fleet.toml": "# Dropped: a thing,\n#   and more.\n" + base,
		"parts/load.toml":  "include = ['fleet.toml']\nduration = '2h'\ndemand.trace = 'load.csv'\nscale_set.web.autoscale.max = 25",
		"parts/load.csv":   "2024-01-01 00:00,7\n2024-01-01 01:00,8",
		"top.toml":         "scale_set.web.serves = 5",
	}, Options{Include: []string{"top.toml"}, Set: []string{"autoscale.min=3"}})
	if err != nil {
		t.Fatal(err)
	}
	v := s.Variants[0]
	c := v.Sets[0].Configs[0]
	same(t, []any{2 * engine.Hour, []float64{7, 8}, 3, 30, 5.0}, []any{v.Duration, v.Services[0].Demand.Trace.Values, c.Autoscale[0].Min, c.Autoscale[0].Max, c.Serves})
	same(t, []any{"typical-outage", 2, "deploy"}, []any{v.Failures[0].Name, len(v.Failures), v.Events[2].Name})
	same(t, []string{"Dropped: a thing, and more."}, s.Caveats)
}

func TestAMistakeInAnIncludeNamesItsFileAndLine(t *testing.T) {
	for included, want := range map[string]string{
		"\ninclude = ['main.toml']":  "a.toml:2:12: error: the includes go in a circle: main.toml includes a.toml includes main.toml",
		"\ninclude = ['gone.toml']":  "a.toml:2:12: error: cannot include gone.toml",
		"include = 'preset:tipycal'": `a.toml:1:1: error: there is no preset "tipycal"`,
		base + "lasts = 'soon'":      `a.toml:30:1: error: "soon" is not a time`,
		"[zone":                      "a.toml:1:",
	} {
		if _, err := loadFiles(map[string]string{"main.toml": "include = ['a.toml']", "a.toml": included}, Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNothingPassesOnAPlaceholderUntilABaseReplacesIt(t *testing.T) {
	text := strings.Replace(base, "weekend =", "placeholder = true\nweekend =", 1) + "[expect]\nfailed = '< 9'"
	for set, want := range map[string][]any{"demand.noise=1%": {true, 0.5}, "demand.level=9": {false, 1.0}} {
		v := mustLoad(t, text, Options{Set: []string{set}}).Variants[0]
		same(t, want, []any{v.Expect[0].Doubt != "", v.Services[0].Demand.Weekend})
	}
}

func TestTimesMultipliesTwoTracesWhereBothHaveValues(t *testing.T) {
	files := map[string]string{
		"main.toml": base, "cpu.csv": "t,CPU %\n2024-01-01 00:00,50\n2024-01-01 01:00,80\n2024-01-01 02:00,10",
		"count.csv": "2024-01-01 00:30,2\n2024-01-01 01:30,3",
	}
	set := []string{"duration=2h", "demand={trace='cpu.csv',times='count.csv',scale=4}"}
	s, err := loadFiles(files, Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	demand := s.Variants[0].Services[0].Demand
	same(t, []any{[]float64{100, 160, 240, 30}, 4.0, "00:30"}, []any{demand.Trace.Values, demand.Scale, s.Variants[0].Start.Format("15:04")})
	if _, err := loadFiles(files, Options{Set: append(set, "demand.level=1")}); err != nil {
		t.Errorf("a new base keeps the keys of the old: %v", err)
	}
	if _, err := loadFiles(files, Options{Set: []string{"demand.trace=cpu.csv"}}); !strings.Contains(fmt.Sprint(err), "add times") {
		t.Errorf("mean CPU is taken as demand: %v", err)
	}
}

func TestServicesAreCheckedAgainstTheirSets(t *testing.T) {
	for set, want := range map[string]string{
		"service.jobs.demand=5":           "no scale set serves jobs",
		"service=jobs":                    `there is no service "jobs"`,
		"service.default.demand=5":        "[demand] is the service called default",
		"expect.jobs.demand_served=>= 9%": `there is no service "jobs"`,
		"expect.default.cost=< 9":         `unknown key "cost"`,
		"event.launch={scale_to='unset',update={service='default'}}": "an update cannot change service",
	} {
		if _, err := load(base, Options{Set: []string{set}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}
