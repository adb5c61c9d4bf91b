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
	{what: "a capacity reservation group", paths: []string{"virtualMachineProfile.capacityReservation.capacityReservationGroup", "capacityReservationGroupId"}, barsAutomatic: true},
	{what: "instance mix (skuProfile)", paths: []string{"skuProfile"}, barsAutomatic: true},
	{what: "a dedicated host group", paths: []string{"hostGroup", "hostGroupId"}, barsAutomatic: true},
	{what: "an edge zone", paths: []string{"extendedLocation", "edge_zone"}, barsAutomatic: true},
	{what: "Spot priority and its evictions", paths: []string{"virtualMachineProfile.priority", "priority", "scaleSetPriority"}, idle: []string{"regular"}},
	{what: "the mix of Spot and regular VMs (priorityMixPolicy)", paths: []string{"priorityMixPolicy", "priority_mix"}},
	{what: "restoring evicted Spot VMs", paths: []string{"spotRestorePolicy.enabled", "spot_restore.enabled"}},
	{what: "spreading over fault domains", paths: []string{"platformFaultDomainCount"}, idle: []string{"0", "1"}},
	{what: "the limit of 100 VMs in a single placement group", paths: []string{"singlePlacementGroup"}},
	{what: "automatic or rolling upgrades (an upgrade event can stand for one)", paths: []string{"upgradePolicy.mode", "upgrade_mode", "upgrade_policy_mode"}, idle: []string{"manual"}},
	{what: "automatic OS upgrades", paths: []string{"upgradePolicy.automaticOSUpgradePolicy.enableAutomaticOSUpgrade", "automatic_os_upgrade_policy.enable_automatic_os_upgrade"}},
	{what: "upgrade surge (maxSurge)", paths: []string{"upgradePolicy.rollingUpgradePolicy.maxSurge", "rolling_upgrade_policy.maximum_surge_instances_enabled", "upgradeSettings.maxSurge"}},
	{what: "resilient create (retry can stand for it)", paths: []string{"resiliencyPolicy.resilientVMCreationPolicy.enabled", "resilient_vm_creation_enabled"}},
	{what: "removing unhealthy VMs first", paths: []string{"scaleInPolicy.prioritizeUnhealthyVMs"}},
	{what: "the delay of terminate notifications", paths: []string{"virtualMachineProfile.scheduledEventsProfile.terminateNotificationProfile.enable", "termination_notification.enabled"}},
	{what: "deallocating nodes on scale-down", paths: []string{"scaleDownMode"}, idle: []string{"delete"}},
}

func noteFeatures(s *scaleSet, v value) {
	for _, f := range features {
		setting := v.get(f.paths...)
		word := strings.ToLower(setting.literal())
		switch {
		case !setting.isSet() || word == "false" || slices.Contains(f.idle, word):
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
	if f.barsAutomatic && s.automatic {
		at.fail("turn it off, or list zones instead of automatic placement", "Azure refuses automatic placement together with %s, as %s has it", f.what, s.name)
	}
	s.notes.add("Dropped: %s.", f.what)
}
