package keys

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

var clusterKind = form.TableOf[engine.Cluster]("[cluster_autoscaler]", nil,
	form.Field("expander", form.Word(engine.Expanders...), "random", "How it picks the pool to grow.",
		func(c *engine.Cluster, v int) { c.Expander = engine.Expander(v) }),
	form.Field("balance_similar", form.Boolean, false, "Whether like pools share that growth.",
		func(c *engine.Cluster, v bool) { c.BalanceSimilar = v }),
	form.Field("utilization", form.Share(1), "50%", "The load at or below which nodes may go.",
		func(c *engine.Cluster, v float64) { c.Utilization = v }),
	form.Field("unneeded", form.TimeSpan, "10m", "How long the load must stay there.",
		func(c *engine.Cluster, v engine.Seconds) { c.Unneeded = v }),
	form.Field("unready", form.TimeSpan, "20m", "How long an unready node is kept.",
		func(c *engine.Cluster, v engine.Seconds) { c.Unready = v }),
	form.Field("delay_after_add", form.TimeSpan, "10m", "How long after growth no node goes.",
		func(c *engine.Cluster, v engine.Seconds) { c.DelayAfterAdd = v }),
	form.Field("ties", form.Word("random", "ordered"), "random", "How equal pools and nodes are chosen.",
		func(c *engine.Cluster, v int) { c.OrderedTies = v == 1 }),
	form.Field("headroom", form.Share(10), 0, "How far the pods' requests exceed the demand.",
		func(c *engine.Cluster, v float64) { c.Headroom = v }),
)

var nodesKind = form.TableOf("nodes", func(r *form.Reader, n *tree.Node, nodes *engine.Nodes) { refuse(r, n, nodes.Refusals()) },
	form.Field("min", instanceCount, form.Required("min = 3"), "The fewest nodes.",
		func(n *engine.Nodes, v int) { n.Enabled, n.Min = true, v }),
	form.Field("max", instanceCount, form.Required("max = 30"), "The most nodes.",
		func(n *engine.Nodes, v int) { n.Max = v }),
	form.Field("priority", form.Whole(0, math.MaxInt32), 0, "The `priority` expander grows the highest.",
		func(n *engine.Nodes, v int) { n.Priority = v }),
)

// surgeKind reads a whole number as VMs, and anything else as a share.
var surgeKind = form.Leaf("whole number or share", form.Object{"anyOf": []form.Object{instanceCount.Schema, form.Share(1).Schema}},
	func(r *form.Reader, n *tree.Node) engine.Surge {
		if v, isNumber := n.Number(); isNumber && (v <= 0 || v >= 1) {
			return engine.Surge{VMs: instanceCount.Read(r, n)}
		}
		return engine.Surge{Share: form.Share(1).Read(r, n)}
	})

// poolSurge is AKS's default.
var poolSurge = engine.Surge{Share: 0.1}

func finishPool(r *form.Reader, n *tree.Node, s *setDraft) {
	if !s.Nodes.Enabled {
		return
	}
	if n.Get("upgrade_surge") == nil && !s.Spot.Enabled {
		s.Upgrade.Surge = poolSurge
	}
	refuseTogether(r, n, "nodes", "autoscale", "retry", "mix")
	switch at := n.Get("nodes"); {
	case n.Get("service") != nil: // which needs both too
	case s.lacksServes():
		r.Fail(at, addServes, "a pool needs serves")
	case s.Service == model.NoService:
		r.Fail(at, helpToFindDemand(r), "a pool needs a demand to follow")
	}
}
