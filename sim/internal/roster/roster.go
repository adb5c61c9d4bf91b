// Package roster keeps track of scale sets, so that a step costs the same however many it leaves alone.
package roster

import (
	"math"
	"math/bits"

	"github.com/zonesim/zonesim/scenarios"
)

// A Ranking holds a number for each set, and knows the lowest. It is a
// tournament: the second half holds the sets, and node i the winner of 2i and 2i+1.
type Ranking struct {
	sets  int
	nodes *[maxNodes]int // of a fixed length, so that no index needs checking
}

const (
	setBits = 16
	// maxNodes is enough for the sets and a cluster for each.
	maxNodes = 4 * scenarios.MaxSets
)

// Reset gives each of so many sets a number above all others.
func (t *Ranking) Reset(sets int) {
	t.sets = sets
	if t.nodes == nil {
		t.nodes = new([maxNodes]int)
	}
	for i := range 2 * sets {
		t.nodes[i] = math.MaxInt
	}
}

// Put gives a set its number.
func (t *Ranking) Put(set, n int) {
	nodes, i, key := t.nodes, uint(t.sets+set)%maxNodes, n<<setBits|set
	for nodes[i] = key; i > 1; i >>= 1 {
		key = min(key, nodes[(i^1)%maxNodes])
		nodes[(i>>1)%maxNodes] = key
	}
}

// Of returns the number of a set.
func (t *Ranking) Of(set int) int { return t.nodes[uint(t.sets+set)%maxNodes] >> setBits }

// First returns the lowest number, and the first set that has it.
func (t *Ranking) First() (n, set int) { return t.nodes[1] >> setBits, t.nodes[1] & (1<<setBits - 1) }

// A Roster lists scale sets, with a bit for each.
type Roster struct {
	words [scenarios.MaxSets / 64]uint64
	// used has a bit for each word that is not 0.
	used uint64
}

// Add lists a set.
func (r *Roster) Add(set int) {
	word := uint(set) / 64 % uint(len(r.words))
	r.words[word] |= 1 << (set & 63)
	r.used |= 1 << word
}

// IsEmpty reports whether no set is listed.
func (r *Roster) IsEmpty() bool { return r.used == 0 }

// Take removes the first set, of which there must be one, and returns it.
func (r *Roster) Take() int {
	word := uint(bits.TrailingZeros64(r.used)) % uint(len(r.words))
	listed := r.words[word]
	r.words[word] = listed & (listed - 1)
	if r.words[word] == 0 {
		r.used &= r.used - 1
	}
	return int(64*word) + bits.TrailingZeros64(listed)
}
