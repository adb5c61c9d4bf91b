package engine

const (
	// QuietPeriod is how long the balancer stays away after an operation (B2).
	QuietPeriod = 60 * Minute
	// MoveTimeout is how long a move waits for its new VM to be ready (B6).
	MoveTimeout = 90 * Minute
)

// A Wait says why the balancer leaves an unbalanced set alone (B2).
type Wait uint8

// The reasons to wait, in the order in which they are checked.
const (
	NotWaiting Wait = iota
	WaitRegionalVMs
	WaitRecentOperation
	WaitCooldown
	WaitNoMovableVM
	WaitNoCapacity
	WaitWouldNotHelp
	WaitQuota
	NumWaits
)

// String returns the name under which results list w.
func (w Wait) String() string {
	return [NumWaits]string{"", "regional_vms", "recent_operation", "cooldown",
		"no_movable_vm", "no_capacity", "would_not_help", "quota"}[w]
}

// Balanced reports whether Azure calls a set with this skew balanced.
func Balanced(skew int) bool { return skew <= 1 }

// Skew returns the highest zone count less the lowest, over the zones that the
// set uses or ought to use (B1).
func (p *Policy) Skew(f *Fleet) int {
	low, high := p.ownZones(f).span(f.Count)
	return high - low
}

// ownZones returns the zones in use, and the empty ones that the set ought to
// use too. Room decides which those are, but not how many, so the skew does
// not depend on it.
func (p *Policy) ownZones(f *Fleet) ZoneSet {
	inUse := f.InUse()
	switch {
	case p.Mode != Automatic:
		return inUse | p.Zones
	case p.Strict:
		return f.withRoomiest(inUse, p.Eligible(), p.leastSpread()-inUse.Len())
	}
	return f.withRoomiest(inUse, p.Eligible(), p.spread()-inUse.Len())
}

// Pause returns what keeps the balancer from even looking for a move, and for
// how much longer if nothing else happens (B2). An operation that is still
// running has a negative sinceOperation.
func Pause(a *Assumptions, f *Fleet, sinceOperation, sinceMove Seconds) (Wait, Seconds) {
	switch {
	case f.Regional > 0:
		return WaitRegionalVMs, Forever
	case sinceOperation < QuietPeriod:
		return WaitRecentOperation, QuietPeriod - sinceOperation
	case sinceMove < a.RebalanceCooldown:
		return WaitCooldown, a.RebalanceCooldown - sinceMove
	}
	return NotWaiting, 0
}

// A Move replaces a VM in one zone by a new VM in another.
type Move struct{ From, To int }

// PlanMove returns the move that an unbalanced set needs next, or why there is
// none (B2, B3). It takes no notice of outages beyond their lack of room (B4).
func (p *Policy) PlanMove(f *Fleet) (Move, Wait) {
	zones := p.ownZones(f)
	_, high := zones.span(f.Count)
	var sources ZoneSet
	for z := range zones.at(f.Count, high).All() {
		if f.Active[z] > f.Pinned[z] {
			sources |= Only(z)
		}
	}
	destinations := (zones & p.Eligible()).lowest(f.Count) & positive(f.Room)
	move := Move{From: sources.Highest(f.Active), To: destinations.lowest(f.Active).Highest(f.Active)}
	switch {
	case move.From == NoZone:
		return move, WaitNoMovableVM
	case move.To == NoZone:
		return move, WaitNoCapacity
	case Balanced(f.Count[move.From]-f.Count[move.To]) || f.Active[move.To] >= f.Active[move.From]:
		return move, WaitWouldNotHelp
	case f.exceedsQuota(f.quotaNeededIn(move.To)):
		return move, WaitQuota
	}
	return move, NotWaiting
}

// A MoveResult is how a move stands.
type MoveResult uint8

// The states of a move.
const (
	MoveRunning    MoveResult = iota
	MoveCompleted             // the source VM is deleted
	MoveRolledBack            // the new VM is deleted, as it was never ready
	MoveCancelled             // the new VM is deleted, as an operation came first (B7)
)

// JudgeMove returns how a move stands after running for elapsed (B5, B6).
func JudgeMove(elapsed Seconds, newReady, sourceReady bool) MoveResult {
	switch {
	case newReady:
		return MoveCompleted
	case elapsed < MoveTimeout:
		return MoveRunning
	case sourceReady:
		return MoveRolledBack
	}
	return MoveCompleted
}
