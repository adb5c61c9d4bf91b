package script

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
)

// An occurrence is one start of a failure, in one zone.
type occurrence struct{ failure, zone int }

// An effect is what a kind of failure does. One that strikes single VMs has only
// strike. The others have start and end, which return how many VMs they affected.
type effect struct {
	start  func(s *Script, o occurrence, end engine.Seconds) int
	end    func(s *Script, o occurrence) int
	strike func(set *scaleset.Set, ready fleet.Place)
}

// effects has one for each of scenarios.FailureKinds.
var effects = map[scenarios.FailureKind]*effect{
	scenarios.ZoneOutage: {start: startOutage, end: endOutage},
	scenarios.Stockout:   {start: startStockout, end: endStockout},
	scenarios.BadImage:   {start: startBadImage, end: endBadImage},
	scenarios.VMFailure:  {strike: func(set *scaleset.Set, ready fleet.Place) { set.Fleet.Sicken(ready) }},
}

func startOutage(s *Script, o occurrence, end engine.Seconds) (lost int) {
	s.run.Region.EnterOutage(o.zone, +1)
	if s.timeline != nil {
		s.timeline.AddTrouble(s.plan.failures[o.failure].Name, o.zone, true, s.run.Clock.Now(), end)
	}
	for i := range s.sets {
		lost += s.sets[i].KnockOut(o.zone, s.plan.failures[o.failure].Share)
	}
	return lost
}

func endOutage(s *Script, o occurrence) (rebooted int) {
	s.run.Region.EnterOutage(o.zone, -1)
	if s.run.Region.Outage().Has(o.zone) {
		return 0 // another still covers the zone
	}
	for i := range s.sets {
		rebooted += s.sets[i].Recover(o.zone)
	}
	return rebooted
}

func startStockout(s *Script, o occurrence, end engine.Seconds) int {
	s.run.Region.EnterStockout(o.zone, s.plan.failures[o.failure].Failure, +1)
	s.Evictor.LookOnComingTick()
	if s.timeline != nil {
		s.timeline.AddTrouble(s.plan.failures[o.failure].Name, o.zone, false, s.run.Clock.Now(), end)
	}
	return 0
}

func endStockout(s *Script, o occurrence) int {
	s.run.Region.EnterStockout(o.zone, s.plan.failures[o.failure].Failure, -1)
	return 0
}

func startBadImage(s *Script, o occurrence, _ engine.Seconds) int { return countBadImage(s, o, +1) }

func endBadImage(s *Script, o occurrence) int { return countBadImage(s, o, -1) }

func countBadImage(s *Script, o occurrence, step int) (affected int) {
	f := &s.failures[o.failure]
	f.badImages += step
	f.healthy = math.Pow(1-s.plan.failures[o.failure].Share, float64(f.badImages))
	healthy := 1.0
	for _, i := range s.plan.badImages {
		healthy *= s.failures[i].healthy
	}
	s.run.BadImageShare = 1 - healthy
	return 0
}
