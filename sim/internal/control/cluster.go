package control

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/signal"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// A ClusterPlan is a service that has pools, worked out once for all runs.
type ClusterPlan struct {
	profile *engine.Cluster
	service int
	key     random.Key
	// sets lists all that serve it, and pools those of them that are.
	sets, pools []int
}

// NewClusterPlans returns those of v, in the order of its services.
func NewClusterPlans(v *scenarios.Variant) []ClusterPlan {
	plans := make([]ClusterPlan, len(v.Services))
	for i, service := range v.Services {
		plans[i] = ClusterPlan{profile: &v.Cluster, service: i, key: random.KeyOf("cluster", service.Name)}
	}
	for i, set := range v.Sets {
		if set.Service == scenarios.NoService {
			continue
		}
		p := &plans[set.Service]
		p.sets = append(p.sets, i)
		if set.Configs[0].Nodes.Enabled {
			p.pools = append(p.pools, i)
		}
	}
	return slices.DeleteFunc(plans, func(p ClusterPlan) bool { return p.pools == nil })
}

// A cluster is the cluster autoscaler, for one service (N). It looks after
// every set's own controllers, and sleeps as they do.
type cluster struct {
	*ClusterPlan
	run    *scaleset.Shared
	demand signal.Cursor
	// pools is what the rules see of each of members.
	members []*scaleset.Set
	pools   []engine.Pool
	// settings holds those that each was last seen with.
	settings []*scaleset.Settings
	draws    random.Key

	// owed is how many nodes were asked for and not placed (N4a).
	owed   int
	halted bool
	// These are the times of the latest tick on which a pool tried to grow, and of the latest that was not slack.
	grewAt, tightAt engine.Seconds
	// The ticks after lookedAt that it sleeps through are all slack if sleepsSlack is set, and else none is.
	lookedAt    int
	sleepsSlack bool

	// These are the agenda's.
	turn    int
	awaited changes.Kind

	// These describe the current look.
	need, supply float64
	pressure     engine.Pressure
	failed       int
	told         []*story.Growth

	// These are scratch space.
	tied, growth []int
	candidates   []node
}

func (c *cluster) reset(p *ClusterPlan, run *scaleset.Shared, sets []scaleset.Set, demand signal.Cursor, key random.Key) {
	*c = cluster{
		ClusterPlan: p, run: run, demand: demand, draws: key.With(p.key), grewAt: -engine.Forever, tightAt: -run.Clock.Tick, lookedAt: -1,
		members: reuse.Emptied(c.members), pools: reuse.Resized(c.pools, len(p.pools)), settings: reuse.Zeroed(c.settings, len(p.pools)),
		tied: reuse.Emptied(c.tied), growth: reuse.Resized(c.growth, len(p.pools)), candidates: reuse.Emptied(c.candidates),
	}
	for _, set := range p.pools {
		c.members = append(c.members, &sets[set])
	}
}

func (c *cluster) look(tick int) sleep {
	now := c.run.Clock.Now()
	if tick > c.lookedAt+1 && !c.sleepsSlack {
		c.tightAt = now - c.run.Clock.Tick
	}
	c.demand.Seek(now)
	c.lookedAt, c.need = tick, c.profile.Need(c.demand.Value())
	c.survey()
	if c.halted {
		c.tightAt, c.sleepsSlack = now, false
		return until(clusterChanges)
	}
	c.weigh()
	c.grow()
	if c.pressure != engine.Slack {
		c.tightAt = now
	}
	return c.sleepAfter(c.shrink())
}

// clusterChanges are those that can change what a cluster would do, but for a VM that has booted.
const clusterChanges = changes.Supply | changes.Size | changes.Operation | changes.MoveEnded

// survey brings the pools up to date, and finds whether they are broken together (N1).
func (c *cluster) survey() {
	unready, count := 0, 0
	for i := range c.pools {
		c.surveyPool(i)
		unready, count = unready+c.pools[i].Unready, count+c.pools[i].Count
	}
	halted := engine.Broken(unready, count)
	if halted != c.halted && c.run.Log.On() {
		c.run.Log.Add(story.NoSet, nil, story.ClusterHalted{Service: c.service, Halted: halted, Unready: unready, Count: count})
	}
	c.halted = halted
}

func (c *cluster) surveyPool(i int) {
	s, p := c.members[i], &c.pools[i]
	if settings := s.Settings(); settings != c.settings[i] {
		c.settings[i], p.Nodes, p.Node = settings, settings.Nodes, engine.NodeType{Serves: settings.Serves, Kind: settings.Kind, Size: settings.Size}
	}
	p.Count, p.Unready = s.Count(), s.Fleet.Totals().Unready
	p.BackedOff, p.Upgrading = c.run.Clock.Now() < s.Backoff.End(), s.Upgrade.Running()
	if s.Deleted() {
		p.Min, p.Max = 0, 0
	}
}

// weigh brings the supply and the pressure up to date.
func (c *cluster) weigh() {
	c.supply = c.run.Region.Promised(c.service)
	c.pressure = c.profile.Pressure(c.need, c.supply)
}

// luck returns the random numbers of this tick, for one purpose. Looking in vain changes no later ones.
func (c *cluster) luck(purpose int) random.Stream {
	return c.draws.With(random.Key(numPurposes*c.lookedAt + purpose)).Stream()
}

// The purposes.
const (
	pickPool = iota
	pickNode
	numPurposes
)

// grow raises the pools to their min, and then the supply to the need (N2 to N4a).
func (c *cluster) grow() {
	c.failed, c.told = 0, nil
	belowMin := false
	for i := range c.pools {
		p := &c.pools[i]
		if p.Count < p.Min && p.MayGrow() {
			c.growPool(i, p.Min-p.Count, story.Growth{ToMin: true})
		}
		belowMin = belowMin || p.Count < p.Min
	}
	if c.pressure == engine.Short {
		c.expand()
	}
	c.owed += c.failed
	if c.owed > 0 && !belowMin && c.pressure != engine.Short {
		c.owed = 0
	}
	if c.told != nil {
		c.tellWhoIsNext()
	}
}

func (c *cluster) expand() {
	supply := c.supply
	c.tied = c.profile.Favourites(c.pools, c.need-supply, c.tied[:0])
	if len(c.tied) == 0 {
		return
	}
	chosen := c.tied[0]
	if !c.profile.OrderedTies && len(c.tied) > 1 {
		luck := c.luck(pickPool)
		chosen = c.tied[luck.Below(len(c.tied))]
	}
	c.profile.Share(c.pools, chosen, c.need-supply, c.growth)
	for i, n := range c.growth {
		if n > 0 {
			c.growPool(i, n, story.Growth{Need: c.need, Supply: supply})
		}
	}
}

func (c *cluster) growPool(i, n int, why story.Growth) {
	s, now := c.members[i], c.run.Clock.Now()
	var told *story.Growth
	if c.run.Log.On() {
		told = new(why)
	}
	placed := s.Grow(n, c.owed, told)
	c.owed, c.failed, c.grewAt = max(0, c.owed-n), c.failed+n-placed, now
	if placed < n {
		backoff := s.Backoff.Fail(now)
		c.run.Meter.CountBackoff(s.Index, backoff)
		if told != nil {
			told.Backoff, c.told = backoff, append(c.told, told)
		}
	}
	c.surveyPool(i)
	c.weigh()
}

// tellWhoIsNext adds to this tick's failures the pools that the expander would turn to.
func (c *cluster) tellWhoIsNext() {
	lack := max(c.need-c.supply, c.pools[0].Node.Serves*engine.Margin)
	var next []int
	for _, pool := range c.profile.Favourites(c.pools, lack, nil) {
		if next == nil || !c.profile.OrderedTies {
			next = append(next, c.members[pool].Index)
		}
	}
	for _, told := range c.told {
		told.Next = next
	}
}

// sleepAfter returns the sleep that follows a look, given what removals wait for.
func (c *cluster) sleepAfter(removal wait) sleep {
	pressure, next := c.pressure, sleep{removal.until, removal.on | clusterChanges}
	c.sleepsSlack = pressure == engine.Slack
	for i := range c.pools {
		switch p := &c.pools[i]; {
		case pressure != engine.Short && p.Count >= p.Min:
		case p.MayGrow():
			next.until = 0
		case p.BackedOff:
			next.until = min(next.until, c.members[i].Backoff.End())
		}
	}
	if next.until > c.run.Clock.Now()+c.run.Clock.Tick {
		low, high := c.profile.Band(pressure, c.supply)
		perDemand := c.profile.Need(1)
		next.until = min(next.until, c.demand.StaysBetween(max(low, removal.need)/perDemand, high/perDemand))
	}
	return next
}
