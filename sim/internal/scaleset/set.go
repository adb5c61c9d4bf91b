// Package scaleset carries out operations on a scale set: scaling, replacing and
// moving VMs. It asks package engine where VMs go, and never decides to act.
package scaleset

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/meter"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/story"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// A Plan is a scale set, worked out once for all runs.
type Plan struct {
	*scenarios.Set
	Key random.Key
	// Settings has an element for each of the set's Configs, and Types one for each size and kind of each.
	Settings []Settings
	Types    []region.VMType
}

// Settings are a Config, ready to use.
type Settings struct {
	*scenarios.Config
	// Offers holds what new VMs of each kind can be, and Kind is the one that the set is known by.
	Offers [engine.NumKinds]Offers
	Kind   engine.Kind
	// Pools lists the hardware that any of them could take.
	Pools []int
	// RoomDecidesQuota is set if how much room there is, and not only whether there is any, can decide if one more VM fits in the quota (X4).
	RoomDecidesQuota bool
	BootTimes        *random.Table // nil if they are fixed
	// Shifts says which autoscale profile applies when, and Windows what each rule of each one reads.
	Shifts  []engine.Shift
	Windows [][]window.Rule
}

// Shared is what the sets of one run share.
type Shared struct {
	fleet.Site
	Assume *engine.Assumptions
	Meter  *meter.Meter
	Log    *story.Log

	// placement is the latest that any set has asked for, and asked says what for.
	placement engine.Placement
	asked     question
}

// Reset starts a run.
func (r *Shared) Reset() {
	r.Site.Reset()
	r.placement.Rounds, r.placement.Sizes = reuse.Emptied(r.placement.Rounds), reuse.Emptied(r.placement.Sizes)
	r.asked = question{}
}

// A Set is a scale set in the course of a run.
type Set struct {
	// Its VMs may be changed through Fleet. Whoever adds or removes any must keep the
	// target right, and leave those of a move alone.
	Fleet   fleet.Fleet
	Run     *Shared
	Index   int
	Upgrade Upgrade
	// Backoff is the cluster autoscaler's, if the set is a pool.
	Backoff engine.Backoff

	plan     *Plan
	settings *Settings
	// autoscaleEdits counts the updates that named autoscale.
	autoscaleEdits int

	// target is never negative. Both it and slots, the Failed ones (O4), are 0 once the set is deleted.
	target, slots int
	deleted       bool
	// operationEnd is when the latest operation ended or will end, and lastAttempt
	// when the set last asked for instances. That was an operation too.
	operationEnd, lastAttempt engine.Seconds
	move                      move

	surveyor  surveyor
	renewable renewable
	// members is what the rules see of the set without its extra VMs.
	members engine.Fleet
	// skew is that of the fleet's version skewOf.
	skew, skewOf int
}

const noVersion = -1

// Reset starts a run, with the first fleet in place or asked for (T3).
func (s *Set) Reset(r *Shared, p *Plan, index, zones int, run random.Key) {
	s.Fleet.Reset(&r.Site, index, zones, p.Types, run.With(p.Key).Stream())
	s.surveyor.reset(r.Region, s.Fleet.Totals(), zones)
	*s = Set{
		Fleet: s.Fleet, Run: r, Index: index, plan: p, move: move{lastEnd: -engine.Forever}, surveyor: s.surveyor,
		Upgrade: Upgrade{set: s, list: reuse.Emptied(s.Upgrade.list)},
		members: engine.Fleet{Count: s.Fleet.Totals().Members[:zones], Room: s.surveyor.view.Room},
	}
	s.adopt(0)
	if p.Existing != nil {
		s.placeExistingFleet()
	} else {
		r.Clock.Schedule(0, clock.FirstFleet, index)
	}
}

func (s *Set) adopt(settings int) {
	s.settings, s.skewOf, s.renewable.known = &s.plan.Settings[settings], noVersion, 0
	s.Fleet.SetBoot(s.settings.Boot.A, s.settings.BootTimes)
}

// Update changes the settings as the event with the given index says.
func (s *Set) Update(event int, editsAutoscale bool) {
	s.adopt(s.settings.Updated[event])
	s.autoscaleEdits += branchless.OneIf(editsAutoscale)
}

// Plan returns that of the set.
func (s *Set) Plan() *Plan { return s.plan }

// Settings returns those in force.
func (s *Set) Settings() *Settings { return s.settings }

// AutoscaleEdits returns how often the autoscale setting has been edited.
func (s *Set) AutoscaleEdits() int { return s.autoscaleEdits }

// Count returns the set's instances, without extra VMs.
func (s *Set) Count() int { return s.Fleet.Totals().Instances }

// Held returns the count with the Failed slots.
func (s *Set) Held() int { return s.Count() + s.slots }

// Target returns the latest count that was asked for.
func (s *Set) Target() int { return s.target }

// BelowTarget reports whether the set has fewer instances than that.
func (s *Set) BelowTarget() bool { return s.Count() < s.target }

// Deleted reports whether the set is gone for good.
func (s *Set) Deleted() bool { return s.deleted }

// Skew returns that of the set's instances (B1).
func (s *Set) Skew() int {
	if version := s.Fleet.Totals().Version; s.skewOf != version {
		s.skew, s.skewOf = s.settings.Policy.Skew(&s.members), version
	}
	return s.skew
}

// Counts returns what the rules see of the set's own VMs. It must not be changed.
func (s *Set) Counts() *engine.Fleet { return s.surveyor.counts() }

// Survey returns Counts, with the room, the outages and the quota as they are now.
func (s *Set) Survey() *engine.Fleet { return s.surveyor.survey(s.offers(), s.now()) }

// offers returns those of the kind that the set is known by.
func (s *Set) offers() *Offers { return &s.settings.Offers[s.settings.Kind] }

// Announce says that the set has changed.
func (s *Set) Announce(k changes.Kind) { s.Run.Board.Announce(s.Index, k) }

// Tell logs what has just happened to the set. The log must be on.
func (s *Set) Tell(what any) { s.Run.Log.Add(s.Index, slices.Clone(s.Fleet.Totals().Count), what) }

func (s *Set) now() engine.Seconds { return s.Run.Clock.Now() }
