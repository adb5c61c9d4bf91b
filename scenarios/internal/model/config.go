package model

import "slices"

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

// CanRebalance reports whether the set may have the balancer.
func (c *Config) CanRebalance() bool { return c.Policy.CanBalance() && !c.Spot.Enabled }

// ScalesItself reports whether autoscale or the cluster autoscaler looks after the set.
func (c *Config) ScalesItself() bool { return c.Autoscale != nil || c.Nodes.Enabled }
