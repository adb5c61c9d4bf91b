package scaleset

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// A move replaces one VM by a new one in another zone (B5).
type move struct {
	// While running, source is a Member and extra is the set's only Extra VM.
	running       bool
	source, extra fleet.Place
	started       engine.Seconds
	// deferred, if set, waits for the running move to end by itself (B7).
	deferred Deferred
	lastEnd  engine.Seconds
}

// A Deferred is an action that waits for a move.
type Deferred interface{ Resume() }

// Moving reports whether a move is under way.
func (s *Set) Moving() bool { return s.move.running }

// SinceMove returns how long ago the last one ended.
func (s *Set) SinceMove() engine.Seconds { return s.now() - s.move.lastEnd }

// InMove reports whether a VM is either end of a move.
func (s *Set) InMove(at fleet.Place) bool {
	return s.move.running && (at == s.move.source || at == s.move.extra)
}

// AfterMove has an action resume when the running move ends, unless that is cancelled.
func (s *Set) AfterMove(action Deferred) { s.move.deferred = action }

// StartMove creates the new VM of a move.
func (s *Set) StartMove(route engine.Move) {
	s.tellMove(route, engine.MoveRunning)
	m := &s.move
	m.source = s.Fleet.FirstMovable(&s.settings.Policy, route.From)
	class := fleet.NewClass(s.offers().First+s.Survey().SizeIn(route.To), route.To, route.To, fleet.Extra)
	m.extra, m.started, m.running = s.Fleet.Create(class), s.now(), true
	// A healthy VM that boots in time ends the move itself, unless an outage strikes first.
	if extra := s.Fleet.VM(m.extra); extra.Sick() || extra.BootEnd() > m.started+engine.MoveTimeout {
		s.timeMove()
	}
}

// timeMove makes sure that the running move is judged when its time is up.
func (s *Set) timeMove() {
	s.Run.Clock.Schedule(s.move.started+engine.MoveTimeout, clock.MoveEnds, s.Index)
}

// EndBoots finishes the set's boots at the head of a list, and returns the rest of it.
func (s *Set) EndBoots(list fleet.BootList) fleet.BootList {
	list = s.Fleet.EndBoots(list)
	if s.move.running && s.Fleet.IsReady(s.move.extra) {
		s.Run.Clock.Schedule(s.now(), clock.MoveEnds, s.Index)
	}
	return list
}

// JudgeMove ends the running move if its new VM is ready or its time is up.
func (s *Set) JudgeMove() {
	m := &s.move
	if !m.running {
		return
	}
	result := engine.JudgeMove(s.now()-m.started, s.Fleet.IsReady(m.extra), s.Fleet.IsReady(m.source))
	if result == engine.MoveRunning {
		return
	}
	deferred := m.deferred
	s.endMove(result)
	if deferred != nil {
		deferred.Resume()
	}
}

// CancelMove deletes the new VM of the running move, if there is one (B7).
func (s *Set) CancelMove() {
	if s.move.running {
		s.endMove(engine.MoveCancelled)
	}
}

var moveMetrics = [...]metric.ID{
	engine.MoveCompleted: metric.Rebalances, engine.MoveRolledBack: metric.RebalancesRolledBack, engine.MoveCancelled: metric.RebalancesCancelled,
}

func (s *Set) endMove(result engine.MoveResult) {
	m := &s.move
	route := engine.Move{From: s.Fleet.VM(m.source).Zone(), To: s.Fleet.VM(m.extra).Zone()}
	if result == engine.MoveCompleted {
		s.Fleet.Remove(m.source)
		s.Fleet.Promote(m.extra)
	} else {
		s.Fleet.Remove(m.extra)
	}
	*m = move{lastEnd: s.now()}
	s.Run.Meter.Count(moveMetrics[result])
	s.Announce(changes.MoveEnded)
	s.tellMove(route, result)
}

func (s *Set) tellMove(route engine.Move, result engine.MoveResult) {
	if s.Run.Log.On() {
		s.Tell(story.Moved{Move: route, Result: result})
	}
}
