package control

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// An autoscaler is Azure Monitor autoscale for one set (A3 to A6).
type autoscaler struct {
	set     *scaleset.Set
	windows *window.Reader // nil if the set never has a rule
	// shift is the current one among those of settings.
	settings *scaleset.Settings
	shift    int

	// These describe the latest action.
	actedAt   engine.Seconds
	scaledOut bool
	editsThen int
	// deferredTo is the target of a scale-in that waits for a move (B7).
	deferredTo int
	// stuck is set while Failed VMs fill the set up to its max.
	stuck bool

	// These are scratch space.
	load    engine.Load
	watched []int
}

func (*autoscaler) isUsedBy(c *scenarios.Config) bool { return c.Autoscale != nil }

func (a *autoscaler) reset(s *scaleset.Set, windows *window.Reader) {
	*a = autoscaler{set: s, windows: windows, actedAt: -engine.Forever,
		load: engine.Load{Readings: reuse.Emptied(a.load.Readings)}, watched: reuse.Emptied(a.watched)}
}

func (*autoscaler) finish() {}

func (a *autoscaler) look(tick int) sleep {
	s := a.set
	if a.windows != nil {
		a.windows.Disarm()
	}
	if s.Settings().Autoscale == nil || s.Deleted() {
		a.setStuck(false)
		return until(changes.Scripted)
	}
	current, profileEnds := a.currentProfile()
	profile, windows := &a.settings.Autoscale[current], a.settings.Windows[current]
	a.load.Readings = a.load.Readings[:0]
	for i := range windows {
		a.load.Readings = append(a.load.Readings, a.windows.Read(&windows[i]))
	}
	a.act(profile)
	a.setStuck(s.Count() < profile.Max && profile.Max <= s.Held())

	clock := s.Run.Clock
	if a.windows != nil && !a.windows.Settled(tick) {
		return sleep{until: clock.Now()}
	}
	var wait engine.Seconds
	a.watched, wait = profile.Watch(&a.load, a.watched[:0])
	for _, i := range a.watched {
		rule := &profile.Rules[i]
		silent := a.load.CooldownLeft(rule)
		if from := clock.TicksBefore(clock.Now() + silent); a.windows.IsFull(&windows[i], from) {
			a.windows.Arm(&windows[i], rule.Tripwire(a.load.Held), from)
		} else {
			wait = min(wait, silent)
		}
	}
	return sleep{min(profileEnds, clock.Now()+wait), changes.Readings | changes.Size}
}

// currentProfile returns the profile that applies now, and until when.
func (a *autoscaler) currentProfile() (profile int, until engine.Seconds) {
	if a.settings != a.set.Settings() {
		a.settings, a.shift = a.set.Settings(), 0
	}
	shifts := a.settings.Shifts
	for ; a.shift+1 < len(shifts); a.shift++ {
		if next := shifts[a.shift+1].At; next > a.set.Run.Clock.Now() {
			return shifts[a.shift].Profile, next
		}
	}
	return shifts[a.shift].Profile, engine.Forever
}

// act does what a profile decides, and leaves load as it is afterwards.
func (a *autoscaler) act(profile *engine.Profile) {
	s := a.set
	a.refreshLoad()
	action := profile.Decide(&a.load)
	deferred := action.To < a.load.Held && s.Moving()
	if s.Run.Log.On() && (action.To != a.load.Held || action.Flapping != engine.NoRule) {
		s.Tell(a.decided(profile, action, deferred))
	}
	switch {
	case deferred:
		a.deferredTo = action.To
		s.AfterMove(a)
	case action.To != a.load.Held:
		a.scaleTo(action.To)
		a.refreshLoad()
	}
}

// refreshLoad brings up to date what autoscale sees of the set, readings aside.
func (a *autoscaler) refreshLoad() {
	s, l := a.set, &a.load
	l.Held, l.Target, l.SinceAction, l.Edited = s.Held(), s.Target(), s.Run.Clock.Now()-a.actedAt, s.AutoscaleEdits() != a.editsThen
}

// Resume implements [scaleset.Deferred].
func (a *autoscaler) Resume() { a.scaleTo(a.deferredTo) }

func (a *autoscaler) scaleTo(target int) {
	s, now := a.set, a.set.Run.Clock.Now()
	out := target > s.Held()
	if out != a.scaledOut && now-a.actedAt < engine.ReversalPeriod {
		s.Run.Meter.Count(metric.ScaleReversals)
	}
	a.actedAt, a.scaledOut, a.editsThen = now, out, s.AutoscaleEdits()
	s.Scale(target, story.Autoscale)
}

func (a *autoscaler) setStuck(stuck bool) {
	if stuck != a.stuck {
		a.set.Run.Meter.CountStuck(branchless.OneIf(stuck) - branchless.OneIf(a.stuck))
		a.stuck = stuck
	}
}

func (a *autoscaler) decided(profile *engine.Profile, action engine.Action, deferred bool) story.Decided {
	load := &a.load
	d := story.Decided{Profile: profile, Action: action, Held: load.Held, Deferred: deferred}
	if i := action.Rule; i != engine.NoRule {
		rule := &profile.Rules[i]
		d.Wanted, d.Value = profile.Result(rule, load.Held), rule.Value(load.Readings[i], load.Held)
	}
	if i := action.Flapping; i != engine.NoRule {
		d.Projected = profile.Rules[i].Projected(load.Readings[i], load.Held, d.Wanted)
	}
	return d
}
