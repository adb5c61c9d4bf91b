package sim

import (
	"math"
	"math/bits"

	"github.com/zonesim/zonesim/scenarios"
)

// Rankings and rosters let a step cost the same however many sets it leaves alone.

// A ranking holds a number for each set, and knows the lowest. It is a
// tournament: the second half holds the sets, and node i the winner of 2i and 2i+1.
type ranking []int

const setBits = 16

func (t *ranking) reset(sets int) {
	*t = resized(*t, 2*sets)
	for i := range *t {
		(*t)[i] = math.MaxInt
	}
}

func (t ranking) put(set, n int) {
	i, key := len(t)/2+set, n<<setBits|set
	for t[i] = key; i > 1; i >>= 1 {
		key = min(key, t[i^1])
		t[i>>1] = key
	}
}

func (t ranking) of(set int) int { return t[len(t)/2+set] >> setBits }

// first returns the lowest number, and the first set that has it.
func (t ranking) first() (n, set int) { return t[1] >> setBits, t[1] & (1<<setBits - 1) }

// A roster lists scale sets, with a bit for each.
type roster [scenarios.MaxSets / 64]uint64

func (r *roster) add(set int) { r[uint(set)/64%uint(len(r))] |= 1 << (set & 63) }

// drain yields the sets in order, and takes them off the roster.
func (r *roster) drain(yield func(set int) bool) {
	for i := range r {
		for r[i] != 0 {
			set := 64*i + bits.TrailingZeros64(r[i])
			if r[i] &= r[i] - 1; !yield(set) {
				return
			}
		}
	}
}
