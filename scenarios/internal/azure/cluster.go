package azure

import (
	"cmp"
	"regexp"
	"strings"
)

var poolsCluster = regexp.MustCompile(`(?i)(?:^|/managedClusters/)([^/]+)(?:/agentPools)?/[^/]+$`)

// clusterOf returns the name of the cluster that a pool's id or name gives, if either does.
func clusterOf(pool value) string {
	for _, path := range []string{pool.get("id").literal(), pool.get("name").sketch()} {
		if found := poolsCluster.FindStringSubmatch(path); found != nil {
			return found[1]
		}
	}
	return ""
}

// readCluster reads its pools, which do not say themselves where they are.
func readCluster(v value) {
	from := *v.source
	from.group = cmp.Or(resourceGroup.FindString(v.get("id").literal()), from.group)
	for _, pool := range v.get("agentPoolProfiles").list() {
		pool.source = &from
		readNodePool(v.im, pool, v.get("name").sketch()).nodeGroup = strings.ToLower(v.get("nodeResourceGroup").literal())
	}
}

func readNodePool(im *importer, v value, cluster string) *scaleSet {
	s := newSet(v)
	s.address, s.cluster, s.isPool, s.isSystem = v.ownAddress(), cluster, true, v.get("mode").is("system")
	s.size, s.capacity = scrub(v.get("vmSize").text()), v.get("count", "node_count").count()
	s.zones = v.get("availabilityZones", "zones").texts()
	if len(s.zones) == 1 && strings.EqualFold(s.zones[0], "auto") {
		s.zones, s.automatic = nil, true
	}
	if v.get("enableAutoScaling", "auto_scaling_enabled").is("true") {
		least, most := cmp.Or(v.get("minCount").number(), "0"), v.get("maxCount").number()
		s.autoscale, s.capacity = &autoscale{base: profile{min: least, max: most, fallback: least}}, cmp.Or(s.capacity, least)
		s.setting("retry", `"5m"`)
		s.notes.add("Approximated: the cluster autoscaler, by its bounds and a retry.")
	}
	noteFeatures(s, v)
	im.enter(s)
	return s
}
