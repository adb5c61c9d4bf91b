package sim

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// An autoscaler is the state of autoscale for one set.
type autoscaler struct {
	gauges  [numGauges]gauge
	longest int
	// gaps are the recent stretches of ticks without a CPU sample. The last is
	// open while blind.
	gaps  []gap
	blind bool
	// settledAt is the tick from which each window is full, or has no sample at all.
	settledAt int
	// asleepUntil is set to 0 by whatever else than the counts could change a decision.
	asleepUntil engine.Seconds

	shift      int // the current one, among the config's
	lastAction engine.Seconds
	lastOut    bool
	load       engine.Load
	watched    []int
}

type gap struct{ from, to int }

func (a *autoscaler) reset(m *setModel) {
	a.longest, a.settledAt, a.gaps, a.blind = m.longestWindow, m.longestWindow-1, a.gaps[:0], false
	a.shift, a.asleepUntil, a.lastAction, a.lastOut = 0, 0, -engine.Forever, false
	for g := range a.gauges {
		a.gauges[g].reset(&m.gauges[g])
	}
}

// setBlind notes whether CPU samples are missing from a tick on, and reports a change.
func (a *autoscaler) setBlind(blind bool, tick int) bool {
	if blind == a.blind {
		return false
	}
	if a.blind, a.settledAt, a.asleepUntil = blind, tick+a.longest-1, 0; !blind {
		a.gaps[len(a.gaps)-1].to = tick
		return true
	}
	a.gaps = slices.DeleteFunc(a.gaps, func(g gap) bool { return g.to <= tick-a.longest })
	a.gaps = append(a.gaps, gap{tick, math.MaxInt})
	return true
}

// read returns a window's reading on a tick, over the samples that it has (A2).
func (a *autoscaler) read(w *ruleWindow, tick, position int) float64 {
	from, to := max(0, tick+1-w.ticks), tick+1
	samples := to - from
	for i := 0; i < len(a.gaps) && w.gauge == cpuGauge; i++ {
		samples -= max(0, min(to, a.gaps[i].to)-max(from, a.gaps[i].from))
	}
	return a.gauges[w.gauge].reading(&w.window, position, samples)
}

// autoscale looks unless nothing has changed since it last did, and returns when
// to look again even if no wire trips.
func (s *set) autoscale(tick int) engine.Seconds {
	if a := &s.autoscaler; s.run.now >= a.asleepUntil || s.held() != a.load.Held || s.target != a.load.Target {
		a.asleepUntil = s.followProfile(tick)
	}
	return s.autoscaler.asleepUntil
}

// followProfile acts if the profile says so, sets the tripwires, and returns until when they suffice.
func (s *set) followProfile(tick int) engine.Seconds {
	r, a, c := s.run, &s.autoscaler, s.config
	for g := range a.gauges {
		a.gauges[g].wires = a.gauges[g].wires[:0]
	}
	if c.Autoscale == nil || s.deleted {
		return engine.Forever
	}
	current, next := s.currentProfile()
	profile, windows := &c.Autoscale[current], c.windows[current]
	a.load.Readings = a.load.Readings[:0]
	for w := range windows {
		a.load.Readings = append(a.load.Readings, a.read(&windows[w], tick, tick-r.sampler.skipped))
	}
	load := s.load()
	action := profile.Decide(load)
	s.tellAutoscale(current, load, &action)
	switch {
	case action.To < load.Held && s.balancer.moving:
		s.balancer.deferred, s.balancer.deferredTo = true, action.To
	case action.To != load.Held:
		s.autoscaleTo(action.To)
		s.load()
	}
	if tick < a.settledAt {
		return r.now // tripwires assume full windows
	}

	var wait engine.Seconds
	a.watched, wait = profile.Watch(load, a.watched[:0])
	for _, i := range a.watched {
		rule := &profile.Rules[i]
		from := r.model.ticksBefore(a.lastAction + rule.Cooldown)
		a.gauges[windows[i].gauge].arm(&windows[i].window, rule.Operator.Upward(), rule.Tripwire(load.Held), from)
	}
	return min(next, r.now+wait)
}

// currentProfile returns the profile that applies now, and until when.
func (s *set) currentProfile() (profile int, until engine.Seconds) {
	a, shifts := &s.autoscaler, s.config.shifts
	for ; a.shift+1 < len(shifts); a.shift++ {
		if next := shifts[a.shift+1].At; next > s.run.now {
			return shifts[a.shift].Profile, next
		}
	}
	return shifts[a.shift].Profile, engine.Forever
}

// load brings up to date what autoscale sees of the set, readings aside.
func (s *set) load() *engine.Load {
	l := &s.autoscaler.load
	l.Held, l.Target, l.SinceAction = s.held(), s.target, s.run.now-s.autoscaler.lastAction
	return l
}

func (s *set) autoscaleTo(target int) {
	r, a := s.run, &s.autoscaler
	out := target > s.held()
	if out != a.lastOut && r.now-a.lastAction < engine.ReversalPeriod {
		r.meter.reversals++
	}
	a.lastAction, a.lastOut, a.asleepUntil = r.now, out, 0
	s.scale(target, Autoscale)
}
