package engine

// NoVM stands for the id of a VM that is not there. Ids start at 1 and rise
// in order of creation.
const NoVM = 0

// A RemovalRank says how soon a scale-in takes from a pool of VMs: a zone's, or
// the regional ones. It packs the pool's count, whether its candidate is preferred, that
// one's age and the pool's number, so that the highest rank goes first.
type RemovalRank uint64

const (
	poolBits = 6
	idBits   = 36
	idMask   = 1<<idBits - 1
)

// ZoneRank ranks a zone by its count, and then by the id of its first
// unprotected VM in scale-in order, which may be NoVM (S1). A zone without one
// is passed over by best-effort, and blocks strict if it is the fullest (S2).
func (p *Policy) ZoneRank(zone, count, id int) RemovalRank {
	if id == NoVM && !p.Strict {
		return 0
	}
	if id != NoVM && p.OldestFirst {
		id = idMask - id
	}
	return RemovalRank((count<<(idBits+1)|id)<<poolBits | zone)
}

// RegionalRank ranks the pool of regional VMs, which go before all others (S1).
func RegionalRank(pool, id int) RemovalRank {
	if id == NoVM {
		return 0
	}
	return 1<<63 | RemovalRank(id<<poolBits|pool)
}

// Preferred returns the rank of the same pool, if its candidate is of the kind that is to go (K5).
func (r RemovalRank) Preferred() RemovalRank { return r | 1<<(idBits+poolBits) }

// NextToRemove returns the pool from which a scale-in takes its next VM, or
// NoZone if it must stop.
func NextToRemove(ranks []RemovalRank) int {
	var best RemovalRank
	for _, rank := range ranks {
		best = max(best, rank)
	}
	if best>>poolBits&idMask == NoVM {
		return NoZone
	}
	return int(best & (1<<poolBits - 1))
}

// ScaleInLevel returns the count to which a scale-in of n takes every fuller zone, before age decides
// on the rest (S1). That holds only without regional VMs, and for a strict set only if any VM may go (S2).
func ScaleInLevel(counts []int, n int) (level int) {
	for {
		fuller, surplus := 0, -n
		for _, count := range counts {
			fuller, surplus = fuller+min(1, max(0, count-level)), surplus+max(0, count-level)
		}
		if surplus <= 0 {
			return level
		}
		level += int(uint32(surplus+fuller-1) / uint32(fuller))
	}
}
