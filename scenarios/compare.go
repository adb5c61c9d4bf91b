package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

// The variants that Options.Compare puts in place of the file's own.
const (
	BestEffort = "best-effort"
	Strict     = "strict"
	Rebalance  = "rebalance"
)

// Policies lists those variants, baseline first.
var Policies = []string{BestEffort, Strict, Rebalance}

// policyVariants returns the variants of a comparison, in place of the file's own.
func (r *reader) policyVariants(own *node) (variants []entry[*node]) {
	lost := slices.DeleteFunc(slices.Clone(own.keys()), func(name string) bool {
		v := own.get(name)
		return slices.Contains(Policies, name) && len(v.keys()) == len(v.has("balance", "rebalance"))
	})
	if len(lost) > 0 {
		r.noteChange("The file's own variants (%s) are set aside.", strings.Join(lost, ", "))
	}
	for _, name := range Policies {
		variants = append(variants, entry[*node]{name: name})
	}
	return variants
}

// applyPolicy gives every set that can be balanced the policy that the variant
// is named after. Repairs stay as they were read, so the variants differ in
// nothing else.
func (r *reader) applyPolicy() {
	d := r.doc
	if !d.AnyConfig(func(c *Config) bool { return c.Policy.CanBalance() }) {
		r.fail(d.root.near("scale_set", d.Sets[0].Name, "zones"),
			`write zones = "auto" or list two or more zones; or use zonesim run for the scenario as it is`,
			"there is nothing to compare: Azure balances neither a regional set nor one in a single zone")
		return
	}
	for _, set := range d.Sets {
		for _, c := range set.Configs {
			if !c.Policy.CanBalance() {
				r.noteChange("%s is left as it is while it is regional or in one zone.", set.Name)
				continue
			}
			c.Policy.Strict, c.Policy.Rebalance = false, r.base == Rebalance
			if r.base == Strict {
				r.makeStrict(set.Name, &c.Policy)
			}
		}
	}
}

func (r *reader) makeStrict(set string, p *engine.Policy) {
	strict := p.Stricter()
	var changes []string
	if strict.MaxZoneCount != p.MaxZoneCount {
		changes = append(changes, fmt.Sprintf("gets max_zone_count = %d", strict.MaxZoneCount))
	}
	if strict.MaxPercent != p.MaxPercent {
		changes = append(changes, "drops max_instance_percent")
	}
	if changes != nil {
		r.noteChange("In strict, %s %s, as Azure requires.", set, strings.Join(changes, " and "))
	}
	switch assume := r.doc.Assume; {
	case p.Mode == engine.Fixed && assume.PartialStrict:
		r.noteChange("Strict on fixed zones (rule P2) keeps the part of a scale-out that fits evenly.")
	case p.Mode == engine.Fixed:
		r.noteChange("Strict on fixed zones (rule P2) refuses a whole scale-out that does not fit evenly.")
	default:
		r.noteChange("Strict with automatic zones (rule P4) places what fits evenly and fails the rest.")
	}
	*p = strict
}

func (l *loader) noteChange(format string, args ...any) {
	if change := fmt.Sprintf(format, args...); !slices.Contains(l.changes, change) {
		l.changes = append(l.changes, change)
	}
}

// checkNotCompared refuses a flag or sweep that Options.Compare would overrule.
func (r *reader) checkNotCompared(key string, n *node) {
	last := key[strings.LastIndex(key, ".")+1:]
	if r.options.Compare && (last == "balance" || last == "rebalance" || strings.HasPrefix(key, "variant.")) {
		r.fail(n, "use zonesim run to choose the variants yourself", "compare sets %s itself", last)
	}
}
