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
	}
	return b
}
