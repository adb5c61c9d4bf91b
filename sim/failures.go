package sim

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// A failure is the state of one of the scenario's failures. Each thing that it
// draws has its own stream, so that changing one leaves the others' luck alone.
type failure struct {
	starts                arrivals
	zones, lasts, images  stream
	underWay, occurrences int
}

func (r *Runner) resetScript(forced int) {
	m := r.model
	r.failures, r.events, r.hazards = resized(r.failures, len(m.failures)), resized(r.events, len(m.events)), emptied(r.hazards)
	for i := range m.failures {
		f := &m.failures[i]
		key := r.luck.key.with(f.key)
		r.failures[i] = failure{
			starts: arrivals{poisson: poisson{stream: key.stream(), mean: float64(f.MTBF)}, forced: engine.Forever},
			zones:  key.with(1).stream(), lasts: key.with(2).stream(), images: key.with(3).stream(),
		}
		starts := &r.failures[i].starts
		if i == forced {
			when := key.with(4).stream()
			starts.forced = engine.Seconds(when.below(int(m.Duration)))
		}
		if f.MTBF > 0 && f.Kind != scenarios.VMFailure {
			starts.natural = starts.next()
			r.schedule(starts.take(), failureStarts, i)
		}
	}
	for i := range m.events {
		r.events[i] = eventLuck{r.luck.stream(m.events[i].key), r.luck.stream(m.events[i].key.with(1))}
	}
	r.setOff(&m.first)
}

// setOff schedules what is timed from now.
func (r *Runner) setOff(f *followers) {
	for _, i := range f.failures {
		r.schedule(r.now+r.model.failures[i].at.draw(&r.failures[i].starts.stream), failureStarts, i)
	}
	for _, i := range f.events {
		r.schedule(r.now+r.model.events[i].at.draw(&r.events[i].times), scriptedEvent, i)
	}
}

func (r *Runner) startFailure(i int) {
	m, f := &r.model.failures[i], &r.failures[i]
	f.occurrences++
	if m.MTBF > 0 {
		r.schedule(f.starts.take(), failureStarts, i)
	}
	r.setOff(&m.followers)
	end := r.now + max(1, m.lasts.draw(&f.lasts))
	if m.Kind == scenarios.BadImage {
		f.underWay++
		r.badImages++
		r.schedule(end, failureEnds, i*engine.MaxZones)
		r.tellFailure(m, engine.NoZone, end, 0)
		return
	}
	for zone := range r.strikeZones(m, f).All() {
		r.schedule(end, failureEnds, i*engine.MaxZones+zone)
		r.shut(m.Kind, zone, +1)
		lost := 0
		for s := 0; s < len(r.sets) && m.Kind == scenarios.ZoneOutage; s++ {
			lost += r.sets[s].knockOut(zone, m.Share)
		}
		r.tellFailure(m, zone, end, lost)
	}
}

func (r *Runner) strikeZones(m *failureModel, f *failure) engine.ZoneSet {
	switch m.Pick {
	case scenarios.AnyZone:
		return engine.Only(f.zones.below(len(r.model.Zones)))
	case scenarios.FullestZone:
		return engine.Only(m.Zones.Highest(r.active))
	default:
		return m.Zones
	}
}

func (r *Runner) endFailure(i, zone int) {
	m := &r.model.failures[i]
	if m.Kind == scenarios.BadImage {
		r.failures[i].underWay--
		r.badImages--
		r.tellRecovery(m, engine.NoZone, 0)
		return
	}
	r.shut(m.Kind, zone, -1)
	back := 0
	for s := 0; s < len(r.sets) && m.Kind == scenarios.ZoneOutage && !r.outage.Has(zone); s++ {
		back += r.sets[s].recover(zone)
	}
	r.tellRecovery(m, zone, back)
}

// shut counts one more or one less outage or stockout in a zone.
func (r *Runner) shut(kind scenarios.FailureKind, zone, step int) {
	tally := func(counts []int, zones *engine.ZoneSet) {
		if counts[zone] += step; counts[zone] > 0 {
			*zones |= engine.Only(zone)
		} else {
			*zones &^= engine.Only(zone)
		}
	}
	tally(r.closures, &r.closed)
	if kind == scenarios.ZoneOutage {
		tally(r.outages, &r.outage)
	}
	r.revision++
}

// knockOut takes down the oldest share of the set's active VMs in a zone, and
// returns how many were not down already.
func (s *set) knockOut(zone int, share float64) (lost int) {
	there := s.oldestIn(zone, s.instances, func(v *vm) bool { return v.state&active != 0 })
	for _, at := range there[:engine.Ceil(share*float64(len(there)))] {
		lost += count(s.vms[at].state != knockedOut)
		s.setState(&s.vms[at], knockedOut)
		if s.run.model.Assume.OutageRepairs {
			s.admit(at)
		}
		if s.inMove(at) {
			s.timeMove()
		}
	}
	return lost
}

// recover boots the set's knocked-out VMs in a zone, and returns how many.
func (s *set) recover(zone int) int {
	down := s.oldestIn(zone, s.instances, func(v *vm) bool { return v.state == knockedOut })
	for _, at := range down {
		s.boot(at)
	}
	s.wake() // repairs may go on in the zone
	return len(down)
}

// spoilt draws whether a VM that boots from the image now is unhealthy.
func (r *Runner) spoilt() (spoilt bool) {
	for i := 0; i < len(r.failures) && r.badImages > 0; i++ {
		if f := &r.failures[i]; f.underWay > 0 {
			healthy := math.Pow(1-r.model.failures[i].Share, float64(f.underWay))
			spoilt = f.images.dice().Float64() >= healthy || spoilt
		}
	}
	return spoilt
}

// A hazard makes the VMs in a block of slots fail at random. It strikes a slot
// whatever is in it, and only a ready VM suffers, so each fails at the rate
// 1/mtbf. The strikes do not depend on the fleet, so variants share them.
type hazard struct {
	poisson
	set, failure int
	first, slots int
}

// addHazards covers the next block of a set's slots. Blocks grow with the
// fleet, so that a large one needs few timers and few strikes miss.
func (r *Runner) addHazards(s *set) {
	first, slots := s.exposedSlots, max(32, s.exposedSlots/4)
	s.exposedSlots += slots
	for i := range r.model.failures {
		f := &r.model.failures[i]
		if f.Kind != scenarios.VMFailure {
			continue
		}
		luck := r.luck.stream(f.key.with(s.model.key).with(streamKey(first)))
		r.hazards = append(r.hazards, hazard{poisson{stream: luck, mean: float64(f.MTBF) / float64(slots)}, s.index, i, first, slots})
		h := &r.hazards[len(r.hazards)-1]
		at := h.next()
		for ; at < r.now; at = h.next() {
			h.aim()
		}
		r.schedule(at, vmFails, len(r.hazards)-1)
	}
}

func (h *hazard) aim() slot { return slot(h.first + h.below(h.slots)) }

func (r *Runner) strike(i int) {
	h := &r.hazards[i]
	s, at := &r.sets[h.set], h.aim()
	if int(at) < len(s.vms) && s.vms[at].state == ready {
		s.sicken(at)
		s.tellVMFailure(&r.model.failures[h.failure], at)
	}
	r.schedule(h.next(), vmFails, i)
}
