package report

import (
	"bytes"
	"encoding/csv"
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

// hostile has markup, formulas, paths and control characters wherever a name can go.
const hostile = `
name = "=1+1 <script>alert(1)</script> | [a](b) \u001b[31m"
description = "# <img src=x onerror=alert(1)> @everyone"
duration = "6h"
runs = 20
zone = { "</text>&" = { capacity = { level = 5, noise = 0.5 } }, "../2" = {} }
demand = 900
scale_set."<b>" = { zones = ["</text>&", "../2"], instances = 12, serves = 100, rebalance = true }
[variant."@SUM(A1) ../../up \u0007"]
[variant."` + "`tick`" + ` **a name that is far too long to fit in any column of a table, and has no end in sight at all**"]
balance = "strict"
`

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
		"index.html":   {"<script", "<img", "<b>", "\x1b", os.TempDir()},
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
	if err := Text(&text, r, false); err != nil || strings.ContainsAny(text.String(), "\x1b\a") {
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

func TestAWinIsNeverNamedWithoutItsLoss(t *testing.T) {
	const starved = `duration = "1h"
zone = { 1 = {}, 2 = {}, 3 = { capacity = 2 } }
scale_set.web = { zones = "auto", instances = 30, price_per_hour = 1 }`
	answer := newView(results(t, scenarios.Options{Compare: true}, starved).Scenarios[0], 0).answer()
	if want := "strict lowers the largest zone's share from 46.7% to 37.5% and cost from 30 to 8 but lowers allocation success from 100% to 26.7%"; !strings.Contains(answer, want) {
		t.Errorf("got %q", answer)
	}
}

func TestAComparisonThatNothingConstrainedSaysSo(t *testing.T) {
	for text, want := range map[string]bool{example("flapping"): true, example("shortage"): false} {
		if got := newView(results(t, scenarios.Options{Compare: true, Runs: 5}, text).Scenarios[0], 0).unconstrained(); (got != "") != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestResultsOfFormatOneOpen(t *testing.T) {
	r, err := Open(bytes.NewReader(contentOf(t, "testdata", "format-1.json")), "")
	if err != nil {
		t.Fatal(err)
	}
	if got := contentOf(t, written(t, r), "results.json"); !bytes.Equal(got, contentOf(t, "testdata", "format-1.json")) {
		t.Error("saving them again lost or changed something")
	}
}

func TestDamagedResultsAreRefused(t *testing.T) {
	saved := string(contentOf(t, "testdata", "format-1.json"))
	for damaged, want := range map[string]string{
		saved[:len(saved)/2]: "cut short",
		strings.Replace(saved, `"format":1`, `"format":2`, 1):   "upgrade zonesim",
		strings.Replace(saved, `"source":`, `"sauce":`, 1):      "incomplete",
		strings.Replace(saved, `"failed":[`, `"failed":[1,`, 1): "a value for each run",
	} {
		if _, err := Open(strings.NewReader(damaged), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
