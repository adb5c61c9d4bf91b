// Package signal lays demand and capacity out over a run, and reads them forward in time.
package signal

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/random"
)

// A Curve is a signal laid out over a run, as points that each hold until the
// next. All but the noise is the same in every run.
type Curve struct {
	at   []int32 // one more than there are points: the last is the end of the run
	base []float64
	// The noise is drawn anew every redraw, and each draw starts a point.
	noise     noise
	redraw    engine.Seconds
	amplitude float64
	// ceiling caps the values of a noisy curve. Without noise it is in the base already.
	ceiling float64
	// spacing is the time between points if it is always the same, and else 0.
	spacing engine.Seconds
}

// NewCurve lays s out over a run of v. Its noise comes from the stream with the given key.
func NewCurve(s *scenarios.Signal, key random.Key, v *scenarios.Variant) *Curve {
	c := &Curve{amplitude: s.Noise, ceiling: *cmp.Or(s.AtMost, new(math.Inf(1)))}
	redraw, retake := engine.Forever, engine.Forever
	if s.Noise > 0 {
		redraw = v.Redraw(s)
		c.redraw = redraw
		c.noise = noise{key, math.Exp(-float64(redraw) / float64(s.NoiseLasts)), int((v.Duration + redraw - 1) / redraw)}
	}
	if s.Ramp || s.DailySwing > 0 || s.Weekend != 1 {
		retake = v.Tick
	}
	points := v.PointsOf(s)
	c.at, c.base = make([]int32, 0, points+1), make([]float64, 0, points)
	base, calendar := baseOf(s, v.Start), calendar{start: v.Start}
	var nextBase, nextTake, nextDraw engine.Seconds
	var level, factor float64
	for now := engine.Seconds(0); now < v.Duration; now = min(nextBase, nextTake, nextDraw) {
		if now == nextBase || s.Ramp && now == nextTake {
			level, nextBase = base(now)
		}
		if now == nextTake {
			factor, nextTake = calendar.factor(s, now), now+retake
		}
		if now == nextDraw {
			nextDraw += redraw
		} else if level*factor == c.base[len(c.base)-1] {
			continue
		}
		c.at, c.base = append(c.at, int32(now)), append(c.base, math.Abs(level*factor)) // not even 0 may have a sign
	}
	if s.Noise == 0 {
		c.cap(c.base)
	}
	c.at = append(c.at, int32(v.Duration))
	c.spacing = engine.Seconds(c.at[1])
	for i, at := range c.at {
		if engine.Seconds(at) != min(engine.Seconds(i)*c.spacing, v.Duration) {
			c.spacing = 0
			break
		}
	}
	return c
}

func (c *Curve) cap(values []float64) {
	for i := 0; i < len(values) && !math.IsInf(c.ceiling, 1); i++ {
		values[i] = min(values[i], c.ceiling)
	}
}

// Zero returns the curve that is 0 all through a run.
func Zero(duration engine.Seconds) *Curve {
	return &Curve{at: []int32{0, int32(duration)}, base: []float64{0}}
}

// A baseFunc returns a signal's base at a time, and when it next jumps.
type baseFunc func(now engine.Seconds) (value float64, next engine.Seconds)

func baseOf(s *scenarios.Signal, start time.Time) baseFunc {
	if s.Trace != nil {
		return traceBase(s, start.Unix())
	}
	rest := s.Points
	return func(now engine.Seconds) (float64, engine.Seconds) {
		for len(rest) > 1 && rest[1].At <= now {
			rest = rest[1:]
		}
		switch from := rest[0]; {
		case len(rest) == 1 || s.Ramp && now < from.At:
			return from.Value, engine.Forever
		case s.Ramp:
			return from.Value + (rest[1].Value-from.Value)*float64(now-from.At)/float64(rest[1].At-from.At), engine.Forever
		default:
			return from.Value, rest[1].At
		}
	}
}

func traceBase(s *scenarios.Signal, start int64) baseFunc {
	t := s.Trace
	period := t.End - t.Unix[0]
	into := ((start-t.Unix[0])%period + period) % period
	// origin is the timestamp in the trace that time 0 of the current lap maps to.
	origin := t.Unix[0] + into
	i, _ := slices.BinarySearch(t.Unix, origin+1)
	return func(engine.Seconds) (float64, engine.Seconds) {
		value := t.Values[i-1] * s.Scale
		if i == len(t.Unix) {
			i, origin = 0, origin-period
		}
		i++
		return value, engine.Seconds(t.Unix[i-1] - origin)
	}
}

// A calendar tells the local time of a run, looking the zone up only when its offset changes.
type calendar struct {
	start         time.Time
	offset, until engine.Seconds
}

// factor returns what the time of day and the day of the week make of a signal.
func (c *calendar) factor(s *scenarios.Signal, now engine.Seconds) float64 {
	if now >= c.until {
		t := c.start.Add(time.Duration(now) * time.Second)
		_, offset := t.Zone()
		sinceMonday := engine.Seconds(c.start.Unix()) + engine.Seconds(offset) + 3*engine.Day // 1970 began on a Thursday
		c.offset, c.until = sinceMonday%engine.Week+engine.Week, engine.Forever
		if _, change := t.ZoneBounds(); !change.IsZero() {
			c.until = engine.Seconds(change.Unix() - c.start.Unix())
		}
	}
	local := (now + c.offset) % engine.Week
	factor := 1.0
	if s.DailySwing > 0 {
		factor += s.DailySwing * math.Cos(2*math.Pi*float64(local%engine.Day-s.PeakAt)/float64(engine.Day))
	}
	if local >= 5*engine.Day {
		factor *= s.Weekend
	}
	return factor
}
