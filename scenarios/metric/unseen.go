package metric

import "github.com/zonesim/zonesim/engine"

// UnseenRuns is the rule of three: what none of n runs showed may still happen in up to 3 of n.
const UnseenRuns = 3

// A Nature says how far a run unlike any that was seen is taken to go.
type Nature uint8

// The natures.
const (
	Summed   Nature = iota + 1 // over time: everything is lost for a while
	Extreme                    // a share that can be as bad as can be
	Counted                    // one more than the most that was seen
	Billable                   // no further than what was seen
)

// Unseen returns how low and how high such a run is taken to be, if those that were
// seen lie between least and most. It takes the length of a run, and of its loss.
func (id ID) Unseen(least, most float64, run, loss engine.Seconds) (below, above float64) {
	switch m := &Table[id]; {
	case m.Nature == Summed && m.Unit == Share:
		part := float64(loss) / float64(run)
		return max(0, most-part), min(1, least+part)
	case m.Nature == Summed:
		return max(0, most-loss.Hours()), min(run.Hours(), least+loss.Hours())
	case m.Nature == Extreme:
		return 0, 1
	case m.Nature == Counted:
		return max(0, least-1), most + 1
	}
	return least, most
}

// Flawless returns a metric's value in a run in which nothing goes wrong: 100% of
// a share that is better high, and otherwise 0.
func (id ID) Flawless() float64 {
	if Table[id].Unit == Share && Table[id].Better == Higher {
		return 1
	}
	return 0
}
