package meter

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/signal"
)

// An observedMeter compares a set's count with the one that the real set had.
type observedMeter struct {
	signal.Cursor
	// The count has held from since on, and gap is the integral before that.
	count int
	since engine.Seconds
	gap   float64
}

func (o *observedMeter) setCount(now engine.Seconds, count int) {
	for o.since < now {
		o.Seek(o.since)
		until := min(now, o.Until())
		o.gap += math.Abs(float64(o.count)-o.Value()) / max(1, o.Value()) * float64(until-o.since)
		o.since = until
	}
	o.count = count
}

func (o *observedMeter) read(end engine.Seconds) float64 {
	o.setCount(end, o.count)
	return o.gap / float64(end)
}
