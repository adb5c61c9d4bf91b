package scaleset

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// Operate marks an operation that ends at the given time (B2).
func (s *Set) Operate(until engine.Seconds) {
	s.operationEnd = max(s.operationEnd, until)
	s.Announce(changes.Operation)
}

// SinceOperation returns how long ago the latest one ended, which is negative while it runs.
func (s *Set) SinceOperation() engine.Seconds { return s.now() - s.operationEnd }

// LastAttempt returns when the set last asked for instances (O5).
func (s *Set) LastAttempt() engine.Seconds { return s.lastAttempt }

// NoteAttempt marks a time at which the set asked for instances.
func (s *Set) NoteAttempt(at engine.Seconds) {
	s.lastAttempt = max(s.lastAttempt, at)
	s.Operate(at)
}

// An Attempt is how a scale operation went.
type Attempt struct {
	// InVain is set if it asked for instances and changed nothing, so that the same again would too.
	InVain bool
	// Entry is the one in the log, if that is on and the operation asked for instances.
	Entry *story.Entry
}

// Scale carries out one scale operation (O1).
func (s *Set) Scale(target int, by story.Actor) (a Attempt) {
	type size struct{ count, slots, target int }
	before, wasMoving := size{s.Count(), s.slots, s.target}, s.move.running
	s.CancelMove()
	counted := by == story.Script || by == story.Autoscale
	if counted {
		s.Run.Meter.Count(metric.ScaleOperations)
	}
	if by == story.Retry {
		s.slots = 0
	}
	held := s.Held()
	owed := s.target - held
	if target != s.target {
		s.Announce(changes.Layout)
	}
	s.target = max(0, target)
	if s.target > held {
		a.Entry = s.scaleOut(s.target-held, owed, by)
		placed := s.Count() - before.count
		a.InVain = placed == 0 && !wasMoving && s.target == before.target
		if counted && placed < s.target-held {
			s.Run.Meter.Count(metric.ScaleOutsRefused)
		}
	} else {
		s.scaleIn(held-s.target, by)
	}
	if before != (size{s.Count(), s.slots, s.target}) {
		s.Announce(changes.Size)
	}
	return a
}

func (s *Set) scaleOut(n, owed int, by story.Actor) (told *story.Entry) {
	view := s.Survey()
	pl := s.place(view, n)
	outcome := pl.Outcome(&s.settings.Policy, s.Run.Assume, view, owed)
	s.Run.Meter.CountRequests(&outcome)
	s.slots += outcome.Slots
	s.NoteAttempt(s.now())
	if s.Run.Log.On() {
		told = s.tellScaleOut(by, &outcome)
	}
	if pl.Placed > 0 && by == story.FirstFleet {
		s.build(pl, fleet.Ready)
	} else if pl.Placed > 0 {
		s.build(pl, fleet.Booting)
	}
	return told
}

// place asks where n new instances would go. It changes nothing of the set.
func (s *Set) place(view *engine.Fleet, n int) *engine.Placement {
	r, policy := s.Run, &s.settings.Policy
	r.placement.Decide(policy, r.Assume, view, n, s.target)
	if !r.Meter.IsConstrained() && r.placement.Constrained(policy, view) {
		r.Meter.NoteConstrained()
	}
	return &r.placement
}

func (s *Set) build(pl *engine.Placement, in fleet.State) []fleet.Place {
	return s.Fleet.Build(pl, s.settings.Type, s.settings.Policy.Mode == engine.Regional, in)
}

// tellScaleOut is called between the decision and the building.
func (s *Set) tellScaleOut(by story.Actor, outcome *engine.Outcome) *story.Entry {
	pl, view, policy := &s.Run.placement, &s.view, &s.settings.Policy
	after := slices.Clone(s.Fleet.Totals().Count)
	for list, added := range pl.Added {
		if policy.Mode == engine.Regional {
			list = s.Fleet.RegionalList()
		}
		after[list] += added
	}
	return new(s.Run.Log.Add(s.Index, after, story.ScaledOut{
		By: by, Config: s.settings.Config, Target: s.target, Asked: pl.Asked, Placed: pl.Placed,
		Count: slices.Clone(view.Count), Room: slices.Clone(view.Room), Added: slices.Clone(pl.Added),
		Zones: pl.Zones, Outage: view.Outage, Cap: pl.Cap, Quota: view.Quota, Refused: pl.Refused,
		Missing: pl.Blame(policy, view, pl.Asked-pl.Placed), Outcome: *outcome,
	}))
}

// scaleIn drops Failed slots and then VMs, n in all if the rules allow (O4, S1).
func (s *Set) scaleIn(n int, by story.Actor) {
	policy, held := &s.settings.Policy, s.Held()
	s.Operate(s.now())
	dropped := min(n, s.slots)
	s.slots -= dropped
	frozen := policy.Frozen(s.Run.Region.Outage())
	if n > dropped && !frozen {
		s.Fleet.ScaleIn(policy, n-dropped)
	}
	if s.Run.Log.On() && by != story.FirstFleet {
		s.Tell(story.ScaledIn{By: by, Held: held, Target: s.target, Reached: s.Held(), Slots: dropped, Frozen: frozen})
	}
}
