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
	// AKS offers neither strict balance nor the balancer. Its choice is between these two.
	OnePool     = "one-pool"
	PoolPerZone = "pool-per-zone"
)

// Names lists them all.
var Names = []string{Today, BestEffort, Strict, Rebalance, OnePool, PoolPerZone}

// A Note is told of what a design does to a scenario.
type Note func(format string, args ...any)

// For returns the designs to compare for a scenario, baseline first.
func For(root *tree.Node) []string {
	names := []string{BestEffort, Strict, Rebalance}
	if slices.ContainsFunc(root.Get("scale_set").Keys(), func(name string) bool { return isPool(root, name) }) {
		names = []string{OnePool, PoolPerZone}
	}
	if slices.ContainsFunc(names, func(design string) bool { return reshape(root, design, func(string, ...any) {}) == root }) {
		return names
	}
	return slices.Insert(names, 0, Today)
}

// Apply gives every set that can be balanced the policy of a design, and reports whether
// that changed any. Repairs stay as they were read, so the designs differ in nothing else.
func Apply(design string, v *model.Variant, note Note) (changed bool) {
	for _, set := range v.Sets {
		for _, c := range set.Configs {
			before := c.Policy
			switch {
			case design == Today || design == OnePool || design == PoolPerZone:
			case c.Nodes.Enabled:
				note("%s is left as it is, since AKS has no such setting.", set.Name)
			case !c.Policy.CanBalance():
				note("%s is left as it is while it is regional or in one zone.", set.Name)
			case design == Strict:
				c.Policy.Rebalance = false
				makeStrict(set.Name, &c.Policy, note)
			case design == Rebalance && !c.CanRebalance():
				note("In rebalance, %s has no balancer, since its VMs are Spot.", set.Name)
				c.Policy.Strict = false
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
