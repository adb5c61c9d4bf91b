package engine

// NoVM stands for the id of a VM that is not there. Ids start at 1 and rise
// in order of creation.
const NoVM = 0

// NextToRemove returns the pool from which a scale-in takes its next VM, or
// NoZone if it must stop (S1, S2). The pools are the zones, then the regional
// VMs. For each, first holds the id of its first unprotected VM in scale-in
// order, or NoVM.
func (p *Policy) NextToRemove(count, first []int) int {
	if regional := len(count); first[regional] != NoVM {
		return regional
	}
	best, bestRank, highest := NoZone, 0, 0
	for z, n := range count {
		highest = max(highest, n)
		if rank := p.removalRank(n, first[z]); first[z] != NoVM && rank > bestRank {
			best, bestRank = z, rank
		}
	}
	if best != NoZone && p.Strict && count[best] < highest {
		return NoZone
	}
	return best
}

// removalRank orders VMs by their zone's count, then by age.
func (p *Policy) removalRank(count, id int) int {
	const ids = 1 << 40
	if p.OldestFirst {
		id = ids - id
	}
	return count*ids + id
}
