package azure

import (
	"slices"
	"strings"
)

// A feature is a setting that affects placement or scaling, but is not modelled.
type feature struct {
	what  string
	paths []string
	// idle lists the values with which the feature is off, besides false.
	idle []string
	// barsAutomatic is set if Azure refuses it together with automatic placement.
	barsAutomatic bool
}

var features = []feature{
	{what: "overprovisioning", paths: []string{"overprovision"}, barsAutomatic: true},
	{what: "a proximity placement group", paths: []string{"proximityPlacementGroup", "proximityPlacementGroupId"}, barsAutomatic: true},
	{what: "a dedicated host group", paths: []string{"hostGroup", "hostGroupId"}, barsAutomatic: true},
	{what: "an edge zone", paths: []string{"extendedLocation", "edge_zone"}, barsAutomatic: true},
	{what: "evictions for passing the highest Spot price", paths: []string{"virtualMachineProfile.billingProfile.maxPrice", "max_bid_price", "spotMaxPrice"}, idle: []string{"-1", "-1.0", "0"}},
	{what: "moving VMs between the sizes of a mix", paths: []string{"skuProfile.automaticSkuMigrationPolicy.enabled"}},
	{what: "restoring evicted Spot VMs", paths: []string{"spotRestorePolicy.enabled", "virtualMachineProfile.spotRestorePolicy.enabled", "spot_restore.enabled"}},
	{what: "spreading over fault domains", paths: []string{"platformFaultDomainCount"}, idle: []string{"0", "1"}},
	{what: "the limit of 100 VMs in a single placement group", paths: []string{"singlePlacementGroup"}},
	{what: "when automatic OS upgrades come (an upgrade event can stand for one)", paths: []string{"upgradePolicy.automaticOSUpgradePolicy.enableAutomaticOSUpgrade", "automatic_os_upgrade_policy.enable_automatic_os_upgrade"}},
	{what: "resilient create (retry can stand for it)", paths: []string{"resiliencyPolicy.resilientVMCreationPolicy.enabled", "resilient_vm_creation_enabled"}},
	{what: "removing unhealthy VMs first", paths: []string{"scaleInPolicy.prioritizeUnhealthyVMs"}},
	{what: "the delay of terminate notifications", paths: []string{"virtualMachineProfile.scheduledEventsProfile.terminateNotificationProfile.enable", "termination_notification.enabled"}},
	{what: "deallocating nodes on scale-down", paths: []string{"scaleDownMode"}, idle: []string{"delete"}},
	{what: "that the pool is stopped today", paths: []string{"powerState.code"}, idle: []string{"running"}},
}

// isOn reports whether v has a feature, or may have it once it is deployed.
func (f feature) isOn(v value) bool {
	setting := v.get(f.paths...)
	word := strings.ToLower(setting.literal())
	return setting.isSet() && word != "false" && !slices.Contains(f.idle, word)
}

func noteFeatures(s *scaleSet, v value) {
	for _, f := range features {
		switch setting := v.get(f.paths...); {
		case !f.isOn(v):
		case setting.unknown() != nil && (!f.barsAutomatic || !s.automatic):
			s.notes.add("Dropped: %s, if it is turned on when deployed.", f.what)
		case setting.mustBeKnown():
			unmodelled(s, v, f)
		}
	}
	if extensions := v.get("virtualMachineProfile.extensionProfile.extensions", "extension"); extensions.unknown() == nil {
		for _, e := range extensions.list() {
			if strings.EqualFold(e.get("publisher").literal(), "Microsoft.Azure.ServiceFabric") {
				unmodelled(s, v, feature{what: "Service Fabric", barsAutomatic: true})
			}
		}
	}
}

func unmodelled(s *scaleSet, at value, f feature) {
	if f.barsAutomatic {
		refuseIfAutomatic(s, at, f.what)
	}
	s.notes.add("Dropped: %s.", f.what)
}

func refuseIfAutomatic(s *scaleSet, at value, what string) {
	if s.automatic {
		at.fail("turn it off, or list zones instead of automatic placement", "Azure refuses automatic placement together with %s, as %s has it", what, s.name)
	}
}

// noteDropped names those of some features that v has.
func noteDropped(n *notes, v value, among []feature) {
	for _, f := range among {
		if f.isOn(v) {
			n.add("Dropped: %s.", f.what)
		}
	}
}
