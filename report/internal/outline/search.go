package outline

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim/study"
)

// searchAnswer names the cheapest design that passes and why the next cheaper does not, or where each variant copes.
func searchAnswer(v *view) (choice, why string) {
	found := v.Search
	switch {
	case found.Range != nil:
		choice = copingRanges(v)
		why = fmt.Sprintf("To cope is to meet %s. %s was tried from %v to %v.", demandsOn(v.Variants[0]), found.Keys[0], found.Range.From, found.Range.To)
	case found.Best != nil:
		choice = "Choose " + candidateName(v, found.Best) + "."
		why = fmt.Sprintf("That is %s. Of the %s tried, it is the cheapest that meets %s%s",
			phrase.List(found.Best.Set), phrase.Count(len(found.Tried), "design"), demandsOn(v.Variants[0]), inEveryWorld(v))
		if !v.Exact() {
			why += ", confirmed on " + phrase.Count(v.Runs, "fresh run")
		}
		why += ". " + nextCheaper(v)
	default:
		choice = "No design in these ranges passes."
		why = fmt.Sprintf("The closest, %s, %s.", candidateName(v, found.Closest), missWords(&found.Closest.Closest))
		if e := found.Closest.Closest; e.Verdict == study.Fail {
			why += " Widen a range, or loosen the bound."
		} else if e.Reason == "" {
			why += " More --runs may settle that."
		}
	}
	if found.Skipped > 0 {
		why += fmt.Sprintf(" Skipped as invalid: %s, since %s.", phrase.Count(found.Skipped, "value"), found.SkippedFor)
	}
	return choice, why
}

func candidateName(v *view, c *study.Candidate) string {
	if slices.ContainsFunc(v.Search.Tried, func(t study.Trial) bool { return t.Variant != c.Variant }) {
		return c.Variant + " with " + phrase.Settings(c.Set)
	}
	return phrase.Settings(c.Set)
}

func nextCheaper(v *view) string {
	best, next := v.Search.Best, v.Search.Cheaper
	if next == nil && !slices.ContainsFunc(v.Search.Tried, func(t study.Trial) bool { return t.Cost < 0.99*best.Cost }) {
		return "None of them is much cheaper."
	} else if next == nil {
		return "No cheaper design was confirmed."
	}
	change := *next
	if next.Variant == best.Variant {
		change.Set = slices.DeleteFunc(slices.Clone(next.Set), func(set string) bool { return slices.Contains(best.Set, set) })
	}
	return fmt.Sprintf("The next cheaper, %s, costs %s but %s.", candidateName(v, &change), phrase.More(next.Cost/best.Cost-1), missWords(&next.Closest))
}

// missWords words why a design is not taken, by the expectation that it comes nearest to missing.
func missWords(e *study.Expectation) string {
	found := foundCell(e)
	switch {
	case e.Reason != "" && e.Verdict != study.Pass:
		return "is unresolved, since " + e.Reason
	case e.Verdict == study.Fail:
		return fmt.Sprintf("fails: its %s is %s", phrase.Subject(e), found.Text)
	case e.Verdict == study.Unresolved:
		return fmt.Sprintf("is too close to call: its %s is %s", phrase.Subject(e), joined(found.Text, found.Bounds))
	}
	return "could not be confirmed at the same confidence"
}

// finalistsTable sets the winner beside the next cheaper design.
func finalistsTable(v *view) *Table {
	if v.Search == nil || v.Search.Best == nil || v.Search.Cheaper == nil {
		return nil
	}
	best, next := v.Search.Best, v.Search.Cheaper
	t := &Table{Title: "Finalists", Head: []string{"", "Chosen", "Next cheaper"}}
	addRow := func(label string, cell func(*study.Candidate) Cell) {
		t.Rows = append(t.Rows, []Cell{{Text: label}, cell(best), cell(next)})
	}
	if best.Variant != next.Variant {
		addRow("Variant", func(c *study.Candidate) Cell { return Cell{Text: c.Variant} })
	}
	for _, key := range v.Search.Keys {
		addRow(key, func(c *study.Candidate) Cell { return Cell{Text: fmt.Sprint(c.Values[key])} })
	}
	addRow(phrase.PriceLabel(v.Scenario), func(c *study.Candidate) Cell { return Cell{Text: phrase.Number(c.Cost)} })
	for _, e := range v.featured.Expectations {
		if written(&e) == written(&next.Closest) {
			t.Rows = append(t.Rows, []Cell{{Text: written(&e)}, foundCell(&e), foundCell(&next.Closest)})
		}
	}
	return t
}

var zoneCapacity = regexp.MustCompile(`^zone\.([^.]+)\.capacity$`)

// copingRanges words, for each variant, the values of a key of the world at which it passes.
func copingRanges(v *view) string {
	subject, unit := v.Search.Keys[0]+" is ", ""
	if zone := zoneCapacity.FindStringSubmatch(v.Search.Keys[0]); zone != nil {
		subject, unit = "zone "+zone[1]+" can hold ", " VMs"
	}
	where := func(d *study.Design) string {
		passes := v.Search.Passes[d.Name]
		if passes == nil {
			return "nowhere"
		} else if alike(passes.From, v.Search.Range.From) && alike(passes.To, v.Search.Range.To) {
			return "throughout"
		}
		var stretches []string
		for _, r := range append([]study.Range{*passes}, passes.Also...) {
			stretches = append(stretches, stretchWords(&r, v.Search.Range, unit))
		}
		return "while " + subject + strings.Join(stretches, ", or ")
	}
	var bases []*study.Design
	for _, base := range v.Bases() {
		bases = append(bases, &study.Design{Name: base})
	}
	if len(bases) == 1 {
		return "It copes " + where(bases[0]) + "."
	}
	var clauses []string
	for _, g := range groupBy(bases, where) {
		clauses = append(clauses, joined(namesOf(v, g), english.PluralWord(len(g), "copes", "cope"), where(g[0])))
	}
	return phrase.Leading(strings.Join(clauses, "; ")) + "."
}

var startsWithDigit = regexp.MustCompile(`^[\d.]`)

func stretchWords(r, searched *study.Range, unit string) string {
	switch {
	case alike(r.From, r.To):
		return fmt.Sprint(r.From, unit)
	case !startsWithDigit.MatchString(fmt.Sprint(r.From)):
		return fmt.Sprintf("any from %v to %v, as listed", r.From, r.To)
	case alike(r.To, searched.To):
		return fmt.Sprint(r.From, unit, " or more")
	case alike(r.From, searched.From):
		return fmt.Sprint(r.To, unit, " or less")
	}
	return fmt.Sprintf("%v to %v%s", r.From, r.To, unit)
}

// alike compares two values of a key, which may be lists or tables.
func alike(a, b any) bool { return reflect.DeepEqual(a, b) }
