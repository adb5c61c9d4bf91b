package outline

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// An Outline is what a report says, whatever its format.
type Outline struct {
	Version  string
	Sections []*Section
	// Overview and Summary are set if there are several scenarios.
	Overview *Table
	Summary  string
}

// A Section is the report on one scenario. A table that has nothing to show is nil.
type Section struct {
	Title, Question string
	// Setup says what was run, and Answer what came of it.
	Setup    []string
	Answer   string
	Warnings []string
	// Caveats lists what import dropped, approximated or assumed.
	Caveats []string

	Results, Services, Differences, Expectations, Failures, Assumptions *Table

	Findings []finding
	// Checked says how far the verdicts hang on assumptions.
	Checked []string
	Command string
	// Source is the text of the scenario.
	Source string

	view *view
}

// A finding is a sentence, and perhaps a command to go with it.
type finding struct{ Text, Command string }

// A Table has a name at the head of each column, and of each row.
type Table struct {
	Title string
	Head  []string
	Rows  [][]Cell
	Note  string
}

// A Cell is a value, its interval and its verdict, each of which may be empty.
type Cell struct {
	Text, Bounds string
	Verdict      study.Verdict
}

// Good reports whether the verdict is to be coloured as a gain.
func (c Cell) Good() bool {
	return c.Verdict == study.Better || c.Verdict == study.Pass || c.Verdict == study.Verdict(study.Holds)
}

// Bad reports whether the verdict is to be coloured as a loss.
func (c Cell) Bad() bool {
	return c.Verdict == study.Worse || c.Verdict == study.Fail || c.Verdict == study.Verdict(study.Flips)
}

// Tables returns those of the section's tables of figures that have something to show.
func (s *Section) Tables() []*Table {
	return slices.DeleteFunc([]*Table{s.Results, s.Services, s.Differences, s.Expectations, s.Failures}, func(t *Table) bool { return t == nil })
}

// New words results. Tables are cut after maxRows variants.
func New(results *study.Results, maxRows int) *Outline {
	o := &Outline{Version: results.Version}
	titles := map[string]int{}
	for _, s := range results.Scenarios {
		titles[s.Name]++
	}
	for _, s := range results.Scenarios {
		title := s.Name
		if titles[title] > 1 {
			title += " (" + s.Source.Path + ")"
		}
		v := newView(s, maxRows)
		commands := commandsFor(s)
		o.Sections = append(o.Sections, &Section{
			Title: title, Question: s.Description, Setup: append([]string{setupOf(v)}, s.Changes...), Answer: answer(v), Warnings: warningsOf(v), Caveats: s.Caveats,
			Results: resultsTable(v), Services: servicesTable(v), Differences: differencesTable(v), Expectations: expectationsTable(v), Failures: failuresTable(v),
			Assumptions: assumptionsTable(v), Findings: findingsOf(v, commands), Checked: checkedAssumptions(v),
			Command: commands.study(), Source: s.Source.Text, view: v,
		})
	}
	if len(o.Sections) > 1 {
		o.overview()
	}
	return o
}

func setupOf(v *view) string {
	text := fmt.Sprintf("%s of %s", phrase.Count(v.Runs, "run"), scenarios.FormatTime(v.Duration))
	if len(v.Variants) > 1 {
		text += " for each of " + phrase.Count(len(v.Variants), "variant")
	}
	switch {
	case v.Exact():
		return text + ". Nothing is random, so the figures are exact."
	case len(v.Variants) > 1:
		text += ", all meeting the same luck"
	}
	text = fmt.Sprintf("%s; seed %d. ± and [ ] give 95%% intervals.", text, v.Seed)
	if v.anyVariant(func(x *study.Variant) bool { return x.Weighted }) {
		text += " Rare failures are forced into half of the runs, and every figure is weighted to undo that."
	}
	return text
}

func warningsOf(v *view) (sentences []string) {
	const most = 20
	for _, warning := range v.Warnings[:min(len(v.Warnings), most)] {
		sentences = append(sentences, "Warning: "+warning+".")
	}
	if left := len(v.Warnings) - most; left > 0 {
		sentences = append(sentences, fmt.Sprintf("The JSON has %s.", phrase.Count(left, "more warning")))
	}
	return sentences
}

func (o *Outline) overview() {
	o.Overview = &Table{Title: "Overview", Head: []string{"", "Variants", "Allocation success", "Demand served", "Expectations"}}
	gates, unmet := 0, []string{}
	for _, section := range o.Sections {
		v := section.view
		verdict := Cell{Text: "none"}
		if v.hasExpectations() || v.Unguarded {
			gates++
			verdict = (Cell{Verdict: study.Pass})
			if !v.Passed() {
				unmet, verdict.Verdict = append(unmet, section.Title), v.worstVerdict()
			}
		}
		o.Overview.Rows = append(o.Overview.Rows, []Cell{
			{Text: section.Title}, {Text: fmt.Sprint(len(v.Variants))}, {Text: v.span(headline[0])}, {Text: v.span(headline[1])}, verdict,
		})
	}
	o.Overview.Note = "A range runs from the lowest variant to the highest."
	o.Summary = phrase.Count(len(o.Sections), "scenario") + " ran"
	switch {
	case gates == 0:
		o.Summary += "; none has expectations."
	case len(unmet) == 0:
		o.Summary += ", and every expectation is met."
	default:
		o.Summary += fmt.Sprintf("; expectations are not met in %d of them: %s.", len(unmet), phrase.List(unmet))
	}
}
