package stats

import (
	"encoding/json"
	"math"

	"github.com/zonesim/zonesim/scenarios/metric"
)

// An Interval is an estimate with its 95% bounds.
type Interval struct {
	Mean float64 `json:"mean"`
	Low  Bound   `json:"low"`
	High Bound   `json:"high"`
	// RunsNeeded, if set, is about how many runs would settle what this interval leaves open.
	RunsNeeded int `json:"runs_needed,omitempty"`
}

// A Confidence is the chance that an interval holds the truth. The zero value stands for 95%.
type Confidence float64

func (c Confidence) doubt() float64 {
	if c == 0 {
		return 0.05
	}
	return float64(1 - c)
}

// UnseenChance returns how likely something may be that none of so many runs showed.
func (c Confidence) UnseenChance(runs int) float64 {
	return min(1, metric.UnseenRuns*(math.Log(c.doubt())/math.Log(0.05))/float64(runs))
}

// Exactly returns the interval that holds only v.
func Exactly(v float64) Interval { return Interval{Mean: v, Low: Bound(v), High: Bound(v)} }

// Within keeps an interval inside what is possible. An unknown limit is none.
func (i Interval) Within(least, most Bound) Interval {
	if least.Known() && (!i.Low.Known() || i.Low < least) {
		i.Low = least
	}
	if most.Known() && (!i.High.Known() || i.High > most) {
		i.High = most
	}
	return i
}

// A Bound is one end of an interval. It is NaN, and null in JSON, if the runs
// are too few to give one.
type Bound float64

// Unknown is the Bound that the runs cannot give.
var Unknown = Bound(math.NaN())

// Known reports whether there is a bound.
func (b Bound) Known() bool { return !math.IsNaN(float64(b)) }

// MarshalJSON implements [json.Marshaler].
func (b Bound) MarshalJSON() ([]byte, error) {
	if !b.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(b))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (b *Bound) UnmarshalJSON(data []byte) error {
	*b = Unknown
	return json.Unmarshal(data, (*float64)(b))
}
