package signal

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/clock"
)

// A Cursor reads one run's values of a curve, forward in time. The zero Cursor has no curve.
type Cursor struct {
	// Values[i] holds from Starts[i] until Starts[i+1]. The last start is the end of the run.
	Starts []int32
	Values []float64
	// Spacing is the time between points if it is always the same, and else 0.
	Spacing engine.Seconds

	// The current point holds for [since, until), and the run ends at end.
	point             int
	since, until, end engine.Seconds
	perPoint          clock.Divisor
}

// Cursor returns one at the start of c, which may be nil.
func (d *Draws) Cursor(c *Curve) Cursor {
	if c == nil {
		return Cursor{}
	}
	cursor := Cursor{Starts: c.at, Values: d.Values(c), Spacing: c.spacing, until: engine.Seconds(c.at[1]), end: engine.Seconds(c.at[len(c.at)-1])}
	if c.spacing > 0 {
		cursor.perPoint = clock.NewDivisor(c.spacing)
	}
	return cursor
}

// Seek moves to the point that holds at now, which must lie within the run.
func (c *Cursor) Seek(now engine.Seconds) {
	if now >= c.until {
		c.advance(now)
	}
}

func (c *Cursor) advance(now engine.Seconds) {
	if c.Spacing > 0 {
		c.point = c.perPoint.Into(now)
		c.since = engine.Seconds(c.point) * c.Spacing
		c.until = min(c.since+c.Spacing, c.end)
		return
	}
	for engine.Seconds(c.Starts[c.point+1]) <= now {
		c.point++
	}
	c.since, c.until = engine.Seconds(c.Starts[c.point]), engine.Seconds(c.Starts[c.point+1])
}

// Point returns the index of the current point.
func (c *Cursor) Point() int { return c.point }

// Value returns that of the current point.
func (c *Cursor) Value() float64 { return c.Values[c.point] }

// Since returns when the current point began.
func (c *Cursor) Since() engine.Seconds { return c.since }

// Until returns when the current point ends.
func (c *Cursor) Until() engine.Seconds { return c.until }

// Sample fills values with those on the ticks from one on, and moves to the last.
func (c *Cursor) Sample(frame *clock.Frame, tick int, values []float64) {
	for i := 0; i < len(values); {
		c.Seek(frame.TimeOf(tick + i))
		for value, end := c.Value(), min(len(values), frame.TicksBefore(c.Until())-tick); i < end; i++ {
			values[i] = value
		}
	}
}

// StaysBetween returns a time before which all later points lie strictly between two
// values. It looks only so far ahead, since whoever asks may well be woken sooner.
func (c *Cursor) StaysBetween(low, high float64) engine.Seconds {
	const lookAhead = 96
	next := c.point + 1
	for _, value := range c.Values[next:min(next+lookAhead, len(c.Values))] {
		if value <= low || value >= high {
			break
		}
		next++
	}
	return engine.Seconds(c.Starts[next])
}
