package clock

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/reuse"
)

// A Phase is a kind of timer. Within one second, timers fire in this order (T2).
type Phase uint8

// The phases.
const (
	FailureEnds Phase = iota
	FailureStarts
	VMFails
	FirstFleet
	BootsEnd
	MoveEnds
	BatchEnds
	ScriptedEvent
	CertainEvictions
	ChanceEviction
	lastPhase = ChanceEviction
)

// These do not compile if a Timer has no room for the last phase, or for the end of the longest run.
const (
	_ = Phase(1<<phaseBits-1) - lastPhase
	_ = Timer(scenarios.MaxDuration) << (subjectBits + phaseBits)
)

// A Timer packs a time, a phase and the index of its subject into one number,
// so that timers sort in the order in which they are due.
type Timer uint64

const (
	subjectBits = 31
	phaseBits   = 4
	// noTimer is later than every timer, and pads the heap.
	noTimer Timer = math.MaxUint64
)

func newTimer(at engine.Seconds, p Phase, subject int) Timer {
	return Timer(at)<<(subjectBits+phaseBits) | Timer(p)<<subjectBits | Timer(subject)
}

func (t Timer) at() engine.Seconds { return engine.Seconds(t >> (subjectBits + phaseBits)) }

// Phase returns what kind of timer t is.
func (t Timer) Phase() Phase { return Phase(t>>subjectBits) & (1<<phaseBits - 1) }

// Subject returns what t is about, as whoever set it numbers that.
func (t Timer) Subject() int { return int(t & (1<<subjectBits - 1)) }

// A queue is a heap with four children to a node. Padding after the last timer
// gives every node all four, so that choosing among them needs no branch.
type queue struct {
	heap []Timer
	size int
}

func (q *queue) reset() {
	q.heap, q.size = append(reuse.Emptied(q.heap), noTimer, noTimer, noTimer, noTimer), 0
}

// first returns the earliest timer, or noTimer.
func (q *queue) first() Timer { return q.heap[0] }

func (q *queue) push(t Timer) {
	if q.size+4 == len(q.heap) {
		q.heap = append(q.heap, noTimer)
	}
	heap, i := q.heap, q.size
	for q.size++; i > 0 && t < heap[(i-1)>>2]; i = (i - 1) >> 2 {
		heap[i] = heap[(i-1)>>2]
	}
	heap[i] = t
}

func (q *queue) pop() Timer {
	q.size--
	heap, size := q.heap, q.size
	first, last := heap[0], heap[size]
	i := 0
	for child := 1; child < size; child = 4*i + 1 {
		c := (*[4]Timer)(heap[child : child+4])
		left, right := min(c[0], c[1]), min(c[2], c[3])
		earliest := min(left, right)
		if last <= earliest {
			break
		}
		heap[i] = earliest
		inLeft, inRight := branchless.OneIf(c[1] < c[0]), 2+branchless.OneIf(c[3] < c[2])
		i = child + inLeft + (inRight-inLeft)&-branchless.OneIf(right < left)
	}
	heap[i] = last
	heap[size] = noTimer
	return first
}
