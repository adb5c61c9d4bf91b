package script

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// A failure is the state of one of the scenario's failures. Each thing that it
// draws has its own stream, so that changing one leaves the others' luck alone.
type failure struct {
	starts               arrivals
	zones, lasts, images random.Stream
	// occurrences counts its starts, and badImages those of a bad image that have not ended.
	occurrences, badImages int
	// healthy is the chance that they all spare a VM.
	healthy float64
}

func (s *Script) resetFailure(i int, forced bool) {
	p, f := &s.plan.failures[i], &s.failures[i]
	key := s.runKey.With(p.key)
	*f = failure{
		starts: arrivals{Poisson: random.Poisson{Stream: key.Stream(), Mean: float64(p.MTBF)}, forced: engine.Forever},
		zones:  key.With(1).Stream(), lasts: key.With(2).Stream(), images: key.With(3).Stream(), healthy: 1,
	}
	if forced {
		when := key.With(4).Stream()
		f.starts.forced = engine.Seconds(when.Below(int(s.run.Clock.Duration)))
	}
	if p.MTBF > 0 && !p.PerVM {
		f.starts.natural = f.starts.Next()
		s.run.Clock.Schedule(f.starts.take(), clock.FailureStarts, i)
	}
}

// StartFailure does what a clock.FailureStarts timer stands for.
func (s *Script) StartFailure(i int) {
	p, f, c := &s.plan.failures[i], &s.failures[i], s.run.Clock
	f.occurrences++
	if p.MTBF > 0 {
		c.Schedule(f.starts.take(), clock.FailureStarts, i)
	}
	s.setOff(&p.followers)
	end := c.Now() + max(1, p.lasts.Draw(&f.lasts))
	for zone := range s.strikeZones(p, f).All() {
		c.Schedule(end, clock.FailureEnds, i*engine.MaxZones+zone)
		affected := p.effect.start(s, occurrence{i, zone}, end)
		if log := s.run.Log; log.On() {
			lasts := (end - c.Now()) * engine.Seconds(branchless.OneIf(end < c.Duration))
			log.Add(story.NoSet, nil, story.FailureStarted{Failure: p.Failure, Zone: p.zoneOrNone(zone), Lasts: lasts, KnockedOut: affected})
		}
	}
}

// EndFailure does what a clock.FailureEnds timer stands for.
func (s *Script) EndFailure(subject int) {
	o := occurrence{subject / engine.MaxZones, subject % engine.MaxZones}
	p := &s.plan.failures[o.failure]
	affected := p.effect.end(s, o)
	if log := s.run.Log; log.On() {
		log.Add(story.NoSet, nil, story.FailureEnded{Failure: p.Failure, Zone: p.zoneOrNone(o.zone), Rebooted: affected})
	}
}

// strikeZones returns where an occurrence strikes. One that is not zonal strikes once, as if in the first zone.
func (s *Script) strikeZones(p *failurePlan, f *failure) engine.ZoneSet {
	switch {
	case !p.Zonal:
		return engine.Only(0)
	case p.Pick == scenarios.AnyZone:
		return engine.Only(f.zones.Below(p.Zones.Len()))
	case p.Pick == scenarios.FullestZone:
		return engine.Only(p.Zones.Highest(s.run.Region.Active()))
	}
	return p.Zones
}

func (p *failurePlan) zoneOrNone(zone int) int {
	if p.Zonal {
		return zone
	}
	return engine.NoZone
}

// Weight returns how much the finished run counts: 1 / (a₀ + Σ aⱼNⱼ/mⱼ). Of all
// runs, a₀ are left alone and aⱼ get failure j, which is expected mⱼ times in a
// run and came Nⱼ times in this one.
func (s *Script) Weight() float64 {
	rare := s.plan.rare
	if len(rare) == 0 {
		return 1
	}
	excess := 0.0
	for _, i := range rare {
		excess += float64(s.failures[i].occurrences) * float64(s.plan.failures[i].MTBF) / float64(s.run.Clock.Duration)
	}
	return 2 / (1 + excess/float64(len(rare)))
}
