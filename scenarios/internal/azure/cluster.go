package azure

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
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

// A cluster is the name that its pools know it by, and its autoscaler's profile.
type cluster struct {
	name    string
	profile value
}

func addCluster(v value, name string) {
	v.im.clusters = append(v.im.clusters, cluster{name, v.get("autoScalerProfile")})
}

// readCluster reads its pools, which do not say themselves where they are.
func readCluster(v value) {
	addCluster(v, v.get("name").sketch())
	from := *v.source
	from.group = cmp.Or(resourceGroup.FindString(v.get("id").literal()), from.group)
	for _, pool := range v.get("agentPoolProfiles").list() {
		pool.source = &from
		readNodePool(v.im, pool, v.get("name").sketch()).nodeGroup = strings.ToLower(v.get("nodeResourceGroup").literal())
	}
}

// nodes are the bounds within which the cluster autoscaler keeps a pool.
type nodes struct{ min, max, priority int }

func readNodePool(im *importer, v value, cluster string) *scaleSet {
	s := newSet(v)
	s.address, s.cluster, s.isPool, s.isSystem = v.ownAddress(), cluster, true, v.get("mode").is("system")
	s.sizes, s.capacity = []vmSize{{name: scrub(v.get("vmSize").text())}}, v.get("count", "node_count").count()
	s.zones = v.get("availabilityZones", "zones").texts()
	if len(s.zones) == 1 && strings.EqualFold(s.zones[0], "auto") {
		s.zones, s.automatic = nil, true
	}
	if v.get("enableAutoScaling", "auto_scaling_enabled").isTrue() {
		least, most := v.get("minCount").required().count(), v.get("maxCount").required().count()
		s.nodes, s.capacity = &nodes{min: wholeOf(least), max: wholeOf(most)}, cmp.Or(s.capacity, least)
	}
	s.setting("repairs", "true")
	s.setting("repair_action", `"reimage"`)
	s.reservationGroup = v.get("capacityReservationGroupId")
	readSpot(s, v)
	readPoolUpgrade(s, v.get("upgradeSettings"))
	noteFeatures(s, v)
	im.enter(s)
	return s
}

// settlePools says what pools leave out, and gives them the priorities that were imported.
func settlePools(im *importer) {
	for _, s := range im.sets {
		if !s.isPool {
			continue
		}
		im.notes.add("Approximated: any node of a service carries any of its load. Pods, taints, affinities and zonal disks are not modelled.")
		im.notes.add("Approximated: AKS's node repair, as repairs that reimage. AKS tries a reboot first.")
		if s.nodes != nil && s.autoscale != nil {
			s.autoscale = nil
			s.notes.add("Dropped: an autoscale setting on a pool that the cluster autoscaler scales, which AKS does not support.")
		}
	}
	for _, list := range im.priorities {
		readPriorities(im.sets, list)
	}
}

// nodeGroupDigits matches the part of a pool's scale set's name that a cluster's export does not tell.
var nodeGroupDigits = regexp.MustCompile(`-[0-9]{8}-vmss`)

// readPriorities reads the expander's ConfigMap, in which each priority lists patterns for the names of scale sets.
func readPriorities(sets []*scaleSet, list value) {
	const help, anyDigits = "correct the ConfigMap, which the autoscaler cannot read either", "-00000000-vmss"
	var patterns map[int][]string
	if err := yaml.Unmarshal([]byte(list.text()), &patterns); err != nil {
		list.fail(help, "the priorities are not numbers that each list some patterns")
		return
	}
	for _, priority := range slices.Sorted(maps.Keys(patterns)) {
		for _, written := range patterns[priority] {
			pattern, err := regexp.Compile(nodeGroupDigits.ReplaceAllString(written, anyDigits))
			if err != nil {
				list.fail(help, "%.60q is not a regular expression", written)
				continue
			}
			for _, s := range sets {
				if s.nodes != nil && pattern.MatchString("aks-"+s.key+anyDigits) {
					s.nodes.priority = priority
				}
			}
		}
	}
}

func writeNodes(w *writer, s *scaleSet) {
	switch count := s.firstCount(); {
	case s.nodes != nil && s.nodes.priority != 0:
		w.line("nodes = { min = %d, max = %d, priority = %d }", s.nodes.min, s.nodes.max, s.nodes.priority)
	case s.nodes != nil:
		w.line("nodes = { min = %d, max = %d }", s.nodes.min, s.nodes.max)
	case s.isPool && s.autoscale == nil && s.spot == nil: // with a min, a Spot pool would get its evicted nodes back
		w.line("nodes = { min = %d, max = %[1]d } # its autoscaler is off", count)
	}
}

// ofTheAutoscaler lists the settings of a profile that would matter, and are not modelled.
var ofTheAutoscaler = []feature{
	{what: "the autoscaler's scan interval, which is a tick here", paths: []string{"scan-interval"}, idle: []string{"10s"}},
	{what: "the autoscaler's wait before it acts on new pods", paths: []string{"new-pod-scale-up-delay"}, idle: []string{"0s", "10s"}},
	{what: "the autoscaler's wait between removals", paths: []string{"scale-down-delay-after-delete"}, idle: []string{"0s", "10s"}},
	{what: "the share of unready nodes that halts the autoscaler, which is 45% here", paths: []string{"max-total-unready-percentage", "max_unready_percentage"}, idle: []string{"45"}},
	{what: "the unready nodes that the autoscaler always allows, which are 3 here", paths: []string{"ok-total-unready-count", "max_unready_nodes"}, idle: []string{"3"}},
}

// autoscalerOf returns the lines of [cluster_autoscaler], or nil if it scales no pool.
func autoscalerOf(im *importer) (lines []string) {
	for _, s := range im.sets {
		if s.nodes == nil {
			continue
		}
		profile, given := s.at.child("autoScalerProfile", nil), false
		for _, c := range im.clusters {
			if agree(c.name, s.cluster) && (!given || c.profile.isSet()) {
				profile, given = c.profile, true
			}
		}
		if !given {
			im.notes.add("Assumed: the cluster autoscaler has AKS's default profile, but for what you set. Import az aks show too.")
		}
		own := readAutoscaler(profile)
		if lines == nil {
			lines = own
		} else if !slices.Equal(lines, own) {
			im.notes.add("Approximated: the clusters' autoscaler profiles differ, and the first stands for all.")
		}
	}
	return lines
}

func readAutoscaler(profile value) []string {
	im := profile.im
	expander := cmp.Or(profile.get("expander").choice("random", "least-waste", "priority", "most-pods"), "random")
	if expander == "most-pods" {
		expander = "random"
		im.notes.add("Approximated: the expander most-pods, as random.")
	} else if expander == "priority" && im.priorities == nil {
		im.notes.add("Dropped: the pools' priorities, so all tie. Import kubectl get configmap cluster-autoscaler-priority-expander -n kube-system -o json too.")
	}
	noteDropped(&im.notes, profile, ofTheAutoscaler)
	im.notes.add("Assumed: unless you raise cluster_autoscaler.headroom, pods request no more than the demand, so a pool grows only once it is overloaded.")
	lines := []string{"expander = " + quote(expander), fmt.Sprint("balance_similar = ", profile.get("balance-similar-node-groups").isTrue())}
	if share, err := strconv.ParseFloat(profile.get("scale-down-utilization-threshold").number(), 64); err == nil && share != 0.5 {
		lines = append(lines, fmt.Sprintf(`utilization = "%.6g%%"`, 100*share))
	}
	for _, wait := range []struct{ key, usual, given string }{
		{"unneeded", "10m", timeText(profile.get("scale-down-unneeded-time", "scale_down_unneeded"))},
		{"unready", "20m", timeText(profile.get("scale-down-unready-time", "scale_down_unready"))},
		{"delay_after_add", "10m", timeText(profile.get("scale-down-delay-after-add"))},
	} {
		if wait.given != "" && wait.given != wait.usual {
			lines = append(lines, wait.key+" = "+quote(wait.given))
		}
	}
	return append(lines, `headroom = "0%"`)
}
