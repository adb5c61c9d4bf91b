package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim/study"
)

// verdictWords words how a design, or several that are alike in this, fare against their expectations.
func verdictWords(v *view, d *study.Design, several bool) string {
	verbs := map[study.Verdict][2]string{
		"":               {"has no expectations", "have no expectations"},
		study.Pass:       {"passes too", "pass too"},
		study.Fail:       {"fails", "fail"},
		study.Unresolved: {"is unresolved", "are unresolved"},
	}[d.Verdict]
	text := verbs[0]
	if several {
		text = verbs[1]
	}
	if d.Verdict == "" || d.Verdict == study.Pass {
		return text
	}
	var bounds, where []string
	for _, name := range d.Variants {
		for _, e := range v.byName[name].Expectations {
			if bound := phrase.Bound(&e); e.Verdict == d.Verdict && !slices.Contains(bounds, bound) {
				bounds = append(bounds, bound)
			}
		}
		if v.byName[name].Verdict() == d.Verdict {
			where = append(where, name)
		}
	}
	if where == nil {
		return text + " if " + unmetIf(d)
	}
	if v.Cheapest != "" && len(bounds) == 1 && strings.HasSuffix(demandsOn(v.featured), bounds[0]) {
		return joined(text, worldWords(v, where, d)) // the answer has just named that bound
	}
	return joined(text, "on", phrase.List(bounds), worldWords(v, where, d))
}

// worldWords names those in which a design has the given variants, or is empty if there is only one world.
func worldWords(v *view, variants []string, d *study.Design) string {
	switch {
	case len(d.Variants) == 1:
		return ""
	case len(variants) == len(d.Variants):
		return "throughout"
	case len(v.worldAxes) != 1:
		return fmt.Sprintf("in %d of %d worlds", len(variants), len(d.Variants))
	}
	var values []string
	axis := v.worldAxes[0]
	for _, name := range variants {
		values = append(values, v.Sweep[axis].Labels[v.Coordinates(v.byName[name])[axis]])
	}
	if key, assumed := strings.CutPrefix(v.Sweep[axis].Key, "assume."); assumed && len(values) == 1 {
		return "if " + phrase.Assumption(key, values[0])
	}
	return "with " + v.Sweep[axis].Key + " at " + phrase.List(values)
}

func inEveryWorld(v *view) string {
	if v.worldAxes == nil {
		return ""
	}
	var keys []string
	for _, a := range v.worldAxes {
		keys = append(keys, v.Sweep[a].Key)
	}
	return " at every value of " + phrase.List(keys)
}

// gateWords says why run fails although some design passes.
func gateWords(v *view) string {
	if unmet := v.Unmet(); unmet != nil && v.Recommended != "" && !v.Compare {
		return "The gate still fails, since no design passes for " + phrase.List(unmet) + "."
	}
	return ""
}

// unevenContest says in what the cheapest design had it easier than others may have.
func unevenContest(v *view) string {
	if v.Cheapest == "" {
		return ""
	}
	boundsOf := func(x *study.Variant) (bounds []string) {
		for _, e := range x.Expectations {
			bounds = append(bounds, phrase.Bound(&e))
		}
		return bounds
	}
	var own, spared []string
	for _, name := range v.Reference().Variants {
		own = append(own, boundsOf(v.byName[name])...)
	}
	for _, x := range v.Variants {
		for _, bound := range boundsOf(x) {
			if !slices.Contains(own, bound) && !slices.Contains(spared, bound) {
				spared = append(spared, bound)
			}
		}
	}
	var sentences []string
	if spared != nil {
		sentences = append(sentences, "It is not held to "+phrase.List(spared)+", as others are.")
	}
	if v.WorldsDiffer {
		sentences = append(sentences, unequal)
	}
	return joined(sentences...)
}

// unmetIf words the flipped assumptions that keep a design from passing.
func unmetIf(d *study.Design) string {
	var ways []string
	for _, setting := range d.UnmetIf {
		key, value, _ := strings.Cut(setting, " = ")
		ways = append(ways, phrase.Assumption(key, value))
	}
	return strings.Join(ways, ", or if ")
}

// turns names the neighbouring values of a sweep between which the verdict changes. Other keys stay as in the recommended design.
func turns(v *view) string {
	const most = 4
	var clauses []string
	for a, axis := range v.Sweep {
		if strings.HasPrefix(axis.Key, "assume.") && len(v.Designs) > 1 {
			continue // each rival's sentence has it
		}
		for _, base := range v.Bases() {
			along := v.along(a, base)
			for i := 1; i < len(along); i++ {
				if before, after := standing(along[i-1]), standing(along[i]); before != after {
					subject := "it"
					if phrase.SeveralBases(v.Scenario) {
						subject = base
					}
					clauses = append(clauses, fmt.Sprintf("%s %s with %s at %s, and %s at %s",
						subject, before, axis.Key, axis.Labels[v.Coordinates(along[i-1])[a]], after, axis.Labels[v.Coordinates(along[i])[a]]))
				}
			}
		}
	}
	if clauses == nil {
		return ""
	} else if left := len(clauses) - most; left > 0 {
		clauses = append(clauses[:most], "the table has "+phrase.Count(left, "more turn"))
	}
	return "The verdict turns: " + strings.Join(clauses, "; ") + "."
}

// standing words a variant's verdict, or without expectations whether it copes.
func standing(x *study.Variant) string {
	switch {
	case len(x.Expectations) > 0:
		return verdictVerbs[x.Verdict()]
	case fallsShort(x):
		return "falls short"
	case x.Harm != nil:
		return "serves all demand"
	case x.RunsWithFailures > 0:
		return "is refused VMs"
	}
	return "gets all its VMs"
}

var verdictVerbs = map[study.Verdict]string{study.Pass: "passes", study.Fail: "fails", study.Unresolved: "is unresolved"}

const unequal = "The variants differ in what happens to them, and not only in what you choose."
