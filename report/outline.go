package report

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/report/phrase"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// An outline is what a report says, whatever its format.
type outline struct {
	Version  string
	Sections []*section
	// Overview and Summary are set if there are several scenarios.
	Overview *table
	Summary  string
}

// A section is the report on one scenario. A table that has nothing to show is nil.
type section struct {
	Title, Question string
	// Setup says what was run, and Answer what came of it.
	Setup    []string
	Answer   string
	Warnings []string

	Results, Differences, Expectations, Failures, Assumptions *table

	Findings []finding
	// Checked says how far the verdicts hang on assumptions.
	Checked []string
	Command string

	view *view
}

// A finding is a sentence, and perhaps a command to go with it.
type finding struct{ Text, Command string }

type table struct {
	Title string
	Head  []string
	Rows  [][]cell
	Note  string
}

// A cell is a value, its interval and its verdict, each of which may be empty.
type cell struct {
	Text, Bounds string
	Verdict      study.Verdict
}

// Good and Bad say how to colour the verdict.
func (c cell) Good() bool {
	return c.Verdict == study.Better || c.Verdict == study.Pass || c.Verdict == study.Verdict(study.Holds)
}

func (c cell) Bad() bool {
	return c.Verdict == study.Worse || c.Verdict == study.Fail || c.Verdict == study.Verdict(study.Flips)
}

// Tables returns those of the section's tables of figures that have something to show.
func (s *section) Tables() []*table {
	return slices.DeleteFunc([]*table{s.Results, s.Differences, s.Expectations, s.Failures}, func(t *table) bool { return t == nil })
}

// newOutline words results. Tables are cut after maxRows variants.
func newOutline(results *study.Results, maxRows int) *outline {
	o := &outline{Version: results.Version}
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
		o.Sections = append(o.Sections, &section{
			Title: title, Question: s.Description, Setup: append([]string{v.setup()}, s.Changes...), Answer: v.answer(), Warnings: v.warnings(),
			Results: v.results(), Differences: v.differences(), Expectations: v.expectations(), Failures: v.failures(),
			Assumptions: v.assumptions(), Findings: v.findings(commands), Checked: v.checked(),
			Command: commands.study(), view: v,
		})
	}
	if len(o.Sections) > 1 {
		o.overview()
	}
	return o
}

func (v *view) setup() string {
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
	if v.any(func(x *study.Variant) bool { return x.Weighted }) {
		text += " Rare failures are forced into half of the runs, and every figure is weighted to undo that."
	}
	return text
}

func (v *view) warnings() (sentences []string) {
	const most = 20
	for _, warning := range v.Warnings[:min(len(v.Warnings), most)] {
		sentences = append(sentences, "Warning: "+warning+".")
	}
	if left := len(v.Warnings) - most; left > 0 {
		sentences = append(sentences, fmt.Sprintf("The JSON has %s.", phrase.Count(left, "more warning")))
	}
	return sentences
}

func (o *outline) overview() {
	o.Overview = &table{Title: "Overview", Head: []string{"", "Variants", "Allocation success", "Demand served", "Expectations"}}
	gates, unmet := 0, []string{}
	for _, section := range o.Sections {
		v := section.view
		verdict := cell{Text: "none"}
		if v.hasExpectations() || v.Unguarded {
			gates++
			if verdict = (cell{Verdict: study.Pass}); !v.Passed() {
				unmet, verdict.Verdict = append(unmet, section.Title), v.worstVerdict()
			}
		}
		o.Overview.Rows = append(o.Overview.Rows, []cell{
			{Text: section.Title}, {Text: fmt.Sprint(len(v.Variants))}, {Text: v.span(headline[0])}, {Text: v.span(headline[1])}, verdict,
		})
	}
	o.Overview.Note = "A range runs from the lowest variant to the highest."
	switch o.Summary = phrase.Count(len(o.Sections), "scenario") + " ran"; {
	case gates == 0:
		o.Summary += "; none has expectations."
	case len(unmet) == 0:
		o.Summary += ", and every expectation is met."
	default:
		o.Summary += fmt.Sprintf("; expectations are not met in %d of them: %s.", len(unmet), phrase.List(unmet))
	}
}
