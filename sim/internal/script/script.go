// Package script is what happens to the sets from outside, on timers: the
// scenario's failures (F), its events (E), and evictions (K).
package script

import (
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// A Plan is the failures and events of a variant, worked out once for all runs.
type Plan struct {
	failures []failurePlan
	events   []eventPlan
	// first lists what is timed from the start of the run.
	first           followers
	rare, badImages []int // failures
	// spotSets lists the sets with Spot VMs, and spotPools their hardware in each zone.
	spotSets, spotPools []int
}

type failurePlan struct {
	*scenarios.Failure
	scenarios.FailureTraits
	effect    *effect
	at, lasts random.Time
	key       random.Key
	followers followers
}

type eventPlan struct {
	*scenarios.Event
	at  random.Time
	key random.Key
}

// followers are the failures and events that one moment sets off.
type followers struct{ failures, events []int }

// HasSpot reports whether anything can be evicted.
func (p *Plan) HasSpot() bool { return p.spotSets != nil }

// NewPlan returns that of v, whose Spot VMs take the given pool in each zone.
func NewPlan(v *scenarios.Variant, spotPools []int) *Plan {
	p := &Plan{spotPools: spotPools}
	for i, set := range v.Sets {
		if set.Configs[0].Spot.Enabled {
			p.spotSets = append(p.spotSets, i)
		}
	}
	for i := range v.Failures {
		f := &v.Failures[i]
		p.failures = append(p.failures, failurePlan{Failure: f, FailureTraits: f.Kind.Traits(), effect: effects[f.Kind],
			at: random.CompileTime(f.At), lasts: random.CompileTime(f.Lasts), key: random.KeyOf("failure", f.Name)})
	}
	after := func(failure int) *followers {
		if failure == scenarios.NoFailure {
			return &p.first
		}
		return &p.failures[failure].followers
	}
	for i, f := range v.Failures {
		if f.MTBF == 0 {
			after(f.After).failures = append(after(f.After).failures, i)
		}
		if v.IsRare(f) {
			p.rare = append(p.rare, i)
		}
		if f.Kind == scenarios.BadImage {
			p.badImages = append(p.badImages, i)
		}
	}
	taken := map[string]bool{"": true}
	for i := range v.Events {
		e := &v.Events[i]
		key := random.KeyOf("event", e.Name)
		if taken[e.Name] {
			key = random.KeyOf("event", e.Name, e.Position)
		}
		p.events, taken[e.Name] = append(p.events, eventPlan{e, random.CompileTime(e.At), key}), true
		after(e.After).events = append(after(e.After).events, i)
	}
	return p
}

// A Script plays a Plan in one run.
type Script struct {
	Evictor Evictor

	plan *Plan
	run  *scaleset.Shared
	sets []scaleset.Set
	// timeline is nil unless the run is being told.
	timeline *story.Timeline
	runKey   random.Key

	failures []failure
	events   []eventStreams
	hazards  []hazard
}

// Reset starts a run, and sets the first timers. The sets need not have been reset yet.
func (s *Script) Reset(p *Plan, run *scaleset.Shared, sets []scaleset.Set, timeline *story.Timeline, seed int64, number int) {
	*s = Script{
		plan: p, run: run, sets: sets, timeline: timeline, runKey: random.RunKey(seed, number),
		failures: reuse.Resized(s.failures, len(p.failures)), events: reuse.Resized(s.events, len(p.events)), hazards: reuse.Emptied(s.hazards),
		Evictor: Evictor{script: s, hazards: reuse.Emptied(s.Evictor.hazards)},
	}
	if p.HasSpot() {
		run.Clock.Schedule(0, clock.CertainEvictions, recurringLook)
	}
	forced := p.forcedFailure(seed, number)
	for i := range p.failures {
		s.resetFailure(i, i == forced)
	}
	for i, e := range p.events {
		s.events[i] = eventStreams{s.runKey.With(e.key).Stream(), s.runKey.With(e.key.With(1)).Stream()}
	}
	s.setOff(&p.first)
}

// setOff schedules what is timed from now.
func (s *Script) setOff(f *followers) {
	c := s.run.Clock
	for _, i := range f.failures {
		c.Schedule(c.Now()+s.plan.failures[i].at.Draw(&s.failures[i].starts.Stream), clock.FailureStarts, i)
	}
	for _, i := range f.events {
		c.Schedule(c.Now()+s.plan.events[i].at.Draw(&s.events[i].times), clock.ScriptedEvent, i)
	}
}
