package azure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A scaleSet is what is known of one scale set or node pool.
type scaleSet struct {
	at value
	// name is unique in the scenario. The others are what links go by, where they are known.
	name, key, id, address, group, cluster string
	// nodeGroup is the resource group that holds the scale set behind a node pool.
	nodeGroup string
	// linkedBy holds the id by which each kind of link has referred to the set.
	linkedBy map[string]string
	// invented is set if the files refer to the set but do not describe it.
	invented, isPool, isSystem bool

	location, capacity string
	// sizes has one, whose name may be empty, or else those of a mix, in the order in which they are tried.
	sizes []vmSize
	// strategy is empty unless it has a mix.
	strategy                string
	automatic               bool
	zones, include, exclude []string
	maxZones                int
	spot                    *spot
	// nodes is set for a pool that the cluster autoscaler scales.
	nodes *nodes
	// reservationGroup is the id of the one that it names, and reserved its slots by zone.
	reservationGroup value
	reserved         map[string]int
	// settings are further lines of TOML.
	settings []string

	vms       map[string]instance // by name
	autoscale *autoscale
	// listed holds the zones in the list of sizes, if one was given.
	listed []string
	// demand and observed come from its metrics, if any were given.
	demand, observed *trace.Series
	// cutShort is set if they leave out some of its VMs.
	cutShort bool

	notes notes
}

var resourceGroup = regexp.MustCompile(`(?i)^/subscriptions/[^/]*/resourceGroups/[^/]*`)

// newSet starts the set that v describes.
func newSet(v value) *scaleSet {
	name, id := v.get("name"), v.get("id").literal()
	last := func(path string) string { return strings.TrimSpace(path[strings.LastIndex(path, "/")+1:]) }
	s := &scaleSet{
		at: v, name: scrub(last(name.sketch())), key: last(name.sketch()), id: id, sizes: []vmSize{{}},
		group:    strings.ToLower(cmp.Or(resourceGroup.FindString(id), v.group)),
		location: strings.ToLower(strings.ReplaceAll(v.get("location").literal(), " ", "")),
	}
	if s.name == "" || strings.Contains(s.name, "…") {
		s.name = "scale-set"
		s.notes.add("The set's name is not known before deployment, so this one stands in.")
	}
	return s
}

// agree reports whether two things are equal, as far as they are known.
func agree(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }

// isSameAs reports whether two descriptions are of one resource.
func (s *scaleSet) isSameAs(other *scaleSet) bool {
	if s.address != "" && other.address != "" && s.at.source == other.at.source || s.at.planned && s.at.file == other.at.file && s.group != other.group {
		return false
	}
	return s.key != "" && strings.EqualFold(s.key, other.key) && s.isPool == other.isPool && agree(s.cluster, other.cluster) &&
		agree(s.id, other.id) && agree(s.location, other.location) && (s.at.planned != other.at.planned || agree(s.group, other.group))
}

func (s *scaleSet) summary() string {
	return fmt.Sprint(strings.ToLower(fmt.Sprint(s.sizes)), s.strategy, s.spot, s.nodes, s.reservationGroup.isSet(), s.automatic, slices.Sorted(slices.Values(s.zones)), s.include, s.exclude, s.settings, s.autoscale)
}

// enter adds a set that has been read, unless it is there already or is one too many.
func (im *importer) enter(s *scaleSet) {
	if at := slices.IndexFunc(im.sets, s.isSameAs); at >= 0 {
		earlier := im.sets[at]
		switch resized := !agree(earlier.capacity, s.capacity); {
		case earlier.at.file == s.at.file:
			s.update(earlier)
		case earlier.summary() != s.summary() || resized && (earlier.at.planned || s.at.planned):
			s.at.fail("import one of the two at a time", "%s describes %s too, with other settings", earlier.at.file, s.name)
		case resized: // it may have scaled between two exports
			s.notes.add("Assumed: the set has the %s instances that the last file gives, and not the %s of an earlier one.", s.capacity, earlier.capacity)
		}
		s.nodeGroup = earlier.nodeGroup
		s.name, s.id, s.location, im.sets[at] = earlier.name, cmp.Or(s.id, earlier.id), cmp.Or(s.location, earlier.location), s
		return
	}
	if len(im.sets) == model.MaxSets {
		s.at.fail("export one resource group, or one scale set", "there are more scale sets than the limit of %d", model.MaxSets)
		return
	}
	for base, n := s.name, 2; slices.ContainsFunc(im.sets, func(other *scaleSet) bool { return other.name == s.name }); n++ {
		s.name = fmt.Sprint(base, "-", n)
	}
	im.sets = append(im.sets, s)
	if first := im.sets[0].location; first != "" && s.location != "" && s.location != first {
		s.notes.add("Approximated: this set is in %s and the first in %s, but a scenario is one region.", s.location, first)
	}
}

// update keeps what a later deployment of the same set leaves unsaid, as Azure does.
func (s *scaleSet) update(earlier *scaleSet) {
	s.capacity, s.spot = cmp.Or(s.capacity, earlier.capacity), cmp.Or(s.spot, earlier.spot)
	if s.size().name == "" {
		s.sizes, s.strategy = earlier.sizes, earlier.strategy
	}
	if !s.reservationGroup.isSet() {
		s.reservationGroup = earlier.reservationGroup
	}
	if s.zones == nil && !s.automatic {
		s.zones, s.automatic, s.include, s.exclude = earlier.zones, earlier.automatic, earlier.include, earlier.exclude
	}
	if s.settings == nil && !s.isPool {
		s.settings, s.maxZones = earlier.settings, earlier.maxZones
	}
	for _, note := range earlier.notes {
		s.notes.add("%s", note)
	}
}

func (s *scaleSet) setting(key, value string) {
	if value != "" {
		s.settings = append(s.settings, key+" = "+value)
	}
}

// unset removes a setting, and reports whether it was there.
func (s *scaleSet) unset(key string) bool {
	before := len(s.settings)
	s.settings = slices.DeleteFunc(s.settings, func(line string) bool { return strings.HasPrefix(line, key+" = ") })
	return len(s.settings) < before
}

// scales reports whether anything changes the set's count by itself.
func (s *scaleSet) scales() bool { return s.autoscale != nil || s.nodes != nil }

// Paths are given as Azure writes them, and then as Terraform does.
func (im *importer) readScaleSet(v value) {
	s := newSet(v)
	s.address = v.ownAddress()
	s.sizes, s.capacity = []vmSize{{name: sizeOf(v)}}, v.get("sku.capacity", "instances").count()
	s.zones, s.automatic = v.get("zones").texts(), v.get("placement.zonePlacementPolicy").is("auto")
	s.include, s.exclude = v.get("placement.includeZones").texts(), v.get("placement.excludeZones").texts()
	if policy := v.get("placement.zonePlacementPolicy"); policy.isSet() && !s.automatic {
		v.fail(`zonesim models only "Auto"`, "%s has the zone placement policy %.40q", s.name, policy.literal())
	}
	if slices.ContainsFunc(s.zones, func(zone string) bool { return strings.Contains(zone, ",") }) {
		v.fail(`write them as a list, such as ["1", "2"]`, "%s has several zones in one text", s.name)
	}
	if s.automatic && s.zones != nil {
		v.fail("remove zones, or use placement.includeZones", "Azure refuses automatic placement together with zones, as %s has it", s.name)
	}
	if v.get("zoneBalance").isTrue() {
		s.setting("balance", `"strict"`)
	}
	resiliency := v.get("resiliencyPolicy")
	s.maxZones = resiliency.get("zoneAllocationPolicy.maxZoneCount").whole()
	s.setting("max_zone_count", resiliency.get("zoneAllocationPolicy.maxZoneCount").number())
	if percent := resiliency.get("zoneAllocationPolicy.maxInstancePercentPerZonePolicy"); percent.get("enabled").isTrue() {
		s.setting("max_instance_percent", percent.get("value").number())
	}
	rebalance := resiliency.get("automaticZoneRebalancingPolicy.enabled").isTrue()
	if rebalance {
		s.setting("rebalance", "true")
	}
	s.readRepairs(v.get("automaticRepairsPolicy", "automatic_instance_repair"), rebalance)
	for _, rule := range v.get("scaleInPolicy.rules", "scale_in.rule", "scale_in_policy").list() {
		if order, ok := strings.CutSuffix(strings.ToLower(rule.text()), "vm"); ok {
			s.setting("scale_in", quote(order))
			break
		}
	}
	s.reservationGroup = v.get("virtualMachineProfile.capacityReservation.capacityReservationGroup.id", "capacity_reservation_group_id")
	readMix(s, v.get("skuProfile"))
	readSpot(s, v)
	readUpgrade(s, v)
	noteFeatures(s, v)
	im.enter(s)
}

func (s *scaleSet) readRepairs(policy value, rebalance bool) {
	switch enabled := policy.get("enabled"); {
	case enabled.isTrue():
		s.setting("repairs", "true")
		s.setting("repair_grace", timeOf(policy.get("gracePeriod")))
		if action := policy.get("repairAction", "action").text(); action != "" {
			s.setting("repair_action", quote(strings.ToLower(action)))
		}
	case rebalance && enabled.isSet():
		s.setting("repairs", "false")
	case rebalance:
		s.notes.add("No repair policy was given, so repairs are on, as the balancer turns them on by default.")
	}
}

// timeOf returns an ISO 8601 time as a TOML value, or "" if there is none.
func timeOf(v value) string {
	if text := timeText(v); text != "" {
		return quote(text)
	}
	return ""
}

// cliTime is how older versions of the CLI print a time.
var cliTime = regexp.MustCompile(`^(?:(\d+) days?, )?(\d+):(\d+):(\d+)$`)

func timeText(v value) string {
	if v.text() == "" {
		return ""
	}
	t, err := units.ParseTime(cliTime.ReplaceAllString(v.text(), "0${1}d ${2}h ${3}m ${4}s"))
	if err != nil {
		v.fail("export it again", "%s %v", v.path, err)
	}
	return units.FormatTime(t)
}

// isNamed reports whether s has a name, or is the node pool whose scale set has it.
func (s *scaleSet) isNamed(name string) bool {
	pool := poolsSet.FindStringSubmatch(name)
	onWindows := strings.EqualFold(name, "aks"+s.key)
	return name != "" && strings.EqualFold(name, s.key) || s.isPool && (onWindows || pool != nil && strings.EqualFold(pool[1], s.key))
}

// mayOwn reports whether the scale set with an id may be s, or stand behind it.
func (s *scaleSet) mayOwn(id string) bool {
	return s.nodeGroup == "" || id == "" || strings.HasSuffix(strings.ToLower(resourceGroup.FindString(id)), "/"+s.nodeGroup)
}

func sizeOf(v value) string { return scrub(v.get("sku.name", "sku_name", "sku", "vmSize").text()) }
