package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// checked says which assumptions the verdicts rest on.
func (v *view) checked() []string {
	var sentences, unchecked, holding []string
	for _, a := range v.Assumptions {
		switch a.Status {
		case study.Unchecked:
			unchecked = append(unchecked, a.Key+" = "+a.Value)
		case study.Holds:
			holding = append(holding, a.Key+v.effect(a.Effect))
		case study.Flips:
			sentences = append(sentences, v.flips(&a))
		default:
		}
	}
	switch {
	case unchecked != nil:
		return []string{"Where Azure does not say, we assume " + phrase.List(unchecked) + ". Not checked: --check-assumptions shows whether the verdicts depend on that."}
	case holding != nil:
		sentences = append(sentences, "Every verdict holds whichever way Azure behaves in "+phrase.List(holding)+".")
	case sentences == nil:
		return []string{"No assumption under [assume] is left to check in this scenario."}
	}
	return sentences
}

func (v *view) effect(e *study.Effect) string {
	if e == nil {
		return ""
	}
	id, _ := metric.Named(e.Metric)
	return fmt.Sprintf(" (%s of %s moves %s)", phrase.Metric(id), v.quoted(e.Variant), fromTo(id, e.From, e.To))
}

// flips names the verdicts that change under an assumption, the weightiest first.
func (v *view) flips(a *study.Assumption) string {
	changes := slices.Concat(slices.DeleteFunc(slices.Clone(a.Changes), minor), slices.DeleteFunc(slices.Clone(a.Changes), weighty))
	var named []string
	for _, c := range changes[:min(len(changes), 3)] {
		id, _ := metric.Named(c.Metric)
		named = append(named, fmt.Sprintf("%s in %s goes from %s to %s", strings.TrimSpace(phrase.Metric(id)+" "+c.Bound), v.quoted(c.Variant), c.From, c.To))
	}
	if left := len(changes) - len(named); left > 0 {
		named = append(named, fmt.Sprintf("%d more", left))
	}
	return fmt.Sprintf("With %s = %s, the verdict changes in %d of %s: %s.", a.Key, a.FlippedTo, len(changes), phrase.Count(a.Verdicts, "case"), phrase.List(named))
}

// weighty reports whether a verdict is an expectation's or a headline metric's.
func weighty(c study.VerdictChange) bool {
	id, _ := metric.Named(c.Metric)
	return c.Bound != "" || slices.Contains(headline, id)
}

func minor(c study.VerdictChange) bool { return !weighty(c) }

// caveat follows the answer if an assumption decides a weighty verdict that was certain.
func (v *view) caveat() string {
	var keys []string
	searching := v.Sweep != nil && v.hasExpectations() // then the answer rests on expectations alone
	for _, a := range v.Assumptions {
		if slices.ContainsFunc(a.Changes, func(c study.VerdictChange) bool {
			return (c.Bound != "" || weighty(c) && !searching) && c.From != study.Unresolved && c.From != study.Same
		}) {
			keys = append(keys, a.Key)
		}
	}
	if keys == nil {
		return ""
	}
	return " Part of this hangs on what we assume of Azure in " + phrase.List(keys) + "."
}
