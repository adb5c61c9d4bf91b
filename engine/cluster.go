package engine

import "math"

// Nodes makes a scale set a pool of the cluster autoscaler, if it is Enabled.
type Nodes struct {
	Enabled            bool
	Min, Max, Priority int
}

// An Expander is how the cluster autoscaler picks the pool to grow (N3).
type Expander uint8

// The expanders.
const (
	AnyPool Expander = iota
	HighestPriority
	LeastWaste
)

// Expanders holds the name of each.
var Expanders = []string{"random", "priority", "least-waste"}

// A Cluster is the profile of the cluster autoscaler, which all pools share.
type Cluster struct {
	Expander Expander
	// BalanceSimilar shares growth among pools with the same kind of node.
	BalanceSimilar bool
	// Utilization is the share of the supply at or below which the need leaves slack (N5).
	Utilization float64
	// A node goes after Unneeded of slack, or Unready of being so, but not within DelayAfterAdd of growth.
	Unneeded, Unready, DelayAfterAdd Seconds
	// OrderedTies settles ties by name and age, and not by chance.
	OrderedTies bool
	// Headroom is how far the need exceeds the demand, as a share of that.
	Headroom float64
}

// Need returns what the nodes are to serve.
func (c *Cluster) Need(demand float64) float64 { return demand * (1 + c.Headroom) }

// A Pressure says how the need stands to the supply.
type Pressure uint8

// The pressures.
const (
	Slack Pressure = iota // nodes may go (N5)
	Enough
	Short // a pool is to grow (N3)
)

// Pressure returns that of a need.
func (c *Cluster) Pressure(need, supply float64) Pressure {
	switch {
	case exceeds(need, supply):
		return Short
	case exceeds(need, c.Utilization*supply):
		return Enough
	}
	return Slack
}

// Band returns two needs, strictly between which the pressure is surely p. That lets a caller skip ticks.
func (c *Cluster) Band(p Pressure, supply float64) (low, high float64) {
	edges := [...]float64{-1, c.Utilization * supply, supply, math.Inf(1)}
	return edges[p] * (1 + Margin), edges[p+1] * (1 - Margin)
}

// CanSpare reports whether the supply meets the need without a node that serves so much (N6).
func CanSpare(need, supply, serves float64) bool { return !exceeds(need+serves, supply) }

// A Pool is what the cluster autoscaler sees of one. Pools are listed in the order of their names.
type Pool struct {
	Nodes
	Node           NodeType
	Count, Unready int
	BackedOff      bool
	Upgrading      bool
}

// A NodeType is what the new nodes of similar pools have in common.
type NodeType struct {
	Serves float64
	Kind   Kind
	Size   string
}

// Broken reports whether so many unready nodes stop all growth (N1).
func Broken(unready, count int) bool {
	const okUnready, mostUnreadyPercent = 3, 45
	return unready > okUnready && 100*unready > mostUnreadyPercent*count
}

// MayGrow reports whether the pool can be asked for more nodes (N1).
func (p *Pool) MayGrow() bool { return p.Count < p.Max && !p.BackedOff && !Broken(p.Unready, p.Count) }

// MayShrink reports whether the pool can lose a node (N5).
func (p *Pool) MayShrink() bool { return p.Count > p.Min && !p.Upgrading }

// nodesFor returns how many of the pool's nodes it takes to serve a lack.
func (p *Pool) nodesFor(lack float64) int {
	if nodes := lack / p.Node.Serves; nodes < Unlimited {
		return Ceil(nodes)
	}
	return Unlimited
}

// Favourites appends the pools that tie for the expander's choice, when the supply lacks so much (N3).
func (c *Cluster) Favourites(pools []Pool, lack float64, tied []int) []int {
	best := math.Inf(-1)
	for i := range pools {
		p, score := &pools[i], 0.0
		switch {
		case !p.MayGrow():
			continue
		case c.Expander == HighestPriority:
			score = float64(p.Priority)
		case c.Expander == LeastWaste:
			score = lack / (float64(p.nodesFor(lack)) * p.Node.Serves)
		}
		if len(tied) > 0 && (score == best || c.Expander == LeastWaste && Equal(score, best)) {
			tied = append(tied, i)
		} else if score > best {
			best, tied = score, append(tied[:0], i)
		}
	}
	return tied
}

// Share fills growth with what each pool is to add, once the expander has chosen one (N3).
func (c *Cluster) Share(pools []Pool, chosen int, lack float64, growth []int) {
	clear(growth)
	first := &pools[chosen]
	left := first.nodesFor(lack)
	if !c.BalanceSimilar {
		growth[chosen] = min(left, first.Max-first.Count)
		return
	}
	// Each round gives a node to the similar pools at one level, and finds the next.
	for level, next := -1, 0; left > 0 && next < Unlimited; level = next {
		next = Unlimited
		for i := range pools {
			p := &pools[i]
			if left == 0 || p.Count+growth[i] >= p.Max || !p.MayGrow() || p.Node != first.Node {
				continue
			}
			if p.Count+growth[i] == level {
				growth[i]++
				left--
			}
			next = min(next, p.Count+growth[i])
		}
	}
}

// A Backoff is how long a pool is left alone after growth that failed. The zero value has seen none.
type Backoff struct{ failedAt, length Seconds }

// Fail starts one now, and returns its length (N4).
func (b *Backoff) Fail(now Seconds) Seconds {
	const first, longest, forgottenAfter = 5 * Minute, 30 * Minute, 3 * Hour
	if now-b.failedAt >= forgottenAfter {
		b.length = 0
	}
	b.failedAt, b.length = now, min(max(first, 2*b.length), longest)
	return b.length
}

// End returns when the pool may grow again.
func (b *Backoff) End() Seconds { return b.failedAt + b.length }
