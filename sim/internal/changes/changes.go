// Package changes is the one way in which a part of a run tells the others
// that something has changed.
package changes

import (
	"iter"
	"math"
	"math/bits"

	"github.com/zonesim/zonesim/scenarios"
)

// A Kind is a set of ways in which a scale set, or the region, has changed.
type Kind uint16

// The kinds that are announced for a set.
const (
	// Layout is a change to where VMs stand, to whether they are active or billed, or to the target.
	Layout Kind = 1 << iota
	// Serving is a change to which VMs are ready, and Idling to which are booted but unhealthy.
	Serving
	Idling
	// Supply is a change to which VMs are ready or soon will be, or are unready (N).
	Supply
	// Size is a change to the count, the Failed slots or the target.
	Size
	// Health is a VM that may now be due for repair, or a repair that has ended.
	Health
	// Operation is one that keeps the balancer away (B2).
	Operation
	// MoveEnded is the end of a move, however it went.
	MoveEnded
	// Readings is a rule's window that has passed its level, or has lost or regained its samples.
	Readings
	// Scripted is an event, which may have changed anything. Every controller looks after one.
	Scripted

	// The rest are not announced. The agenda works them out for the controllers that wait for them.

	// Room is a change to whether one more of the set's VMs fits, by hardware or by quota.
	Room
	// Region is a change to the Layout of any set, or to any zone's closures.
	Region
	// Turn is a look by any other controller of the set.
	Turn
)

// A Reader is one of those who hear of changes, each in its own time.
type Reader uint8

// The readers.
const (
	Meter Reader = iota
	Windows
	Controllers
	Clusters
)

// A Board passes changes on to each Reader.
type Board struct {
	// Each word holds 16 bits for each reader, side by side. Those of heard are the
	// kinds that it cares about, and those of all and bySet what it has yet to take.
	heard, all uint64
	// Those of groups stand for every 16th set each. Among them is every set with something to take.
	groups uint64
	sets   int
	bySet  [scenarios.MaxSets]uint64
}

const (
	readerBits = 16
	// Multiplying 16 bits by toAll copies them for each reader.
	toAll = 1<<(readerBits*Meter) | 1<<(readerBits*Windows) | 1<<(readerBits*Controllers) | 1<<(readerBits*Clusters)
	heard = uint64(Layout|Serving)<<(readerBits*Meter) |
		uint64(Serving|Idling)<<(readerBits*Windows) |
		uint64(^(Serving|Idling|Supply))<<(readerBits*Controllers) |
		uint64(Serving|Supply|Size|Operation|MoveEnded|Scripted)<<(readerBits*Clusters)
)

// This does not compile if a set's number does not fit in a byte.
const _ = uint8(scenarios.MaxSets - 1)

// Reset starts a run of so many sets, in which everything is new. Some readers have no part in it.
func (b *Board) Reset(sets int, absent []Reader) {
	*b = Board{heard: heard, sets: sets}
	for _, r := range absent {
		take(&b.heard, r)
	}
	for set := range sets {
		b.Announce(set, Layout|Serving|Scripted)
	}
}

// Announce says that a set has changed.
func (b *Board) Announce(set int, k Kind) {
	news := uint64(k) * toAll & b.heard
	b.all |= news
	b.bySet[uint8(set)] |= news
	b.groups |= toAll << (uint(set) % readerBits)
}

// AnnounceClosure says that a zone has closed or opened, which changes the Layout of no set.
func (b *Board) AnnounceClosure() { b.all |= uint64(Layout) * toAll & heard }

// Any reports whether a reader has anything to take.
func (b *Board) Any(r Reader) bool { return Kind(b.all>>(readerBits*r)) != 0 }

// AnyForAgenda reports whether Controllers or Clusters have anything to take.
func (b *Board) AnyForAgenda() bool {
	return b.all&(math.MaxUint16<<(readerBits*Controllers)|math.MaxUint16<<(readerBits*Clusters)) != 0
}

// Take returns the changes to one set. They still count toward what TakeAll returns.
func (b *Board) Take(r Reader, set int) Kind { return Kind(take(&b.bySet[uint8(set)], r)) }

// TakeAll returns every kind of change that there has been. BySet then tells where.
func (b *Board) TakeAll(r Reader) Kind { return Kind(take(&b.all, r)) }

// BySet takes the changes to each set that has any. The loop over it must run to its end.
func (b *Board) BySet(r Reader) iter.Seq2[int, Kind] {
	return func(yield func(int, Kind) bool) {
		for groups := take(&b.groups, r); groups != 0; groups &= groups - 1 {
			for set := bits.TrailingZeros16(groups); set < b.sets; set += readerBits {
				if k := b.Take(r, set); k != 0 && !yield(set, k) {
					return
				}
			}
		}
	}
}

func take(word *uint64, r Reader) uint16 {
	own := uint16(*word >> (readerBits * r))
	*word &^= math.MaxUint16 << (readerBits * r)
	return own
}
