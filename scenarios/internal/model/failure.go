package model

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// A Failure is something that goes wrong, once or at random.
type Failure struct {
	Name string
	Kind FailureKind
	Trigger
	MTBF  engine.Seconds // if set, it replaces the Trigger
	Lasts RandomTime
	Share float64
	Pick  Pick
	Zones engine.ZoneSet // those that Pick chooses from
	// A stockout takes the room of one Size, if that is set, and with OnlySpot spares regular VMs (X1).
	Size     string
	OnlySpot bool
}

// A FailureKind is a way of going wrong.
type FailureKind string

// The kinds of failure.
const (
	ZoneOutage FailureKind = "zone-outage"
	Stockout   FailureKind = "stockout"
	BadImage   FailureKind = "bad-image"
	VMFailure  FailureKind = "vm-failure"
)

// FailureKinds describes every kind of failure. The simulator has an effect for each.
var FailureKinds = []FailureTraits{
	{Kind: ZoneOutage, Zonal: true, HasShare: true},
	{Kind: Stockout, Zonal: true, Selective: true},
	{Kind: BadImage, HasShare: true, ShareIsChance: true},
	{Kind: VMFailure, PerVM: true},
}

// FailureTraits say which keys a kind of failure takes, and what they mean.
type FailureTraits struct {
	Kind FailureKind
	// Zonal is set if it strikes zones, and takes their room.
	Zonal bool
	// PerVM is set if it strikes single VMs all through the run, and so has no start or end.
	PerVM bool
	// HasShare is set if it may affect only some VMs, and ShareIsChance if those are drawn.
	HasShare, ShareIsChance bool
	// Selective is set if it may strike only one size, or only Spot.
	Selective bool
}

// Traits returns those of k.
func (k FailureKind) Traits() FailureTraits {
	return FailureKinds[slices.IndexFunc(FailureKinds, func(t FailureTraits) bool { return t.Kind == k })]
}

// A Pick is how each occurrence of a failure chooses among its zones.
type Pick uint8

// The picks.
const (
	EveryZone Pick = iota
	AnyZone
	FullestZone
)
