package sim

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// The methods in this file write a Story's log, and do nothing in other runs.

func (r *Runner) logging() bool { return r.story != nil && r.story.logging }

func (s *set) tell(what any) *Entry {
	story := s.run.story
	story.Log = append(story.Log, Entry{s.run.now, s.index, append(slices.Clone(s.Count), s.Regional), what})
	return &story.Log[len(story.Log)-1]
}

func (s *set) tellExistingFleet() {
	if s.run.logging() {
		s.tell(ExistingFleet{})
	}
}

// tellScaleOut is called between the decision and the building.
func (s *set) tellScaleOut(by Actor, outcome *engine.Outcome) {
	if !s.run.logging() {
		return
	}
	pl := &s.run.placement
	entry := s.tell(ScaledOut{
		By: by, Config: s.config.Config, Target: s.target, Asked: pl.Asked, Placed: pl.Placed,
		Count: slices.Clone(s.Count), Room: slices.Clone(s.Room), Added: slices.Clone(pl.Added),
		Zones: pl.Zones, Outage: s.Outage, Cap: pl.Cap, Quota: s.Quota, Refused: pl.Refused,
		Missing: pl.Blame(&s.config.Policy, &s.Fleet, pl.Asked-pl.Placed), Outcome: *outcome,
	})
	for list, added := range pl.Added {
		if s.config.Policy.Mode == engine.Regional {
			list = s.regionalList()
		}
		entry.Fleet[list] += added
	}
}

func (s *set) tellScaleIn(by Actor, held, slots int, frozen bool) {
	if s.run.logging() && by != FirstFleet {
		s.tell(ScaledIn{by, held, s.target, s.held(), slots, frozen})
	}
}

func (s *set) tellAutoscale(profile int, load *engine.Load, action *engine.Action) {
	if !s.run.logging() || action.To == load.Held && action.Flapping == engine.NoRule {
		return
	}
	d := Decided{Profile: &s.config.Autoscale[profile], Action: *action, Held: load.Held, Deferred: action.To < load.Held && s.balancer.moving}
	if i := action.Rule; i != engine.NoRule {
		rule := &d.Profile.Rules[i]
		d.Wanted, d.Value = d.Profile.Result(rule, load.Held), rule.Value(load.Readings[i], load.Held)
	}
	if i := action.Flapping; i != engine.NoRule {
		d.Projected = d.Profile.Rules[i].Projected(load.Readings[i], load.Held, d.Wanted)
	}
	s.tell(d)
}

func (s *set) tellMove(move engine.Move, result engine.MoveResult) {
	if s.run.logging() {
		s.tell(Moved{move, result})
	}
}

// tellWait is called when a wait ends, and dates it back to its start.
func (s *set) tellWait() {
	if b := &s.balancer; s.run.logging() {
		entry := s.tell(Waited{b.wait, s.run.now - b.waitSince})
		entry.At, entry.Fleet = b.waitSince, nil
	}
}

func (s *set) tellRepair(from, to int) {
	if s.run.logging() {
		s.tell(Repaired{s.config.Repairs.Action, from, to})
	}
}

func (s *set) tellVMFailure(f *failureModel, at slot) {
	if s.run.logging() {
		s.tell(VMFailed{f.Failure, s.vms[at].zone()})
	}
}

func (s *set) tellEvent(e *scenarios.Event, picked, affected int) {
	if s.run.logging() && e.Verb != scenarios.ScaleTo && e.Verb != scenarios.ScaleBy {
		s.tell(Scripted{e, s.config.Config, picked, affected, s.run.unstarted, s.run.outage})
	}
}

func (r *Runner) tellFailure(f *failureModel, zone int, end engine.Seconds, knockedOut int) {
	if r.story != nil && zone != engine.NoZone {
		addSpan(r.story.Timeline.Zones[zone].closures(f.Kind), r.now, min(end, r.model.Duration), r.model.Duration)
	}
	if r.logging() {
		lasts := (end - r.now) * engine.Seconds(count(end < r.model.Duration))
		r.story.Log = append(r.story.Log, Entry{At: r.now, Set: NoSet, What: FailureStarted{f.Failure, zone, lasts, knockedOut}})
	}
}

func (r *Runner) tellRecovery(f *failureModel, zone, rebooted int) {
	if r.logging() {
		r.story.Log = append(r.story.Log, Entry{At: r.now, Set: NoSet, What: FailureEnded{f.Failure, zone, rebooted}})
	}
}
