package outline

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim/study"
)

// An Outline is what a report says, whatever its format.
type Outline struct {
	Version  string
	Sections []*Section
	// Overview and Summary are set if there are several scenarios.
	Overview *Table
	Summary  string
	// Command makes the same report again, from the files that Needs names.
	Command string
	Needs   []string
}

// A Section is the report on one scenario.
type Section struct {
	Title, Question string
	// Choice is the answer in a few words, and Why backs it. Limit, if set, says what even that choice does not withstand.
	Choice, Why, Limit string
	// Facts say what the choice costs and rests on, and Designs what there was to choose from.
	Facts, Designs []Term
	Warnings       []string
	// Evidence holds the tables that decide, and Alerts what a reader must know besides them.
	Evidence []*Table
	Alerts   []string

	// What follows is for those who want more.
	Findings []Finding
	Setup    []string
	Details  []*Table
	// Assumptions lists ours about Azure, and Caveats what import dropped, approximated or assumed.
	Assumptions *Table
	Caveats     []string
	// Source is the text of the scenario, unless that was imported or is too long to read.
	Source string

	view *view
}

// A Term is a name, and a sentence or two on it.
type Term struct{ Name, Text string }

// A Finding is a sentence, and perhaps a command to go with it.
type Finding struct{ Text, Command string }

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
	// Harmful is set if the text itself tells of a loss. Minor is set at the head of a row that belongs to the one above.
	Harmful, Minor bool
}

// Good reports whether the verdict is to be coloured as a gain.
func (c Cell) Good() bool { return c.Verdict == study.Better || c.Verdict == study.Pass }

// Bad reports whether the verdict is to be coloured as a loss.
func (c Cell) Bad() bool { return c.Verdict == study.Worse || c.Verdict == study.Fail }

// New words results. Tables are cut after maxRows variants.
func New(results *study.Results, maxRows int) *Outline {
	o := &Outline{Version: results.Version}
	o.Command, o.Needs = commandFor(results.Scenarios)
	titles := map[string]int{}
	for _, s := range results.Scenarios {
		titles[s.Name]++
	}
	for _, s := range results.Scenarios {
		section := newSection(newView(s, maxRows))
		if titles[s.Name] > 1 {
			section.Title += " (" + s.Source.Path + ")"
		}
		o.Sections = append(o.Sections, section)
	}
	if len(o.Sections) > 1 {
		o.overview()
	}
	return o
}

func newSection(v *view) *Section {
	const longestSource = 20_000
	s := &Section{
		Title: v.Name, Question: v.Description, Designs: append(designsOf(v), keysOf(v)...), Warnings: warningsOf(v), Alerts: alertsOf(v),
		Setup: append([]string{setupOf(v)}, v.Changes...), Assumptions: assumptionsTable(v), Caveats: v.Caveats, view: v,
	}
	if v.Source.Exports == nil && len(v.Source.Text) <= longestSource {
		s.Source = v.Source.Text
	}
	badCase := ""
	if v.Stress != nil {
		s.Choice, s.Why = stressAnswer(v)
		s.Question, s.Limit = "What breaks it, and which design should we choose?", unmetDrills(v)
		s.Evidence, s.Details = present(scorecard(v), remediesTable(v)), present(regretsTable(v), resultsTable(v), usageTable(v))
		s.Findings, badCase = drillFindings(v), worstDrill(v)
	} else {
		s.Choice, s.Why = answer(v)
		s.Evidence = slices.Concat(present(finalistsTable(v)), summaryTables(v), present(servicesTable(v), usageTable(v)))
		s.Details = present(resultsTable(v), differencesTable(v), expectationsTable(v), failuresTable(v))
		s.Findings, badCase = findingsOf(v, s.Alerts), badCaseOf(v)
	}
	s.Why = joined(append([]string{placeholders(v), s.Why, ifFailedVMsGo(v), fullZoneWords(v)}, emptySets(v)...)...)
	s.Facts = slices.DeleteFunc([]Term{{"Cost", costOf(v)}, {"Bad case", badCase}, {"Assumptions", robustness(v)}, {"Rests on", inputsOf(v)}},
		func(t Term) bool { return t.Text == "" })
	return s
}

// present leaves out the tables that have nothing to show.
func present(tables ...*Table) []*Table {
	return slices.DeleteFunc(tables, func(t *Table) bool { return t == nil })
}

func setupOf(v *view) string {
	text := fmt.Sprintf("%s of %s", phrase.Count(v.Runs, "run"), phrase.Length(v.Duration))
	if len(v.Variants) > 1 {
		text += " for each of " + phrase.Count(len(v.Variants), "variant")
	}
	switch {
	case v.Stress != nil:
		text += ", in each drill, at times that differ from run to run"
	case v.Exact():
		return text + ". Nothing is random, so the figures are exact."
	case len(v.Variants) > 1:
		text += ", all meeting the same luck"
	}
	text = fmt.Sprintf("%s; seed %d. %s", text, v.Seed, intervalsNote(v))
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
