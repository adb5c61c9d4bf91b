package scenarios

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

// SameWorld reports whether two variants meet the same zones, demand, failures and Azure.
func (v *Variant) SameWorld(other *Variant) bool {
	world := func(v *Variant) []any { return []any{v.Start, v.Zones, v.Demand, v.Failures, v.Assume} }
	return reflect.DeepEqual(world(v), world(other))
}

// SameRuns reports whether two variants differ at most in name and expectations.
func (v *Variant) SameRuns(other *Variant) bool {
	return v.SameWorld(other) && v.Quota == other.Quota && reflect.DeepEqual([]any{v.Sets, v.Events}, []any{other.Sets, other.Events})
}

// Asks returns a digest of what v asks for. It is the same for variants that
// differ only in how their VMs are placed, or in the room that they find.
func (v *Variant) Asks() string {
	asks := []any{v.Demand, v.Events}
	for _, set := range v.Sets {
		asks = append(asks, set.FirstFleet())
		for _, c := range set.Configs {
			rest := *c
			rest.Policy, rest.Repairs, rest.Retry = engine.Policy{}, engine.Repairs{}, 0
			asks = append(asks, rest)
		}
	}
	digest := sha256.Sum256(fmt.Append(nil, asks...))
	return string(digest[:])
}

// setFacts are the keys of a scale set that its owner finds, and does not choose.
var setFacts = []string{"boot", "serves", "vcpus", "price_per_hour"}

// IsChoice reports whether a swept key, with one of its values, is something that
// the user decides. Every other key describes the world.
func IsChoice(key string, value any) bool {
	steps := strings.Split(key, ".")
	if steps[0] == "scale_set" {
		// A set's name may have dots in it.
		named := min(2, len(steps))
		at := slices.IndexFunc(steps[named:], func(step string) bool { return setKind.child(step) != nil })
		if at < 0 {
			return holdsOnlyChoices(key, value)
		}
		steps = steps[named+at:]
	}
	return steps[0] == "quota_vcpus" || setKind.child(steps[0]) != nil && !slices.Contains(setFacts, steps[0])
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
