package control

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// A wait is what keeps a cluster from removing a node: it lasts until a time,
// some changes, or a need as low as the given one.
type wait struct {
	sleep
	need float64
}

// A node is a VM of one of a cluster's pools.
type node struct {
	pool int
	at   fleet.Place
}

// shrink removes the nodes that are due (N5, N6), and returns what the next removal waits for.
func (c *cluster) shrink() wait {
	now, w := c.run.Clock.Now(), wait{until(0), -1}
	allowedFrom := c.grewAt + max(1, c.profile.DelayAfterAdd)
	mayShrink := false
	for i := range c.pools {
		p := &c.pools[i]
		if p.Unready > 0 && p.MayShrink() {
			w.until = min(w.until, c.removeUnready(i, allowedFrom))
		}
		mayShrink = mayShrink || p.MayShrink()
	}
	if c.pressure != engine.Slack && c.tightAt == now || !mayShrink {
		return w
	}
	if due := max(allowedFrom, c.tightAt+c.profile.Unneeded+1); now < due {
		w.until = min(w.until, due)
		return w
	}
	if spare := c.findSpare(); spare.at != fleet.NoPlace {
		c.remove(spare, story.NodeRemoved{Need: c.need, Supply: c.supply})
		w.until = now
		return w
	}
	w.on, w.need = changes.Serving, c.needToSpare()
	return w
}

// removeUnready deletes a pool's nodes that have been so for too long, and returns when to look at it again.
func (c *cluster) removeUnready(pool int, allowedFrom engine.Seconds) (next engine.Seconds) {
	vms, now := &c.members[pool].Fleet, c.run.Clock.Now()
	next = engine.Forever
	for _, ref := range vms.Ailing() {
		v, at := vms.IfAiling(ref)
		if v == nil || !v.Removable() {
			continue
		}
		since := vms.UnreadySince(at)
		if due := max(allowedFrom, since+c.profile.Unready); now < due {
			next = min(next, due)
			continue
		}
		c.remove(node{pool, at}, story.NodeRemoved{WasUnready: true, Unready: now - since})
		if !c.pools[pool].MayShrink() {
			break
		}
	}
	return next
}

// remove deletes a node as the verb does.
func (c *cluster) remove(n node, why story.NodeRemoved) {
	s := c.members[n.pool]
	why.Zone = s.Fleet.VM(n.at).Zone()
	s.CancelMove()
	s.Operate()
	s.DeleteVM(n.at)
	c.surveyPool(n.pool)
	c.weigh()
	if c.run.Log.On() {
		s.Tell(why)
	}
}

// findSpare returns a ready node that the supply can do without, or one at NoPlace.
func (c *cluster) findSpare() node {
	if c.profile.OrderedTies {
		return c.newestSpare()
	}
	// Most places hold such a node, so guessing is quicker than listing them, and as fair.
	const guesses = 8
	places, luck := 0, c.luck(pickNode)
	for pool, s := range c.members {
		c.growth[pool] = s.Fleet.Places() * branchless.OneIf(c.pools[pool].MayShrink())
		places += c.growth[pool]
	}
	for range guesses {
		pool, at := 0, luck.Below(places)
		for ; at >= c.growth[pool]; pool++ {
			at -= c.growth[pool]
		}
		if c.isSpare(pool, c.members[pool].Fleet.VM(fleet.Place(at))) {
			return node{pool, fleet.Place(at)}
		}
	}
	c.candidates = c.candidates[:0]
	for pool, places := range c.growth {
		for at := range fleet.Place(places) {
			if c.isSpare(pool, c.members[pool].Fleet.VM(at)) {
				c.candidates = append(c.candidates, node{pool, at})
			}
		}
	}
	if len(c.candidates) == 0 {
		return node{at: fleet.NoPlace}
	}
	return c.candidates[luck.Below(len(c.candidates))]
}

// newestSpare takes it from the pool with the highest count that has one.
func (c *cluster) newestSpare() node {
	found, count := node{at: fleet.NoPlace}, 0
	for pool := range c.pools {
		if p := &c.pools[pool]; p.Count <= count || !p.MayShrink() {
			continue
		}
		if at := c.members[pool].Fleet.Newest(func(v *fleet.VM) bool { return c.isSpare(pool, v) }); at != fleet.NoPlace {
			found, count = node{pool, at}, c.pools[pool].Count
		}
	}
	return found
}

func (c *cluster) isSpare(pool int, v *fleet.VM) bool {
	return isCandidate(v) && engine.CanSpare(c.need, c.supply, c.members[pool].Fleet.TypeOf(v.Class).Serves)
}

func isCandidate(v *fleet.VM) bool { return v.State() == fleet.Ready && v.Removable() }

// needToSpare returns a need above which no candidate is spare, or -1 if there is none.
func (c *cluster) needToSpare() float64 {
	need := -1.0
	for pool, s := range c.members {
		for at := range fleet.Place(s.Fleet.Places()) {
			if v := s.Fleet.VM(at); isCandidate(v) && c.pools[pool].MayShrink() {
				need = max(need, c.supply*(1+engine.Margin)-s.Fleet.TypeOf(v.Class).Serves)
			}
		}
	}
	return need
}
