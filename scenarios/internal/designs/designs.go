// Package designs is the alternatives that compare and stress set side by side.
package designs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// The designs.
const (
	// Today leaves the sets as they are. It is among the designs only where each of the others moves some VMs.
	Today      = "today"
	BestEffort = "best-effort"
	Strict     = "strict"
	Rebalance  = "rebalance"
)

// Names lists them all.
var Names = []string{Today, BestEffort, Strict, Rebalance}

// A Note is told of what a design does to a scenario.
type Note func(format string, args ...any)

// For returns the designs to compare for a scenario, baseline first.
func For(root *tree.Node) []string {
	if slices.ContainsFunc(root.Get("scale_set").Keys(), func(name string) bool { return spreadZones(root, name) != nil }) {
		return Names
	}
	return Names[1:]
}

// Apply gives every set that can be balanced the policy of a design, and reports whether
// that changed any. Repairs stay as they were read, so the designs differ in nothing else.
func Apply(design string, v *model.Variant, note Note) (changed bool) {
	for _, set := range v.Sets {
		for _, c := range set.Configs {
			before := c.Policy
			switch {
			case design == Today:
			case !c.Policy.CanBalance():
				note("%s is left as it is while it is regional or in one zone.", set.Name)
			case design == Strict:
				c.Policy.Rebalance = false
				makeStrict(set.Name, &c.Policy, note)
			default:
				c.Policy.Strict, c.Policy.Rebalance = false, design == Rebalance
			}
			changed = changed || c.Policy != before
		}
	}
	return changed
}

func makeStrict(set string, p *engine.Policy, note Note) {
	strict := p.Stricter()
	var changes []string
	if strict.MaxZoneCount != p.MaxZoneCount {
		changes = append(changes, fmt.Sprintf("gets max_zone_count = %d", strict.MaxZoneCount))
	}
	if strict.MaxPercent != p.MaxPercent {
		changes = append(changes, "drops max_instance_percent")
	}
	if changes != nil {
		note("In strict, %s %s, as Azure requires.", set, strings.Join(changes, " and "))
	}
	*p = strict
}
