package phrase

import (
	"strings"

	"github.com/zonesim/zonesim/sim/study"
)

// Label returns a variant's name as short as a row of a table or a chart needs
// it. In a sweep of several keys it has only their values; LabelNote names them.
func Label(s *study.Scenario, v *study.Variant) string {
	if s.Sweep == nil {
		return v.Name
	}
	var parts []string
	if SeveralBases(s) {
		parts = append(parts, v.Base)
	}
	for a, i := range s.Coordinates(v) {
		if len(s.Sweep) == 1 {
			parts = append(parts, s.Sweep[a].Key+"="+s.Sweep[a].Labels[i])
		} else {
			parts = append(parts, s.Sweep[a].Labels[i])
		}
	}
	return strings.Join(parts, ", ")
}

// LabelNote says how to read labels, or is empty if they speak for themselves.
func LabelNote(s *study.Scenario) string {
	if len(s.Sweep) < 2 {
		return ""
	}
	var keys []string
	if SeveralBases(s) {
		keys = append(keys, "the variant")
	}
	for _, axis := range s.Sweep {
		keys = append(keys, axis.Key)
	}
	return "Labels give " + strings.Join(keys, ", ") + "."
}

// SeveralBases reports whether there is more than one variant before the sweep. It need
// look no further than the second, as combinations keep their variants together.
func SeveralBases(s *study.Scenario) bool {
	return len(s.Variants) > 1 && s.Variants[0].Base != s.Variants[1].Base
}
