package model

import (
	"cmp"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// Sizes returns those that a new VM may have, as they are listed.
func (c *Config) Sizes() []VMSize {
	if c.Mix != nil {
		return c.Mix
	}
	return []VMSize{c.VMSize}
}

// AnySize reports whether one of those passes test.
func (c *Config) AnySize(test func(VMSize) bool) bool { return slices.ContainsFunc(c.Sizes(), test) }

// Slots returns how many the set reserves in all zones.
func (c *Config) Slots() (slots int) {
	for _, n := range c.Reserved {
		slots += n
	}
	return slots
}

// AnyRule reports whether some autoscale profile has a rule that passes test.
func (c *Config) AnyRule(test func(engine.Rule) bool) bool {
	return slices.ContainsFunc(c.Autoscale, func(p engine.Profile) bool { return slices.ContainsFunc(p.Rules, test) })
}

// CanRebalance reports whether the set may have the balancer.
func (c *Config) CanRebalance() bool { return c.Policy.CanBalance() && !c.Spot.Enabled }

// ScalesItself reports whether autoscale or the cluster autoscaler looks after the set.
func (c *Config) ScalesItself() bool { return c.Autoscale != nil || c.Nodes.Enabled }

// Kinds returns those of the VMs that the set may have. The last is the one that it is known by.
func (c *Config) Kinds() []engine.Kind {
	switch {
	case !c.Spot.Enabled:
		return []engine.Kind{engine.Regular}
	case c.Spot.HasRegular():
		return []engine.Kind{engine.Regular, engine.Spot}
	}
	return []engine.Kind{engine.Spot}
}

// A Product is what Azure sells: VMs of one size and kind.
type Product struct {
	Size string // may be empty
	Kind engine.Kind
}

// Compare orders products by size and then by kind.
func (p Product) Compare(other Product) int {
	return cmp.Or(cmp.Compare(p.Size, other.Size), cmp.Compare(p.Kind, other.Kind))
}

// ProductsOf returns all that the sets of v may have, in order.
func ProductsOf(v *Variant) (all []Product) {
	for _, set := range v.Sets {
		for _, c := range set.Configs {
			for _, size := range c.Sizes() {
				for _, kind := range c.Kinds() {
					all = append(all, Product{size.Size, kind})
				}
			}
		}
	}
	slices.SortFunc(all, Product.Compare)
	return slices.Compact(all)
}
