package outline

import (
	"fmt"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim/study"
)

func (o *Outline) overview() {
	o.Overview = &Table{Title: "Overview", Head: []string{"", "Variants", "Mean allocation success", "Mean demand served", "Expectations"}}
	gates, unmet := 0, []string{}
	for _, section := range o.Sections {
		v := section.view
		verdict := Cell{Text: "none"}
		if v.hasExpectations() || v.Unguarded {
			gates++
			verdict = Cell{Verdict: study.Pass}
			if v.Search != nil && !v.Search.Found() || v.Search == nil && !v.Passed() {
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
