package outline

import (
	"fmt"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// checkedAssumptions says which assumptions are in play, and what flipping each one does.
func checkedAssumptions(v *view) []string {
	var unchecked, idle, effects []string
	runs := 0
	for _, a := range v.Assumptions {
		switch effect := effectOf(v, &a); {
		case a.Status == study.Unchecked:
			unchecked = append(unchecked, a.Key+" = "+a.Value)
		case effect != "":
			effects = append(effects, fmt.Sprintf("With %s = %s, %s.", a.Key, a.FlippedTo, effect))
		case a.FlippedTo != "":
			idle = append(idle, a.Key+" = "+a.FlippedTo)
		}
		runs = max(runs, a.Runs)
	}
	if unchecked != nil {
		return []string{"Where Azure does not say, we assume " + phrase.List(unchecked) + ". Not checked: --check-assumptions shows whether the verdicts depend on that."}
	}
	if idle != nil {
		effects = append(effects, "Success, demand served and concentration stay as they are with "+strings.Join(idle, " or ")+".")
	}
	if effects == nil {
		return []string{"No assumption under [assume] is left to check in this scenario."}
	}
	if 0 < runs && runs < v.Runs {
		effects = append(effects, fmt.Sprintf("That is over the first %s; --check-assumptions uses all.", phrase.Count(runs, "run")))
	}
	return []string{joined(effects...)}
}

// effectOf words the expectations whose verdict changes when an assumption is flipped, and the figure that moves most.
func effectOf(v *view, a *study.Assumption) string {
	var parts []string
	if e := a.Effect; e != nil {
		id, _ := metric.Named(e.Metric)
		parts = append(parts, fmt.Sprintf("%s%s goes %s", theMetric(id), within(v, e.Variant), fromTo(id, e.From, e.To)))
	}
	for _, c := range a.Changes {
		if c.Bound != "" {
			parts = append(parts, fmt.Sprintf("%s %s%s goes from %s to %s", c.Metric, c.Bound, within(v, c.Variant), c.From, c.To))
		}
	}
	return phrase.List(parts)
}

// within names a variant after what is said of it, unless it is the only one.
func within(v *view, variant string) string {
	if len(v.Variants) == 1 {
		return ""
	}
	return " in " + v.quoted(variant)
}

// robustness says whether the recommendation stands if Azure behaves otherwise than we assume.
func robustness(v *view) string {
	var changes []string
	checked := false
	for _, a := range v.Assumptions {
		checked = checked || a.FlippedTo != ""
		if a.Instead != "" {
			changes = append(changes, fmt.Sprintf("with %s = %s it is %s", a.Key, a.FlippedTo, v.quoted(a.Instead)))
		}
	}
	switch {
	case !checked || v.Recommended == "":
		return ""
	case changes == nil:
		return "The recommendation stands under every assumption about Azure."
	}
	return "The recommendation hangs on what we assume of Azure: " + phrase.List(changes) + "."
}
