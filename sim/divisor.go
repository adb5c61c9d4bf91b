package sim

import (
	"math/bits"

	"github.com/zonesim/zonesim/engine"
)

// A divisor is a length of time as its reciprocal, times 2⁶³, since multiplying
// is several times faster than dividing. It is exact for times below 2³¹ seconds.
type divisor uint64

func newDivisor(length engine.Seconds) divisor { return 1<<63/divisor(length) + 1 }

// into returns how many whole lengths fit in t.
func (d divisor) into(t engine.Seconds) int {
	quotient, _ := bits.Mul64(uint64(d), 2*uint64(t))
	return int(quotient)
}
