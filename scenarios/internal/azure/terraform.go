package azure

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/arm"
)

// A plan is the output of terraform show -json, for a plan or a state.
type plan struct {
	value
	// unknown holds, by address, the attributes that only apply will tell, and before those that it has today.
	unknown, before map[string]any
	// written holds the configuration of each resource, by the prefix of its module and then its address there.
	written map[string]map[string]value
}

func readTerraform(v value) {
	v.source = &source{im: v.im, file: v.file, planned: true, inTerraform: true}
	p := plan{v, map[string]any{}, map[string]any{}, map[string]map[string]value{}}
	if v.get("errored").isTrue() {
		v.fail("correct what terraform plan reports, and plan again", "the plan failed, so it may lack resources")
	}
	for _, deferred := range v.get("deferred_changes").list() {
		if address := deferred.get("resource_change.address").literal(); deferrable.MatchString(address) {
			v.fail("apply what it waits for, and plan again", "%.200s is deferred, so the plan does not describe it", address)
		}
	}
	for _, change := range v.get("resource_changes").list() {
		if address := change.get("address").literal(); !change.has("deposed") {
			p.unknown[address], p.before[address] = change.get("change.after_unknown").raw, change.get("change.before").raw
		}
	}
	p.readModule(v.get("planned_values.root_module", "values.root_module"))
}

var deferrable = regexp.MustCompile(`virtual_machine_scale_set\.|kubernetes_cluster|autoscale_setting|capacity_reservation`)

// beforeMark is the key under which a resource in a plan has today's attributes.
const beforeMark = "terraform:before"

// addressMark starts the sketch of an id that is not known, but is that of the resource at an address.
const addressMark = "terraform:"

// ownAddress returns that of a resource in Terraform, or "" if it is from elsewhere.
func (v value) ownAddress() string { return v.own(addressMark).literal() }

func (p plan) readModule(module value) {
	for _, r := range module.get("resources").list() {
		kind := r.get("type").literal()
		if r.get("mode").literal() != "data" && !r.has("deposed_key") && (strings.HasPrefix(kind, "azurerm_") || kind == "azapi_resource") {
			p.readResource(kind, r)
		}
	}
	for _, child := range module.get("child_modules").list() {
		p.readModule(child)
	}
}

func (p plan) readResource(kind string, r value) {
	kind = strings.TrimPrefix(kind, "azurerm_")
	switch {
	case strings.HasSuffix(kind, "virtual_machine_scale_set"):
		p.im.readScaleSet(p.attributes(r))
	case kind == "kubernetes_cluster_node_pool":
		pool := p.attributes(r)
		readNodePool(p.im, pool, clusterKey(pool.get("kubernetes_cluster_id")))
	case kind == "kubernetes_cluster":
		cluster := p.attributes(r)
		readNodePool(p.im, cluster.get("default_node_pool"), clusterKey(cluster.get("id"))).isSystem = true
		addCluster(cluster, clusterKey(cluster.get("id")))
	case kind == "capacity_reservation_group":
		p.im.reservationGroups = append(p.im.reservationGroups, p.attributes(r))
	case kind == "capacity_reservation":
		p.im.reservations = append(p.im.reservations, reservation{value: p.attributes(r)})
	case kind == "monitor_autoscale_setting":
		setting := p.attributes(r)
		p.im.settings = append(p.im.settings, planLink(setting, setting.get("target_resource_id")))
	case strings.HasSuffix(kind, "_virtual_machine"):
		if vm := p.attributes(r); vm.has("virtual_machine_scale_set_id") {
			p.im.instances = append(p.im.instances, planLink(vm, vm.get("virtual_machine_scale_set_id")))
		}
	case kind == "azapi_resource" && wantedTypes.MatchString(strings.Split(r.get("values.type").literal(), "@")[0]):
		p.im.notes.add("Dropped: %s, as azapi resources are not read; import az vmss show instead.", r.get("address").literal())
	}
}

func clusterKey(id value) string { return path.Base(id.sketch()) }

const setInAddress = "virtual_machine_scale_set."

// planLink ties a resource to its set: by id, or before apply by its address.
func planLink(v, target value) link {
	address, planned := strings.CutPrefix(target.sketch(), addressMark)
	switch {
	case !planned:
		return linkTo(v, target)
	case !strings.Contains(address, setInAddress):
		return link{value: v}
	}
	return link{value: v, address: address, key: instanceKey.FindString(v.ownAddress()), target: target}
}

// attributes returns those of a resource, with an unknown for each that only apply will tell.
func (p plan) attributes(r value) value {
	address := r.get("address").literal()
	modules, rest := []frame{{config: p.get("configuration.root_module")}}, address
	for step := moduleStep.FindStringSubmatch(rest); step != nil; step = moduleStep.FindStringSubmatch(rest) {
		modules, rest = append(modules, modules[len(modules)-1].enter(step)), rest[len(step[0]):]
	}
	here := &modules[len(modules)-1]
	if p.written[here.prefix] == nil {
		p.written[here.prefix] = map[string]value{}
		for _, resource := range here.config.get("resources").list() {
			p.written[here.prefix][resource.get("address").literal()] = resource
		}
	}
	resource := p.written[here.prefix][instanceKey.ReplaceAllString(rest, "")]
	resource.source = p.source
	written := resource.get("expressions")
	here.each = resource.get("for_each_expression")
	object, _ := withUnknowns("", r.get("values").raw, p.unknown[address], written, modules).(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	object[addressMark], object[beforeMark] = address, p.before[address]
	if _, known := object["id"].(string); !known {
		object["id"] = afterApply(addressMark + address)
	}
	for name, expression := range written.entries() {
		if object[name] == nil && strings.HasSuffix(name, "_id") && p.unknown[address] == nil {
			object[name] = withUnknowns(name, nil, true, expression, modules) // a plan that was trimmed of its changes
		}
	}
	return value{object, address, p.source}
}

func afterApply(sketch string) *arm.Unknown {
	return &arm.Unknown{Why: "is known only after apply", Help: "apply the plan, and import terraform show -json of the state", Sketch: sketch}
}

// computed lists attributes that the provider fills in, with Azure's default, where the configuration is silent.
var computed = []string{
	"automatic_instance_repair", "scale_in", "extension", "spot_restore", "termination_notification", "single_placement_group", "platform_fault_domain_count",
	"instances", "node_count", "auto_scaler_profile", "upgrade_settings", "spot_max_price", "action", "grace_period", "virtual_machine_scale_set_id",
	"eviction_policy", "vm_sizes", "virtual_machine_size", "rank", "expander", "scan_interval", "new_pod_scale_up_delay",
	"scale_down_unneeded", "scale_down_unready", "scale_down_utilization_threshold", "scale_down_delay_after_add",
	"scale_down_delay_after_delete", "scale_down_delay_after_failure", "empty_bulk_delete_max", "max_graceful_termination_sec",
}

// withUnknowns lays the unknowns of an attribute over its known parts. Written is its expression in the configuration.
func withUnknowns(name string, known, unknown any, written value, modules []frame) any {
	switch unknown := unknown.(type) {
	case []any:
		items, _ := known.([]any)
		blocks, _ := written.raw.([]any)
		items = append(items, make([]any, max(0, len(unknown)-len(items)))...)
		for i := range unknown {
			block := written
			if len(blocks) == len(unknown) {
				block = written.child("", blocks[i])
			}
			items[i] = withUnknowns("", items[i], unknown[i], block, modules)
		}
		return items
	case map[string]any:
		object := map[string]any{}
		if members, ok := known.(map[string]any); ok {
			object = members
		}
		for key := range unknown {
			object[key] = withUnknowns(key, object[key], unknown[key], written.own(key), modules)
		}
		return object
	}
	if unknown == true && (written.raw != nil || !slices.Contains(computed, name)) {
		return afterApply(sketchOfReferences(follow(modules, written, 0)))
	}
	return known
}
