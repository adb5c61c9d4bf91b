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
	all      []sleeper
	sleepers []*sleeper // those of them that the set uses
	// first ends with the first of their sleeps, and news is what has come since their last turn.
	first sleep
	news  changes.Kind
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
			for _, c := range newControllers() {
				w.all = append(w.all, sleeper{controller: c})
			}
		}
		w.Set, w.sleepers, w.first, w.news, w.cluster = &sets[i], reuse.Emptied(w.sleepers), sleep{}, 0, nil
		for j := range w.all {
			if s := &w.all[j]; slices.ContainsFunc(w.Plan().Configs, s.isUsedBy) {
				s.reset(w.Set, sampler.Reader(i))
				s.sleep, w.sleepers = sleep{}, append(w.sleepers, s)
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
		w := &a.sets[set]
		a.takeTurn(w, tick)
		a.wakeNeighbours(tick, set)
		a.putToSleep(w, tick)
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
	w.news, w.first = w.news|changes.Turn, sleep{until: engine.Forever}
	for _, s := range w.sleepers {
		if s.on&w.news != 0 || s.until <= a.run.Clock.Now() {
			s.sleep = s.look(tick)
			s.on |= changes.Scripted
			// Those after it hear of what it did on this tick, and those before it on the next.
			done := a.run.Board.Take(changes.Controllers, w.Index)
			w.news |= done
			if w.first.on&done != 0 {
				w.wakeBefore(s, done)
			}
		}
		w.first = w.first.or(s.sleep)
	}
	w.news = 0
}

// wakeBefore ends the sleep of those ahead of one controller that wait for some changes.
func (w *watchedSet) wakeBefore(last *sleeper, k changes.Kind) {
	for _, s := range w.sleepers[:slices.Index(w.sleepers, last)] {
		if s.on&k != 0 {
			s.until, w.first.until = 0, 0
		}
	}
}

// putToSleep notes when a set's controllers, whose turn on this tick is over, are next to look.
func (a *Agenda) putToSleep(w *watchedSet, tick int) {
	if w.first.on&changes.Room != 0 {
		a.watchRoom(w)
	}
	if w.first.on&changes.Region != 0 {
		a.awaitRegion.Add(w.Index)
	}
	if w.news&w.first.on != 0 {
		w.first.until = 0
	}
	a.due.Put(w.Index, max(tick+1, a.run.Clock.TicksBefore(w.first.until)))
}

// watchRoom has the sleeps that wait for room end once it may have changed whether one more of a set's VMs fits.
func (a *Agenda) watchRoom(w *watchedSet) {
	var watch sleep
	if settings := w.Settings(); settings.RoomDecidesQuota {
		watch = sleep{a.run.Region.NextCapacity(settings.Pools), changes.Region}
	} else {
		a.awaitRoom.Add(w.Index)
		watch.until = a.run.Region.WatchRoom(settings.Pools)
	}
	w.first = w.first.or(watch)
	for _, s := range w.sleepers {
		if s.on&changes.Room != 0 {
			s.sleep = s.or(watch)
		}
	}
}

// takeChanges wakes whoever waits for what has been announced: on this tick, or on
// the next for the sets up to done, whose turn is over.
func (a *Agenda) takeChanges(tick, done int) {
	if a.run.Board.AnyForAgenda() {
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
	for set, k := range a.run.Board.BySet(changes.Controllers) {
		a.wake(set, k, tick, done)
	}
	a.wakeNeighbours(tick, done)
}

// wakeNeighbours is for those that wait for changes to other sets: their clusters, and the sets that want room.
func (a *Agenda) wakeNeighbours(tick, done int) {
	board := a.run.Board
	if board.Any(changes.Clusters) {
		a.wakeClusters(tick)
	}
	if board.TakeAll(changes.Controllers)&changes.Layout == 0 {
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
	if w.first.on&k == 0 {
		return
	}
	w.news |= k
	tick += branchless.OneIf(set <= done)
	if tick < a.due.Of(set) {
		a.due.Put(set, tick)
	}
}
