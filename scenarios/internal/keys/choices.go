package keys

import (
	"slices"
	"strings"
)

// setFacts are the keys of a scale set that its owner finds, and does not choose.
var setFacts = []string{"boot", "serves", "vcpus", "price_per_hour", "observed"}

// innerFacts are those within its other keys.
var innerFacts = map[string][]string{"mix": {"serves", "vcpus", "price_per_hour"}, "spot": {"evictions", "discount", "placeholder"}}

// IsChoice reports whether a swept key, with one of its values, is something that
// the user decides. Every other key describes the world.
func IsChoice(key string, value any) bool {
	steps := strings.Split(key, ".")
	if steps[0] == "scale_set" {
		// A set's name may have dots in it.
		named := min(2, len(steps))
		at := slices.IndexFunc(steps[named:], func(step string) bool { return setKind.Child(step) != nil })
		if at < 0 {
			return holdsOnlyChoices(key, value)
		}
		steps = steps[named+at:]
	} else if DocumentShape.Child(steps[0]) != nil {
		return steps[0] == "quota_vcpus" || steps[0] == "cluster_autoscaler"
	}
	if facts := innerFacts[steps[0]]; facts != nil {
		return !slices.Contains(facts, steps[len(steps)-1]) && holdsOnlyChoices(key, value)
	}
	return setKind.Child(steps[0]) != nil && !slices.Contains(setFacts, steps[0])
}

func holdsOnlyChoices(key string, value any) bool {
	table, _ := value.(map[string]any)
	for name, inner := range table {
		if !IsChoice(key+"."+name, inner) {
			return false
		}
	}
	return true
}
