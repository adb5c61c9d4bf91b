package engine

// A Reason says why a requested instance failed (P6).
type Reason uint8

// The reasons.
const (
	NoCapacity Reason = iota
	ZoneOutage
	OverQuota
	StrictBalance
	ZonePercent
	ZoneCount
	NumReasons
)

// String returns the name under which results list r.
func (r Reason) String() string {
	return [NumReasons]string{"no_capacity", "zone_outage", "quota", "strict_balance", "zone_percent", "zone_count"}[r]
}

// An Outcome is the account of one scale-out (O6). An instance is requested
// once, however often it is asked for again.
type Outcome struct {
	Requested  int             // asked for the first time
	FilledLate int             // asked for before, and placed now
	Failed     [NumReasons]int // requested and not placed, by reason
	Slots      int             // Failed slots left behind (O4)
}

// Settle fills in the outcome, which must be empty, of the scale-out that pl has just
// decided. Owed is the old target less the instances held.
func (pl *Placement) Settle(out *Outcome, p *Policy, a *Assumptions, f *Fleet, owed int) {
	again := min(pl.Asked, max(0, owed))
	out.Requested, out.FilledLate = pl.Asked-again, min(pl.Placed, again)
	if !a.RemoveFailed && !pl.Refused {
		out.Slots = pl.Asked - pl.Placed
	}
	if failed := pl.Asked - max(pl.Placed, again); failed > 0 {
		out.Failed = pl.Blame(p, f, failed)
	}
}

// Blame shares failed instances out over the reasons (P6). The policy answers
// for as many as would have fitted in the room that it left unused.
func (pl *Placement) Blame(p *Policy, f *Fleet, failed int) (why [NumReasons]int) {
	blame := func(r Reason, most int) {
		why[r] = min(failed, most)
		failed -= why[r]
	}
	switch {
	case pl.Refused && pl.RefusedFor != StrictBalance:
		why[pl.RefusedFor] = failed
		return why
	case p.Strict:
		blame(StrictBalance, pl.RoomLeft(f, p.Eligible()))
	case p.Mode == Automatic:
		blame(ZonePercent, pl.RoomLeft(f, pl.Zones))
		blame(ZoneCount, pl.RoomLeft(f, p.Eligible()&^pl.Zones))
	}
	blame(Shortage(p.Eligible(), f.Outage), failed)
	return why
}

// Shortage returns the reason for an instance that found no room in zones.
func Shortage(zones, outage ZoneSet) Reason {
	if zones&outage != 0 {
		return ZoneOutage
	}
	return NoCapacity
}
