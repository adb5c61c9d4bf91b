package script

import (
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// BootsUnhealthy implements [fleet.Failures].
func (s *Script) BootsUnhealthy() (unhealthy bool) {
	for _, i := range s.plan.badImages {
		if f := &s.failures[i]; f.badImages > 0 {
			unhealthy = f.images.Float() >= f.healthy || unhealthy
		}
	}
	return unhealthy
}

// A hazard makes the VMs in a block of places fail at random. It strikes a place
// whatever is in it, and only a ready VM suffers, so each fails at the rate
// 1/mtbf. The strikes do not depend on the fleet, so variants share them.
type hazard struct {
	random.Poisson
	set, failure  int
	first, places int
}

func (h *hazard) aim() fleet.Place { return fleet.Place(h.first + h.Below(h.places)) }

// AddHazards implements [fleet.Failures]. Blocks grow with the fleet, so that a
// large one needs few timers and few strikes miss.
func (s *Script) AddHazards(set, first int) (places int) {
	places = max(32, first/4)
	s.Evictor.addHazard(set, first, places)
	for i := range s.plan.failures {
		f := &s.plan.failures[i]
		if !f.PerVM {
			continue
		}
		stream := s.runKey.With(f.key.With(s.sets[set].Plan().Key).With(random.Key(first))).Stream()
		s.hazards = append(s.hazards, hazard{random.Poisson{Stream: stream, Mean: float64(f.MTBF) / float64(places)}, set, i, first, places})
		h := &s.hazards[len(s.hazards)-1]
		at := h.Next()
		for ; at < s.run.Clock.Now(); at = h.Next() {
			h.aim()
		}
		s.run.Clock.Schedule(at, clock.VMFails, len(s.hazards)-1)
	}
	return places
}

// Strike does what a clock.VMFails timer stands for.
func (s *Script) Strike(i int) {
	h := &s.hazards[i]
	set, f, at := &s.sets[h.set], &s.plan.failures[h.failure], h.aim()
	if set.Fleet.IsReady(at) {
		zone := set.Fleet.VM(at).Zone()
		f.effect.strike(set, at)
		if s.run.Log.On() {
			set.Tell(story.VMFailed{Failure: f.Failure, Zone: zone})
		}
	}
	s.run.Clock.Schedule(h.Next(), clock.VMFails, i)
}
