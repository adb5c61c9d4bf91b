package outline

import (
	"cmp"
	"fmt"
	"math"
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

// estimate writes one with its interval. Of a share that is all but perfect, it gives the least that it can be.
func estimate(style phrase.Style, i study.Interval) Cell {
	const digitsThatTell = 3
	if style.Unit == metric.Share && style.Decimals > digitsThatTell && i.Low > 0.99 && i.Mean > 0.99999 && i.Mean < 1 {
		style.Decimals = digitsThatTell
		return Cell{Text: "over " + style.Value(math.Floor(float64(i.Low)*1e5)/1e5)}
	}
	return Cell{Text: style.Value(i.Mean), Bounds: style.Bounds(i)}
}

// joined puts sentences together, of which any may be empty.
func joined(sentences ...string) string {
	return strings.Join(nonEmpty(sentences...), " ")
}

func intervalsNote(v *view) string {
	return "± and [ ] give " + phrase.Percent(cmp.Or(v.Variants[0].Confidence, 0.95)) + " intervals."
}

func notShown(v *view) string {
	if left := len(v.Variants) - len(v.shown); left > 0 {
		return fmt.Sprintf("Not shown: %s, which --format json has.", phrase.Count(left, "more variant"))
	}
	return ""
}

// flawlessNote stands in for the intervals of all flawless figures.
func flawlessNote(v *view) string {
	return fmt.Sprintf("A bare 100%% or 0 means that no run showed a loss. Up to %s of runs still could.", phrase.Percent(min(1, metric.UnseenRuns/float64(v.Runs))))
}

func metricLine(v *view, id metric.ID) line {
	style := phrase.StyleOver(id, v.shown...)
	return lineOf(v, metric.Table[id].Label, func(x *study.Variant) Cell {
		s, measured := x.Metric(id)
		if !measured {
			return absent
		}
		// One value close to 100%, or to 0, should not force its digits on all the others.
		own, shown := style, phrase.Shown(id, s.Interval)
		if style.Unit == metric.Share || s.Mean >= 10 {
			own.Decimals = min(style.Decimals, phrase.StyleFor(id, shown).Decimals)
		}
		return estimate(own, shown)
	})
}

func resultsTable(v *view) *Table {
	var lines []line
	flawless := ""
	for _, id := range v.metrics() {
		lines = append(lines, metricLine(v, id))
		if v.anyVariant(func(x *study.Variant) bool { s, ok := x.Metric(id); return ok && phrase.IsFlawless(id, s.Interval) }) {
			flawless = flawlessNote(v)
		}
	}
	title := "Metrics, as means"
	if v.Stress != nil {
		title = "With no drill, as means"
	}
	t := tabulate(v, title, v.shown, lines)
	if t != nil {
		t.Note = flawless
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
				c = estimate(phrase.StyleFor(id, shown), shown)
			}
			l.cells = append(l.cells, c)
		}
		lines = append(lines, l)
	}
	if len(lines) < 2 {
		return nil
	}
	t := tabulate(v, "Mean demand served, by service", v.shown, lines)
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
	for _, id := range ids {
		l := line{label: metric.Table[id].Label}
		for _, variant := range others {
			l.cells = append(l.cells, differenceCell(v, v.comparison(variant, id), id))
		}
		if slices.ContainsFunc(l.cells, func(c Cell) bool { return c.Verdict != "" && c.Verdict != study.Same }) {
			lines = append(lines, l)
		}
	}
	title := "Against " + phrase.Label(v.Scenario, v.Variants[0]) + ", run by run"
	if len(baselines) > 1 {
		title = "Against the baseline of each combination"
	}
	return tabulate(v, title, others, lines)
}

// differenceCell gives no verdict on a difference that is too small to decide by, at either end of its interval.
func differenceCell(v *view, c *study.Comparison, id metric.ID) Cell {
	if c == nil {
		return absent
	} else if c.Verdict == study.Same {
		return Cell{Verdict: c.Verdict}
	}
	style, baseline := phrase.StyleFor(id, c.Difference), mean(v.byName[c.Baseline], id)
	shown := Cell{Text: style.Change(c.Difference.Mean), Bounds: style.Bounds(c.Difference)}
	if slices.ContainsFunc([]study.Bound{c.Difference.Low, c.Difference.High}, func(end study.Bound) bool {
		return !end.Known() || study.Matters(id, v.Duration, baseline, baseline+float64(end))
	}) {
		shown.Verdict = c.Verdict
	}
	return shown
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
