package report

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/narrate"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/report/internal/terminal"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// ExplainText writes one run as a log: all of a window, or with none, all but its calm stretches.
// Unless wrapped, each entry is one line, which suits grep.
func ExplainText(w io.Writer, e *study.Explanation, window *sim.Span, colour, wrapped bool) error {
	t, v, lines := &terminal.Writer{Colour: colour}, e.Variant, linesOf(e, window)
	if window == nil {
		lines = narrate.FoldCalm(e, lines)
	}
	t.Paragraph("", fmt.Sprintf("%s: run %d of %s, seed %d", e.Scenario, e.Run, v.Name, e.Seed), color.Bold)
	t.Paragraph("", fmt.Sprintf("Time 0 is %s. Counts are for zones %s, and → shows the set afterwards.",
		v.Start.Format("Monday 2006-01-02 15:04 MST"), strings.Join(v.ZoneNames(v.AllZones()), "/")), color.Faint)
	if weight := e.Result.Weight; weight != 1 {
		t.Paragraph("", fmt.Sprintf("Rare failures are forced into runs with even numbers. To undo that, this run has the weight %s.", phrase.Number(weight)), color.Faint)
	}
	if slices.ContainsFunc(lines, func(l narrate.LogLine) bool { return l.Kind == "calm" }) {
		t.Paragraph("", "Calm stretches are folded. --from and --to show one in full.", color.Faint)
	}
	t.WriteString("\n")
	days := len(fmt.Sprint(int(v.Duration / engine.Day)))
	for _, line := range lines {
		text := line.Text
		if len(v.Sets) > 1 && line.Set != "" {
			text = line.Set + ": " + text
		}
		if line.Fleet != nil {
			text += " → " + narrate.FleetText(line.Fleet)
		}
		var tone []color.Attribute
		if line.Missing != nil || line.Kind == "failure" || line.Kind == "shortfall" {
			tone = append(tone, color.FgRed)
		}
		if clock := fmt.Sprintf("%*s  ", days+10, narrate.ClockText(line.At)); wrapped {
			t.Paragraph(clock, text, tone...)
		} else {
			t.WriteString(clock + t.Paint(scenarios.Printable(text), tone...) + "\n")
		}
	}
	if len(lines) == 0 {
		t.Paragraph("", "Nothing is decided in that stretch.")
	}
	var figures []string
	measured := measuredIn(e)
	for _, id := range []metric.ID{metric.Requested, metric.Failed, metric.DemandServed, metric.HoursOverloaded, metric.LargestZoneShare, metric.SkewMean} {
		if value, ok := measured[id.String()]; ok {
			figures = append(figures, phrase.Metric(id)+" "+phrase.Figure(id, value))
		}
	}
	t.WriteString("\n")
	t.Paragraph("", "In this run: "+strings.Join(figures, ", ")+".", color.Bold)
	if services := servicesIn(e); len(services) > 1 {
		for _, name := range slices.Sorted(maps.Keys(services)) {
			served, hours := services[name][metric.DemandServed.String()], services[name][metric.HoursOverloaded.String()]
			t.Paragraph("  ", fmt.Sprintf("%s: demand served %s, overloaded for %s.", name, phrase.Figure(metric.DemandServed, served), phrase.Figure(metric.HoursOverloaded, hours)))
		}
	}
	return t.Flush(w)
}

func linesOf(e *study.Explanation, window *sim.Span) []narrate.LogLine {
	if window != nil {
		return narrate.LogOf(e, *window)
	}
	return narrate.LogOf(e, sim.Span{0, e.Variant.Duration})
}

// ExplainJSON writes the same log for scripts, with no calm stretch folded.
func ExplainJSON(w io.Writer, e *study.Explanation, window *sim.Span) error {
	return writeJSON(w, struct {
		Format   int                           `json:"format"`
		Scenario string                        `json:"scenario"`
		Variant  string                        `json:"variant"`
		Seed     int64                         `json:"seed"`
		Run      int                           `json:"run"`
		Weight   float64                       `json:"weight"`
		Warnings []string                      `json:"warnings"`
		Zones    []string                      `json:"zones"`
		Log      []narrate.LogLine             `json:"log"`
		Metrics  map[string]float64            `json:"metrics"`
		Services map[string]map[string]float64 `json:"services,omitempty"`
	}{listingFormat, e.Scenario, e.Variant.Name, e.Seed, e.Run, e.Result.Weight, e.Warnings, e.Variant.ZoneNames(e.Variant.AllZones()), linesOf(e, window), measuredIn(e), servicesIn(e)})
}

func servicesIn(e *study.Explanation) map[string]map[string]float64 {
	services := map[string]map[string]float64{}
	for i, values := range e.Result.Services {
		if math.IsNaN(values[0]) {
			continue
		}
		own := map[string]float64{}
		for k, id := range metric.OfDemand {
			own[id.String()] = values[k]
		}
		services[e.Variant.Services[i].Name] = own
	}
	return services
}

func measuredIn(e *study.Explanation) map[string]float64 {
	values := map[string]float64{}
	for id, value := range e.Result.Metrics {
		if value >= 0 { // and so not NaN
			values[metric.ID(id).String()] = value
		}
	}
	return values
}
