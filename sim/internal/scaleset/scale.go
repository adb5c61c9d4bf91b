package scaleset

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// Operate marks an operation that ends now (B2).
func (s *Set) Operate() { s.operateAt(s.now()) }

func (s *Set) operateAt(at engine.Seconds) {
	s.operationEnd = max(s.operationEnd, at)
	s.Announce(changes.Operation)
}

// SinceOperation returns how long ago the latest one ended, which is negative while it runs.
func (s *Set) SinceOperation() engine.Seconds {
	if s.Upgrade.Running() {
		return -engine.Forever
	}
	return s.now() - s.operationEnd
}

// LastAttempt returns when the set last asked for instances (O5).
func (s *Set) LastAttempt() engine.Seconds { return s.lastAttempt }

// NoteAttempt marks a time at which the set asked for instances.
func (s *Set) NoteAttempt(at engine.Seconds) {
	s.lastAttempt = max(s.lastAttempt, at)
	s.operateAt(at)
}

// A Situation is all that decides how a request for the target goes.
type Situation struct {
	settings              *Settings
	region, slots, target int
}

// Situation returns the set's, capacity aside.
func (s *Set) Situation() Situation {
	return Situation{s.settings, s.Run.Region.Version(), s.slots, s.target}
}

// An Attempt is how a scale operation went.
type Attempt struct {
	// InVain is set if it asked for instances and changed nothing, so that the same again would too.
	InVain bool
	// Entries holds those of its requests for instances, if the log is on.
	Entries []story.Entry
}

// An order is who wants instances, and how many of them were asked for before (O6).
type order struct {
	by   story.Actor
	owed int
	// growth is for the log, and so is told: the entries of the requests so far.
	growth *story.Growth
	told   []story.Entry
}

// Scale carries out one scale operation (O1).
func (s *Set) Scale(target int, by story.Actor) Attempt {
	owed := s.target - s.Held()
	if by == story.Retry {
		owed += s.slots
	}
	return s.scale(target, &order{by: by, owed: owed})
}

// Grow is a scale-out of a pool by n, of which up to owed are repeats. It returns
// how many it placed, and the target is no more than that (N4).
func (s *Set) Grow(n, owed int, why *story.Growth) (placed int) {
	before := s.Count()
	s.scale(before+n, &order{by: story.ClusterAutoscaler, owed: owed, growth: why})
	s.target = s.Count()
	s.Announce(changes.Layout)
	return s.Count() - before
}

func (s *Set) scale(target int, o *order) (a Attempt) {
	type size struct{ count, slots, target int }
	before, wasMoving := size{s.Count(), s.slots, s.target}, s.move.running
	s.CancelMove()
	if o.by.IsCounted() {
		s.Run.Meter.Count(metric.ScaleOperations)
	}
	if o.by == story.Retry {
		s.slots = 0
	}
	held := s.Held()
	if target != s.target {
		s.Announce(changes.Layout)
	}
	s.target = max(0, target)
	if s.target > held {
		s.scaleOut(s.target-held, o)
		placed := s.Count() - before.count
		a = Attempt{InVain: placed == 0 && !wasMoving && s.target == before.target, Entries: o.told}
		if o.by.IsCounted() && placed < s.target-held {
			s.Run.Meter.Count(metric.ScaleOutsRefused)
		}
	} else {
		s.scaleIn(held-s.target, o.by)
	}
	if before != (size{s.Count(), s.slots, s.target}) {
		s.Announce(changes.Size)
	}
	return a
}

func (s *Set) scaleOut(n int, o *order) {
	s.NoteAttempt(s.now())
	if !s.settings.Spot.Enabled {
		s.request(engine.Regular, n, o)
		return
	}
	for kind, part := range s.settings.Spot.Split(n, s.target, s.Count()-s.Fleet.Totals().Spot) {
		if part > 0 {
			s.request(engine.Kind(kind), part, o)
			o.owed -= part
		}
	}
}

// request asks for n instances of one kind.
func (s *Set) request(kind engine.Kind, n int, o *order) {
	offers := &s.settings.Offers[kind]
	view := s.surveyor.survey(offers, s.now())
	pl := s.placeAgain(view, n)
	var outcome engine.Outcome
	pl.Settle(&outcome, &s.settings.Policy, s.Run.Assume, view, o.owed)
	if s.settings.Nodes.Enabled {
		outcome.Slots = 0 // AKS deletes Failed nodes at once (N4)
	}
	s.Run.Meter.CountRequests(&outcome)
	s.slots += outcome.Slots
	if s.Run.Log.On() {
		out := s.describe(kind, o.by)
		out.Outcome, out.Growth, out.Follows = outcome, o.growth, o.told != nil
		o.told = append(o.told, s.Run.Log.Add(s.Index, s.countsAfter(pl), out))
	}
	if pl.Placed > 0 && o.by == story.FirstFleet {
		s.build(pl, offers, fleet.Member, fleet.Ready)
	} else if pl.Placed > 0 {
		s.build(pl, offers, fleet.Member, fleet.Booting)
	}
}

// A question is all that a placement depends on: a view as of some survey, and a request.
type question struct {
	view              *engine.Fleet
	survey, n, target int
}

// placeAgain is place for the view of a survey. A set that keeps asking in vain gets the same answer.
func (s *Set) placeAgain(view *engine.Fleet, n int) *engine.Placement {
	if q := (question{view, s.surveyor.surveys, n, s.target}); q != s.Run.asked {
		s.place(view, n)
		s.Run.asked = q
	}
	return &s.Run.placement
}

// place asks where n new instances would go. It changes nothing of the set.
func (s *Set) place(view *engine.Fleet, n int) *engine.Placement {
	r, policy := s.Run, &s.settings.Policy
	r.asked = question{}
	r.placement.Decide(policy, r.Assume, view, n, s.target)
	if !r.Meter.IsConstrained() && r.placement.Constrained(policy, view) {
		r.Meter.NoteConstrained()
	}
	return &r.placement
}

func (s *Set) build(pl *engine.Placement, o *Offers, role fleet.Role, in fleet.State) []fleet.Place {
	return s.Fleet.Build(pl, o.First, s.settings.Policy.Mode == engine.Regional, role, in)
}

// describe returns the entry of the latest placement. It is called before the building.
func (s *Set) describe(kind engine.Kind, by story.Actor) story.ScaledOut {
	pl := &s.Run.placement
	out := story.ScaledOut{
		By: by, Config: s.settings.Config, Target: s.target, Kind: kind, Asked: pl.Asked, Placed: pl.Placed, Added: slices.Clone(pl.Added),
		Sizes: make([]int, len(s.settings.Mix)), Zones: pl.Zones, Cap: pl.Cap, VCPUs: pl.VCPUs, Refused: pl.Refused,
		Missing: pl.Blame(&s.settings.Policy, s.Counts(), pl.Asked-pl.Placed),
	}
	for _, size := range pl.Sizes {
		out.Sizes[size]++
	}
	s.surveyor.describe(&s.settings.Offers[kind], &out)
	return out
}

// countsAfter returns the zone counts, and then the regional VMs, as they will be once a placement is built.
func (s *Set) countsAfter(pl *engine.Placement) []int {
	after := slices.Clone(s.Fleet.Totals().Count)
	for list, added := range pl.Added {
		if s.settings.Policy.Mode == engine.Regional {
			list = s.Fleet.RegionalList()
		}
		after[list] += added
	}
	return after
}

// scaleIn drops Failed slots and then VMs, n in all if the rules allow (O4, S1).
func (s *Set) scaleIn(n int, by story.Actor) {
	policy, held := &s.settings.Policy, s.Held()
	s.Operate()
	dropped := min(n, s.slots)
	s.slots -= dropped
	frozen := policy.Frozen(s.Run.Region.Outage())
	switch mix := s.settings.Spot.PriorityMix; {
	case n == dropped || frozen:
	case mix.HasRegular():
		s.Fleet.ScaleInMixed(policy, mix, n-dropped)
	default:
		s.Fleet.ScaleIn(policy, n-dropped)
	}
	if s.Run.Log.On() && by != story.FirstFleet {
		s.Tell(story.ScaledIn{By: by, Held: held, Target: s.target, Reached: s.Held(), Slots: dropped, Frozen: frozen})
	}
}
