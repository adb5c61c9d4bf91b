package sim

import "github.com/zonesim/zonesim/engine"

// An autoscaler is the state of autoscale for one set.
type autoscaler struct {
	gauges [numQuantities]gauge
	// settledAt is the tick from which each window is full, or has no sample at all.
	settledAt int
	// asleepUntil is set to 0 by whatever else than the counts could change a decision.
	asleepUntil engine.Seconds

	shift      int // the current one, among the config's
	lastAction engine.Seconds
	lastOut    bool
	load       engine.Load
	watched    []int
	// max is that of the profile in force, and stuck is set while Failed VMs fill the set up to it.
	max   int
	stuck bool
	armed []armedRule
}

// An armedRule is a rule that waits for its reading to pass a level.
type armedRule struct {
	*ruleWindow
	level float64
	from  int
}

func (a *autoscaler) reset(m *setModel, s *sampler) {
	for q := range a.gauges {
		a.gauges[q].reset(&s.histories[q], m.reaches[q])
	}
	a.settledAt, a.armed = m.longestWindow()-1, emptied(a.armed)
	a.watched, a.load.Readings = emptied(a.watched), emptied(a.load.Readings)
	a.shift, a.asleepUntil, a.lastAction, a.lastOut = 0, 0, -engine.Forever, false
	a.load.Edited, a.stuck = false, false
}

// gaugeCPU follows a change in the set's ready or idle VMs, from the next sample on (A1).
func (s *set) gaugeCPU() {
	a, sampler := &s.autoscaler, &s.run.sampler
	g, factor, blind := &a.gauges[loadQuantity], 0.0, s.ready+s.idle == 0
	if !blind {
		factor = engine.CPUAtFullLoad(s.ready, s.idle) / 100
	}
	if s.run.model.cpuReaders == 1 {
		sampler.loadFactor, factor = factor, 1 // with nobody to share them, the samples may as well be the set's
	}
	if blind != g.blind {
		a.settledAt, a.asleepUntil = sampler.taken+s.model.longestWindow()-1, 0
		s.wake()
	} else if factor == g.factor {
		return
	}
	g.change(sampler.position(), factor, blind)
	s.armWires()
}

// armWires has the set woken once one of its armed rules may fire.
func (s *set) armWires() {
	a, sampler := &s.autoscaler, &s.run.sampler
	for _, rule := range a.armed {
		wire := &sampler.wires[rule.wire]
		wire.arm(rule.watch, s, a.gauges[rule.quantity].sharedLevel(rule.level, &wire.wireSpec, sampler.position()-sampler.delay), rule.from)
	}
}

// autoscale looks unless nothing has changed since it last did, and returns when
// to look again even if no wire trips.
func (s *set) autoscale(tick int) engine.Seconds {
	a := &s.autoscaler
	if s.run.now >= a.asleepUntil || s.held() != a.load.Held || s.target != a.load.Target {
		a.asleepUntil = s.followProfile(tick)
	}
	if stuck := s.slots > 0 && s.held() >= a.max && s.count() < a.max; stuck != a.stuck {
		s.run.meter.countStuck(count(stuck)-count(a.stuck), s.run.now)
		a.stuck = stuck
	}
	return a.asleepUntil
}

// followProfile acts if the profile says so, sets the tripwires, and returns until when they suffice.
func (s *set) followProfile(tick int) engine.Seconds {
	r, a, c := s.run, &s.autoscaler, s.config
	for _, rule := range a.armed {
		r.sampler.wires[rule.wire].disarm(rule.watch)
	}
	a.armed, a.max = a.armed[:0], engine.Unlimited
	if c.Autoscale == nil || s.deleted {
		return engine.Forever
	}
	current, next := s.currentProfile()
	profile, windows := &c.Autoscale[current], c.windows[current]
	a.load.Readings, a.max = a.load.Readings[:0], profile.Max
	for i := range windows {
		w := &windows[i].window
		a.load.Readings = append(a.load.Readings, a.gauges[w.quantity].read(w, r.sampler.arrived()))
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
		a.armed = append(a.armed, armedRule{&windows[i], rule.Tripwire(load.Held), r.model.ticksBefore(r.now + load.CooldownLeft(rule))})
	}
	s.armWires()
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
	a.lastAction, a.lastOut, a.asleepUntil, a.load.Edited = r.now, out, 0, false
	s.scale(target, Autoscale)
}
