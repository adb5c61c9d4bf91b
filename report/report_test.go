package report

import (
	"bytes"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

//go:embed testdata/hostile.toml
var hostile string

func results(t *testing.T, options scenarios.Options, texts ...string) *study.Results {
	t.Helper()
	var all []*scenarios.Scenario
	for _, text := range texts {
		s, err := scenarios.Source{Path: filepath.Join(t.TempDir(), "s.toml"), Text: []byte(text)}.Load(options)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	r, err := study.Run(t.Context(), study.Options{KeepRuns: true, Timelines: true}, all...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func example(name string) string {
	text, _ := scenarios.ExampleText(name) // a wrong name fails to load
	return string(text)
}

func written(t *testing.T, r *study.Results) (dir string) {
	t.Helper()
	dir = t.TempDir()
	folder, err := OpenFolder(dir)
	if err == nil {
		err = folder.Write(t.Context(), r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func contentOf(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestNamesStayText(t *testing.T) {
	r := results(t, scenarios.Options{}, hostile)
	dir := written(t, r)
	for file, forbidden := range map[string][]string{
		"index.html":   {"<script>alert", "<img", "<b>", "\x1b", os.TempDir()},
		"summary.md":   {"<script", "<img", " | [a]", "\n# ", " @everyone", " **a name that is far too long to fit in any column of a table, and has no end in sight at all** |", "\x1b"},
		"results.json": {os.TempDir()},
	} {
		for _, text := range forbidden {
			if bytes.Contains(contentOf(t, dir, file), []byte(text)) {
				t.Errorf("%s contains %q", file, text)
			}
		}
	}
	rows, err := csv.NewReader(bytes.NewReader(contentOf(t, dir, "runs.csv"))).ReadAll()
	if err != nil || len(rows) != 41 || !strings.HasPrefix(rows[1][0], "'=") || !strings.HasPrefix(rows[1][1], "'@") {
		t.Errorf("runs.csv: %v, %q", err, rows[1])
	}
	var text strings.Builder
	if err := Text(&text, r, Display{Details: true}); err != nil || strings.ContainsAny(text.String(), "\x1b\a") {
		t.Errorf("the text can steer a terminal: %v", err)
	}
}

func TestChartsAreValidWhateverTheNames(t *testing.T) {
	for _, sweep := range [][]string{nil, {"instances=8,12"}, {"instances=8,12", "scale_in=oldest,newest"}} {
		dir := written(t, results(t, scenarios.Options{Sweep: sweep, Set: []string{"expect.demand_served=>= 50%"}}, hostile))
		charts, _ := filepath.Glob(filepath.Join(dir, "charts", "*.svg"))
		if len(charts) < 8 {
			t.Errorf("only these charts: %v", charts)
		}
		for _, path := range charts {
			svg := contentOf(t, path)
			var err error
			for decoder := xml.NewDecoder(bytes.NewReader(svg)); err == nil; {
				_, err = decoder.Token()
			}
			if !errors.Is(err, io.EOF) || bytes.Contains(svg, []byte("NaN")) {
				t.Errorf("%s is not valid: %v", path, err)
			}
			if _, err := png.Decode(bytes.NewReader(contentOf(t, strings.TrimSuffix(path, "svg")+"png"))); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestResultsOfFormatOneOpen(t *testing.T) {
	r, err := Open(bytes.NewReader(contentOf(t, "testdata", "format-1.json")), "")
	if err != nil {
		t.Fatal(err)
	}
	var before, after any
	dir := written(t, r)
	if err := errors.Join(json.Unmarshal(contentOf(t, "testdata", "format-1.json"), &before), json.Unmarshal(contentOf(t, dir, "results.json"), &after)); err != nil {
		t.Fatal(err)
	}
	before.(map[string]any)["format"] = float64(study.Format)
	checkKept(t, "results", before, after)
	if summary := string(contentOf(t, dir, "summary.md")); !strings.Contains(summary, "No design meets") || !strings.Contains(summary, "run the study again") {
		t.Errorf("the summary is\n%s", summary)
	}
}

// checkKept reports what was in some JSON before, and is missing or changed after.
func checkKept(t *testing.T, path string, before, after any) {
	switch before := before.(type) {
	case map[string]any:
		members, _ := after.(map[string]any)
		for key, value := range before {
			kept := members[key]
			if services, _ := members["services"].([]any); kept == nil && len(services) == 1 {
				kept = services[0].(map[string]any)[key] // a timeline's demand is that of its only service
			}
			checkKept(t, path+"."+key, value, kept)
		}
	case []any:
		items, _ := after.([]any)
		if len(items) != len(before) {
			t.Fatalf("%s had %d items, and has %d", path, len(before), len(items))
		}
		for i, value := range before {
			checkKept(t, path, value, items[i])
		}
	default:
		if before != after {
			t.Errorf("%s was %v, and is %v", path, before, after)
		}
	}
}

func TestAReportHoldsNothingPrivate(t *testing.T) {
	const id = "0f8fad5b-d9cb-469f-a165-70867728950e"
	folder := filepath.Join(t.TempDir(), "secret team")
	for _, name := range []string{"a", "b"} {
		if err := errors.Join(os.MkdirAll(filepath.Join(folder, name), 0o777), os.WriteFile(filepath.Join(folder, name, "load.csv"), []byte("2024-01-01,5\n2024-01-02,6"), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	a, b := filepath.Join(folder, "a", "load.csv"), filepath.Join(folder, "b", "load.csv")
	r := results(t, scenarios.Options{Set: []string{"description=for " + id, "serves=1 # secret"}, Sweep: []string{"demand.trace=" + a + "," + b}}, `# secret
duration = "1d" # secret
zone.1.capacity.trace = '`+a+`'
scale_set.`+id+` = { zones = [1], instances = 9 }
failure.`+id+` = { kind = "stockout", zone = 1, at = "2d" }`)
	var printed bytes.Buffer
	if err := errors.Join(JSON(&printed, r), Markdown(&printed, r), CSV(&printed, r)); err != nil {
		t.Fatal(err)
	}
	dir := written(t, r)
	files, _ := filepath.Glob(filepath.Join(dir, "*.*"))
	charts, _ := filepath.Glob(filepath.Join(dir, "charts", "*.svg"))
	for _, path := range append(files, charts...) {
		printed.WriteString(filepath.Base(path))
		printed.Write(contentOf(t, path))
	}
	for _, private := range []string{"secret", id[:13], filepath.Dir(folder)} {
		if before, _, found := strings.Cut(printed.String(), private); found {
			t.Errorf("%q follows %q", private, before[max(0, len(before)-80):])
		}
	}
	if _, err := Open(bytes.NewReader(contentOf(t, dir, "results.json")), ""); err != nil || !strings.Contains(printed.String(), "demand.trace=folder-2/load.csv") {
		t.Errorf("the two traces cannot be told apart: %v", err)
	}
}

func TestAWarningReachesEveryFormat(t *testing.T) {
	r := results(t, scenarios.Options{Set: []string{`event=[{name="sale",at="9d",scale_to=1}]`}}, example("placement"))
	dir := written(t, r)
	var text, printed bytes.Buffer
	if err := errors.Join(Text(&text, r, Display{Details: true}), JSON(&printed, r)); err != nil {
		t.Fatal(err)
	}
	for i, output := range [][]byte{text.Bytes(), printed.Bytes(), contentOf(t, dir, "index.html"), contentOf(t, dir, "summary.md"), contentOf(t, dir, "runs.csv"), contentOf(t, dir, "results.json")} {
		if !bytes.Contains(output, []byte("the event sale never happens")) {
			t.Errorf("output %d lacks it", i)
		}
	}
}

func TestDamagedResultsAreRefused(t *testing.T) {
	saved := string(contentOf(t, "testdata", "format-1.json"))
	for damaged, want := range map[string]string{
		saved[:len(saved)/2]: "cut short",
		strings.Replace(saved, `"format":1`, `"format":3`, 1):   "upgrade zonesim",
		strings.Replace(saved, `"source":`, `"sauce":`, 1):      "incomplete",
		strings.Replace(saved, `"failed":[`, `"failed":[1,`, 1): "a value for each run",
	} {
		if _, err := Open(strings.NewReader(damaged), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
