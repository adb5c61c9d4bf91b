package sim

import (
	"github.com/zonesim/zonesim/engine"
)

// A set is a scale set in the course of a run.
type set struct {
	engine.Fleet
	fleet
	retrier
	run    *Runner
	model  *setModel
	index  int
	config *config
	// configIndex is the position of config among the model's.
	configIndex int

	target, slots int // slots are the Failed ones (O4)
	deleted       bool
	// operationEnd is when the latest operation ended or will end.
	operationEnd engine.Seconds
	bootLuck     stream

	autoscaler autoscaler
	balancer   balancer

	needsRoom bool // a controller waits for it

	skew      int
	skewStale bool
	// belowTarget is what the meter last saw.
	belowTarget bool
}

func (s *set) reset(r *Runner, index int) {
	m, zones := &r.model.sets[index], len(r.model.Zones)
	s.fleet.reset(zones)
	*s = set{
		Fleet: engine.Fleet{
			Count: zeroed(s.Count, zones), Active: zeroed(s.Active, zones),
			Pinned: zeroed(s.Pinned, zones), Room: zeroed(s.Room, zones),
		},
		fleet: s.fleet, run: r, model: m, index: index, config: &m.configs[0],
		bootLuck:   r.luck.stream(m.key),
		autoscaler: s.autoscaler, balancer: balancer{lastMove: -engine.Forever},
		skewStale: true,
	}
	s.autoscaler.reset(m, &r.sampler)
	r.meter.changed.add(index)
	r.sampler.changed.add(index)
	if m.Existing != nil {
		s.placeExistingFleet()
	} else {
		r.schedule(0, firstFleet, index)
	}
}

// count returns the set's instances, without the extra VM of a move.
func (s *set) count() int { return s.instances - count(s.balancer.moving) }

func (s *set) held() int { return s.count() + s.slots }

// survey brings up to date what the rules see of the region.
func (s *set) survey() {
	r := s.run
	for z, pool := range s.config.pools {
		s.Room[z] = r.room(z, pool)
	}
	s.Outage, s.Quota = r.outage, engine.Unlimited
	if r.model.Quota != engine.Unlimited {
		s.Quota = int(uint32(max(0, r.model.Quota-r.vcpusUsed)) / uint32(s.config.VCPUs))
	}
}

// currentSkew returns the set's skew, without the extra VM of a move.
func (s *set) currentSkew() int {
	if s.skewStale {
		s.countExtraVM(-1)
		s.skew, s.skewStale = s.config.Policy.Skew(&s.Fleet), false
		s.countExtraVM(+1)
	}
	return s.skew
}
