package engine

// A PriorityMix says how many VMs of a Spot set are regular ones: all up to
// RegularBase, and RegularShare of those beyond.
type PriorityMix struct {
	RegularBase  int
	RegularShare float64
}

// HasRegular reports whether the set can ever want a regular VM.
func (m PriorityMix) HasRegular() bool { return m != PriorityMix{} }

// Wanted returns how many of a total are to be regular (K2).
func (m PriorityMix) Wanted(total int) int {
	return min(total, m.RegularBase) + Floor(float64(max(0, total-m.RegularBase))*m.RegularShare)
}
