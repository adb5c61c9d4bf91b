package scenarios

import (
	"fmt"
	"strings"
	"testing"
)

const pools = `
duration = "1d"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = 1000
[scale_set.a]
zones = [1, 2, 3]
instances = { 1 = 5, 2 = 3, 3 = 2 }
serves = 100
nodes = { min = 4, max = 20 }
`

const zonalPools = `
duration = "1d"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = 1000
[scale_set]
a = { zones = [1], instances = 5, serves = 100, nodes = { min = 1, max = 9 }, reserved = 2 }
b = { zones = [2], instances = { 2 = 3 }, serves = 100, nodes = { min = 2, max = 7 } }
[[event]]
scale_set = "b"
at = "1h"
upgrade = "1h"
`

// layouts words each design of a comparison: its sets with their zones, VMs, bounds and slots, and those that its events act on.
func layouts(t *testing.T, text string, set ...string) (all []string) {
	t.Helper()
	for _, v := range mustLoad(t, text, Options{Compare: true, Set: set}).Variants {
		words := []string{v.Name + map[bool]string{true: "*"}[v.IsToday] + map[bool]string{true: " balanced"}[v.Cluster.BalanceSimilar]}
		for _, s := range v.Sets {
			c := s.Configs[0]
			words = append(words, fmt.Sprintf("%s %v %d %d-%d %d", s.Name, v.ZoneNames(c.Policy.Zones), s.FirstFleet(), c.Nodes.Min, c.Nodes.Max, c.Slots()))
		}
		for _, e := range v.Events {
			words = append(words, "on "+v.Sets[e.Set].Name)
		}
		all = append(all, strings.Join(words, "; "))
	}
	return all
}

func TestAPoolAcrossZonesIsSetBesideOneForEach(t *testing.T) {
	same(t, []string{
		"one-pool*; a [1 2 3] 10 4-20 6; on a",
		"pool-per-zone balanced; a-1 [1] 5 2-7 2; a-2 [2] 3 1-7 2; a-3 [3] 2 1-6 2; on a-1; on a-2; on a-3",
	}, layouts(t, pools+"[[event]]\nname = \"patch\"\nat = \"1h\"\nupgrade = \"1h\"\n", "reserved=2"))
}

func TestPoolsOfAZoneEachAreSetBesideOneAcrossThem(t *testing.T) {
	const written, joined = "; a [1] 5 1-9 2; b [2] 3 2-7 0; on b", "; a [1 2] 8 3-16 2; on a"
	same(t, []string{"today*" + written, "one-pool" + joined, "pool-per-zone balanced" + written}, layouts(t, zonalPools))
	same(t, []string{"one-pool balanced" + joined, "pool-per-zone* balanced" + written}, layouts(t, zonalPools, "cluster_autoscaler.balance_similar=true"))
	// Pools of different sizes are not joined, but each is spread.
	same(t, "one-pool; a [1 2 3] 5 1-9 2; b [1 2 3] 3 2-7 0; on b", layouts(t, zonalPools, "scale_set.b.serves=200")[1])
}

func TestARegionalPoolIsSpreadFirst(t *testing.T) {
	same(t, []string{
		"today*; a [] 7 4-20 0", "one-pool; a [1 2 3] 7 4-20 0", "pool-per-zone balanced; a-1 [1] 3 2-7 0; a-2 [2] 2 1-7 0; a-3 [3] 2 1-6 0",
	}, layouts(t, pools, "zones=regional", "instances={regional=7}"))
}

func TestAPoolThatAnEventActsOnKeepsItsLayout(t *testing.T) {
	const other = "[scale_set.b]\nzones = [1, 2]\nserves = 50\nnodes = { min = 0, max = 2 }\n[[event]]\nscale_set = \"a\"\nat = \"1h\"\ndelete = 2\n"
	same(t, "pool-per-zone balanced; a [1 2 3] 10 4-20 0; b-1 [1] 0 0-1 0; b-2 [2] 0 0-1 0; on a", layouts(t, pools+other)[1])
}

func TestADesignHidesNoMistake(t *testing.T) {
	for _, mistake := range []string{"nodes.min=few", "instances=-3", "reserved=1.5", "nodes.min=40", "cluster_autoscaler.balance_similar=maybe", "zones=[1,9]"} {
		if _, err := (Source{Path: "test.toml", Text: []byte(pools)}).Load(Options{Set: []string{"design=pool-per-zone", mistake}}); err == nil {
			t.Errorf("%s is accepted", mistake)
		}
	}
}

func TestDesignsSpreadReservationsAndLeaveSpotWithoutTheBalancer(t *testing.T) {
	s := mustLoad(t, pools, Options{Compare: true, Set: []string{"nodes=unset", "zones=[2]", "instances=9", "reserved=7"}})
	same(t, []int{0, 7, 0}, s.Variants[0].Sets[0].Configs[0].Reserved)
	same(t, []int{3, 2, 2}, s.Variants[1].Sets[0].Configs[0].Reserved)

	s = mustLoad(t, pools, Options{Compare: true, Set: []string{"nodes=unset", "spot.evictions=5%"}})
	same(t, "rebalance false", fmt.Sprint(s.Variants[2].Name, " ", s.Variants[2].Sets[0].Configs[0].Policy.Rebalance))
	same(t, []string{"In rebalance, a has no balancer, since its VMs are Spot."}, s.Changes)
}
