// Package control is what acts on a scale set on ticks (step 4 of T2). Each
// controller asks package engine what to do, has the set do it, and then sleeps.
package control

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// A controller looks after one set.
type controller interface {
	// isUsedBy reports whether it has work under some settings.
	isUsedBy(*scenarios.Config) bool
	// reset starts a run.
	reset(*scaleset.Set, *window.Reader)
	// look acts if that is due, on its own set alone. Looking on a tick that it would sleep through must change nothing (T4).
	look(tick int) sleep
	// finish accounts for what is still open at the end of the run.
	finish()
}

// newControllers returns those of a set, in the order in which they act.
func newControllers() []controller {
	return []controller{new(retrier), new(repairer), new(autoscaler), new(balancer)}
}

// A sleep says when a controller must look again: on the first tick from until
// on, or after one of some changes by anyone else, or after a scripted event.
type sleep struct {
	until engine.Seconds
	on    changes.Kind
}

// until returns a sleep that only a change ends.
func until(k changes.Kind) sleep { return sleep{engine.Forever, k} }

// or returns a sleep that ends when either does.
func (s sleep) or(other sleep) sleep { return sleep{min(s.until, other.until), s.on | other.on} }
