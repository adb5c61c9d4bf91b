package report

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/report/internal/chart"
	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/stress"
	"github.com/zonesim/zonesim/sim/study"
)

func stressed(t *testing.T, text string, set ...string) *study.Results {
	t.Helper()
	s, err := scenarios.Source{Path: "s.toml", Text: []byte(text)}.Load(scenarios.Options{Runs: 20, Set: set})
	if err != nil {
		t.Fatal(err)
	}
	r, err := stress.Run(t.Context(), stress.Options{Options: study.Options{KeepRuns: true, Timelines: true}, Tolerance: study.DefaultTolerance}, s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// said returns all that the terminal shows, on one line.
func said(t *testing.T, r *study.Results, d Display) string {
	t.Helper()
	var text strings.Builder
	if err := Text(&text, r, d); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func checkSays(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%.3000s", want, text)
		}
	}
}

func TestAnEditedSummaryIsKept(t *testing.T) {
	r := results(t, scenarios.Options{}, shop)
	dir := written(t, r)
	rewrite := func() (kept string) {
		folder, err := OpenFolder(dir)
		if err == nil {
			err = folder.Write(t.Context(), r)
		}
		if err != nil {
			t.Fatal(err)
		}
		return folder.Kept
	}
	if kept := rewrite(); kept != "" {
		t.Errorf("an unedited summary is kept as %s", kept)
	}
	ours := contentOf(t, dir, "summary.md")
	edits := [][]byte{append(slices.Clone(ours), "My notes."...), bytes.Replace(ours, []byte("Cost"), []byte("Price"), 1)}
	var kept []string
	for _, edited := range edits {
		if err := os.WriteFile(filepath.Join(dir, "summary.md"), edited, 0o666); err != nil {
			t.Fatal(err)
		}
		kept = append(kept, rewrite())
	}
	for i, path := range kept {
		if !bytes.Equal(contentOf(t, path), edits[i]) || !bytes.Equal(contentOf(t, dir, "summary.md"), ours) {
			t.Errorf("edit %d is lost, or the summary is stale", i)
		}
	}
}

func TestEachPictureFitsASlideAndThePageItsLimit(t *testing.T) {
	dir := written(t, results(t, scenarios.Options{Runs: 4, Sweep: []string{"autoscale.min=60,70,80,90"}}, example("shortage")))
	pictures, _ := filepath.Glob(filepath.Join(dir, "charts", "*.png"))
	for _, path := range pictures {
		if size, err := png.DecodeConfig(bytes.NewReader(contentOf(t, path))); err != nil || size.Width != 1920 || size.Height > 1080 {
			t.Errorf("%s is %d by %d: %v", filepath.Base(path), size.Width, size.Height, err)
		}
	}
	if size := len(contentOf(t, dir, "index.html")); size > 3_000_000 || len(pictures) < 8 {
		t.Errorf("the page has %d bytes, for %d pictures", size, len(pictures))
	}
}

func TestChartsThatThePageHasNoRoomForAreLinked(t *testing.T) {
	drawn := []byte("<!-- mark --><svg></svg>")
	section := &pageSection{}
	section.place([]*picture{{Figure: &chart.Figure{}, svg: drawn, phone: drawn}, {Figure: &chart.Figure{}, file: "second", svg: drawn, phone: drawn}}, 3*len(drawn))
	if section.Lead.Wide != "<svg></svg>" || section.Appendix[0].Wide != "" || section.Appendix[0].File != "second" {
		t.Errorf("got %+v and %+v", section.Lead, section.Appendix[0])
	}
}

func TestAStressIsSavedWithItsDrills(t *testing.T) {
	r := stressed(t, shop)
	dir := written(t, r)
	opened, err := Open(bytes.NewReader(contentOf(t, dir, "results.json")), "")
	if err != nil {
		t.Fatal(err)
	}
	again := written(t, opened)
	for _, file := range []string{"index.html", "runs.csv", "summary.md"} {
		if !bytes.Equal(contentOf(t, dir, file), contentOf(t, again, file)) {
			t.Errorf("%s differs", file)
		}
	}
	checkSays(t, string(contentOf(t, dir, "runs.csv")), ",drill,", ",zone-lost,")
	for _, d := range r.Scenarios[0].Drills {
		contentOf(t, dir, "charts", "drill-"+d.Name+".svg")
	}
}

func TestWeightsAreSaved(t *testing.T) {
	r := results(t, scenarios.Options{Runs: 10}, shop+`failure.cut = { kind = "zone-outage", zone = 1, mtbf = "9y", lasts = "2h" }`)
	opened, err := Open(bytes.NewReader(contentOf(t, written(t, r), "results.json")), "")
	if want := r.Scenarios[0].Variants[0].Weights; err != nil || len(want) != 10 || !slices.Equal(opened.Scenarios[0].Variants[0].Weights, want) {
		t.Errorf("the weights %v are not kept: %v", want, err)
	}
}

func TestTheCommandRepeatsEveryFlag(t *testing.T) {
	r := results(t, scenarios.Options{Compare: true, Runs: 3, Seed: new(int64(7)), Set: []string{"name=a b"}, Variants: []string{"strict"}}, shop)
	const want = "zonesim compare s.toml --set 'name=a b' --seed 7 --variant strict --runs 3 --check-assumptions=false --out report"
	if o := outline.New(shareable(r), 1); o.Command != want || !slices.Equal(o.Needs, []string{"s.toml"}) {
		t.Errorf("got %s, with %q", o.Command, o.Needs)
	}
}
