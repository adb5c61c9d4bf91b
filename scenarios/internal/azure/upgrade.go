package azure

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

// The settings of an upgrade that are not modelled.
var (
	ofRollingUpgrades = []feature{
		{what: "the upgrade's own limit on unhealthy VMs, which is 20% here", paths: []string{"maxUnhealthyInstancePercent"}, idle: []string{"20"}},
		{what: "the limit on unhealthy VMs among those upgraded", paths: []string{"maxUnhealthyUpgradedInstancePercent"}, idle: []string{"20"}},
		{what: "the pause between batches (count it in the upgrade's time)", paths: []string{"pauseTimeBetweenBatches"}, idle: []string{"pt0s"}},
		{what: "upgrading unhealthy VMs first", paths: []string{"prioritizeUnhealthyInstances", "prioritize_unhealthy_instances_enabled"}},
	}
	ofPoolUpgrades = []feature{
		{what: "the soak between nodes (count it in the upgrade's time)", paths: []string{"nodeSoakDurationInMinutes"}, idle: []string{"0"}},
	}
)

func readUpgrade(s *scaleSet, v value) {
	if v.get("upgradePolicy.mode", "upgrade_mode", "upgrade_policy_mode").choice("manual", "rolling", "automatic") == "automatic" {
		s.setting("upgrade_batch", `"100%"`)
		s.notes.add("Approximated: in the mode Automatic, Azure may upgrade every VM at once, and here it does.")
		return
	}
	policy := v.get("upgradePolicy.rollingUpgradePolicy", "rolling_upgrade_policy")
	usualBatch := strconv.Itoa(engine.DefaultBatchPercent)
	batch := cmp.Or(policy.get("maxBatchInstancePercent").count(), usualBatch)
	if batch != usualBatch {
		s.setting("upgrade_batch", quote(batch+"%"))
	}
	if policy.get("maxSurge", "maximum_surge_instances_enabled").isTrue() {
		s.setting("upgrade_surge", quote(batch+"%"))
		s.notes.add("Approximated: MaxSurge, as a surge of one batch that lasts the whole upgrade. Azure makes new VMs for each batch.")
	}
	noteDropped(&s.notes, policy, ofRollingUpgrades)
}

func readPoolUpgrade(s *scaleSet, settings value) {
	surge, unavailable := nodesOrShare(settings.get("maxSurge")), nodesOrShare(settings.get("maxUnavailable"))
	switch {
	case strings.Trim(unavailable, "0%") == "":
	case strings.Trim(surge, "0%") != "":
		s.notes.add("Dropped: falling back on maxUnavailable when there is no room to surge.")
	case strings.HasSuffix(unavailable, "%"):
		surge = "0"
		s.setting("upgrade_batch", quote(unavailable))
	default:
		surge = "0"
		today := max(1, wholeOf(s.capacity), wholeOf(unavailable))
		s.setting("upgrade_batch", fmt.Sprintf(`"%d%%"`, (100*wholeOf(unavailable)+today-1)/today))
		s.notes.add("Approximated: maxUnavailable, as that share of today's nodes.")
	}
	if s.spot != nil && strings.Trim(surge, "0%") == "" {
		surge = "" // it has none anyway
	} else if strings.HasSuffix(surge, "%") {
		surge = quote(surge)
	}
	s.setting("upgrade_surge", surge)
	noteDropped(&s.notes, settings, ofPoolUpgrades)
}

var wholeOrPercent = regexp.MustCompile(`^(0|[1-9][0-9]{0,5})%?$`)

// nodesOrShare returns a setting such as 3 or 33%, or "" if it is not there.
func nodesOrShare(v value) string {
	if v.word() != "" && !wholeOrPercent.MatchString(v.word()) {
		v.fail("correct it, or export it again", "%s should be a number of nodes or a percentage, such as 33%%", v.path)
		return ""
	}
	return v.word()
}
