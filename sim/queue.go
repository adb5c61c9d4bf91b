package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
)

// A phase orders what happens within one second (T2).
type phase uint64

const (
	failureEnds phase = iota
	failureStarts
	vmFails
	firstFleet
	bootsEnd
	moveEnds
	scriptedEvent
)

// A timer packs a time, a phase and the index of its subject into one number,
// so that timers sort in the order in which they are due.
type timer uint64

const (
	subjectBits = 32
	phaseBits   = 3
	// noTimer is later than every timer, and pads the heap.
	noTimer timer = math.MaxUint64
)

func newTimer(at engine.Seconds, p phase, subject int) timer {
	return timer(at)<<(subjectBits+phaseBits) | timer(p)<<subjectBits | timer(subject)
}

func (t timer) at() engine.Seconds { return engine.Seconds(t >> (subjectBits + phaseBits)) }
func (t timer) phase() phase       { return phase(t>>subjectBits) & (1<<phaseBits - 1) }
func (t timer) subject() int       { return int(uint32(t)) }

// A queue is a heap with four children to a node. Padding after the last timer
// gives every node all four, so that choosing among them needs no branch.
type queue struct {
	heap []timer
	size int
}

func (q *queue) reset() {
	q.heap, q.size = append(emptied(q.heap), noTimer, noTimer, noTimer, noTimer), 0
}

// first returns the earliest timer, or noTimer.
func (q *queue) first() timer { return q.heap[0] }

func (q *queue) push(t timer) {
	if q.size+4 == len(q.heap) {
		q.heap = append(q.heap, noTimer)
	}
	heap, i := q.heap, q.size
	for q.size++; i > 0 && t < heap[(i-1)>>2]; i = (i - 1) >> 2 {
		heap[i] = heap[(i-1)>>2]
	}
	heap[i] = t
}

func (q *queue) pop() timer {
	q.size--
	heap, size := q.heap, q.size
	first, last := heap[0], heap[size]
	i := 0
	for child := 1; child < size; child = 4*i + 1 {
		c := (*[4]timer)(heap[child : child+4])
		left, right := min(c[0], c[1]), min(c[2], c[3])
		earliest := min(left, right)
		if last <= earliest {
			break
		}
		heap[i] = earliest
		inLeft, inRight := count(c[1] < c[0]), 2+count(c[3] < c[2])
		i = child + inLeft + (inRight-inLeft)&-count(right < left)
	}
	heap[i] = last
	heap[size] = noTimer
	return first
}

// count returns 1 if b is true and 0 if not, and compiles without a branch.
func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
