package outline

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// linesByExpectation returns a line for each that some variant has.
func linesByExpectation(v *view, cell func(*study.Expectation) Cell) (lines []line) {
	for i, variant := range v.shown {
		for _, e := range variant.Expectations {
			at := slices.IndexFunc(lines, func(l line) bool { return l.label == written(&e) })
			if at < 0 {
				at, lines = len(lines), append(lines, line{written(&e), slices.Repeat([]Cell{absent}, len(v.shown))})
			}
			lines[at].cells[i] = cell(&e)
		}
	}
	return lines
}

func written(e *study.Expectation) string { return phrase.Capital(phrase.Subject(e)) + " " + e.Bound }

// verdictLines gives what was found for each expectation, and explains the verdicts that the figures do not.
func verdictLines(v *view) (lines []line, reasons []string) {
	runsNeeded := 0
	for _, variant := range v.shown {
		for _, e := range variant.Expectations {
			if e.Found != nil {
				runsNeeded = max(runsNeeded, e.Found.RunsNeeded)
			}
			if reason := reasonFor(v, &e, variant); reason != "" && !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	if runsNeeded > 0 {
		reasons = append(reasons, fmt.Sprintf("About %s would settle what is unresolved.", phrase.Count(runsNeeded, "run")))
	}
	return linesByExpectation(v, foundCell), reasons
}

func foundCell(e *study.Expectation) Cell {
	found := Cell{Text: "not measured"}
	if id, _ := metric.Named(e.Metric); e.Found != nil {
		shown := phrase.Shown(id, *e.Found)
		style := phrase.StyleFor(id, shown, study.Interval{Mean: e.Limit})
		found = estimate(style, shown)
		if e.Verdict != study.Pass {
			found = Cell{Text: style.Value(shown.Mean), Bounds: style.Bounds(shown)} // here the last digits decide
		}
	}
	found.Verdict = e.Verdict
	return found
}

// expectationsTable gives the share of runs that miss each bound, if runs can differ.
func expectationsTable(v *view) *Table {
	const anyShare = metric.LargestZoneShare // it stands for a share that is better low
	if v.Exact() {
		return nil
	}
	return tabulate(v, "Runs that miss the bound", v.shown, linesByExpectation(v, func(e *study.Expectation) Cell {
		if e.Missed == nil {
			return absent
		}
		shown := phrase.Shown(anyShare, *e.Missed)
		return estimate(phrase.StyleFor(anyShare, shown), shown)
	}))
}

func reasonFor(v *view, e *study.Expectation, x *study.Variant) string {
	switch {
	case e.Reason == "":
		return ""
	case e.Verdict == study.Pass:
		return v.in(x, fmt.Sprintf("%s passes because %s.", phrase.Subject(e), e.Reason))
	}
	return fmt.Sprintf("Unresolved for %s: %s.", phrase.Subject(e), e.Reason)
}
