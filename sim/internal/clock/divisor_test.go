package clock

import (
	"math"
	"testing"

	"github.com/zonesim/zonesim/engine"
)

func TestADivisorIsExactAroundEveryMultiple(t *testing.T) {
	for length := engine.Seconds(1); length < math.MaxInt32; length += 1 + length/7 {
		for multiple := length; multiple < math.MaxInt32; multiple += length * (1 + multiple/length/3) {
			for _, at := range []engine.Seconds{multiple - 1, multiple} {
				if got := NewDivisor(length).Into(at); got != int(at/length) {
					t.Fatalf("%d goes %d times into %d, want %d", length, got, at, at/length)
				}
			}
		}
	}
}
