package designs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

func isPool(root *tree.Node, name string) bool {
	return root.Get("scale_set").Get(name).Get("nodes").Table() != nil
}

// isScripted reports whether an event other than an upgrade acts on a pool. No other layout could take that event.
func isScripted(root *tree.Node, name string) bool {
	return slices.ContainsFunc(root.Get("event").List(), func(event *tree.Node) bool { return actsOn(event, name) && event.Get("upgrade") == nil })
}

func zonesOf(set *tree.Node) (zones []string) {
	for _, zone := range set.Get("zones").List() {
		zones = append(zones, zone.Label())
	}
	return zones
}

// zonalFamilies returns the groups of like pools that have a zone each.
func zonalFamilies(root *tree.Node) (families [][]string) {
	sets := root.Get("scale_set")
	kindOf := func(name string) (kind []any) {
		for _, key := range []string{"service", "size", "serves", "spot", "vcpus", "price_per_hour", "boot"} {
			if value := sets.Get(name).Get(key); value != nil {
				kind = append(kind, key, value.Plain())
			}
		}
		return append(kind, total(sets.Get(name).Get("nodes").Get("priority")))
	}
	for _, name := range slices.Sorted(slices.Values(sets.Keys())) {
		zones := zonesOf(sets.Get(name))
		if !isPool(root, name) || len(zones) != 1 {
			continue
		}
		at := slices.IndexFunc(families, func(family []string) bool {
			sameZone := func(other string) bool { return slices.Equal(zonesOf(sets.Get(other)), zones) }
			return fmt.Sprint(kindOf(family[0])) == fmt.Sprint(kindOf(name)) && !slices.ContainsFunc(family, sameZone)
		})
		if at < 0 {
			at, families = len(families), append(families, nil)
		}
		families[at] = append(families[at], name)
	}
	return slices.DeleteFunc(families, func(family []string) bool { return len(family) < 2 })
}

// join returns a scenario in which the first pool of a family has the zones, nodes and bounds of them all.
func join(root *tree.Node, family []string, note Note) *tree.Node {
	if slices.ContainsFunc(family, func(name string) bool { return isScripted(root, name) }) {
		note("%s are left as they are, since an event acts on one.", english.WordSeries(family, "and"))
		return root
	}
	note("In one-pool, %s are one pool with the sum of their bounds.", english.WordSeries(family, "and"))
	sets := root.Get("scale_set")
	pool := sets.Get(family[0]).Without("observed")
	var zones []string
	var least, most int
	instances, reserved := tree.NewTable(), tree.NewTable()
	for _, name := range family {
		member := sets.Get(name)
		zone := zonesOf(member)[0]
		zones, least, most = append(zones, zone), least+total(member.Get("nodes").Get("min")), most+total(member.Get("nodes").Get("max"))
		instances.Set(zone, member.With(int64(total(member.Get("instances")))))
		reserved.Set(zone, member.With(int64(total(member.Get("reserved")))))
	}
	pool = with(withBounds(inZones(pool, zones...), least, most), "instances", pool.With(instances))
	if total(pool.With(reserved)) > 0 {
		pool = with(pool, "reserved", pool.With(reserved))
	}
	root = with(root, "scale_set", with(sets.Without(family[1:]...), family[0], pool))
	for _, name := range family[1:] {
		root = handOver(root, name, family[0])
	}
	return root
}

// split returns a scenario in which a pool that spans zones is one pool for each.
func split(root *tree.Node, name string, note Note) *tree.Node {
	sets := root.Get("scale_set")
	pool, zones := sets.Get(name), zonesOf(sets.Get(name))
	if !isPool(root, name) || len(zones) < 2 {
		return root
	} else if isScripted(root, name) {
		note("%s is left as it is, since an event acts on it.", name)
		return root
	}
	note("In pool-per-zone, %s is a pool for each of the zones %s, with even shares of its bounds and surge.", name, strings.Join(zones, ", "))
	sets = sets.Without(name)
	var parts []string
	for i, zone := range zones {
		share := func(n *tree.Node) int { return EvenShare(total(n), len(zones), i) }
		part := withBounds(inZones(pool.Without("observed", "balance", "rebalance"), zone), share(pool.Get("nodes").Get("min")), share(pool.Get("nodes").Get("max")))
		for _, key := range pool.Has("instances", "reserved") {
			if counts := pool.Get(key); counts.Table() != nil {
				// What stands in none of its zones is shared out too.
				own := total(counts.Get(zone)) + share(counts.Without(zones...))
				part = with(part, key, counts.With(tree.Single(zone, counts.With(int64(own))).Table()))
			} else if key == "instances" {
				part = with(part, key, counts.With(int64(share(counts))))
			}
		}
		if surge := pool.Get("upgrade_surge"); total(surge) > 0 && !strings.HasSuffix(surge.Label(), "%") {
			part = with(part, "upgrade_surge", surge.With(int64(max(1, share(surge))))) // the parts are upgraded together
		}
		partName := name + "-" + zone
		for sets.Get(partName) != nil {
			partName += "-" + zone
		}
		sets, parts = with(sets, partName, part), append(parts, partName)
	}
	return handOver(with(root, "scale_set", sets), name, parts...)
}

func withBounds(pool *tree.Node, least, most int) *tree.Node {
	nodes := pool.Get("nodes")
	for key, bound := range map[string]int{"min": least, "max": most} {
		if nodes.Get(key) != nil { // or it is reported as missing
			nodes = with(nodes, key, nodes.Get(key).With(int64(bound)))
		}
	}
	return with(pool, "nodes", nodes)
}

// handOver returns a scenario in which each of some heirs has the upgrades of a pool.
func handOver(root *tree.Node, pool string, heirs ...string) *tree.Node {
	var events []*tree.Node
	for _, event := range root.Get("event").List() {
		if event.Table() == nil || !actsOn(event, pool) {
			events = append(events, event)
			continue
		}
		for i, heir := range heirs {
			own := with(event, "scale_set", event.With(heir))
			if name := event.Get("name"); name != nil && i > 0 {
				own = with(own, "name", name.With(name.Label()+" of "+heir))
			}
			events = append(events, own)
		}
	}
	if events == nil {
		return root
	}
	return with(root, "event", root.Get("event").With(events))
}

// withBalancing returns a scenario in which pools that have a zone each share their growth.
func withBalancing(root *tree.Node, note Note) *tree.Node {
	profile := root.Get("cluster_autoscaler")
	if profile == nil {
		profile = root.With(tree.NewTable())
	}
	if balance := profile.Get("balance_similar"); profile.Table() == nil || balance != nil && balance.Value != false || len(zonalFamilies(root)) == 0 {
		return root
	}
	note("In pool-per-zone, balance_similar is on.")
	return with(root, "cluster_autoscaler", with(profile, "balance_similar", profile.With(true)))
}
