package keys

import (
	"fmt"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
)

// The variants that Options.Compare puts in place of the file's own.
const (
	BestEffort = "best-effort"
	Strict     = "strict"
	Rebalance  = "rebalance"
)

// Policies lists those variants, baseline first.
var Policies = []string{BestEffort, Strict, Rebalance}

// applyPolicy gives every set that can be balanced the policy that the variant
// is named after. Repairs stay as they were read, so the variants differ in
// nothing else.
func applyPolicy(r *form.Reader) {
	d := docOf(r)
	if !d.AnyConfig(func(c *model.Config) bool { return c.Policy.CanBalance() }) {
		r.Fail(d.root.Near("scale_set", d.Sets[0].Name, "zones"),
			`write zones = "auto" or list two or more zones; or use zonesim run for the scenario as it is`,
			"there is nothing to compare: Azure balances neither a regional set nor one in a single zone")
		return
	}
	for _, set := range d.Sets {
		for _, c := range set.Configs {
			if !c.Policy.CanBalance() {
				docOf(r).shared.NoteChange("%s is left as it is while it is regional or in one zone.", set.Name)
				continue
			}
			c.Policy.Strict, c.Policy.Rebalance = false, d.policy == Rebalance
			if d.policy == Strict {
				makeStrict(r, set.Name, &c.Policy)
			}
		}
	}
}

func makeStrict(r *form.Reader, set string, p *engine.Policy) {
	strict := p.Stricter()
	var changes []string
	if strict.MaxZoneCount != p.MaxZoneCount {
		changes = append(changes, fmt.Sprintf("gets max_zone_count = %d", strict.MaxZoneCount))
	}
	if strict.MaxPercent != p.MaxPercent {
		changes = append(changes, "drops max_instance_percent")
	}
	if changes != nil {
		docOf(r).shared.NoteChange("In strict, %s %s, as Azure requires.", set, strings.Join(changes, " and "))
	}
	switch assume := docOf(r).Assume; {
	case p.Mode == engine.Fixed && assume.PartialStrict:
		docOf(r).shared.NoteChange("Strict on fixed zones (rule P2) keeps the part of a scale-out that fits evenly.")
	case p.Mode == engine.Fixed:
		docOf(r).shared.NoteChange("Strict on fixed zones (rule P2) refuses a whole scale-out that does not fit evenly.")
	default:
		docOf(r).shared.NoteChange("Strict with automatic zones (rule P4) places what fits evenly and fails the rest.")
	}
	*p = strict
}
