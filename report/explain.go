package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/phrase"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// A logLine is one line of an explanation.
type logLine struct {
	At   engine.Seconds `json:"at"`
	Set  string         `json:"scale_set,omitempty"`
	Kind string         `json:"kind"`
	Text string         `json:"text"`
	// Fleet is the set's count in each zone afterwards, and then its regional VMs.
	Fleet []int `json:"fleet,omitempty"`
	// Asked, Placed and Missing are the arithmetic of a scale-out.
	Asked   int            `json:"asked,omitempty"`
	Placed  []int          `json:"placed,omitempty"`
	Missing map[string]int `json:"missing,omitempty"`
	// Repeats is how often the Lines before this one came again, up to Until.
	Repeats int            `json:"repeats,omitempty"`
	Lines   int            `json:"lines,omitempty"`
	Until   engine.Seconds `json:"until,omitempty"`

	// gist is the same for lines that differ only in a reading.
	gist string
}

// ExplainText writes one run as a log. Unless wrapped, each entry is one line, which suits grep.
func ExplainText(w io.Writer, e *study.Explanation, colour, wrapped bool) error {
	t, v := &terminal{colour: colour}, e.Variant
	t.paragraph("", fmt.Sprintf("%s: run %d of %s, seed %d", e.Scenario, e.Run, v.Name, e.Seed), color.Bold)
	t.paragraph("", fmt.Sprintf("Time 0 is %s. Counts are for zones %s, and → shows the set afterwards.",
		v.Start.Format("Monday 2006-01-02 15:04 MST"), strings.Join(v.ZoneNames(v.AllZones()), "/")), color.Faint)
	if weight := e.Result.Weight; weight != 1 {
		t.paragraph("", fmt.Sprintf("Rare failures are forced into runs with even numbers. To undo that, this run has the weight %s.", phrase.Number(weight)), color.Faint)
	}
	t.WriteString("\n")
	days := len(fmt.Sprint(int(v.Duration / engine.Day)))
	for _, line := range logOf(e) {
		text := line.Text
		if len(v.Sets) > 1 && line.Set != "" {
			text = line.Set + ": " + text
		}
		if line.Fleet != nil {
			text += " → " + fleetText(line.Fleet)
		}
		var tone []color.Attribute
		if line.Missing != nil || line.Kind == "failure" {
			tone = append(tone, color.FgRed)
		}
		if clock := fmt.Sprintf("%*s  ", days+10, clockText(line.At)); wrapped {
			t.paragraph(clock, text, tone...)
		} else {
			t.WriteString(clock + t.paint(scenarios.Printable(text), tone...) + "\n")
		}
	}
	var figures []string
	measured := measuredIn(e)
	for _, id := range []metric.ID{metric.Requested, metric.Failed, metric.DemandServed, metric.HoursOverloaded, metric.LargestZoneShare, metric.SkewMean} {
		if value, ok := measured[id.String()]; ok {
			figures = append(figures, phrase.Metric(id)+" "+phrase.Figure(id, value))
		}
	}
	t.WriteString("\n")
	t.paragraph("", "In this run: "+strings.Join(figures, ", ")+".", color.Bold)
	return t.flush(w)
}

// ExplainJSON writes the same log for scripts.
func ExplainJSON(w io.Writer, e *study.Explanation) error {
	return writeJSON(w, struct {
		Format   int                `json:"format"`
		Scenario string             `json:"scenario"`
		Variant  string             `json:"variant"`
		Seed     int64              `json:"seed"`
		Run      int                `json:"run"`
		Weight   float64            `json:"weight"`
		Warnings []string           `json:"warnings"`
		Zones    []string           `json:"zones"`
		Log      []logLine          `json:"log"`
		Metrics  map[string]float64 `json:"metrics"`
	}{listingFormat, e.Scenario, e.Variant.Name, e.Seed, e.Run, e.Result.Weight, e.Warnings, e.Variant.ZoneNames(e.Variant.AllZones()), logOf(e), measuredIn(e)})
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

func clockText(t engine.Seconds) string {
	return fmt.Sprintf("%dd %02d:%02d:%02d", t/engine.Day, t%engine.Day/engine.Hour, t%engine.Hour/engine.Minute, t%engine.Minute)
}

func countsText(counts []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(counts), "[]"), " ", "/")
}

// fleetText writes zone counts that are followed by the regional VMs.
func fleetText(fleet []int) string {
	zones := len(fleet) - 1
	if fleet[zones] == 0 {
		return countsText(fleet[:zones])
	}
	return fmt.Sprintf("%s and %d regional", countsText(fleet[:zones]), fleet[zones])
}

// logOf words each entry, joins a decision of autoscale to its operation, and folds repeats.
func logOf(e *study.Explanation) []logLine {
	lines := []logLine{}
	n := narrator{e.Variant}
	for i := 0; i < len(e.Log); i++ {
		line := n.line(e.Log[i])
		if d, ok := e.Log[i].What.(sim.Decided); ok && i+1 < len(e.Log) && !d.Deferred && d.Action.To != d.Held {
			if next := n.line(e.Log[i+1]); next.Kind == "scale-out" || next.Kind == "scale-in" {
				_, operation, _ := strings.Cut(next.Text, ": ")
				next.Text, next.gist = line.Text+": "+operation, line.gist+next.gist
				line, i = next, i+1
			}
		}
		lines = append(lines, line)
	}
	return fold(lines)
}

// fold replaces all but the first of three or more turns of a short cycle of lines by one line.
func fold(lines []logLine) []logLine {
	const longestCycle = 4
	folded := lines[:0:0]
	for len(lines) > 0 {
		cycle, turns := 1, 1
		for length := 1; length <= longestCycle && turns == 1; length++ {
			same := length
			for same < len(lines) && lines[same].gist == lines[same-length].gist {
				same++
			}
			if same/length >= 3 {
				cycle, turns = length, same/length
			}
		}
		folded = append(folded, lines[:cycle]...)
		if turns > 1 {
			folded = append(folded, repeatOf(lines[cycle:cycle*turns], cycle))
		}
		lines = lines[cycle*turns:]
	}
	return folded
}

func repeatOf(rest []logLine, cycle int) logLine {
	line := logLine{At: rest[0].At, Kind: "repeat", Repeats: len(rest) / cycle, Lines: cycle, Until: rest[len(rest)-1].At}
	what := "the same"
	if cycle > 1 {
		what = fmt.Sprintf("the last %d lines", cycle)
	}
	line.Text = fmt.Sprintf("… and %s %s more, until %s", what, phrase.Count(line.Repeats, "time"), clockText(line.Until))
	for _, repeated := range rest {
		if repeated.Fleet != nil {
			line.Set, line.Fleet = repeated.Set, repeated.Fleet
		}
	}
	return line
}
