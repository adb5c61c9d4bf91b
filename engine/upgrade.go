package engine

// An UpgradePolicy says how many VMs a rolling upgrade takes at a time (U1).
type UpgradePolicy struct {
	// BatchShare of the count is a batch, unless there is a surge.
	BatchShare float64
	Surge      Surge
}

// A Surge is the extra VMs that an upgrade asks for: a number, or else a share of the count.
type Surge struct {
	VMs   int
	Share float64
}

// Of returns the surge of a set with so many instances.
func (s Surge) Of(count int) int { return s.VMs + Ceil(s.Share*float64(count)) }
