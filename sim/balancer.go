package sim

import "github.com/zonesim/zonesim/engine"

// A balancer is the state of automatic zone balance for one set.
type balancer struct {
	moving        bool
	source, extra slot
	// started is when the running move began, and lastMove when the one before ended.
	started, lastMove engine.Seconds
	// deferred is set while an autoscale scale-in to deferredTo waits for the move (B7).
	deferred   bool
	deferredTo int

	wait      engine.Wait
	waitSince engine.Seconds
}

// balance starts a move if one is due, and returns when to look again.
func (s *set) balance() engine.Seconds {
	r, b, policy := s.run, &s.balancer, &s.config.Policy
	if !policy.Rebalance || s.deleted || b.moving || engine.Balanced(s.currentSkew()) {
		s.setWait(engine.NotWaiting)
		return engine.Forever
	}
	if wait, left := engine.Pause(&r.model.Assume, &s.Fleet, r.now-s.operationEnd, r.now-b.lastMove); wait != engine.NotWaiting {
		s.setWait(wait)
		return r.now + left
	}
	s.survey()
	move, wait := policy.PlanMove(&s.Fleet)
	if s.setWait(wait); wait == engine.NotWaiting {
		s.startMove(move)
	} else {
		s.needsRoom = true
	}
	return engine.Forever
}

func (s *set) setWait(wait engine.Wait) {
	if b := &s.balancer; wait != b.wait {
		if b.wait != engine.NotWaiting {
			s.run.result.Waited[b.wait] += s.run.now - b.waitSince
			s.tellWait()
		}
		b.wait, b.waitSince = wait, s.run.now
	}
}

func (s *set) startMove(move engine.Move) {
	r, b := s.run, &s.balancer
	s.tellMove(move, engine.MoveRunning)
	b.source = s.firstOut(move.From)
	for v := &s.vms[b.source]; v.protected || v.state&active == 0; v = &s.vms[b.source] {
		b.source = s.nextOut(b.source)
	}
	k := s.kindIn(move.To, false)
	b.extra, b.started, b.moving = s.link(k, booting), r.now, true
	s.tally(k, gone, booting, 1)
	s.firstBoots(b.extra)
	// A healthy VM that boots in time ends the move itself, unless an outage strikes first.
	if extra := &s.vms[b.extra]; extra.sick || engine.Seconds(extra.bootEnd) > r.now+engine.MoveTimeout {
		s.timeMove()
	}
}

// timeMove makes sure that the running move is judged when its time is up.
func (s *set) timeMove() {
	s.run.schedule(s.balancer.started+engine.MoveTimeout, moveEnds, s.index)
}

// judgeMove ends the running move if its new VM is ready or its time is up.
func (s *set) judgeMove() {
	b := &s.balancer
	if !b.moving {
		return
	}
	result := engine.JudgeMove(s.run.now-b.started, s.vms[b.extra].state == ready, s.vms[b.source].state == ready)
	if result == engine.MoveRunning {
		return
	}
	deferred := b.deferred
	s.endMove(result)
	if deferred {
		s.autoscaleTo(b.deferredTo)
	}
	s.wake()
}

func (s *set) cancelMove() {
	if s.balancer.moving {
		s.endMove(engine.MoveCancelled)
	}
}

func (s *set) endMove(result engine.MoveResult) {
	b := &s.balancer
	move := engine.Move{From: s.vms[b.source].zone(), To: s.vms[b.extra].zone()}
	if result == engine.MoveCompleted {
		s.remove(b.source)
	} else {
		s.remove(b.extra)
	}
	b.moving, b.deferred, b.lastMove = false, false, s.run.now
	s.run.meter.moves[result]++
	s.tellMove(move, result)
}

// countExtraVM adds the extra VM of a running move to its zone's count, or takes it out.
func (s *set) countExtraVM(step int) {
	if s.balancer.moving {
		s.Count[s.vms[s.balancer.extra].zone()] += step
	}
}

func (s *set) inMove(at slot) bool {
	return s.balancer.moving && (at == s.balancer.source || at == s.balancer.extra)
}
