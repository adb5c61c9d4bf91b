package azure_test

import (
	"fmt"
	"strings"
	"testing"
)

func reservation(group, zone string, slots int) string {
	return fmt.Sprintf(`{"type": "Microsoft.Compute/capacityReservationGroups/capacityReservations", "name": "r", "zones": [%s],
		"id": "%s/Microsoft.Compute/capacityReservationGroups/HELD/capacityReservations/r", "sku": {"name": "standard_d2s_v5", "capacity": %d}}`, zone, group, slots)
}

// state has some resources of Terraform, each a type and its attributes.
func state(pairs ...string) string {
	var all []string
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, fmt.Sprintf(`{"address": "azurerm_%s.r%d", "type": "azurerm_%[1]s", "values": {%[3]s}}`, pairs[i], i, pairs[i+1]))
	}
	return `{"format_version": "1.0", "values": {"root_module": {"resources": [` + strings.Join(all, ",") + `]}}}`
}

// reservingPlan has two groups, a reservation in the second, and a set that refers to one of them.
func reservingPlan(references string) string {
	return strings.NewReplacer("GROUP", "azurerm_capacity_reservation_group", "SLOTS", "azurerm_capacity_reservation").Replace(`{"format_version": "1.2",
	"planned_values": {"root_module": {"resources": [{"address": "GROUP.g[0]", "type": "GROUP", "values": {}}, {"address": "GROUP.g[1]", "type": "GROUP", "values": {}},
		{"address": "SLOTS.r", "type": "SLOTS", "values": {"zone": "1", "sku": [{"name": "Standard_F2", "capacity": 7}]}},
		{"address": "LINUX.w", "type": "LINUX", "values": {"name": "web", "sku": "Standard_F2", "instances": 2, "zones": ["1"]}}]}},
	"configuration": {"root_module": {"resources": [{"address": "SLOTS.r", "expressions": {"capacity_reservation_group_id": {"references": ["GROUP.g[1].id", "GROUP.g"]}}},
		{"address": "LINUX.w", "expressions": {"capacity_reservation_group_id": {"references": [` + references + `]}}}]}}}`)
}

func TestReservations(t *testing.T) {
	const (
		zonal  = `{SET, "name": "web", FOUR, ZONAL, RESERVING}`
		named  = `{SET, "name": "web", FOUR, ZONAL, "virtualMachineProfile": {"capacityReservation": {"capacityReservationGroup": {"id": "[resourceId('Microsoft.Compute/capacityReservationGroups', parameters('other'))]"}}}}`
		inLoop = `"copy": {"name": "z", "count": 2}, "zones": ["[string(copyIndex(1))]"], "sku": {"name": "Standard_D2s_v5", "capacity": "[copyIndex(5)]"}`
	)
	one, two := reservation("HERE", `"1"`, 8), reservation("HERE", `"2"`, 3)
	check(t, map[string][]string{
		"by zone":              {"reserved = { 1 = 8, 2 = 3 }", zonal, "[" + one + "," + two + "]"},
		"listed twice":         {"reserved = { 1 = 8 }", zonal, one, one},
		"with two quantities":  {"two reservations of", zonal, one, reservation("HERE", `"1"`, 9)},
		"missing in a zone":    {"size in the zone 2", zonal, one},
		"of a namesake":        {"!reserved =", zonal, reservation("THERE", `"1"`, 8)},
		"of another size":      {"a reservation of 8 standard_d4s_v5", zonal, strings.Replace(one, "d2s", "d4s", 1)},
		"that no set names":    {"!reserved =", `{SET, FOUR, ZONAL}`, one},
		"that failed":          {"!reserved =", zonal, strings.Replace(one, `"name"`, `"provisioningState": "Failed", "name"`, 1)},
		"without a quantity":   {"sku.capacity is missing", zonal, strings.Replace(one, "capacity\"", "other\"", 1)},
		"that is not given":    {"Import az capacity reservation", zonal},
		"shared":               {"reserved = { 1 = 9 }", zonal, `{SET, "name": "api", NINE, ZONAL, RESERVING}`, reservation("HERE", `"1"`, 13)},
		"regional":             {"reserved = { 1 = 8 }", `{SET, FOUR, RESERVING}`, reservation("HERE", "", 8)},
		"beside a regional VM": {"instances = { 1 = 1 }", zonal, one, `[{"instanceId": "0", "id": "HERE/WEB/virtualMachines/0"}]`},
		"in an open group":     {"of the type Open", zonal, one, `{"type": "Microsoft.Compute/capacityReservationGroups", "reservationType": "Open"}`},
		"placed by Azure":      {"Azure refuses automatic", `{SET, FOUR, RESERVING, "placement": {"zonePlacementPolicy": "Auto"}}`},
		"that may be there":    {"if it names one", template(`{SET, FOUR, "virtualMachineProfile": {"capacityReservation": "[parameters('other')]"}}`)},
		"beside Spot":          {"Azure refuses", `{SET, FOUR, ZONAL, "priority": "Spot", RESERVING}`, one},
		"with idle quota":      {"quota_vcpus = 40 ", zonal, one, usage},
		"of a pool":            {"reserved = { 1 = 8 }", `{"count": 2, "vmSize": "Standard_D2s_v5", "availabilityZones": ["1"], "capacityReservationGroupID": "HERE/Microsoft.Compute/capacityReservationGroups/held"}`, one},
		"nested in a template": {"reserved = { 1 = 5, 2 = 6 }", template(named + `, {"type": "Microsoft.Compute/capacityReservationGroups", "name": "[parameters('other')]", "resources": [{"type": "capacityReservations", "name": "r", ` + inLoop + `}]}`)},
		"named in a template":  {"reserved = { 1 = 5, 2 = 6 }", template(named + `, {"type": "Microsoft.Compute/capacityReservationGroups/capacityReservations", "name": "[concat(parameters('other'), '/r')]", ` + inLoop + `}`)},
		"in an unknown group":  {"parameter other", template(named), one},
		"in a plan":            {"reserved = { 1 = 7 }", reservingPlan(`"GROUP.g[1].id"`)},
		"in a plan's other":    {"!reserved =", reservingPlan(`"GROUP.g[0].id"`)},
		"in either of a plan":  {"known only after apply", reservingPlan(`"GROUP.g", "var.which"`)},
	})
}

func TestMixes(t *testing.T) {
	mixed := func(strategy, sizes string) string {
		return `{SET, "name": "web", "id": "HERE/WEB", MIXED, "skuProfile": {"allocationStrategy": "` + strategy + `", "vmSizes": [` + sizes + `]}}`
	}
	const smallFirst, both = "[\n  { size = \"Standard_F2\"", `"Standard_F8", "Standard_F2"`
	check(t, map[string][]string{
		"by rank":            {smallFirst, mixed("Prioritized", `{"name": "Standard_F4"}, {"name": "Standard_F8", "rank": 1}, {"name": "Standard_F2", "rank": 0}`)},
		"by Terraform's":     {smallFirst, state("orchestrated_virtual_machine_scale_set", `"sku_name": "Mix", "instances": 2, "sku_profile": [{"allocation_strategy": "Prioritized", "virtual_machine_size": [{"name": "Standard_F4", "rank": 0}, {"name": "Standard_F8", "rank": 2}, {"name": "Standard_F2", "rank": 1}]}]`)},
		"of one rank":        {"sizes of one rank", mixed("Prioritized", both)},
		"by price":           {smallFirst, mixed("lowestPrice", both)},
		"by room":            {`mix_strategy = "capacity-optimized"`, mixed("CapacityOptimized", both)},
		"by something else":  {`allocationStrategy is "Best"`, mixed("Best", both)},
		"without sizes":      {"does not list its sizes", `{SET, MIXED}`},
		"of unknown sizes":   {"parameter other", template(`{SET, MIXED, "skuProfile": "[parameters('other')]"}`)},
		"placed by Azure":    {"Azure refuses automatic", strings.Replace(mixed("", both), "MIXED", `MIXED, "placement": {"zonePlacementPolicy": "Auto"}`, 1)},
		"in some zones":      {"sizes = { Standard_F2 = 100000 }", strings.Replace(mixed("", both), "MIXED", "MIXED, ZONAL", 1), `[{"resourceType": "virtualMachines", "name": "Standard_F8", "locationInfo": [{"location": "x", "zones": ["1"]}]}]`},
		"with CPU alone":     {"differ in vCPUs", mixed("", both), cpu("HERE/WEB", "")},
		"with CPU and sizes": {"500, 500,", mixed("", both), cpu("HERE/WEB", ""), `[{"instanceId": "0", "id": "HERE/WEB/virtualMachines/0", "sku": {"name": "Standard_F8"}}, {"instanceId": "1", "id": "HERE/WEB/virtualMachines/1", "sku": {"name": "Standard_F2"}}]`},
	})
}

func TestSpot(t *testing.T) {
	const split = `"priorityMixPolicy": {"baseRegularPriorityCount": 1, "regularPriorityPercentageAboveBase": 50}`
	check(t, map[string][]string{
		"by default":           {`placeholder = true, on_eviction = "deallocate" }`, `{SET, FOUR, SPOT}`},
		"with regular VMs":     {`regular_base = 1, regular_share = "50%" }`, `{SET, FOUR, SPOT, ` + split + `}`},
		"in Terraform":         {`on_eviction = "delete", regular_base = 3 }`, state("orchestrated_virtual_machine_scale_set", `"instances": 4, "priority": "Spot", "eviction_policy": "Delete", "priority_mix": [{"base_regular_count": 3}]`)},
		"that is off":          {"!spot =", `{SET, FOUR, "virtualMachineProfile": {"priority": "Regular"}}`},
		"that is not known":    {"parameter other", template(`{SET, FOUR, "virtualMachineProfile": {"priority": "[parameters('other')]"}}`)},
		"with a highest price": {"highest Spot price", `{SET, FOUR, "virtualMachineProfile": {"priority": "Spot", "billingProfile": {"maxPrice": 0.02}}}`},
		"with the balancer":    {"repairs = true", `{SET, FOUR, SPOT, ZONAL, "resiliencyPolicy": {"automaticZoneRebalancingPolicy": {"enabled": true}}}`},
		"with a surge":         {"upgraded without a surge", `{SET, FOUR, SPOT, "upgradePolicy": {"rollingUpgradePolicy": {"maxSurge": true}}}`},
		"placed by Azure":      {`zones = ["2", "3"]`, `{SET, FOUR, SPOT, "placement": {"zonePlacementPolicy": "Auto", "excludeZones": ["1"]}, ` + split + `}`},
		"beside the quota":     {"!quota_vcpus", `{SET, FOUR, SPOT}`, usage},
		"half in the quota":    {"quota_vcpus = 24 ", `{SET, FOUR, SPOT, ` + split + `}`, usage},
	})
}

func TestUpgrades(t *testing.T) {
	pool := func(settings string) string {
		return `{"count": 7, "vmSize": "Standard_F2", "upgradeSettings": {` + settings + `}}`
	}
	check(t, map[string][]string{
		"in batches":          {`upgrade_batch = "35%"`, `{SET, FOUR, "upgradePolicy": {"mode": "Rolling", "rollingUpgradePolicy": {"maxBatchInstancePercent": 35}}}`},
		"with MaxSurge":       {`upgrade_surge = "20%"`, `{SET, FOUR, "upgradePolicy": {"rollingUpgradePolicy": {"MaxSurge": "true"}}}`},
		"in Terraform":        {`upgrade_surge = "10%"`, state("linux_virtual_machine_scale_set", `"instances": 4, "rolling_upgrade_policy": [{"max_batch_instance_percent": 10, "maximum_surge_instances_enabled": true}]`)},
		"with a pause":        {"Dropped: the pause", `{SET, FOUR, "upgradePolicy": {"rollingUpgradePolicy": {"pauseTimeBetweenBatches": "PT2M"}}}`},
		"all at once":         {`upgrade_batch = "100%"`, `{SET, FOUR, "upgradePolicy": {"mode": "Automatic"}}`},
		"of a pool":           {"upgrade_surge = 1\n", pool(`"maxSurge": "1", "maxUnavailable": "0"`)},
		"by AKS's default":    {"!upgrade_", pool("")},
		"in place":            {"upgrade_batch = \"29%\"\nupgrade_surge = 0", pool(`"maxSurge": "0", "maxUnavailable": "2"`)},
		"in place by a share": {"upgrade_batch = \"10%\"\nupgrade_surge = 0", pool(`"maxUnavailable": "10%"`)},
		"with a fallback":     {"falling back", pool(`"maxSurge": "10%", "maxUnavailable": "1"`)},
		"with a word":         {"number of nodes or a percentage", pool(`"maxSurge": "some"`)},
	})
}

func TestPools(t *testing.T) {
	cluster := func(profile string) string {
		return `{AKS, "autoScalerProfile": {` + profile + `}, "agentPoolProfiles": [{"name": "cheap", GROWING}, {"name": "dear", GROWING}]}`
	}
	// planned has a profile whose wait only apply will tell, and of which the configuration gives some keys.
	planned := func(written string) string {
		return `{"format_version": "1.2", "planned_values": {"root_module": {"resources": [{"address": "azurerm_kubernetes_cluster.k", "type": "azurerm_kubernetes_cluster",
			"values": {"auto_scaler_profile": [{"expander": "least-waste"}], "default_node_pool": [{GROWING}]}}]}},
			"resource_changes": [{"address": "azurerm_kubernetes_cluster.k", "change": {"after_unknown": {"auto_scaler_profile": [{"scale_down_unneeded": true}]}}}],
			"configuration": {"root_module": {"resources": [{"address": "azurerm_kubernetes_cluster.k", "expressions": {"auto_scaler_profile": [{` + written + `}]}}]}}}`
	}
	ranked := cluster(`"expander": "priority"`)
	priorities := func(text string) string {
		return `{"kind": "ConfigMap", "data": {"priorities": "` + text + `"}}`
	}
	check(t, map[string][]string{
		"of a fixed count":      {"nodes = { min = 2, max = 2 }", "POOL"},
		"of Spot, not replaced": {"!nodes =", `{"count": 2, "vmSize": "Standard_F2", "scaleSetPriority": "Spot"}`},
		"without a max":         {"maxCount is missing", `{"count": 2, "vmSize": "Standard_F2", "enableAutoScaling": true, "minCount": 1}`},
		"without its cluster":   {"default profile", `{GROWING}`},
		"under two scalers":     {"!.autoscale]", `{"name": "web", GROWING}`, scaled},
		"with CPU alone":        {"mean CPU is not demand", `{"name": "web", GROWING}`, cpu("HERE/WEB", "")},
		"as REST spells them":   {`utilization = "65%"` + "\n" + `unneeded = "2m"`, cluster(`"scale-down-utilization-threshold": "0.65", "scale-down-unneeded-time": "2m"`)},
		"as the CLI does":       {"balance_similar = true", cluster(`"balanceSimilarNodeGroups": "true"`)},
		"as Terraform does":     {`unready = "1h"`, state("kubernetes_cluster", `"id": "HERE/k", "auto_scaler_profile": [{"scale_down_unready": "60m"}], "default_node_pool": [{"node_count": 2, "auto_scaling_enabled": true, "min_count": 1, "max_count": 3}]`)},
		"left to the provider":  {`expander = "least-waste"`, planned(`"expander": {}`)},
		"left to apply":         {"scale_down_unneeded is known only after apply", planned(`"scale_down_unneeded": {"references": ["local.wait"]}`)},
		"by most pods":          {"most-pods, as random", cluster(`"expander": "most-pods"`)},
		"halting later":         {"45% here", cluster(`"max-total-unready-percentage": "70"`)},
		"of two clusters":       {"profiles differ", cluster(""), strings.Replace(ranked, "AKS", `"type": "Microsoft.ContainerService/managedClusters", "name": "other"`, 1)},
		"without priorities":    {"kubectl get configmap", ranked},
		"with priorities":       {"max = 9, priority = 50 }", ranked, priorities(`10:\n- .*\n50:\n- aks-cheap-12345678-vmss`)},
		"with broken ones":      {"priorities are not numbers", ranked, priorities("first: cheap")},
	})
}
