package azure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
)

// words shortens the files of these tests.
var words = strings.NewReplacer(
	"SET", `"type": "Microsoft.Compute/virtualMachineScaleSets"`,
	"FOUR", `"sku": {"name": "Standard_D2s_v5", "capacity": 4}`,
	"NINE", `"sku": {"name": "Standard_D2s_v5", "capacity": 9}`,
	"POOL", `{"name": "blue", "count": 2, "vmSize": "Standard_F2"}`,
	"AKS", `"type": "Microsoft.ContainerService/managedClusters", "name": "k"`,
	"SCALING", `"type": "Microsoft.Insights/autoscaleSettings", "enabled": true`,
	"BOUNDS", `"capacity": {"minimum": 1, "maximum": 7}`,
	"HERE", "/subscriptions/s/resourceGroups/here/providers", "THERE", "/subscriptions/s/resourceGroups/there/providers",
	"WEB", "Microsoft.Compute/virtualMachineScaleSets/web",
	"ZONAL", `"zones": ["1", "2"]`,
	"RESERVING", `"virtualMachineProfile": {"capacityReservation": {"capacityReservationGroup": {"id": "/subscriptions/s/resourceGroups/here/providers/Microsoft.Compute/capacityReservationGroups/held"}}}`,
	"SPOT", `"virtualMachineProfile": {"priority": "Spot"}`, "MIXED", `"sku": {"name": "Mix", "capacity": 4}`,
	"GROWING", `"count": 2, "vmSize": "Standard_F2", "enableAutoScaling": true, "minCount": 1, "maxCount": 9`,
	"LINUX", "azurerm_linux_virtual_machine_scale_set", "AUTO", "azurerm_monitor_autoscale_setting",
)

const (
	web    = `{SET, "name": "web", "id": "HERE/WEB", FOUR}`
	scaled = `{SCALING, "name": "auto", "targetResourceUri": "HERE/WEB", "profiles": [{BOUNDS}]}`
	usage  = `[{"name": {"value": "cores"}, "limit": 50, "currentValue": 30}]`
)

func template(resources string) string {
	return `{"contentVersion": "1", "parameters": {"n": {"type": "int", "defaultValue": 2}, "other": {"type": "string"}}, "resources": [` + resources + `]}`
}

func module(group, resource string) string {
	return `{"type": "Microsoft.Resources/deployments", ` + group + ` "properties": {"template": {"resources": [` + resource + `]}}}`
}

func watching(id string) string {
	return template(`{SET, "name": "web", FOUR}, {SCALING, "targetResourceUri": "/providers/WEB", "profiles": [{BOUNDS, "rules": [{"metricTrigger": {"metricName": "Percentage CPU", "metricResourceUri": "` + id + `"}}]}]}`)
}

// metric has a value of 50 for two hours, in each part.
func metric(id, name, aggregation string, parts ...string) string {
	var all []string
	for _, part := range parts {
		all = append(all, fmt.Sprintf(`{"metadatavalues": [{"value": %q}], "data": [{"timeStamp": "2024-05-06T00:00:00Z", %[2]q: 50}, {"timeStamp": "2024-05-06T01:00:00Z", %[2]q: 50}]}`, part, aggregation))
	}
	return fmt.Sprintf(`{"value": [{"id": "%s/providers/m", "name": {"value": %q}, "timeseries": [%s]}]}`, id, name, strings.Join(all, ","))
}

func cpu(id string, parts ...string) string { return metric(id, "Percentage CPU", "average", parts...) }

// plan has a set at each address, and an autoscale setting with the key "b" whose target has some references.
func plan(references string, addresses ...string) string {
	sets := ""
	for i, address := range addresses {
		sets += fmt.Sprintf(`{"address": %q, "type": "LINUX", "values": {"name": "s%d", "sku": "Standard_F2", "instances": 2}},`, "LINUX."+address, i)
	}
	return `{"format_version": "1.2", "planned_values": {"root_module": {"resources": [` + sets + `{"address": "AUTO.a[\"b\"]", "type": "AUTO", "values": {"profile": [{BOUNDS}]}}]}},
		"configuration": {"root_module": {"resources": [{"address": "AUTO.a", "for_each_expression": {"references": ["LINUX.w"]}, "expressions": {"target_resource_id": {"references": [` + references + `]}}}]}}}`
}

const shrinking = `{"format_version": "1.2", "planned_values": {"root_module": {"resources": [{"address": "LINUX.w", "type": "LINUX", "values": {"name": "web", "sku": "Standard_F2", "instances": 2}}]}},
	"resource_changes": [{"address": "LINUX.w", "change": {"before": {"sku": "Standard_F4", "instances": 5}}}]}`

func TestFilesAreReadRightOrRefused(t *testing.T) {
	const counted = `{SET, "name": "web", "sku": {"capacity": "[parameters('n')]"}}`
	check(t, map[string][]string{
		"an expression over two lines": {"regional = 3", template("{SET, \"name\": \"web\", \"sku\": {\"capacity\": \"[add(1,\n2)]\"}}")},
		"two parameters files":         {"two files give different", template(counted), `{"parameters": {"n": {"value": 3}}}`, `{"parameters": {"N": {"value": 30}}}`},
		"a misspelt parameter":         {"the parameter m, which no", template(counted), `{"parameters": {"m": {"value": 3}}}`},
		"a partial update":             {"{ 2 = 9 }", template(`{SET, "name": "web", FOUR, "zones": ["2"]},` + module(`"resourceGroup": "[resourceGroup().name]",`, `{SET, "name": "web", NINE}`))},
		"a namesake in a module":       {"scale_set.web-2", template(`{SET, "name": "web", FOUR},` + module(`"resourceGroup": "far",`, `{SET, "name": "web", NINE}`))},
		"two subscriptions": {"scale_set.web-2", template(module(`"subscriptionId": "a", "resourceGroup": "g",`, `{SET, "name": "web", FOUR}`) + "," +
			module(`"subscriptionId": "b", "resourceGroup": "g",`, `{SET, "name": "web", FOUR}`))},
		"a target of unknown name": {"parameter other", template(web + `, {SCALING, "targetResourceUri": "[resourceId('Microsoft.Compute/virtualMachineScaleSets', parameters('other'))]"}`)},
		"a rule on an unknown set": {"parameter other", watching("[resourceId('Microsoft.Compute/virtualMachineScaleSets', parameters('other'))]")},
		"a rule on a namesake":     {"watches another resource", watching("[resourceId('far', 'Microsoft.Compute/virtualMachineScaleSets', 'web')]")},

		"zones in a list in a list": {"should be text", `{SET, FOUR, "zones": [["1", "2"]]}`},
		"a policy without rules":    {"regional = 4", `{SET, FOUR, "scaleInPolicy": {"forceDeletion": true}}`},
		"zones in one text":         {"several zones in one", `{SET, FOUR, "zones": "1,2"}`},
		"a switch that is neither":  {`zoneBalance is "yes"`, `{SET, FOUR, ZONAL, "zoneBalance": "yes"}`},
		"a misspelt aggregation":    {`is "Avg"`, web, strings.Replace(scaled, "BOUNDS", `BOUNDS, "rules": [{"metricTrigger": {"metricName": "Percentage CPU", "timeAggregation": "Avg"}}]`, 1)},
		"the balancer":              {"rebalance = true", `{SET, FOUR, ZONAL, "resiliencyPolicy": {"automaticZoneRebalancingPolicy": {"enabled": "True"}}}`},
		"a count below 0":           {"whole number", `{SET, "sku": {"capacity": -1}}`},
		"az resource list":          {"leaves out the settings", `[{SET, "name": "web", FOUR, "changedTime": "2024", "properties": null}]`},
		"a page of Resource Graph":  {"only one page", `{"totalRecords": 2, "data": [` + web + `]}`},
		"two counts in templates":   {"describes web too", template(`{SET, "name": "web", FOUR}`), template(`{SET, "name": "web", NINE}`)},
		"two counts in exports":     {"not the 4 of an earlier", web, `{SET, "name": "web", NINE}`},
		"a namesake's VMs":          {"regional = 1 }", web, `[{"instanceId": "0", "id": "HERE/WEB/virtualMachines/0"}, {"instanceId": "1", "id": "THERE/WEB/virtualMachines/1"}]`},
		"VMs of two namesakes":      {"several scale sets called", `{SET, "name": "web", FOUR}`, `[{"instanceId": "0", "id": "HERE/WEB/virtualMachines/0"}, {"instanceId": "1", "id": "THERE/WEB/virtualMachines/1"}]`},
		"two clusters of one name":  {`service = "blue-2"`, `[{AKS, "id": "HERE/k", "agentPoolProfiles": [POOL]}, {AKS, "id": "THERE/k", "agentPoolProfiles": [POOL]}]`},
		"another cluster's set":     {"scale_set.aks-blue-7-vmss", `{AKS, "nodeResourceGroup": "here", "agentPoolProfiles": [POOL]}`, `{SET, FOUR, "name": "aks-blue-7-vmss", "id": "THERE/x"}`},
		"a Windows pool's set":      {"!scale_set.aksblue", `{AKS, "agentPoolProfiles": [POOL]}`, `{SET, FOUR, "name": "aksblue"}`},

		"the usage of two regions": {"listed twice", web, usage, strings.Replace(usage, "50", "90", 1)},
		"usage beside a new set":   {"quota_vcpus = 20 ", template(`{SET, "name": "web", FOUR}`), usage},
		"usage beside a change":    {"quota_vcpus = 40 ", shrinking, usage},
		"CPU beside a change":      {"measured on other VMs", shrinking, cpu("HERE/WEB", "")},
		"another setting's count":  {"mean CPU is not demand", web, scaled, cpu("HERE/WEB", ""), metric("HERE/a/autoscalesettings/far", "ObservedCapacity", "average", "")},
		"a total of counts":        {"is its average", web, scaled, metric("HERE/a/autoscalesettings/auto", "ObservedCapacity", "total", "")},
		"CPU whole and by VM":      {"200, 200,", web, scaled, cpu("HERE/WEB", ""), cpu("HERE/WEB", "a", "b")},
		"CPU of too few VMs":       {"split into 2 VMs", web, cpu("HERE/WEB", "a", "b")},
		"a namesake's CPU":         {"400, 400,", web, strings.ReplaceAll(cpu("THERE/WEB", ""), "50", "5"), cpu("HERE/WEB", "")},
		"CPU beside a VM that is off": {"100, 100,", web, cpu("HERE/WEB", ""),
			`[{"instanceId": "0", "id": "HERE/WEB/virtualMachines/0"}, {"instanceId": "1", "id": "HERE/WEB/virtualMachines/1", "powerState": "VM deallocated"}]`},

		"for_each over the sets":     {"scale_set.s1.autoscale", plan(`"each.value.id", "each.value"`, `w["a"]`, `w["b"]`)},
		"the only instance":          {"scale_set.s0.autoscale", plan(`"LINUX.w"`, "w[0]")},
		"a choice with one arm":      {"scale_set.s0.autoscale", plan(`"local.old", "LINUX.w[0].id", "LINUX.gone[0].id"`, "w[0]", "x")},
		"an index that is not known": {"known only after apply", plan(`"LINUX.w", "var.which"`, "w[0]", "w[1]")},
		"a set or a local":           {"known only after apply", plan(`"local.id", "LINUX.w.id"`, "w", "x")},
		"a plan that failed":         {"the plan failed", `{"format_version": "1.2", "errored": true}`},
		"a deferred set":             {"is deferred", `{"format_version": "1.2", "deferred_changes": [{"resource_change": {"address": "LINUX.w[*]"}}]}`},
		"a deposed set":              {"no scale set", `{"format_version": "1.0", "values": {"root_module": {"resources": [{"type": "LINUX", "deposed_key": "1", "values": {"instances": 2}}]}}}`},
	})
}

// check imports each case, which is what the result has, or after ! lacks, and then the files.
func check(t *testing.T, cases map[string][]string) {
	t.Helper()
	for name, c := range cases {
		var files []scenarios.Export
		for i, text := range c[1:] {
			files = append(files, scenarios.Export{Name: fmt.Sprint(i), Data: []byte(words.Replace(text))})
		}
		text, err := scenarios.Import(files...)
		got := strings.ReplaceAll(fmt.Sprint(string(text), err), "\n#  ", "")
		if want, lacks := strings.CutPrefix(c[0], "!"); strings.Contains(got, want) == lacks || lacks && err != nil {
			t.Errorf("%s: want %q in:\n%s", name, c[0], got)
		}
	}
}
