package sim

import "github.com/zonesim/zonesim/engine"

// A retrier is whoever asks again for a set's missing instances (O5).
type retrier struct {
	lastAttempt engine.Seconds // at any scale-out
	// inVainEvery is the time between retries while they are known to place
	// nothing, and else 0. Those are not played: only their times matter.
	inVainEvery engine.Seconds
}

func (s *set) retryDue() engine.Seconds {
	if s.config.Retry == 0 || s.count() >= s.target {
		return engine.Forever
	}
	return s.lastAttempt + s.config.Retry
}

// retry asks again if it is time, and reports whether it did.
func (s *set) retry() bool {
	now := s.run.now
	if every := s.inVainEvery; every > 0 {
		s.lastAttempt += max(0, now-1-s.lastAttempt) / every * every
		s.operationEnd, s.inVainEvery = max(s.operationEnd, s.lastAttempt), 0
	}
	if s.retryDue() > now {
		return false
	}
	s.slots = 0
	s.scale(s.target, Retry)
	return true
}

// nextRetry returns when a retry must next be played. After one in vain, that is
// when something has changed, unless a log is to list them all.
func (s *set) nextRetry(inVain bool) engine.Seconds {
	r, due := s.run, s.retryDue()
	if !inVain || r.logging() {
		return due
	}
	s.inVainEvery = engine.Seconds(r.model.ticksBefore(s.config.Retry)) * r.model.Tick
	return max(due, s.awaitAnyChange())
}
