package control

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/roster"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/signal"
	"github.com/zonesim/zonesim/sim/internal/story"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// An Agenda lets controllers look on the ticks on which they have work, and on no others.
type Agenda struct {
	run      *scaleset.Shared
	sets     []watchedSet
	clusters []cluster
	// due holds, for each set and then for each cluster, a tick no later than the next on which it is to look.
	due roster.Ranking
	// These list at least the sets with a controller that waits for changes.Room, and for changes.Region.
	awaitRoom, awaitRegion roster.Roster
}

type watchedSet struct {
	*scaleset.Set
	all      []controller
	sleepers []sleeper // those of them that the set uses
	// awaited covers what the sleepers wait for, and news is what has come since their last turn.
	awaited, news changes.Kind
	// cluster is the one that counts on the set's VMs, or nil.
	cluster *cluster
}

type sleeper struct {
	controller
	sleep
}

// Reset starts a run, in which every controller looks on the first tick.
func (a *Agenda) Reset(run *scaleset.Shared, sets []scaleset.Set, sampler *window.Samplers, clusters []ClusterPlan, demands []signal.Cursor, key random.Key) {
	*a = Agenda{run: run, sets: reuse.Resized(a.sets, len(sets)), clusters: reuse.Resized(a.clusters, len(clusters)), due: a.due}
	a.due.Reset(len(sets) + len(clusters))
	for i := range sets {
		w := &a.sets[i]
		if w.all == nil {
			w.all = newControllers()
		}
		w.Set, w.sleepers, w.awaited, w.news, w.cluster = &sets[i], reuse.Emptied(w.sleepers), 0, 0, nil
		for _, c := range w.all {
			if slices.ContainsFunc(w.Plan().Configs, c.isUsedBy) {
				c.reset(w.Set, sampler.Reader(i))
				w.sleepers = append(w.sleepers, sleeper{controller: c})
			}
		}
		a.due.Put(i, 0)
	}
	for i := range clusters {
		c, plan := &a.clusters[i], &clusters[i]
		c.reset(plan, run, sets, demands[plan.service], key)
		c.turn = len(sets) + i
		a.due.Put(c.turn, 0)
		for _, set := range plan.sets {
			a.sets[set].cluster = c
		}
	}
}

// NextBusyTick returns the first on which a controller is to look, given the first that is still to come.
func (a *Agenda) NextBusyTick(next int) int {
	a.takeChanges(next, story.NoSet)
	tick, _ := a.due.First()
	return tick
}

// Look lets the controllers that are due on a tick do so, set by set, and then the clusters.
func (a *Agenda) Look(tick int) {
	a.run.Clock.BeginTick()
	a.takeChanges(tick, story.NoSet)
	for due, set := a.due.First(); due == tick; due, set = a.due.First() {
		if set >= len(a.sets) {
			a.lookAtCluster(&a.clusters[set-len(a.sets)], tick)
			continue
		}
		a.run.Log.BeginTurn(set)
		a.takeTurn(&a.sets[set], tick)
		a.takeChanges(tick, set)
		a.putToSleep(&a.sets[set], tick)
	}
	a.run.Log.BeginTurn(story.NoSet)
}

func (a *Agenda) lookAtCluster(c *cluster, tick int) {
	a.run.Log.BeginTurn(story.NoSet)
	next := c.look(tick)
	c.awaited = 0 // it knows what it has done
	a.takeChanges(tick, c.turn)
	c.awaited = next.on | changes.Scripted
	a.due.Put(c.turn, max(tick+1, a.run.Clock.TicksBefore(next.until)))
}

// Finish ends the run.
func (a *Agenda) Finish() {
	for i := range a.sets {
		for _, s := range a.sets[i].sleepers {
			s.finish()
		}
	}
}

func (a *Agenda) takeTurn(w *watchedSet, tick int) {
	now, news := a.run.Clock.Now(), w.news|changes.Turn
	w.news = 0
	for i := range w.sleepers {
		s := &w.sleepers[i]
		if s.on&news == 0 && s.until > now {
			continue
		}
		next := s.look(tick)
		s.until, s.on = next.until, next.on|changes.Scripted
		w.awaited |= s.on
		// Those after it hear of what it did on this tick, and those before it on the next.
		done := a.run.Board.Take(changes.Controllers, w.Index)
		news |= done
		for j := range i {
			if w.sleepers[j].on&done != 0 {
				w.sleepers[j].until = 0
			}
		}
	}
}

// putToSleep notes when a set's controllers, whose turn on this tick is over, are next to look.
func (a *Agenda) putToSleep(w *watchedSet, tick int) {
	next := engine.Forever
	w.awaited = 0
	for i := range w.sleepers {
		s := &w.sleepers[i]
		if s.on&changes.Room != 0 {
			a.watchRoom(w, &s.sleep)
		}
		next, w.awaited = min(next, s.until), w.awaited|s.on
	}
	if w.awaited&changes.Region != 0 {
		a.awaitRegion.Add(w.Index)
	}
	if w.news&w.awaited != 0 {
		next = 0
	}
	a.due.Put(w.Index, max(tick+1, a.run.Clock.TicksBefore(next)))
}

// watchRoom has a sleep end once it may have changed whether one more of a set's VMs fits.
func (a *Agenda) watchRoom(w *watchedSet, s *sleep) {
	if settings := w.Settings(); settings.RoomDecidesQuota {
		s.until, s.on = min(s.until, a.run.Region.NextCapacity(settings.Pools)), s.on|changes.Region
	} else {
		a.awaitRoom.Add(w.Index)
		s.until = min(s.until, a.run.Region.WatchRoom(settings.Pools))
	}
}

// takeChanges wakes whoever waits for what has been announced: on this tick, or on
// the next for the sets up to done, whose turn is over.
func (a *Agenda) takeChanges(tick, done int) {
	if board := a.run.Board; board.Any(changes.Controllers) || board.Any(changes.Clusters) {
		a.spread(tick, done)
	}
}

// wakeClusters is for what happened before their turn, since none changes the sets of another.
func (a *Agenda) wakeClusters(tick int) {
	board := a.run.Board
	board.TakeAll(changes.Clusters)
	for set, k := range board.BySet(changes.Clusters) {
		if c := a.sets[set].cluster; c != nil && c.awaited&k != 0 {
			c.awaited = 0
			a.due.Put(c.turn, tick)
		}
	}
}

func (a *Agenda) spread(tick, done int) {
	board := a.run.Board
	if board.Any(changes.Clusters) {
		a.wakeClusters(tick)
	}
	changed := board.TakeAll(changes.Controllers)
	for set, k := range board.BySet(changes.Controllers) {
		a.wake(set, k, tick, done)
	}
	if changed&changes.Layout == 0 {
		return
	}
	for !a.awaitRegion.IsEmpty() {
		a.wake(a.awaitRegion.Take(), changes.Region, tick, done)
	}
	if a.run.Region.RoomHasChanged() {
		for !a.awaitRoom.IsEmpty() {
			a.wake(a.awaitRoom.Take(), changes.Room, tick, done)
		}
	}
}

func (a *Agenda) wake(set int, k changes.Kind, tick, done int) {
	w := &a.sets[set]
	if w.awaited&k == 0 {
		return
	}
	w.news |= k
	tick += branchless.OneIf(set <= done)
	if tick < a.due.Of(set) {
		a.due.Put(set, tick)
	}
}
