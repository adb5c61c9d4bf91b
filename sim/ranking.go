package sim

import "math"

// These two structures let a step cost the same however many sets it leaves alone.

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

// A roster lists sets, each at most once.
type roster struct {
	sets   []int
	listed []bool
}

func (r *roster) reset(sets int) { r.sets, r.listed = r.sets[:0], zeroed(r.listed, sets) }

func (r *roster) add(set int) {
	if !r.listed[set] {
		r.sets, r.listed[set] = append(r.sets, set), true
	}
}

// drain empties the roster. The result is valid until the next add.
func (r *roster) drain() []int {
	sets := r.sets
	for _, set := range sets {
		r.listed[set] = false
	}
	r.sets = sets[:0]
	return sets
}
