package fleet

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
)

// A State is what a VM counts toward, as a set of flags.
type State uint16

const (
	exists State = 1 << iota
	onHardware
	active
	serving
	idling // booted but unhealthy
	starting
	promised // it serves, or boots in order to (N)
	unready  // (U5)
	evicted
	up = exists | onHardware | active
)

// The states that a VM can be in.
const (
	Gone        State = 0
	Deallocated       = exists
	Evicted           = exists | evicted // and so deallocated
	Stopped           = exists | onHardware
	KnockedOut        = up | unready
	Booting           = up | starting | promised
	Upgrading         = up | starting
	Ready             = up | serving | promised
	Unhealthy         = up | idling | unready
)

// A Role says whether a VM counts as one of its set's instances.
type Role uint8

// The roles.
const (
	Member Role = iota
	// Extra is the new VM of a move. It adds to its zone's count, but not to the set's (B5).
	Extra
	// Surge is the same for an upgrade (U3).
	Surge
)

// A Class packs what decides which totals a VM counts toward.
type Class uint32

// NewClass takes an index into the set's types, the zone that the VM stands in,
// and its list: that zone again, or the one after the last for a regional VM.
func NewClass(vmType, zone, list int, role Role) Class {
	return Class(vmType<<16 | int(role)<<14 | zone<<8 | list)
}

// Type returns an index into the set's types.
func (k Class) Type() int { return int(k >> 16) }

// Role returns that of the VM.
func (k Class) Role() Role { return Role(k >> 14 & 3) }

// Zone returns where the VM stands, even if it is regional.
func (k Class) Zone() int { return int(k >> 8 & 63) }

// Zonal reports whether the VM belongs to its zone.
func (k Class) Zonal() bool { return k.list() == k.Zone() }

func (k Class) list() int { return int(uint8(k)) }

// A Place is where a VM is kept in its set's fleet. Places are reused; ids are not.
type Place int32

// NoPlace stands for no VM.
const NoPlace Place = -1

// A Ref is a VM's id and place in one number, so that they sort oldest first.
type Ref uint64

const placeBits = 24

func newRef(id int, at Place) Ref { return Ref(id)<<placeBits | Ref(at) }

func (a Ref) id() int { return int(a >> placeBits) }

func (a Ref) place() Place { return Place(a & (1<<placeBits - 1)) }

// A direction is along a list of VMs.
type direction uint8

const (
	older direction = iota
	newer
)

// A VM is one virtual machine. Only its Fleet changes it.
type VM struct {
	id      int   // rises with creation, and is engine.NoVM in a free place
	bootEnd int32 // a time within the run, or its end
	// next holds its neighbours in its list. For a free place, the newer is the next free one.
	next [2]Place
	Class
	state State
	flags
}

type flags uint8

const (
	sick flags = 1 << iota // it is Unhealthy, and not Ready, whenever it is booted
	protected
	repairing  // only while Booting
	listed     // it is among the fleet's ailing
	passedOver // by repairs, since its boot began
)

func (f flags) has(some flags) bool { return f&some != 0 }

func (f *flags) set(which flags, on bool) { *f = *f&^which | which*flags(branchless.OneIf(on)) }

// ID returns a number that is higher for each newer VM of the set.
func (v *VM) ID() int { return v.id }

// State returns that of v.
func (v *VM) State() State { return v.state }

// Active reports whether v is neither stopped nor deallocated.
func (v *VM) Active() bool { return v.state&active != 0 }

// Allocated reports whether v holds hardware.
func (v *VM) Allocated() bool { return v.state&onHardware != 0 }

// Booted reports whether v is ready or unhealthy.
func (v *VM) Booted() bool { return v.state&(serving|idling) != 0 }

// Removable reports whether v is an instance that scaling may take.
func (v *VM) Removable() bool { return !v.has(protected) && v.Role() == Member }

// Protected reports whether v is shielded from scale-in, repairs and moves.
func (v *VM) Protected() bool { return v.has(protected) }

// Sick reports whether v is unhealthy, or will be once it has booted.
func (v *VM) Sick() bool { return v.has(sick) }

// Repairing reports whether v is booting because of a repair.
func (v *VM) Repairing() bool { return v.has(repairing) }

// BootEnd returns when the latest boot of v ended, or is to end.
func (v *VM) BootEnd() engine.Seconds { return engine.Seconds(v.bootEnd) }
