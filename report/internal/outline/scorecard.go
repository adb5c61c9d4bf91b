package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim/study"
)

func headOfDesigns(v *view) []string {
	head := []string{""}
	for _, x := range v.Variants {
		head = append(head, x.Name)
	}
	return head
}

func drillRow(d *study.Drill, head Cell, cell func(design int) Cell) []Cell {
	row := []Cell{head}
	for i := range d.Outcomes {
		row = append(row, cell(i))
	}
	return row
}

// scorecard gives each design's limit in each drill, and under it the shortfall at the standard severity.
func scorecard(v *view) *Table {
	const minutes = 5
	t := &Table{Title: "What each design withstands", Head: headOfDesigns(v)}
	breakers := firstToBreak(v)
	for _, d := range v.Drills {
		atStandard := func(i int) Cell {
			if !d.Outcomes[i].Withstood {
				return Cell{Text: strings.Replace(badShortfallIn(d, i), " short for", " for", 1), Harmful: true}
			}
			if d.Outcomes[i].UpgradeFails > 0 {
				return Cell{Text: "upgrade fails", Harmful: true}
			}
			return Cell{Text: "copes"}
		}
		t.Rows = append(t.Rows,
			drillRow(d, Cell{Text: phrase.Drill(d)}, func(i int) Cell { return Cell{Text: phrase.Withstood(d, v.Variants[i].Name)} }),
			drillRow(d, Cell{Text: "shortfall at " + phrase.Severity(d, d.Standard), Minor: true}, atStandard))
		if len(breakers) > 1 && slices.ContainsFunc(d.Outcomes, func(o study.Outcome) bool { return o.BreaksFirst != "" }) {
			t.Rows = append(t.Rows, drillRow(d, Cell{Text: "breaks first", Minor: true}, func(i int) Cell {
				return Cell{Text: cmp.Or(strings.TrimPrefix(phrase.Service(d.Outcomes[i].BreaksFirst), "the "), absent.Text)}
			}))
		}
	}
	t.Note = fmt.Sprintf("To withstand, or cope, is to lose no more than by being %s, in 19 of 20 runs. A shortfall is the share of demand unserved and for how long, in the bad case of 1 in 20.",
		phrase.Short(min(1, v.Tolerance*60/minutes), max(v.Tolerance, minutes/60.0)))
	if len(breakers) == 1 {
		t.Note += " It is always " + phrase.Service(breakers[0]) + " that breaks first."
	}
	return t
}

// firstToBreak returns the services that are so in some drill.
func firstToBreak(v *view) (services []string) {
	for _, d := range v.Drills {
		for _, o := range d.Outcomes {
			if o.BreaksFirst != "" && !slices.Contains(services, o.BreaksFirst) {
				services = append(services, o.BreaksFirst)
			}
		}
	}
	return services
}

// remediesTable lists, for the drills that the recommended design does not withstand, the least of each remedy that would.
func remediesTable(v *view) *Table {
	t := &Table{Title: "What would make " + v.Variants[v.chosen()].Name + " cope", Head: []string{"", "Remedy", "Cost"}}
	var provisos []string
	for _, d := range v.Drills {
		head := Cell{Text: phrase.Drill(d)}
		if !d.Outcomes[v.chosen()].Withstood && cheapestRemedy(v, d) == nil {
			t.Rows = append(t.Rows, []Cell{head, {Text: "none found"}, absent})
		}
		for _, r := range v.Remedies {
			if r.Drill != d.Name || len(r.Set) == 0 {
				continue
			}
			t.Rows, head = append(t.Rows, []Cell{head, {Text: r.Change}, {Text: phrase.More(r.ExtraCost)}}), Cell{Text: "or", Minor: true}
			if r.Assumes != "" && !slices.ContainsFunc(provisos, func(told string) bool { return strings.Contains(told, r.Assumes) }) {
				provisos = append(provisos, phrase.Capital(r.Change)+" assumes that "+r.Assumes+".")
			}
		}
	}
	if t.Rows == nil {
		return nil
	}
	t.Note = joined(append([]string{"Costs are against " + v.CostBasis + " as it is."}, provisos...)...)
	return t
}

// regretsTable shows what the recommendation goes by.
func regretsTable(v *view) *Table {
	t := &Table{Title: "Mean demand lost", Head: headOfDesigns(v)}
	for _, d := range v.Drills {
		t.Rows = append(t.Rows, drillRow(d, Cell{Text: phrase.Drill(d), Bounds: phrase.Severity(d, d.Standard)}, func(i int) Cell {
			return Cell{Text: phrase.Hours(lost(d, i)), Harmful: d.Outcomes[i].Trails != nil}
		}))
	}
	t.Note = "Each is the length of a total outage that would lose as much. The recommended design is the one that trails the best by least in its worst drill, or the simpler where that hardly differs."
	return t
}

// drillFindings tell how to try a remedy, and how to have a drill as a scenario.
func drillFindings(v *view) (all []Finding) {
	var told, only []string
	// A remedy fits the design that it was found for. Those of compare all have the same sets.
	if v.anyVariant(func(x *study.Variant) bool { return x.Overrides != "" }) {
		only = []string{"--variant", v.Reference().Name}
	}
	for _, d := range v.Drills {
		if r := cheapestRemedy(v, d); r != nil && r.Kind != "second-size" && !slices.Contains(told, r.Change) { // a drill strikes every size
			told = append(told, r.Change)
			all = append(all, Finding{"To try " + r.Change + ":", studyCommand([]*study.Scenario{v.Scenario}, slices.Concat(only, repeated("--set", r.Set))...)})
		}
	}
	d := v.Drills[0]
	if v.Incident != nil {
		d = cmp.Or(v.Drill(v.Incident.Drill), d)
	}
	return append(all, Finding{"To have a drill as a scenario, for run and explain:", studyCommand([]*study.Scenario{v.Scenario}, "--print", d.Name)})
}
