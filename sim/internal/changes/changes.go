// Package changes is the one way in which a part of a run tells the others
// that something has changed.
package changes

import (
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/roster"
)

// A Kind is a set of ways in which a scale set, or the region, has changed.
type Kind uint16

// The kinds that are announced for a set.
const (
	// Layout is a change to where VMs stand, to whether they are active or billed, or to the target.
	Layout Kind = 1 << iota
	// Serving is a change to which VMs are ready, or booted but unhealthy.
	Serving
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
	numReaders
)

// A Board passes changes on to each Reader.
type Board struct {
	// Each of these holds a Kind for each reader, side by side: what it has yet
	// to take of one set, and of all sets.
	bySet []uint64
	all   uint64
	// heard is what the readers of this run care about.
	heard uint64
	// sets lists, for each reader, at least those of which it has something to take.
	sets [numReaders]roster.Roster
}

const (
	kindBits = 16
	// Multiplying a Kind by toAll copies it for each reader, and heard keeps what each cares about.
	toAll = 1<<(kindBits*Meter) | 1<<(kindBits*Windows) | 1<<(kindBits*Controllers) | 1<<(kindBits*Clusters)
	heard = uint64(Layout|Serving)<<(kindBits*Meter) | uint64(Serving)<<(kindBits*Windows) |
		uint64(^(Serving|Supply))<<(kindBits*Controllers) | uint64(Serving|Supply|Size|Operation|MoveEnded|Scripted)<<(kindBits*Clusters)
)

// Reset starts a run of so many sets, in which everything is new.
func (b *Board) Reset(sets int, hasClusters bool) {
	*b = Board{bySet: reuse.Zeroed(b.bySet, sets), heard: heard}
	if !hasClusters {
		take(&b.heard, Clusters)
	}
	for set := range sets {
		b.Announce(set, Layout|Serving|Scripted)
	}
}

// Announce says that a set has changed.
func (b *Board) Announce(set int, k Kind) {
	news := uint64(k) * toAll & b.heard
	b.all |= news
	if news&^b.bySet[set] != 0 {
		b.post(set, news)
	}
}

func (b *Board) post(set int, news uint64) {
	b.bySet[set] |= news
	if Kind(news>>(kindBits*Meter)) != 0 {
		b.sets[Meter].Add(set)
	}
	if Kind(news>>(kindBits*Windows)) != 0 {
		b.sets[Windows].Add(set)
	}
	if Kind(news>>(kindBits*Controllers)) != 0 {
		b.sets[Controllers].Add(set)
	}
	if Kind(news>>(kindBits*Clusters)) != 0 {
		b.sets[Clusters].Add(set)
	}
}

// AnnounceClosure says that a zone has closed or opened, which changes the Layout of no set.
func (b *Board) AnnounceClosure() { b.all |= uint64(Layout) * toAll & heard }

// Any reports whether a reader has anything to take.
func (b *Board) Any(r Reader) bool { return Kind(b.all>>(kindBits*r)) != 0 }

// Take returns the changes to one set. They still count toward what TakeAll returns.
func (b *Board) Take(r Reader, set int) Kind { return take(&b.bySet[set], r) }

// TakeAll returns every kind of change that there has been. To learn where,
// a reader takes the NextSet while it HasSet.
func (b *Board) TakeAll(r Reader) Kind { return take(&b.all, r) }

// HasSet reports whether any set may have changes left for a reader.
func (b *Board) HasSet(r Reader) bool { return !b.sets[r].IsEmpty() }

// NextSet returns the first such set, and takes its changes.
func (b *Board) NextSet(r Reader) (set int, k Kind) {
	set = b.sets[r].Take()
	return set, b.Take(r, set)
}

func take(kinds *uint64, r Reader) Kind {
	k := Kind(*kinds >> (kindBits * r))
	*kinds &^= uint64(k) << (kindBits * r)
	return k
}
