package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// A line is one quantity, with a cell for each variant of a table.
type line struct {
	label string
	cells []Cell
}

// tabulate lays lines out with a column for each variant, or, if there are
// many, a row. It returns nil if there is nothing to show.
func tabulate(v *view, title string, variants []*study.Variant, lines []line) *Table {
	if len(lines) == 0 || len(variants) == 0 {
		return nil
	}
	t := &Table{Title: title, Head: []string{""}}
	if !v.wide() {
		for _, variant := range variants {
			t.Head = append(t.Head, variant.Name)
		}
		for _, l := range lines {
			t.Rows = append(t.Rows, append([]Cell{{Text: l.label}}, l.cells...))
		}
		return t
	}
	for _, l := range lines {
		t.Head = append(t.Head, l.label)
	}
	for i, variant := range variants {
		row := []Cell{{Text: phrase.Label(v.Scenario, variant)}}
		for _, l := range lines {
			row = append(row, l.cells[i])
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

var absent = Cell{Text: "-"}

const roughMark = "~"

func estimate(text string, style phrase.Style, i study.Interval) Cell {
	if i.RunsNeeded > 0 {
		text = roughMark + text
	}
	return Cell{Text: text, Bounds: style.Bounds(i)}
}

// joined puts sentences together, of which any may be empty.
func joined(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func roughNote(runsNeeded int) string {
	if runsNeeded == 0 {
		return ""
	}
	return fmt.Sprintf("%s is rough: about %s would settle it.", roughMark, phrase.Count(runsNeeded, "run"))
}

// flawlessNote stands in for the intervals of all flawless figures.
func flawlessNote(v *view) string {
	return fmt.Sprintf("A bare 100%% or 0 means that no run showed a loss. Up to %s of runs still could.", phrase.Percent(min(1, metric.UnseenRuns/float64(v.Runs))))
}

func resultsTable(v *view) *Table {
	var lines []line
	runsNeeded, flawless := 0, ""
	for _, id := range v.metrics() {
		l, style := line{label: metric.Table[id].Label}, phrase.StyleOver(id, v.shown...)
		for _, variant := range v.shown {
			c := absent
			if s, ok := variant.Metric(id); ok {
				if phrase.IsFlawless(id, s.Interval) {
					flawless = flawlessNote(v)
				}
				s.Interval = phrase.Shown(id, s.Interval)
				// One value close to 100%, or to 0, should not force its digits on all the others.
				own := style
				if style.Unit == metric.Share || s.Mean >= 10 {
					own.Decimals = min(style.Decimals, phrase.StyleFor(id, s.Interval).Decimals)
				}
				c, runsNeeded = estimate(own.Value(s.Mean), own, s.Interval), max(runsNeeded, s.RunsNeeded)
			}
			l.cells = append(l.cells, c)
		}
		lines = append(lines, l)
	}
	t := tabulate(v, "Results", v.shown, lines)
	if t == nil {
		return nil
	}
	t.Note = joined(phrase.LabelNote(v.Scenario), flawless, roughNote(runsNeeded))
	if left := len(v.Variants) - len(v.shown); left > 0 {
		t.Note = joined(t.Note, fmt.Sprintf("Not shown: %s, which --format json has.", phrase.Count(left, "more variant")))
	}
	return t
}

// servicesTable gives the demand served of each, if there are several.
func servicesTable(v *view) *Table {
	const id = metric.DemandServed
	var lines []line
	for _, name := range v.ServiceNames() {
		l := line{label: name}
		for _, variant := range v.shown {
			c := absent
			if service := variant.Services[name]; service != nil {
				shown := phrase.Shown(id, service.Metrics[id.String()].Interval)
				c = estimate(phrase.StyleFor(id, shown).Value(shown.Mean), phrase.StyleFor(id, shown), shown)
			}
			l.cells = append(l.cells, c)
		}
		lines = append(lines, l)
	}
	if len(lines) < 2 {
		return nil
	}
	t := tabulate(v, "Demand served, by service", v.shown, lines)
	t.Note = "Elsewhere, each figure of demand is that of a run's worst service."
	return t
}

func differencesTable(v *view) *Table {
	if len(v.Comparisons) == 0 || v.question == study.WhichPass {
		return nil
	}
	baselines := map[string]bool{}
	for _, c := range v.Comparisons {
		baselines[c.Baseline] = true
	}
	others := slices.DeleteFunc(slices.Clone(v.shown), func(x *study.Variant) bool { return baselines[x.Name] })
	ids := v.measured(slices.Concat(headline, v.contrasted(), []metric.ID{metric.Cost})...)
	if v.wide() {
		ids = v.metrics()
	}
	var lines []line
	runsNeeded := 0
	for _, id := range ids {
		l := line{label: metric.Table[id].Label}
		for _, variant := range others {
			c := v.comparison(variant, id)
			l.cells = append(l.cells, differenceCell(c, id))
			if c != nil {
				runsNeeded = max(runsNeeded, c.Difference.RunsNeeded)
			}
		}
		lines = append(lines, l)
	}
	title := "Against " + phrase.Label(v.Scenario, v.Variants[0]) + ", run by run"
	if len(baselines) > 1 {
		title = "Against the baseline of each combination"
	}
	t := tabulate(v, title, others, lines)
	if t != nil {
		t.Note = roughNote(runsNeeded)
	}
	return t
}

func differenceCell(c *study.Comparison, id metric.ID) Cell {
	if c == nil {
		return absent
	}
	shown := Cell{}
	if style := phrase.StyleFor(id, c.Difference); c.Verdict != study.Same {
		shown = estimate(style.Change(c.Difference.Mean), style, c.Difference)
	}
	shown.Verdict = c.Verdict
	return shown
}

func expectationsTable(v *view) *Table {
	var lines []line
	var reasons []string
	runsNeeded := 0
	for i, variant := range v.shown {
		for _, e := range variant.Expectations {
			label := e.Subject() + " " + e.Bound
			at := slices.IndexFunc(lines, func(l line) bool { return l.label == label })
			if at < 0 {
				at = len(lines)
				lines = append(lines, line{label, slices.Repeat([]Cell{absent}, len(v.shown))}, line{"runs missing " + e.Subject(), slices.Repeat([]Cell{absent}, len(v.shown))})
			}
			lines[at].cells[i], lines[at+1].cells[i] = expectationCells(&e)
			if e.Found != nil {
				runsNeeded = max(runsNeeded, e.Found.RunsNeeded)
			}
			if reason := reasonFor(v, &e, variant); reason != "" && !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	lines = slices.DeleteFunc(lines, func(l line) bool {
		return !slices.ContainsFunc(l.cells, func(c Cell) bool { return c != absent })
	})
	t := tabulate(v, "Expectations", v.shown, lines)
	if t != nil {
		t.Note = joined(append(reasons, roughNote(runsNeeded))...)
	}
	return t
}

// expectationCells returns what was found, and the share of runs that miss the bound if runs can differ.
func expectationCells(e *study.Expectation) (found, missed Cell) {
	found, missed = Cell{Text: "not measured"}, absent
	if id, _ := metric.Named(e.Metric); e.Found != nil {
		shown := phrase.Shown(id, *e.Found)
		style := phrase.StyleFor(id, shown, study.Interval{Mean: e.Limit})
		found = estimate(style.Value(shown.Mean), style, shown)
	}
	if m := e.Missed; m != nil && m.Low != m.High {
		shown := phrase.Shown(anyShare, *m)
		style := phrase.StyleFor(anyShare, shown)
		missed = estimate(style.Value(shown.Mean), style, shown)
	}
	found.Verdict = e.Verdict
	return found, missed
}

// anyShare stands for a share that is better low, and is not itself a metric.
const anyShare = metric.LargestZoneShare

func reasonFor(v *view, e *study.Expectation, x *study.Variant) string {
	switch {
	case e.Reason == "":
		return ""
	case e.Verdict == study.Pass:
		return v.in(x, fmt.Sprintf("%s passes because %s.", e.Subject(), e.Reason))
	}
	return fmt.Sprintf("Unresolved for %s: %s.", e.Subject(), e.Reason)
}

func failuresTable(v *view) *Table {
	if v.question != study.HowDoTheyFare {
		return nil
	}
	var lines []line
	for _, reason := range phrase.Failures {
		l, seen := line{label: reason.Label}, false
		for _, variant := range v.shown {
			n := variant.FailedByReason[reason.Name]
			l.cells, seen = append(l.cells, Cell{Text: phrase.Number(n)}), seen || n > 0
		}
		if seen {
			lines = append(lines, l)
		}
	}
	return tabulate(v, "Why instances failed, per run", v.shown, lines)
}

func assumptionsTable(v *view) *Table {
	t := &Table{Title: "Assumptions", Head: []string{"", "Assumed", "Checked", "What it decides"}}
	for _, a := range v.Assumptions {
		checked := Cell{Verdict: study.Verdict(a.Status), Text: "with " + a.FlippedTo + ":"}
		switch a.Status {
		case study.Unreachable:
			checked = Cell{Text: "plays no part here"}
		case study.Varied:
			checked = Cell{Text: "the variants differ in it"}
		case study.Unchecked:
			checked = Cell{Text: "no"}
		default:
		}
		t.Rows = append(t.Rows, []Cell{{Text: a.Key}, {Text: a.Value}, checked, {Text: a.Meaning}})
	}
	return t
}
