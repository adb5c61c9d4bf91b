package phrase

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
)

// A keyWording puts a key into words: one value of it, and what it means.
type keyWording struct{ value, meaning string }

// keyWordings has the keys that are most often swept or varied, by their last word.
var keyWordings = map[string]keyWording{
	"min":           {"a minimum of %s VMs", "The fewest VMs that the fleet scales in to."},
	"max":           {"a maximum of %s VMs", "The most VMs that the fleet scales out to."},
	"instances":     {"%s VMs", "The VMs at the start."},
	"threshold":     {"a scaling threshold of %s", "The reading, such as CPU in percent, at which that autoscale rule acts."},
	"cooldown":      {"a cooldown of %s", "How long that autoscale rule waits after a step."},
	"reserved":      {"a reservation of %s VMs in each zone", "A capacity reservation in each zone, which is paid for even when idle."},
	"regular_base":  {"a base of %s regular VMs", "How many VMs are regular before any is Spot."},
	"regular_share": {"%s regular VMs, and the rest Spot", "The share of VMs above any base that are regular, and not Spot."},
	"quota_vcpus":   {"a quota of %s vCPUs", "The subscription's limit on vCPUs."},
	"upgrade_surge": {"a surge of %s", "The extra VMs that an upgrade adds while it runs."},
	"headroom":      {"%s headroom", "How far the cluster is sized above its demand."},
	"evictions":     {meaning: "The chance that Azure takes a Spot VM back within an hour."},
	"capacity":      {meaning: "The most VMs that Azure can give you there."},
	"mtbf":          {meaning: "The mean time between those failures."},
	"lasts":         {meaning: "How long that failure lasts."},
	"boot":          {meaning: "How long a new VM takes to serve."},
}

// KeyMeaning explains a key of a scenario, or is empty for one that is seldom varied.
func KeyMeaning(key string) string { return keyWordings[lastWord(key)].meaning }

// Settings words overrides such as "autoscale.min=60". Where words could be taken for another key, it keeps the key.
func Settings(overrides []string) string {
	var parts []string
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		words := keyWordings[lastWord(key)].value
		if words == "" || strings.HasPrefix(key, "scale_set.") || strings.HasPrefix(value, "{") || strings.Count(strings.Join(overrides, " "), lastWord(key)+"=") > 1 {
			words = strings.ReplaceAll(key, "%", "%%") + " = %s"
		}
		parts = append(parts, strings.Replace(fmt.Sprintf(words, value), "a reservation of 0 VMs in each zone", "no reservation", 1))
	}
	return List(parts)
}

func lastWord(key string) string { return key[strings.LastIndex(key, ".")+1:] }

// shortKey returns the last word of one of several keys, if no other ends in it.
func shortKey(axes []scenarios.Axis, a int) string {
	last := func(axis scenarios.Axis) string { return lastWord(axis.Key) }
	if len(axes) == 1 || slices.ContainsFunc(axes, func(other scenarios.Axis) bool { return other.Key != axes[a].Key && last(other) == last(axes[a]) }) {
		return axes[a].Key
	}
	return last(axes[a])
}

// Assumption words how Azure behaves if a key of [assume] has a value.
func Assumption(key, value string) string {
	if words, known := assumptions[key+"="+value]; known {
		return words
	} else if words, known := assumptions[key]; known {
		return words + value
	}
	return key + " = " + value
}

var assumptions = map[string]string{
	"strict_fixed_zones=all-or-nothing": "strict refuses all of a request that does not fit",
	"strict_fixed_zones=partial":        "strict grants the part of a request that fits",
	"strict_auto_zones=most-zones":      "strict prefers more zones to more VMs",
	"strict_auto_zones=most-instances":  "strict prefers more VMs to more zones",
	"full_zone=skipped":                 "Azure passes over a full zone",
	"full_zone=fails":                   "a full zone fails its share of a request",
	"failed_instances=kept":             "Failed VMs stay",
	"failed_instances=removed":          "someone deletes Failed VMs at once",
	"outage_repairs=false":              "repairs leave the VMs of a lost zone alone",
	"outage_repairs=true":               "repairs replace the VMs of a lost zone",
	"rebalance_cooldown":                "the balancer's pause between moves is ",
	"metric_delay":                      "metrics reach autoscale after ",
}
