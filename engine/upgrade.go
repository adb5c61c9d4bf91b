package engine

import "cmp"

// DefaultBatchPercent is the part of a set that Azure upgrades at once, unless told otherwise.
const DefaultBatchPercent = 20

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

// An UpgradePlan is how one upgrade goes through its list of VMs.
type UpgradePlan struct {
	Surge, Batch int
	BatchTime    Seconds
}

// Plan returns that for a list of so many VMs, of which there must be one, that is to take a time (U1).
func (u *UpgradePolicy) Plan(listed, count int, takes Seconds) UpgradePlan {
	surge := min(u.Surge.Of(count), listed)
	batch := cmp.Or(surge, max(1, Floor(u.BatchShare*float64(count))))
	return UpgradePlan{surge, batch, max(1, takes/Seconds((listed+batch-1)/batch))}
}

// An UpgradeStep is a decision in the course of an upgrade.
type UpgradeStep uint8

// The steps.
const (
	UpgradeNeedless  UpgradeStep = iota // no VM is active, or one is running already (U1)
	UpgradeSurges                       // its extra VMs have a place (U2)
	UpgradeTriesOne                     // they have not, so it asks for one
	UpgradeInPlace                      // it does without any
	UpgradeNoSurge                      // it fails for want of one
	UpgradeReboots                      // the next batch starts (U4)
	UpgradeUnhealthy                    // it fails, as too many VMs are unready (U5)
	UpgradeEnds
)

// Fails reports whether the step ends the upgrade short.
func (s UpgradeStep) Fails() bool { return s == UpgradeNoSurge || s == UpgradeUnhealthy }

// Settle returns what follows from the placement of the plan's surge, and changes the plan to match (U2).
// Only the first request of a set that is no pool may fall back on upgrading in place.
func (p *UpgradePlan) Settle(pl *Placement, mayGoInPlace bool) UpgradeStep {
	switch {
	case pl.Placed == p.Surge:
		return UpgradeSurges
	case mayGoInPlace && pl.Refused && pl.RefusedFor == OverQuota:
		p.Surge = 0
		return UpgradeInPlace
	case p.Surge > 1:
		p.Surge, p.Batch = 1, 1
		return UpgradeTriesOne
	}
	return UpgradeNoSurge
}

// Next returns what happens when a batch is due, with so many VMs left on the list (U4, U5).
func (p *UpgradePlan) Next(left, unready, count int) UpgradeStep {
	const mostUnreadyPercent = 20
	switch {
	case left == 0:
		return UpgradeEnds
	case p.Surge == 0 && 100*unready > mostUnreadyPercent*count:
		return UpgradeUnhealthy
	}
	return UpgradeReboots
}
