// Package story is one run in full: a log of its decisions, and a timeline for
// charts. It is told by the same code that counts runs, which spends only a nil check on it.
package story

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// An Entry is one thing that happened.
type Entry struct {
	At  engine.Seconds
	Set int // an index into the variant's sets, or NoSet
	// Fleet holds the set's zone counts afterwards, and then its regional VMs.
	Fleet []int
	// What is one of the types below.
	What any

	// turn orders the entries of one second.
	turn int
}

// NoSet is the Set of an Entry that concerns the whole region.
const NoSet = -1

// An Actor is who asked for a scale operation.
type Actor uint8

// The actors.
const (
	FirstFleet Actor = iota
	Retry
	Upgrade
	// The operations of the rest count in scale_operations.
	Script
	Autoscale
	ClusterAutoscaler
)

func (a Actor) String() string {
	return [...]string{"first fleet", "retry", "upgrade", "event", "autoscale", "cluster autoscaler"}[a]
}

// IsCounted reports whether the actor's requests count as scale operations.
func (a Actor) IsCounted() bool { return a >= Script }

// LogFull is the last entry of a log that has reached MaxLog.
type LogFull struct{}

// ExistingFleet is the start of a set whose instances were given as a table.
type ExistingFleet struct{}

// ScaledOut is a request for more instances. An operation makes one for each kind of VM (K2).
type ScaledOut struct {
	By     Actor
	Config *scenarios.Config
	Target int
	Kind   engine.Kind
	// Follows is set if this is the operation's second request.
	Follows       bool
	Asked, Placed int
	// Sizes holds how many were placed of each size of a mix.
	Sizes []int
	// Count and Room are each zone's before the operation, and Added what it got.
	Count, Room, Added []int
	Zones, Outage      engine.ZoneSet
	Cap                int
	// SoldOut holds the zones in which every size that they offer the set was in a stockout.
	SoldOut engine.ZoneSet
	// Free holds the set's free slots in each zone before, if it has a reservation.
	Free []int
	// VCPUs is what the request needed of the quota, and Quota what was left.
	VCPUs, Quota int
	Refused      bool
	// Missing gives the reasons for all that were not placed, and Outcome counts
	// only those that were asked for the first time.
	Missing [engine.NumReasons]int
	Outcome engine.Outcome
	// Growth is set if the cluster autoscaler asked.
	Growth *Growth
}

// Growth is why a pool was to grow, and what came of it.
type Growth struct {
	// ToMin is set if the pool was below its min. Otherwise Need was above Supply.
	ToMin        bool
	Need, Supply float64
	// Backoff is how long the pool is left alone, if it fell short, and Next the sets that may be picked instead.
	Backoff engine.Seconds
	Next    []int
}

// NodeRemoved is a node that the cluster autoscaler deleted.
type NodeRemoved struct {
	Zone int
	// Unready is for how long it had been so, if that is why. Otherwise Need was well below Supply.
	WasUnready   bool
	Unready      engine.Seconds
	Need, Supply float64
}

// ClusterHalted is the start, or else the end, of a time in which the cluster autoscaler does nothing for a service (N1).
type ClusterHalted struct {
	Service        int
	Halted         bool
	Unready, Count int
}

// Evicted is Spot VMs in one zone that went for one reason.
type Evicted struct {
	Cause     engine.Eviction
	Zone, VMs int
	Deleted   bool
}

// Upgraded is a step of an upgrade.
type Upgraded struct {
	Step engine.UpgradeStep
	Plan engine.UpgradePlan // as the step left it
	// Surge is the request for extra VMs that led to the step, if one did.
	Surge *ScaledOut
	// Left is how many VMs its list still has, and Rebooted how many the batch took.
	Left, Rebooted int
	Unready, Count int
}

// ScaledIn is an operation that asked for as many instances or fewer.
type ScaledIn struct {
	By                    Actor
	Held, Target, Reached int
	Slots                 int  // Failed slots that were dropped
	Frozen                bool // by outages (O2)
}

// Decided is an action of autoscale, or one that it held back.
type Decided struct {
	Profile *engine.Profile
	Action  engine.Action
	Held    int
	// Wanted and Value are the result and the value of Action.Rule, and
	// Projected is the value of Action.Flapping at that result.
	Wanted           int
	Value, Projected float64
	Deferred         bool // until the running move ends
}

// Moved is the start or the end of a move.
type Moved struct {
	engine.Move
	Result engine.MoveResult
}

// Waited is a stretch in which the balancer left the set unbalanced.
type Waited struct {
	Reason engine.Wait
	For    engine.Seconds
}

// Repaired is a repair of a VM in zone From. To is NoZone the first time that
// no replacement could be placed.
type Repaired struct {
	Action   engine.RepairAction
	From, To int
}

// FailureStarted is the start of a failure, in one zone unless it is a bad image.
type FailureStarted struct {
	Failure    *scenarios.Failure
	Zone       int
	Lasts      engine.Seconds // or 0 for the rest of the run
	KnockedOut int
}

// FailureEnded is the end of a failure.
type FailureEnded struct {
	Failure  *scenarios.Failure
	Zone     int
	Rebooted int
}

// VMFailed is a VM that turned unhealthy at random.
type VMFailed struct {
	Failure *scenarios.Failure
	Zone    int
}

// Scripted is an event other than a scale operation.
type Scripted struct {
	Event  *scenarios.Event
	Config *scenarios.Config
	// Picked is how many VMs the verb found to act on, and Affected on how many it worked.
	Picked, Affected int
	// Unstarted is the zones in which VMs could not start, and Outage those that were down.
	Unstarted, Outage engine.ZoneSet
}
