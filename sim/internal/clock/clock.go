// Package clock is the time of a run, and its timers.
package clock

import "github.com/zonesim/zonesim/engine"

// A Frame is the length of a run and of its ticks.
type Frame struct {
	Duration, Tick engine.Seconds
	perTick        Divisor
}

// NewFrame returns that of a run.
func NewFrame(duration, tick engine.Seconds) Frame {
	return Frame{duration, tick, NewDivisor(min(tick, duration))}
}

// TimeOf returns when a tick is.
func (f *Frame) TimeOf(tick int) engine.Seconds { return engine.Seconds(tick) * f.Tick }

// TicksBefore returns the number of ticks before t, which is also the first
// tick at or after it. Times past the run count as its end.
func (f *Frame) TicksBefore(t engine.Seconds) int {
	t = min(t, f.Duration)
	if t <= 0 {
		return 0
	}
	return f.perTick.Into(t-1) + 1
}

// A Clock tells the time of one run.
type Clock struct {
	Frame
	// now never falls, and no timer is earlier. It reaches Duration when the run ends.
	now    engine.Seconds
	timers queue
	boots  wheel
	// tickedAt is the time of the latest tick on which controllers looked.
	tickedAt engine.Seconds
}

// Reset starts a run.
func (c *Clock) Reset(f Frame) {
	c.Frame, c.now, c.tickedAt = f, 0, -1
	c.timers.reset()
	c.boots.reset()
}

// Now returns the time since the start.
func (c *Clock) Now() engine.Seconds { return c.now }

// MoveTo sets the time, which must not be past Next.
func (c *Clock) MoveTo(t engine.Seconds) { c.now = t }

// BeginTick says that this second's timers are over, and its tick has come.
func (c *Clock) BeginTick() { c.tickedAt = c.now }

// ComingTick returns the first tick that a timer can still precede.
func (c *Clock) ComingTick() int { return c.TicksBefore(max(c.now, c.tickedAt+1)) }

// Schedule sets a timer, unless it would be due after the run.
func (c *Clock) Schedule(at engine.Seconds, p Phase, subject int) {
	if at < c.Duration {
		c.timers.push(newTimer(at, p, subject))
	}
}

// ScheduleBoots sets a BootsEnd timer. It may take the place of one for the same second, and
// then returns that one's subject, for the new one to stand for too. Otherwise it returns NoSubject.
func (c *Clock) ScheduleBoots(at engine.Seconds, subject int) (replaced int) {
	if at-c.now < wheelSeconds {
		return c.boots.swap(at, subject)
	}
	c.Schedule(at, BootsEnd, subject)
	return NoSubject
}

// Next returns when the first timer is due, or the end of the run.
func (c *Clock) Next() engine.Seconds {
	return min(min(c.timers.first(), c.boots.first).at(), c.Duration)
}

// Pop takes the first timer, of which there must be one.
func (c *Clock) Pop() Timer {
	if c.boots.first < c.timers.first() {
		return c.boots.pop()
	}
	return c.timers.pop()
}
