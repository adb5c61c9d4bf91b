package outline

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// robustness says whether the answer stands if Azure behaves otherwise than we assume, and then who moves most.
func robustness(v *view) string {
	var changes []string
	var largest *study.Assumption
	conditions := map[string][]string{}
	checked, unchecked := 0, 0
	for i, a := range v.Assumptions {
		if a.FlippedTo != "" {
			checked++
		} else if a.Status == study.Unchecked {
			unchecked++
		}
		if change := changeOf(v, &a); change != "" {
			if conditions[change] == nil {
				changes = append(changes, change)
			}
			conditions[change] = append(conditions[change], "if "+phrase.Assumption(a.Key, a.FlippedTo))
		}
		if a.Effect != nil && !decidesForPools(v, &a) && (largest == nil || outweighs(&a, largest)) {
			largest = &v.Assumptions[i]
		}
	}
	guesses := phrase.Number(float64(checked+unchecked)) + " " + english.PluralWord(checked+unchecked, "guess", "")
	text := "The answer holds whichever of our " + guesses + " about Azure is wrong."
	switch {
	case checked == 1 && unchecked == 0 && changes == nil:
		text = "The answer holds even if our one guess about Azure is wrong."
	case unchecked > 0:
		return "Not checked against our " + guesses + " about Azure; --check-assumptions does that."
	case checked == 0 && slices.ContainsFunc(v.Assumptions, func(a study.Assumption) bool { return a.Status == study.Varied }):
		return "The scenario itself tries each of our guesses about Azure that plays a part."
	case checked == 0:
		return "None of our guesses about Azure plays a part."
	case changes != nil:
		for i, change := range changes {
			changes[i] = strings.Join(conditions[change], ", or ") + ", " + change
		}
		text = "The answer hangs on a guess about Azure: " + strings.Join(changes, "; ") + "."
	}
	if largest != nil {
		text += fmt.Sprintf(" The largest effect: if %s, %s.", phrase.Assumption(largest.Key, largest.FlippedTo), effectOf(v, largest.Effect))
	}
	return text
}

// decidesForPools reports whether an assumption is the one that sets a pool across zones apart from a pool in each.
func decidesForPools(v *view, a *study.Assumption) bool {
	spans := func(x *study.Variant) bool { return x.Build.Pools > 0 && x.Build.Balanced }
	return a.Key == "full_zone" && a.FlippedTo != "" && v.anyVariant(spans) && v.anyVariant(func(x *study.Variant) bool { return !spans(x) })
}

// fullZoneWords says how that assumption bears on the choice.
func fullZoneWords(v *view) string {
	for _, a := range v.Assumptions {
		if !decidesForPools(v, &a) {
			continue
		}
		then := cmp.Or(changeOf(v, &a), "the choice stands")
		if a.Effect != nil {
			then += ": " + effectOf(v, a.Effect)
		}
		return fmt.Sprintf("We assume that %s. If instead %s, %s.", phrase.Assumption(a.Key, a.Value), phrase.Assumption(a.Key, a.FlippedTo), then)
	}
	return ""
}

// outweighs puts first an assumption that changes the choice, and then the one that moves a figure further.
func outweighs(a, other *study.Assumption) bool {
	if (a.Instead == "") != (other.Instead == "") {
		return a.Instead != ""
	}
	return math.Abs(a.Effect.To-a.Effect.From) > math.Abs(other.Effect.To-other.Effect.From)
}

// changeOf words what becomes of the choice, or of the verdicts on expectations, when an assumption is flipped.
func changeOf(v *view, a *study.Assumption) string {
	if a.Instead != "" {
		return "choose " + v.quoted(a.Instead)
	}
	var changes []string
	for _, c := range a.Changes {
		change := strings.TrimPrefix(within(v, c.Variant), " in ") + " " + verdictVerbs[c.To]
		if len(v.Variants) == 1 {
			change = "it" + change
		}
		if c.Bound != "" && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return phrase.List(changes)
}

// effectOf words the figure that moves most.
func effectOf(v *view, e *study.Effect) string {
	id, _ := metric.Named(e.Metric)
	if d := v.Drill(e.Drill); d != nil {
		lost := func(served float64) string { return phrase.Hours(study.UnservedHours(served, d.Duration)) }
		return fmt.Sprintf("what %s loses when %s, as a total outage, goes from %s to %s", v.quoted(e.Variant), phrase.Trouble(d, d.Standard), lost(e.From), lost(e.To))
	}
	const wide = 0.05
	change := fromTo(id, e.From, e.To)
	if math.Abs(e.To-e.From) > wide {
		change = "from " + phrase.Rough(e.From) + " to " + phrase.Rough(e.To)
	}
	return fmt.Sprintf("%s%s goes %s", theMetric(id), within(v, e.Variant), change)
}

// within names a variant after what is said of it, unless it is the only one.
func within(v *view, variant string) string {
	if len(v.Variants) == 1 {
		return ""
	}
	return " in " + v.quoted(variant)
}

// assumptionsTable lists those that play a part, and what comes of flipping each.
func assumptionsTable(v *view) *Table {
	t := &Table{Title: "Guesses about Azure", Head: []string{"", "We assume that", "If instead", "Then"}}
	runs := v.Runs
	for _, a := range v.Assumptions {
		instead, then := absent, Cell{Text: "not checked"}
		switch {
		case a.Status == study.Unreachable:
			continue
		case a.Status == study.Varied:
			then.Text = "the variants differ in it"
		case a.FlippedTo != "":
			instead.Text, then.Text = phrase.Assumption(a.Key, a.FlippedTo), cmp.Or(changeOf(v, &a), "the answer holds")
			then.Harmful, runs = changeOf(v, &a) != "", min(runs, a.Runs)
			if a.Effect != nil {
				then.Text += "; " + effectOf(v, a.Effect)
			}
		}
		t.Rows = append(t.Rows, []Cell{{Text: a.Key}, {Text: phrase.Assumption(a.Key, a.Value)}, instead, then})
	}
	if t.Rows == nil {
		return nil
	}
	t.Note = "Azure does not document these. Each is a key of [assume]."
	if 0 < runs && runs < v.Runs {
		t.Note += " Each was checked on " + phrase.Count(runs, "run") + ", and on all where the answer was in doubt."
	}
	return t
}

// ifFailedVMsGo names the design to choose if Failed VMs are deleted, since that is up to the user.
func ifFailedVMsGo(v *view) string {
	for _, a := range v.Assumptions {
		if a.Key == "failed_instances" && a.FlippedTo == "removed" && a.Instead != "" {
			return "All this is while nobody deletes Failed VMs: if you do, choose " + v.quoted(a.Instead) + "."
		}
	}
	return ""
}
