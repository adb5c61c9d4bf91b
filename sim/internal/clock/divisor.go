package clock

import (
	"math/bits"

	"github.com/zonesim/zonesim/engine"
)

// A Divisor is a length of time as its reciprocal, times 2⁶³, since multiplying
// is several times faster than dividing. It is exact for times below 2³¹ seconds.
type Divisor uint64

// NewDivisor returns that of a length.
func NewDivisor(length engine.Seconds) Divisor { return 1<<63/Divisor(length) + 1 }

// Into returns how many whole lengths fit in t.
func (d Divisor) Into(t engine.Seconds) int {
	quotient, _ := bits.Mul64(uint64(d), 2*uint64(t))
	return int(quotient)
}
