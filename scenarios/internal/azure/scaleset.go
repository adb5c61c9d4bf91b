package azure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A scaleSet is what is known of one scale set.
type scaleSet struct {
	// name is unique in the scenario. key, id and address are what links go by.
	name, key, id, address string
	// invented is set if the files refer to the set but do not describe it.
	invented bool

	location, size, capacity string
	automatic                bool
	zones, include, exclude  []string
	// settings are further lines of TOML.
	settings []string

	fleet     map[string]*census // by zone
	counted   map[string]bool    // the instances in it, by id
	autoscale *autoscale
	// offered and listed are the zones that offer the size and all those in the
	// list of sizes. Both are nil without one.
	offered, listed []string

	notes notes
}

func (im *importer) newSet(name value, id string) *scaleSet {
	set := &scaleSet{key: nameKey(name), id: id}
	written := name.literal()
	base := scrub(strings.TrimSpace(written[strings.LastIndex(written, "/")+1:]))
	if base == "" {
		base = "scale-set"
		set.notes.add("The set's name is not known before deployment, so this one stands in.")
	}
	set.name = base
	for n := 2; slices.ContainsFunc(im.sets, func(other *scaleSet) bool { return other.name == set.name }); n++ {
		set.name = fmt.Sprint(base, "-", n)
	}
	im.sets = append(im.sets, set)
	return set
}

// addSet starts the set that v describes, or returns nil if it has been read before or is one too many.
func (im *importer) addSet(v value) *scaleSet {
	id := v.get("id").literal()
	if id != "" && slices.ContainsFunc(im.sets, func(other *scaleSet) bool { return strings.EqualFold(other.id, id) }) {
		return nil
	}
	if len(im.sets) == model.MaxSets {
		v.fail("export one resource group, or one scale set", "there are more scale sets than the limit of %d", model.MaxSets)
		return nil
	}
	set := im.newSet(v.get("name"), id)
	set.location = strings.ToLower(strings.ReplaceAll(v.get("location").literal(), " ", ""))
	if first := im.sets[0].location; first != "" && set.location != "" && set.location != first {
		set.notes.add("Approximated: this set is in %s and the first in %s, but a scenario is one region.", set.location, first)
	}
	return set
}

func (s *scaleSet) setting(key, value string) {
	if value != "" {
		s.settings = append(s.settings, key+" = "+value)
	}
}

// Paths are given as Azure writes them, and then as Terraform does.
func (im *importer) readScaleSet(v value) {
	s := im.addSet(v)
	if s == nil {
		return
	}
	s.size, s.capacity = scrub(v.get("sku.name", "sku_name", "sku").text()), v.get("sku.capacity", "instances").number()
	s.zones, s.automatic = v.get("zones").texts(), v.get("placement.zonePlacementPolicy").is("auto")
	s.include, s.exclude = v.get("placement.includeZones").texts(), v.get("placement.excludeZones").texts()
	if policy := v.get("placement.zonePlacementPolicy"); policy.isSet() && !s.automatic {
		v.fail(`zonesim models only "Auto"`, "%s has the zone placement policy %.40q", s.name, policy.literal())
	}
	if s.automatic && s.zones != nil {
		v.fail("remove zones, or use placement.includeZones", "Azure refuses automatic placement together with zones, as %s has it", s.name)
	}
	if v.get("zoneBalance").is("true") {
		s.setting("balance", `"strict"`)
	}
	resiliency := v.get("resiliencyPolicy")
	s.setting("max_zone_count", resiliency.get("zoneAllocationPolicy.maxZoneCount").number())
	if percent := resiliency.get("zoneAllocationPolicy.maxInstancePercentPerZonePolicy"); percent.get("enabled").is("true") {
		s.setting("max_instance_percent", percent.get("value").number())
	}
	rebalance := resiliency.get("automaticZoneRebalancingPolicy.enabled").is("true")
	if rebalance {
		s.setting("rebalance", "true")
	}
	s.readRepairs(v.get("automaticRepairsPolicy", "automatic_instance_repair"), rebalance)
	for _, rule := range v.get("scaleInPolicy.rules", "scale_in.rule", "scale_in_policy").texts() {
		if order, ok := strings.CutSuffix(strings.ToLower(rule), "vm"); ok {
			s.setting("scale_in", quote(order))
			break
		}
	}
	noteFeatures(s, v)
}

func (s *scaleSet) readRepairs(policy value, rebalance bool) {
	switch enabled := policy.get("enabled"); {
	case enabled.is("true"):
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

func (im *importer) readNodePool(v value) {
	s := im.addSet(v)
	if s == nil {
		return
	}
	s.size, s.capacity = scrub(v.get("vmSize").text()), v.get("count", "node_count").number()
	s.zones = v.get("availabilityZones", "zones").texts()
	if len(s.zones) == 1 && strings.EqualFold(s.zones[0], "auto") {
		s.zones, s.automatic = nil, true
	}
	s.notes.add("Approximated: an AKS node pool, as a best-effort scale set. For its exact settings, import the set in the node resource group.")
	if v.get("enableAutoScaling", "auto_scaling_enabled").is("true") {
		least, most := cmp.Or(v.get("minCount").number(), "0"), v.get("maxCount").number()
		s.autoscale, s.capacity = &autoscale{base: profile{min: least, max: most, fallback: least}}, cmp.Or(s.capacity, least)
		s.setting("retry", `"5m"`)
		s.notes.add("Approximated: the cluster autoscaler, by its bounds and a retry. It follows pending pods, so add rules on demand_per_instance to stand for that.")
	}
	noteFeatures(s, v)
}
