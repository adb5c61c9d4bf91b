package narrate

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
)

// grew words the growth of a pool.
func (n narrator) grew(pool int, s *sim.ScaledOut) string {
	g := s.Growth
	text := fmt.Sprintf("cluster autoscaler: the need is %s above the supply of %s", phrase.Number(g.Need-g.Supply), phrase.Number(g.Supply))
	if g.ToMin {
		text = fmt.Sprintf("cluster autoscaler: the pool is below its min of %d", s.Config.Nodes.Min)
	}
	text += fmt.Sprintf("; %s asked for %d, got %d", n.Sets[pool].Name, s.Asked, s.Placed)
	if g.Backoff == 0 {
		return text
	}
	return text + fmt.Sprintf("; backs off for %s; %s (%s)", phrase.Count(int(g.Backoff/engine.Minute), "minute"), n.whoIsNext(g.Next), strings.TrimPrefix(n.failed(s), "; "))
}

func (n narrator) whoIsNext(pools []int) string {
	const mostNamed = 3
	switch {
	case pools == nil:
		return "no other pool may grow"
	case len(pools) > mostNamed:
		return fmt.Sprintf("one of %d other pools takes the next", len(pools))
	}
	var names []string
	for _, pool := range pools {
		names = append(names, n.Sets[pool].Name)
	}
	return english.WordSeries(names, "or") + " takes the next"
}

func (n narrator) nodeRemoved(r *sim.NodeRemoved) string {
	if r.WasUnready {
		return "cluster autoscaler: removes a node" + n.inZone(r.Zone) + " that has been unready for " + spanText(r.Unready)
	}
	return fmt.Sprintf("cluster autoscaler: the need is %s, at most %s of the supply of %s; removes a node%s",
		phrase.Number(r.Need), phrase.Percent(n.Cluster.Utilization), phrase.Number(r.Supply), n.inZone(r.Zone))
}

func (n narrator) clusterHalted(h *sim.ClusterHalted) string {
	text := "cluster autoscaler"
	if len(n.Services) > 1 {
		text += " (" + n.Services[h.Service].Name + ")"
	}
	text += fmt.Sprintf(": %d of %s are unready, so it ", h.Unready, phrase.Count(h.Count, "node"))
	if h.Halted {
		return text + "stops scaling; its limits are 3 and 45%"
	}
	return text + "scales again"
}

func clusterText(c *engine.Cluster) string {
	var text clauses
	text.when(true, "the %s expander", engine.Expanders[c.Expander])
	text.when(c.BalanceSimilar, "balancing similar pools")
	text.when(c.Headroom > 0, "%s headroom", phrase.Percent(c.Headroom))
	text.when(true, "removing nodes after %s at or below %s or %s unready, but not within %s of growth",
		scenarios.FormatTime(c.Unneeded), phrase.Percent(c.Utilization), scenarios.FormatTime(c.Unready), scenarios.FormatTime(c.DelayAfterAdd))
	text.when(c.OrderedTies, "with ties in order")
	return text.String()
}
