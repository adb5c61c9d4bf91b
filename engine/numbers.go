package engine

import "math"

// Seconds is a length of time, or a time counted from the start of a run.
type Seconds int

// Units of time.
const (
	Minute Seconds = 60
	Hour           = 60 * Minute
	Day            = 24 * Hour
	Week           = 7 * Day
	Year           = 365 * Day

	// Forever is longer than any run, and safe to add to a time.
	Forever Seconds = 1 << 40
)

// Hours returns s in hours.
func (s Seconds) Hours() float64 { return float64(s) / float64(Hour) }

// Tolerance is the relative difference within which two values count as
// equal, so that 55% of 100 is 55 and not a hair more.
const Tolerance = 1e-9

// Percent turns a percentage into a share.
const Percent = 0.01

// Margin is a relative difference that is surely more than the Tolerance.
const Margin = 4 * Tolerance

// Equal reports whether a and b differ by no more than rounding.
func Equal(a, b float64) bool {
	gap := math.Abs(a - b)
	return gap <= Tolerance*math.Abs(a) || gap <= Tolerance*math.Abs(b)
}

// exceeds reports whether a is above b by more than rounding. Neither may be negative.
func exceeds(a, b float64) bool { return a-b > Tolerance*a }

// Floor rounds x, which must not be negative, down within the tolerance.
func Floor(x float64) int { return int(x * (1 + Tolerance)) }

// Ceil rounds x, which must not be negative, up within the tolerance.
func Ceil(x float64) int { return int(math.Ceil(x * (1 - Tolerance))) }
