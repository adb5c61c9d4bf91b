package model

import "github.com/zonesim/zonesim/engine"

// A Build sums up what a design consists of at time 0, over all its sets.
type Build struct {
	Sets int `json:"sets"`
	// Zones is how many the sets may use. Regional and Automatic are set if any set is.
	Zones     int  `json:"zones"`
	Regional  bool `json:"regional,omitempty"`
	Automatic bool `json:"automatic,omitempty"`
	// Balanced is set if some set has zones to balance.
	Balanced bool `json:"balanced,omitempty"`
	VMs      int  `json:"vms"`
	// Min and Max are the bounds of those sets that scale by themselves.
	Min int `json:"min,omitempty"`
	Max int `json:"max,omitempty"`
	// Pools is how many sets are the cluster autoscaler's, and BalanceSimilar is its setting if there are several.
	Pools          int  `json:"pools,omitempty"`
	BalanceSimilar bool `json:"balance_similar,omitempty"`
	// Reserved is the slots in all zones, and Sizes the most that one set mixes.
	Reserved int `json:"reserved,omitempty"`
	Sizes    int `json:"sizes,omitempty"`
	// Spot is set if some set has Spot VMs, and SpotVMs is how many of the VMs are such.
	Spot    bool `json:"spot,omitempty"`
	SpotVMs int  `json:"spot_vms,omitempty"`
}

// BuildOf returns that of v.
func BuildOf(v *Variant) Build {
	b := Build{Sets: len(v.Sets), Zones: v.UsableZones().Len()}
	for _, set := range v.Sets {
		c := set.Configs[0]
		b.VMs += set.FirstFleet()
		b.Regional, b.Automatic = b.Regional || c.Policy.Mode == engine.Regional, b.Automatic || c.Policy.Mode == engine.Automatic
		b.Balanced = b.Balanced || c.Policy.CanBalance()
		if c.Autoscale != nil {
			b.Min, b.Max = b.Min+c.Autoscale[0].Min, b.Max+c.Autoscale[0].Max
		}
		if c.Nodes.Enabled {
			b.Pools++
			b.Min, b.Max = b.Min+c.Nodes.Min, b.Max+c.Nodes.Max
		}
		if c.Spot.Enabled {
			b.Spot = true
			b.SpotVMs += set.FirstFleet() - c.Spot.Wanted(set.FirstFleet())
		}
		b.Reserved += c.Slots()
		b.Sizes = max(b.Sizes, len(c.Mix))
	}
	if b.Pools > 1 {
		b.BalanceSimilar = v.Cluster.BalanceSimilar
	}
	return b
}
