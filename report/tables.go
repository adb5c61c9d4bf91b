package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// A line is one quantity, with a cell for each variant of a table.
type line struct {
	label string
	cells []cell
}

// tabulate lays lines out with a column for each variant, or, if there are
// many, a row. It returns nil if there is nothing to show.
func (v *view) tabulate(title string, variants []*study.Variant, lines []line) *table {
	if len(lines) == 0 || len(variants) == 0 {
		return nil
	}
	t := &table{Title: title, Head: []string{""}}
	if !v.wide() {
		for _, variant := range variants {
			t.Head = append(t.Head, variant.Name)
		}
		for _, l := range lines {
			t.Rows = append(t.Rows, append([]cell{{Text: l.label}}, l.cells...))
		}
		return t
	}
	for _, l := range lines {
		t.Head = append(t.Head, l.label)
	}
	for i, variant := range variants {
		row := []cell{{Text: phrase.Label(v.Scenario, variant)}}
		for _, l := range lines {
			row = append(row, l.cells[i])
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

var absent = cell{Text: "-"}

const roughMark = "~"

func estimate(text string, style phrase.Style, i study.Interval) cell {
	if i.RunsNeeded > 0 {
		text = roughMark + text
	}
	return cell{Text: text, Bounds: style.Bounds(i)}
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
func (v *view) flawlessNote() string {
	return fmt.Sprintf("A bare 100%% or 0 means that no run showed a loss. Up to %s of runs still could.", percentText(min(1, metric.UnseenRuns/float64(v.Runs))))
}

func (v *view) results() *table {
	var lines []line
	runsNeeded, flawless := 0, ""
	for _, id := range v.metrics() {
		l, style := line{label: metric.Table[id].Label}, phrase.StyleOver(id, v.shown...)
		for _, variant := range v.shown {
			c := absent
			if s, ok := variant.Metric(id); ok {
				if phrase.IsFlawless(id, s.Interval) {
					flawless = v.flawlessNote()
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
	t := v.tabulate("Results", v.shown, lines)
	if t == nil {
		return nil
	}
	t.Note = joined(phrase.LabelNote(v.Scenario), flawless, roughNote(runsNeeded))
	if left := len(v.Variants) - len(v.shown); left > 0 {
		t.Note = joined(t.Note, fmt.Sprintf("Not shown: %s, which --format json has.", phrase.Count(left, "more variant")))
	}
	return t
}

func (v *view) differences() *table {
	if len(v.Comparisons) == 0 || v.Sweep != nil && v.hasExpectations() {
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
			if l.cells = append(l.cells, differenceCell(c, id)); c != nil {
				runsNeeded = max(runsNeeded, c.Difference.RunsNeeded)
			}
		}
		lines = append(lines, l)
	}
	title := "Against " + phrase.Label(v.Scenario, v.Variants[0]) + ", run by run"
	if len(baselines) > 1 {
		title = "Against the baseline of each combination"
	}
	t := v.tabulate(title, others, lines)
	if t != nil {
		t.Note = roughNote(runsNeeded)
	}
	return t
}

func differenceCell(c *study.Comparison, id metric.ID) cell {
	if c == nil {
		return absent
	}
	shown := cell{}
	if style := phrase.StyleFor(id, c.Difference); c.Verdict != study.Same {
		shown = estimate(style.Change(c.Difference.Mean), style, c.Difference)
	}
	shown.Verdict = c.Verdict
	return shown
}

func (v *view) expectations() *table {
	var lines []line
	var reasons []string
	runsNeeded := 0
	for i, variant := range v.shown {
		for _, e := range variant.Expectations {
			label := e.Metric + " " + e.Bound
			at := slices.IndexFunc(lines, func(l line) bool { return l.label == label })
			if at < 0 {
				at = len(lines)
				lines = append(lines, line{label, slices.Repeat([]cell{absent}, len(v.shown))}, line{"runs that miss it", slices.Repeat([]cell{absent}, len(v.shown))})
			}
			lines[at].cells[i], lines[at+1].cells[i] = expectationCells(&e)
			if e.Found != nil {
				runsNeeded = max(runsNeeded, e.Found.RunsNeeded)
			}
			if reason := v.reasonFor(&e, variant); reason != "" && !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	lines = slices.DeleteFunc(lines, func(l line) bool {
		return !slices.ContainsFunc(l.cells, func(c cell) bool { return c != absent })
	})
	t := v.tabulate("Expectations", v.shown, lines)
	if t != nil {
		t.Note = joined(append(reasons, roughNote(runsNeeded))...)
	}
	return t
}

// expectationCells returns what was found, and the share of runs that miss the bound if runs can differ.
func expectationCells(e *study.Expectation) (found, missed cell) {
	found, missed = cell{Text: "not measured"}, absent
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

func (v *view) reasonFor(e *study.Expectation, x *study.Variant) string {
	switch {
	case e.Reason == "":
		return ""
	case e.Verdict == study.Pass:
		return v.in(x, fmt.Sprintf("%s passes because %s.", e.Metric, e.Reason))
	}
	return fmt.Sprintf("Unresolved for %s: %s.", e.Metric, e.Reason)
}

func (v *view) failures() *table {
	if v.Sweep != nil {
		return nil
	}
	var lines []line
	for _, reason := range phrase.Failures {
		l, seen := line{label: reason.Label}, false
		for _, variant := range v.shown {
			n := variant.FailedByReason[reason.Name]
			l.cells, seen = append(l.cells, cell{Text: phrase.Number(n)}), seen || n > 0
		}
		if seen {
			lines = append(lines, l)
		}
	}
	return v.tabulate("Why instances failed, per run", v.shown, lines)
}

func (v *view) assumptions() *table {
	t := &table{Title: "Assumptions", Head: []string{"", "Assumed", "Checked", "What it decides"}}
	for _, a := range v.Assumptions {
		checked := cell{Verdict: study.Verdict(a.Status), Text: "with " + a.FlippedTo + ":"}
		switch a.Status {
		case study.Unreachable:
			checked = cell{Text: "plays no part here"}
		case study.Varied:
			checked = cell{Text: "the variants differ in it"}
		case study.Unchecked:
			checked = cell{Text: "no"}
		default:
		}
		t.Rows = append(t.Rows, []cell{{Text: a.Key}, {Text: a.Value}, checked, {Text: a.Meaning}})
	}
	return t
}
